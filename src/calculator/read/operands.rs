//! An operand: a literal, a name or a bracket, with the calls, members and stride that follow it.

use super::expressions::Inside;
use super::language::{Language, Source};
use super::lexer::{Kind, Token};
use super::literals;
use super::parser::{Parsed, Parser};
use super::syntax::{Argument, Expression, Name, Path, Step};
use crate::calculator::answer::Answer;
use crate::calculator::run::integers::Integer;
use crate::calculator::spellings::{element_named, is_helper, is_known, takes_memory};
use crate::calculator::tensor::Pointer;
use crate::dynamic::DynTerm;
use crate::fault::ErrorKind;
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};

const NAMESPACES: [&str; 10] =
    ["cute_algebra", "cutlass", "cute", "std", "analysis", "atom", "sm90", "SM90", "GMMA", "UMMA"];
/// These count only inside one of those.
const INNER_NAMESPACES: [&str; 5] = ["gemm", "collective", "detail", "tensor", "mem"];
const MODULES: [&str; 4] = ["cutlass", "cute", "pycute", "math"];
/// These count only before a name that is known, as a variable may be called so too.
const INNER_MODULES: [&str; 8] =
    ["nvgpu", "warp", "warpgroup", "cpasync", "arch", "utils", "hopper_helpers", "sm90_utils"];
/// C++ makes types of several of these.
const TYPE_WORDS: [&str; 6] = ["unsigned", "signed", "long", "short", "int", "char"];

