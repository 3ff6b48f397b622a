//! The declarations of C++ and of Rust.

use super::expressions::Inside;
use super::lexer::{Kind, Token};
use super::parser::{Parsed, Parser};
use super::statements::CONTROL;
use super::syntax::{Action, Binding, Expression, Mode, Name, Parameter, Pattern, Statement};
use crate::calculator::spellings::element_named;
use alloc::{rc::Rc, vec, vec::Vec};

const SPECIFIERS: [&str; 10] = [
    "static",
    "constexpr",
    "const",
    "inline",
    "typename",
    "__device__",
    "__constant__",
    "CUTE_INLINE_CONSTANT",
    "CUTE_DEVICE",
    "CUTE_HOST_DEVICE",
];
/// A variable of one of these types takes the type of its value.
const DEDUCED: [&str; 9] =
    ["auto", "Tensor", "Layout", "TiledCopy", "TiledMMA", "ThrCopy", "ThrMMA", "Copy_Atom", "MMA_Atom"];

impl Parser<'_> {
    pub(super) fn cpp_statement(&mut self, is_member: bool) -> Parsed<Option<Action>> {
        if self.sees(&["[", "["]) {
            self.at = self.after(self.at);
        }
        let Some(first) = self.ahead(0).filter(|token| token.kind == Kind::Word) else { return Ok(None) };
        if let Some(function) = self.callable(is_member, &mut Vec::new())? {
            return Ok(Some(function));
        }
        let action = match &*first.text {
            "public" | "private" | "protected" if is_member => {
                self.at += 2.min(self.end - self.at);
                return Ok(Some(Action::Print(Vec::new())));
            }
            "template" => return self.nested(|this| this.template(is_member)).map(Some),
            "struct" | "class" if self.sees_word(1) => self.nested(Self::structure)?,
            "namespace" if self.sees_word(1) && self.ahead(2).is_some_and(|next| next.is("{")) => {
                self.next();
                return Ok(Some(Action::Namespace(self.name()?, self.block(false)?)));
            }
            "using" | "typedef" => self.alias()?,
            "static_assert" => return Ok(None),
            _ if is_member && !self.declares_constant() => {
                self.at = self.end_of_refused(self.at);
                return Ok(Some(Action::Field));
            }
            word if CONTROL.contains(&word) || ["enum", "union", "goto", "namespace"].contains(&word) => {
                return self.not_read(format_args!("`{word}`"));
            }
            _ => match self.memory_declaration() {
                Some(memory) => return Ok(Some(memory)),
                None => match self.declaration()? {
                    Some(action) => action,
                    None => return Ok(None),
                },
            },
        };
        self.ended(action).map(Some)
    }

    pub(super) fn rust_statement(&mut self) -> Parsed<Option<Action>> {
        self.at += usize::from(self.sees(&["pub"]) && self.sees_word(1));
        let Some(first) = self.ahead(0).filter(|token| token.kind == Kind::Word) else { return Ok(None) };
        let action = match &*first.text {
            "use" if self.sees_word(1) => {
                self.at = self.end_of_refused(self.at);
                return Ok(Some(Action::Import(Vec::new())));
            }
            "fn" => return self.rust_function().map(Some),
            word if CONTROL.contains(&word) => return self.not_read(format_args!("`{word}`")),
            "let" | "const" | "static" | "type" if !self.sees(&[&first.text, "="]) => {
                (self.at, self.is_declaration) = (self.at + 1, !first.is("let"));
                let start = self.at;
                let Some(target) = self.pattern() else { return self.expected("a name") };
                let is_mutable = self.tokens[start..self.at].iter().any(|token| token.is("mut"));
                // Only an integer's type can change its value.
                let is_number =
                    self.sees(&[":"]) && self.ahead(1).is_some_and(|next| element_named(&next.text).is_some());
                let declared_type = is_number.then(|| Expression::Name(Name::of(&self.tokens[self.at + 1])));
                if self.sees(&[":"]) {
                    self.pass_annotation();
                }
                self.expect("=")?;
                let (value, mode) = (
                    Some(self.expression(Inside::default())?),
                    if is_mutable { Mode::Variable } else { Mode::Constant },
                );
                Action::Bind(vec![Binding { target, declared_type, value, mode }])
            }
            _ => return Ok(None),
        };
        self.ended(action).map(Some)
    }

    /// A function that needs no object, if one comes next.
    fn callable(&mut self, is_member: bool, template: &mut Vec<Parameter>) -> Parsed<Option<Action>> {
        let is_static = self.tokens[self.at..self.end].iter().take(4).any(|token| token.is("static"));
        if self.sees_any(&["template", "public", "private", "protected"]) || is_member && !is_static {
            return Ok(None);
        }
        self.cpp_function(template)
    }

    /// Whether this member is `static` and has a value, and so is no field and no function.
    fn declares_constant(&self) -> bool {
        let head = self.tokens[self.at..self.end].iter().take_while(|token| !token.is_any(&["=", ";", "{", "("]));
        let is_function =
            self.tokens[..self.end].get(self.at + head.clone().count()).is_some_and(|token| token.is("("));
        head.clone().any(|token| token.is("static")) && !is_function
    }

    fn alias(&mut self) -> Parsed<Action> {
        self.is_declaration = true;
        let (name, value) = if self.next().is("typedef") {
            self.eat("typename");
            let value = self.type_name()?;
            (self.name()?, value)
        } else if self.eat("namespace") {
            let is_library = self.sees_any(&["cute", "cutlass", "std"]);
            let name = self.name()?;
            while is_library && self.eat("::") {
                self.name()?;
            }
            return Ok(if is_library {
                Action::Import(Vec::new())
            } else {
                Action::UseNamespace(Expression::Name(name))
            });
        } else if self.ahead(1).is_some_and(|next| next.is("=")) {
            let name = self.name()?;
            self.next();
            (name, self.expression(Inside::default())?)
        } else {
            // `using Base::Name;`
            let (is_library, value) = (self.sees_any(&["cute", "cutlass", "std"]), self.expression(Inside::default())?);
            if is_library {
                return Ok(Action::Import(Vec::new()));
            }
            (Name::of(&self.tokens[self.at - 1]), value)
        };
        Ok(Action::Bind(vec![Binding {
            target: Pattern::Name(name),
            declared_type: None,
            value: Some(value),
            mode: Mode::Constant,
        }]))
    }

    fn specifiers(&mut self) -> bool {
        let start = self.at;
        while self.eat_any(&SPECIFIERS) {}
        self.tokens[start..self.at].iter().any(|token| token.text.to_lowercase().contains("const"))
    }

    /// The type of a variable, unless it is deduced.
    fn declared_type(&mut self) -> Parsed<Option<Expression>> {
        let declared = self.type_name()?;
        Ok((!matches!(&declared, Expression::Name(name) if DEDUCED.contains(&&*name.text))).then_some(declared))
    }

    /// `Type name = value, other{value};`, if that is what comes.
    fn declaration(&mut self) -> Parsed<Option<Action>> {
        let (start, end, mut is_constant) = (self.at, self.end, self.specifiers());
        let (has_specifiers, type_start) =
            (self.tokens[start..self.at].iter().any(|token| !token.is("typename")), self.at);
        let declared_type = self.declared_type();
        let is_type = |first: &Token| first.is("auto") || element_named(&first.text).is_some();
        let is_sure = has_specifiers || self.tokens.get(type_start).is_some_and(is_type);
        is_constant |= self.specifiers();
        let is_name = self.ahead(0).is_some_and(|next| next.kind == Kind::Word && (is_sure || !next.starts_line));
        let is_chain = self.sees(&["o"]) && !self.ahead(1).is_some_and(|next| next.is_any(&["=", ";"]));
        if !(declared_type.is_ok() && is_name && !is_chain
            || has_specifiers
            || is_sure && self.sees_any(&["[", "&", "&&", "*"]))
        {
            (self.at, self.end, self.suspect) = (start, end, None);
            return Ok(None);
        }
        declared_type?;
        let (mode, mut bindings) = (if is_constant { Mode::Constant } else { Mode::Variable }, Vec::new());
        loop {
            self.is_declaration = true;
            if self.sees_any(&["&", "&&", "*"])
                && !(is_constant
                    && self.sees(&["&"])
                    && self.ahead(3).is_some_and(|value| value.text.starts_with(char::is_uppercase)))
            {
                return self.not_read("a reference or a pointer");
            }
            self.eat("&");
            let target = if self.sees(&["["]) { self.pattern() } else { Some(Pattern::Name(self.name()?)) };
            let Some(target) = target else { return self.expected("a name") };
            let value = if self.eat("=") {
                Some(self.expression(Inside::default())?)
            } else if self.sees(&["("])
                && (self.sees(&["(", ")"])
                    || !self.tokens[..self.end].get(self.after(self.at)).is_some_and(|next| next.is_any(&[";", ","])))
            {
                return self.not_read("a function");
            } else if self.sees_any(&["{", "("]) {
                let mut arguments = self.arguments(Inside::default(), false)?;
                if arguments.len() > 1 {
                    return self.not_read("a constructor");
                }
                arguments.pop().map(|argument| argument.value)
            } else {
                None
            };
            // Each variable needs the type, and an expression is made once.
            let after = core::mem::replace(&mut self.at, type_start);
            bindings.push(Binding { target, declared_type: self.declared_type()?, value, mode });
            self.at = after;
            if bindings.len() > 64 || !self.eat(",") {
                return Ok(Some(Action::Bind(bindings)));
            }
        }
    }

    fn structure(&mut self) -> Parsed<Action> {
        self.next();
        if self.sees(&["alignas", "("]) {
            self.at = self.after(self.at + 1);
        }
        let (name, mut bases) = (self.name()?, Vec::new());
        if self.sees(&["<"]) {
            return self.not_read("a specialisation");
        }
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            self.eat_any(&["public", "private", "protected"]);
            bases.push(self.type_name()?);
        }
        Ok(Action::Struct(name, bases, self.block(true)?))
    }

    fn template(&mut self, is_member: bool) -> Parsed<Action> {
        self.next();
        self.expect("<")?;
        let (inside, mut parameters) = (Inside { brackets: true, angles: true, ..Inside::default() }, Vec::new());
        while !self.eat(">") {
            let is_type = self.ahead(2).is_some_and(|next| !next.is("::")) && self.eat_any(&["class", "typename"]);
            self.specifiers();
            let declared_type = if is_type { None } else { self.declared_type()? };
            let name = self.name()?;
            parameters.push(Parameter {
                name,
                declared_type,
                default: self.eat("=").then(|| self.expression(inside)).transpose()?,
            });
            if !self.eat(",") && !self.sees(&[">"]) {
                return self.expected("`,` or `>`");
            }
        }
        let start = self.at;
        if let Some(function) = self.callable(is_member, &mut parameters)? {
            return Ok(function);
        }
        let action = if self.at < self.end { self.cpp_statement(is_member)? } else { None };
        let name = match &action {
            Some(Action::Field) => return Ok(Action::Field),
            Some(Action::Struct(name, ..)) => name.clone(),
            Some(Action::Bind(bindings)) => match &bindings[..] {
                [Binding { target: Pattern::Name(name), .. }] => name.clone(),
                _ => return self.not_read("this template"),
            },
            _ => return self.not_read("this template"),
        };
        self.templates.insert(name.text.clone());
        let statement =
            Statement { action: action.unwrap_or(Action::Field), tokens: self.tokens[start..self.at].into() };
        Ok(Action::Template(name, Rc::new((parameters, statement))))
    }
}
