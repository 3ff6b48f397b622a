//! The statements that all languages have, and where one that is refused ends.

use super::expressions::{Inside, SUM};
use super::language::{Language, PYTHON_BLOCKS, Reading, Source};
use super::lexer::{Kind, Token, tokens};
use super::parser::{Parsed, Parser, Role};
use super::syntax::{Action, Argument, Binding, Expression, Mode, Name, Pattern, Statement, Step};
use crate::calculator::answer::Answer;
use crate::error::Error;
use alloc::{vec, vec::Vec};

const PRINTS: [&str; 10] = [
    "print",
    "printf",
    "print_layout",
    "print_latex",
    "print_svg",
    "print_tensor",
    "print!",
    "println!",
    "eprintln!",
    "dbg!",
];
const ASSERTIONS: [&str; 5] = ["static_assert", "assert", "assert!", "CUTE_STATIC_ASSERT", "CUTE_STATIC_ASSERT_V"];
pub const UPDATES: [&str; 12] = ["+=", "-=", "*=", "/=", "//=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^="];
/// After one of these, a statement of C++ or Rust goes on to its `;` or to the end of its block.
pub const CONTROL: [&str; 9] = ["if", "else", "for", "while", "do", "switch", "loop", "match", "try"];

impl Parser<'_> {
    /// The statements up to the end of the tokens or of a block. `is_member` says that they are those of a struct.
    pub fn statements(&mut self, is_member: bool) -> Vec<Statement> {
        let mut all = Vec::new();
        while self.at < self.end {
            if !self.eat(";") {
                all.push(self.statement(is_member));
            }
        }
        all
    }

    pub(super) fn statement(&mut self, is_member: bool) -> Statement {
        let (start, end) = (self.at, self.end);
        (self.start, self.is_declaration, self.suspect) = (start, false, None);
        let action = self.action(is_member);
        // A bracket that is never closed has cut it short.
        let is_cut = self.end < end;
        let action = action.unwrap_or_else(|(error, place)| {
            self.at = if is_cut { self.end } else { self.end_of_refused(start) };
            Action::Refused(*error, place)
        });
        self.end = end;
        Statement { action, tokens: self.tokens[start..self.at].into() }
    }

    fn action(&mut self, is_member: bool) -> Parsed<Action> {
        // These ask the compiler to unroll the loop that follows.
        while self.sees_word(1)
            && self.ahead(0).is_some_and(|first| first.text.starts_with("CUT") && first.text.contains("_UNROLL"))
        {
            self.at += 1;
        }
        if self.language().has_semicolons()
            && !is_member
            && let Some(action) = self.control()?
        {
            return Ok(action);
        }
        let own = match self.language() {
            Language::Cpp => self.cpp_statement(is_member)?,
            Language::Rust => self.rust_statement()?,
            Language::Python | Language::Notation => self.python_statement()?,
        };
        match own {
            Some(action) => Ok(action),
            None => self.simple_statement().and_then(|action| self.ended(action)),
        }
    }

    pub(super) fn ended(&mut self, action: Action) -> Parsed<Action> {
        let is_fault = self.ahead(0).is_some_and(|token| matches!(token.kind, Kind::Fault(_))) && self.is_declaration;
        match self.eat(";") || self.ahead(0).is_none_or(|token| token.starts_line) && !is_fault {
            true => Ok(action),
            false => self.expected("the end of the text"),
        }
    }

    pub(super) fn end_of_refused(&self, start: usize) -> usize {
        let first = &self.tokens[start];
        if matches!(first.kind, Kind::Fault(_))
            && self.tokens.get(start + 1).is_some_and(|next| next.kind == Kind::Doubtful)
        {
            return (start + 1..self.end).find(|&index| self.tokens[index].kind != Kind::Doubtful).unwrap_or(self.end);
        }
        let has_blocks = self.language().has_semicolons();
        if !has_blocks && (first.is_any(&PYTHON_BLOCKS) || first.is("@")) {
            return self.end_of_python_block(start);
        }
        let is_patient = has_blocks && (first.is_any(&CONTROL) || first.is_any(&["template", "struct", "class", "fn"]));
        let (mut index, mut has_value) = (start, false);
        loop {
            let (first, next) = (&self.tokens[index], self.after(index));
            let (last, Some(following)) = (&self.tokens[next - 1], self.tokens[..self.end].get(next)) else {
                return self.end;
            };
            has_value |= first.is("=") && !is_patient;
            let goes_on = following.is_any(&["else", "catch"]) && has_blocks
                || following.is("while") && self.tokens[start].is("do");
            let is_open = !last.ends_operand() && !last.is_any(&[">", ":", "?"]) && (has_blocks || !last.is(","));
            let is_joined = following.is_any(&[".", "=", ":"])
                || has_blocks && following.kind == Kind::Mark && !following.is_any(&["(", "["]);
            let ends = last.is(";")
                || has_blocks
                    && last.is("}")
                    && !has_value
                    && (following.starts_line || is_patient)
                    && !following.is(";")
                || following.starts_line && next >= self.at && !(is_patient || is_open || is_joined);
            if ends && !goes_on {
                return next;
            }
            index = next;
        }
    }

    fn simple_statement(&mut self) -> Parsed<Action> {
        let (first, inside) = (&self.tokens[self.at], self.outermost());
        if first.kind == Kind::Tiled {
            self.next();
            return Ok(Action::Print(vec![Expression::Constant(Answer::Tiled(
                first.text.parse().map_err(|error: Error| (error.into(), first.place))?,
            ))]));
        }
        if let Some(name) = self.logged_name() {
            return Ok(Action::Logged(name, self.expression(Inside { notation: true, ..inside })?));
        }
        if self.sees(&["cout", "<<"]) || self.sees(&["std", "::", "cout", "<<"]) {
            return self.stream();
        }
        if let Some(action) = self.assignment()? {
            return Ok(action);
        }
        let label = (self.sees_word(0) && self.ahead(1).is_some_and(|next| next.is(":")) && !first.is("_"))
            .then(|| Name::of(first));
        self.at += 2 * usize::from(label.is_some());
        let value = self.expression(Inside { notation: inside.notation || label.is_some(), ..inside })?;
        // A printed tensor's heading ends in a colon, and a line of a list in a comma.
        if self.ahead(0).is_some_and(|token| !token.starts_line) && self.ahead(1).is_none_or(|next| next.starts_line) {
            self.eat_any(&[":", ","]);
        }
        match (label, value) {
            (Some(label), value) => Ok(Action::Labelled(label, value)),
            (None, Expression::Steps(head, mut steps)) => match (&*head, &mut steps[..]) {
                (Expression::Name(name), [Step::Call(arguments)]) if PRINTS.contains(&&*name.text) => {
                    self.printed(core::mem::take(arguments), name.text.ends_with('!')).map(Action::Print)
                }
                (Expression::Name(name), [Step::Call(arguments)])
                    if ASSERTIONS.contains(&&*name.text) && !arguments.is_empty() =>
                {
                    Ok(Action::Assert(arguments.swap_remove(0).value))
                }
                _ => Ok(Action::Evaluate(Expression::Steps(head, steps))),
            },
            (None, value) => Ok(Action::Evaluate(value)),
        }
    }

    /// Takes the start of `[INFO] name = value`, or of a line of MLIR, where the value is the last type.
    fn logged_name(&mut self) -> Option<Name> {
        let (is_mlir, is_tagged) = (self.sees(&["%"]), self.sees(&["["]) && self.sees_word(1));
        let end = if is_mlir || is_tagged { self.line_end(self.at) } else { return None };
        let (name, value) = if is_mlir {
            (
                self.at + 1,
                (self.at..end - 1).rfind(|&index| self.tokens[index].is("!") && self.tokens[index + 1].is("cute"))?,
            )
        } else {
            let name = self.after(self.at);
            let is_named =
                name + 1 < end && self.tokens[name].kind == Kind::Word && self.tokens[name + 1].is_any(&["=", ":"]);
            is_named.then_some((name, name + 2))?
        };
        self.at = value;
        Some(Name::of(&self.tokens[name]))
    }

    fn stream(&mut self) -> Parsed<Action> {
        self.at += if self.sees(&["std"]) { 3 } else { 1 };
        let mut values = Vec::new();
        while self.eat("<<") {
            if self.ahead(0).is_some_and(|token| token.text.contains("character")) {
                self.next();
                continue;
            }
            match self.operators(self.outermost(), SUM)? {
                Expression::Name(name) if *name.text == *"endl" => {}
                Expression::Text(_) => {}
                value => values.push(value),
            }
        }
        Ok(Action::Print(values))
    }

    /// The values that a call of `print` shows: its arguments, and what a format has in braces.
    fn printed(&self, arguments: Vec<Argument>, is_macro: bool) -> Parsed<Vec<Expression>> {
        let mut values = Vec::new();
        for Argument { keyword, value } in arguments {
            match value {
                _ if keyword.is_some() && is_macro => return self.not_read("a named argument of a format"),
                _ if keyword.is_some() => {}
                Expression::Text(text) if is_macro || text.kind == (Kind::Text { is_format: true }) => {
                    for field in
                        text.text.replace("{{", "").split('{').skip(1).filter_map(|rest| rest.split('}').next())
                    {
                        let field = field
                            .rsplit_once(':')
                            .filter(|(_, form)| !form.contains([']', ')']))
                            .map_or(field, |(value, _)| value);
                        let field = field.trim_end().trim_end_matches("!r").trim_end_matches('=');
                        if !is_macro || field.starts_with(char::is_alphabetic) {
                            values.push(expression_in(field, &text, Reading { source: Source::Told, ..self.reading })?);
                        }
                    }
                }
                Expression::Text(_) => {}
                value => values.push(value),
            }
        }
        Ok(values)
    }

    /// Names, in brackets or not, if that is all that comes next.
    pub(super) fn pattern(&mut self) -> Option<Pattern> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        loop {
            self.at += usize::from(self.sees(&["mut"]) && self.sees_word(1));
            if self.sees_word(0) {
                items.push(Pattern::Name(Name::of(self.next())));
            } else if self.sees_any(&["(", "["]) {
                let is_list = self.next().is("[");
                let inner = self.nested(|this| Ok(this.pattern())).ok()??;
                let is_tuple = matches!(inner, Pattern::Tuple(_)) && !self.tokens[self.at - 1].is_any(&[")", "]"]);
                items.push(if is_list && !is_tuple { Pattern::Tuple(vec![inner]) } else { inner });
                self.eat(if is_list { "]" } else { ")" }).then_some(())?;
            } else {
                return has_comma.then_some(Pattern::Tuple(items));
            }
            if !self.eat(",") {
                return Some(if has_comma { Pattern::Tuple(items) } else { items.remove(0) });
            }
            has_comma = true;
        }
    }

    /// `a = …`, `a, b = …` and `a += …`.
    fn assignment(&mut self) -> Parsed<Option<Action>> {
        let (start, inside) = (self.at, self.outermost());
        let (target, has_lists) = (self.pattern(), !self.language().has_semicolons());
        if let (Some(Pattern::Name(name)), Some((operator, count))) = (&target, self.operator(inside))
            && operator.is_any(&UPDATES)
        {
            self.at += count;
            let operator = operator.replaced(Kind::Mark, operator.text.trim_end_matches('='));
            return Ok(Some(Action::Update(name.clone(), operator, self.values(inside)?)));
        }
        if matches!(target, Some(Pattern::Name(_))) && has_lists && self.sees(&[":"]) {
            self.pass_annotation();
        }
        // In C++ a comma is an operator, so `a, b = 1, 2` sets only b.
        let is_read = |target: &Pattern| self.language() != Language::Cpp || matches!(target, Pattern::Name(_));
        match target.filter(|target| self.continues_with(inside, "=") && is_read(target)) {
            Some(target) => {
                self.next();
                let value = Some(self.values(inside)?);
                Ok(Some(Action::Bind(vec![Binding { target, declared_type: None, value, mode: Mode::Assign }])))
            }
            None => {
                self.at = start;
                Ok(None)
            }
        }
    }

    /// Moves on to the `=` after a type, if this statement has one.
    pub(super) fn pass_annotation(&mut self) {
        let mut index = self.at + 1;
        while index < self.end && !self.tokens[index].starts_line && !self.tokens[index].is_any(&["=", ";"]) {
            index = self.after(index);
        }
        if self.tokens[..self.end].get(index).is_some_and(|token| token.is("=")) {
            self.at = index;
        }
    }

    /// An expression, or in Python also a tuple with no brackets.
    pub(super) fn values(&mut self, inside: Inside) -> Parsed<Expression> {
        let (has_lists, mut items) = (!self.language().has_semicolons(), Vec::new());
        loop {
            items.push(self.expression(inside)?);
            if !(has_lists && self.continues_with(inside, ",") && self.eat(",")) {
                return Ok(if items.len() == 1 { items.remove(0) } else { Expression::Tuple(items) });
            }
            if self.ahead(0).is_none_or(|next| next.starts_line || next.is(";")) {
                // In the notation a comma at the end means nothing, and in Python it makes a tuple.
                let is_tuple = items.len() > 1 || self.language() == Language::Python;
                return Ok(if is_tuple { Expression::Tuple(items) } else { items.remove(0) });
            }
        }
    }
}

/// The expression in a part of a quoted `token`.
pub fn expression_in(text: &str, token: &Token, reading: Reading) -> Parsed<Expression> {
    Parser::new(&tokens(text, token.place.after("\""), reading), reading, &|_| Role::None).whole_expression()
}