impl Parser<'_> {
    /// An operand, and its stride if it has one.
    pub(super) fn link(&mut self, inside: Inside) -> Parsed<Expression> {
        let is_shape = !inside.colon
            && self.at < self.end
            && self.tokens[..self.end].get(self.after(self.at)).is_some_and(|next| next.is(":"));
        let first = self.primary(Inside { notation: inside.notation || is_shape, ..inside })?;
        let first = self.with_steps(first, inside)?;
        if inside.colon || !self.continues_with(inside, ":") {
            return Ok(first);
        }
        self.next();
        if self.ahead(0).is_none() {
            return self.expected("a stride");
        }
        let layout = |stride| Expression::Layout(Box::new([first, stride]));
        match self.primary(Inside { notation: true, ..inside })? {
            name @ Expression::Name(_) => self.with_steps(name, inside).map(layout),
            // In `4:2.size()`, the method is the layout's.
            stride => self.with_steps(layout(stride), inside),
        }
    }

    /// A name with its templates and members, as a declaration has before its variable.
    pub(super) fn type_name(&mut self) -> Parsed<Expression> {
        let (head, inside) = (self.named()?, Inside::default());
        let is_decltype = matches!(&head, Expression::Name(name) if *name.text == *"decltype");
        let mut steps = Vec::new();
        if is_decltype && self.sees(&["("]) {
            steps.push(Step::Call(self.arguments(inside, false)?));
        }
        while let Some(step) = self.type_step(&head, &steps, inside)? {
            steps.push(step);
        }
        Ok(if steps.is_empty() { head } else { Expression::Steps(Box::new(head), steps) })
    }

    fn type_step(&mut self, head: &Expression, steps: &[Step], inside: Inside) -> Parsed<Option<Step>> {
        let is_turbofish = self.sees(&["::", "<"]);
        self.at += usize::from(is_turbofish);
        if is_turbofish || last_name(head, steps).is_some_and(|name| self.opens_template(name)) {
            return Ok(Some(Step::Template(self.arguments(inside, false)?)));
        }
        if self.continues_with(inside, "::") {
            self.next();
            self.eat("template");
            return Ok(Some(Step::Member(self.name()?)));
        }
        Ok(None)
    }

    fn with_steps(&mut self, head: Expression, inside: Inside) -> Parsed<Expression> {
        let mut steps = Vec::new();
        loop {
            if let Some(step) = self.type_step(&head, &steps, inside)? {
                steps.push(step);
                continue;
            }
            self.pass_launch();
            let is_macro = last_name(&head, &steps).is_some_and(|name| name.text.ends_with('!'));
            let is_rust = self.language() != Language::Cpp && self.language() != Language::Python;
            let step = match self
                .continuation(inside)
                .filter(|token| matches!(token.kind, Kind::Mark | Kind::Word))
                .map_or("", |token| &token.text)
            {
                "(" | "[" if is_macro => Step::Call(self.arguments(Inside { notation: true, ..inside }, false)?),
                "(" => {
                    let has_memory = match (&head, &steps[..]) {
                        (Expression::Name(name), []) => takes_memory(&name.text),
                        (Expression::Name(name), [Step::Member(new)]) => {
                            takes_memory(&name.text) && ["new", "from_raw"].contains(&&*new.text)
                        }
                        _ => false,
                    };
                    Step::Call(self.arguments(self.outermost(), has_memory)?)
                }
                "{" if !inside.colon || self.language() != Language::Rust => {
                    Step::Braces(self.arguments(self.outermost(), false)?)
                }
                "[" => self.nested(Self::index)?,
                "." if self.ahead(1).is_some_and(|field| field.kind == Kind::Number) => {
                    self.next();
                    Step::Index(self.primary(inside)?)
                }
                "." => {
                    self.next();
                    self.eat("template");
                    Step::Member(self.name()?)
                }
                // Rust's `?` changes no value.
                "?" if is_rust && !self.tokens[self.at].is_spaced && matches!(steps.last(), Some(Step::Call(_))) => {
                    self.next();
                    continue;
                }
                "as" if self.language() != Language::Cpp => {
                    self.next();
                    Step::Cast(Expression::Name(self.name()?))
                }
                _ => return Ok(if steps.is_empty() { head } else { Expression::Steps(Box::new(head), steps) }),
            };
            steps.push(step);
        }
    }

    fn index(&mut self) -> Parsed<Step> {
        self.open();
        let inside = Inside { brackets: true, colon: !self.language().has_semicolons(), ..Inside::default() };
        let part = |this: &mut Self| (!this.sees_any(&[":", "::", "]"])).then(|| this.expression(inside)).transpose();
        let step = match (part(self)?, self.sees_any(&[":", "::"])) {
            (Some(first), false) if self.eat(",") => {
                Step::Index(Expression::Tuple([first].into_iter().chain(self.items_until("]", inside)?.0).collect()))
            }
            (Some(index), false) => self.expect("]").map(|()| Step::Index(index))?,
            (None, false) => return self.expected("an index"),
            (start, true) => {
                let stop = if self.sees(&["::"]) { None } else { self.expect(":").and_then(|()| part(self))? };
                let step = if self.eat_any(&[":", "::"]) { part(self)? } else { None };
                self.expect("]").map(|()| Step::Slice(Box::new([start, stop, step])))?
            }
        };
        Ok(step)
    }

    fn primary(&mut self, inside: Inside) -> Parsed<Expression> {
        while self.sees_word(1) && self.eat_any(&["const", "typename"]) {}
        if let Some(pointer) = self.pointer_cast(inside)? {
            return Ok(pointer);
        }
        let is_negated = self.sees_negative_literal();
        self.at += usize::from(is_negated);
        let Some(token) = self.ahead(0) else { return self.expected("an integer, a tuple or a name") };
        let value = match (token.kind, &*token.text) {
            (Kind::Number, text) => match literals::integer(text, is_negated, self.language()) {
                Ok(value) => Expression::Constant(value),
                Err((kind, what)) => return self.wanted(kind, what),
            },
            (Kind::Basis, text) => Expression::Basis(format!("{}{text}", if is_negated { "-" } else { "" }).into()),
            (Kind::Text { .. }, _) => Expression::Text(token.clone()),
            (Kind::Pointer(bits, address), _) => {
                Expression::Constant(Answer::Pointer(Pointer { bits, address, ..Pointer::default() }))
            }
            (Kind::Mark, "..") | (Kind::Word, "_" | "None") => Expression::Constant(Answer::keep()),
            (Kind::Word, "true" | "True") => Expression::Constant(Answer::Number(Integer::boolean(true))),
            (Kind::Word, "false" | "False") => Expression::Constant(Answer::Number(Integer::boolean(false))),
            (Kind::Mark, "?") => {
                // The DSL prints what it knows of the integer in braces.
                self.at = if self.sees(&["?", "{"]) { self.after(self.at + 1) } else { self.at + 1 };
                return Ok(Expression::Constant(Answer::Unknown(token.place)));
            }
            (Kind::Mark, "^") => {
                self.next();
                let mask = self
                    .ahead(0)
                    .filter(|mask| mask.kind == Kind::Number)
                    .and_then(|mask| format!("^{}", mask.text).parse::<DynTerm>().ok());
                mask.map_or_else(|| self.expected("an XOR mask"), |mask| Ok(Expression::Constant(mask.into())))?
            }
            (Kind::Mark, "(" | "[" | "{" | "<") => return self.bracket(inside),
            (Kind::Word, _) | (Kind::Mark, "!" | "::") => return self.named(),
            _ => return self.expected("an integer, a tuple or a name"),
        };
        self.next();
        Ok(value)
    }

    fn bracket(&mut self, inside: Inside) -> Parsed<Expression> {
        let is_type = |token: &Token| {
            token.kind == Kind::Word && (element_named(&token.text).is_some() || token.is_any(&TYPE_WORDS))
        };
        let words = self.tokens[self.at + 1..self.end].iter().take(4).take_while(|token| is_type(token)).count();
        if self.language() == Language::Cpp
            && self.sees(&["("])
            && words > 0
            && self.partners[self.at] == Some(self.at + words + 1)
        {
            return self.nested(|this| {
                this.next();
                let target = this.named()?;
                this.expect(")")?;
                // Nothing binds more tightly than a cast.
                Ok(Expression::Steps(Box::new(this.operators(inside, u8::MAX)?), vec![Step::Cast(target)]))
            });
        }
        let (open, (mut items, has_comma)) = self.nested(|this| {
            let open = this.open();
            Ok((open, this.items_until(closing(open), Inside { angles: open.is("<"), colon: false, ..inside })?))
        })?;
        Ok(match (&*open.text, &items[..]) {
            ("[", _) => Expression::List(items),
            ("(" | "{", [only]) if !has_comma => {
                // `(8)` is a tuple in CuTe's notation, and `(n + 8)` is none in any language.
                let is_arithmetic = matches!(
                    only,
                    Expression::Operators(..)
                        | Expression::Comparisons(..)
                        | Expression::Choice(_)
                        | Expression::Unary(..)
                );
                let only = Box::new(items.remove(0));
                if inside.notation && open.is("(") && !is_arithmetic {
                    Expression::Lone(only)
                } else {
                    Expression::Steps(only, Vec::new())
                }
            }
            ("(", _) if has_comma && !inside.notation && self.is_in_cpp_code() => {
                return self.not_read("`(a, b)`, which in C++ is `b` and no tuple,");
            }
            ("{", _) if self.language() == Language::Python => return self.not_read("a set"),
            _ => Expression::Tuple(items),
        })
    }

    /// A question in CuTe's notation may follow pasted C++. It has no `;` at its end.
    fn is_in_cpp_code(&self) -> bool {
        let is_ended = || self.tokens[self.at..].iter().take(1024).any(|token| token.is(";"));
        self.language() == Language::Cpp && (self.reading.source == Source::Told || is_ended())
    }

    /// The rest of a bracket, and whether it has a comma.
    fn items_until(&mut self, close: &str, inside: Inside) -> Parsed<(Vec<Expression>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.eat(close) {
            items.push(self.expression(Inside { brackets: true, ..inside })?);
            has_comma |= self.separator(close)?;
        }
        Ok((items, has_comma))
    }

    fn separator(&mut self, close: &str) -> Parsed<bool> {
        // MLIR has `;` between the items of a list.
        let is_mlir = close == "]" && self.language() == Language::Notation;
        match self.eat(",") || is_mlir && self.eat(";") {
            false if !self.sees(&[close]) => self.expected(format_args!("`,` or `{close}`")),
            found => Ok(found),
        }
    }

    /// The arguments in the bracket that comes next. With `has_memory`, the first of several is a tensor's memory.
    pub(super) fn arguments(&mut self, inside: Inside, has_memory: bool) -> Parsed<Vec<Argument>> {
        self.nested(|this| {
            let partner = this.partners[this.at].filter(|close| *close < this.end && this.sees(&["("]));
            let (open, mut all) = (this.open(), Vec::new());
            let (close, inside) =
                (closing(open), Inside { brackets: true, angles: open.is("<"), colon: false, ..inside });
            if has_memory {
                all.extend(this.memory().map(|value| Argument { keyword: None, value }));
            }
            // CuTe DSL prints `raw_ptr(0x7f00: f32, gmem, align<4>)`.
            if this.at >= 2 && this.tokens[this.at - 2].is("raw_ptr") && this.ahead(1).is_some_and(|next| next.is(":"))
            {
                this.at += 2;
            }
            while !this.eat(close) {
                let has_keyword = close == ")" && this.sees_word(0) && this.ahead(1).is_some_and(|next| next.is("="));
                let keyword = has_keyword.then(|| this.tokens[this.at].text.clone());
                this.at += 2 * usize::from(has_keyword);
                all.push(Argument { keyword, value: this.argument(inside, partner)? });
                this.separator(close)?;
            }
            Ok(all)
        })
    }

    /// A function of the text can do without an argument that is not read, such as `0.5f`, unless that may set a name.
    fn argument(&mut self, inside: Inside, close: Option<usize>) -> Parsed<Expression> {
        let (start, end) = (self.at, self.end);
        let (error, place) = match self.expression(inside) {
            Err((error, place)) if error.kind() == ErrorKind::Syntax && self.end == end => (error, place),
            parsed => return parsed,
        };
        let next = |index: &usize| Some(self.after(*index));
        let mut outside = core::iter::successors(Some(start), next).take_while(|index| *index < close.unwrap_or(0));
        let stop = outside.find(|&index| self.tokens[index].is(",")).or(close).filter(|stop| self.at < *stop);
        let is_plain =
            |token: &Token| !token.text.ends_with('=') && !token.is_any(&["<", "++", "--", "{", "|", "lambda", "for"]);
        match stop.filter(|stop| self.tokens[start..*stop].iter().all(is_plain)) {
            Some(stop) => {
                self.at = stop;
                Ok(Expression::Refused(error, place))
            }
            None => Err((error, place)),
        }
    }

    fn named(&mut self) -> Parsed<Expression> {
        let mut path = Path::None;
        self.at += usize::from(
            self.sees(&["!", "cute"])
                || self.sees(&["::"]) && self.ahead(1).is_some_and(|next| next.is_any(&NAMESPACES)),
        );
        while let (Some(word), Some(mark), Some(next)) = (self.ahead(0), self.ahead(1), self.ahead(2)) {
            let is_inside = path != Path::None;
            path = match &*mark.text {
                "::" if word.is_any(&NAMESPACES) || is_inside && word.is_any(&INNER_NAMESPACES) => Path::Namespace,
                "." if word.is_any(&MODULES) => {
                    if word.is("cute") {
                        Path::Dsl
                    } else {
                        Path::Namespace
                    }
                }
                "." if word.is_any(&INNER_MODULES)
                    && (is_inside
                        || (next.text.starts_with(char::is_uppercase) || is_helper(&next.text))
                            && is_known(&next.text)) =>
                {
                    Path::Dsl
                }
                _ => break,
            };
            self.at += 2;
        }
        if self.ahead(0).is_some_and(|token| token.kind == Kind::Number || token.is("_")) && path != Path::None {
            return self.primary(Inside::default());
        }
        if !self.sees_word(0) {
            return self.wanted(ErrorKind::Syntax, "an integer, a tuple or a name");
        }
        let mut name = Name { path, ..self.name()? };
        if TYPE_WORDS.contains(&&*name.text) && self.language() == Language::Cpp {
            let mut words = String::from(&*name.text);
            while self.sees_any(&TYPE_WORDS) && words.len() < 32 {
                words = words + "+" + &self.next().text;
            }
            name.text = words.into();
        } else if self.sees(&["!"]) && !self.tokens[self.at].is_spaced {
            name.text = format!("{}{}", name.text, self.next().text).into();
        }
        Ok(Expression::Name(name))
    }
}

fn last_name<'n>(head: &'n Expression, steps: &'n [Step]) -> Option<&'n Name> {
    match (steps.last(), head) {
        (Some(Step::Member(name)), _) | (None, Expression::Name(name)) => Some(name),
        _ => None,
    }
}

fn closing(open: &Token) -> &'static str {
    match &*open.text {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => ">",
    }
}
