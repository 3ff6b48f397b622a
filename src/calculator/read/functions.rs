//! The definitions of functions. A heading is taken apart token by token, so a part that is not read costs only itself.

use super::language::Language;
use super::lexer::{Kind, Token};
use super::parser::{Parsed, Parser};
use super::statements::CONTROL;
use super::syntax::{Action, Expression, Function, Input, Name, Parameter, Passing};
use crate::calculator::spellings::element_named;
use alloc::{rc::Rc, vec::Vec};
use core::ops::Range;

/// In a heading, the brackets after these hold no parameters.
const ATTRIBUTES: [&str; 6] =
    ["__launch_bounds__", "__cluster_dims__", "__attribute__", "__maxnreg__", "alignas", "decltype"];
const QUALIFIERS: [&str; 9] =
    ["const", "constexpr", "consteval", "static", "inline", "extern", "volatile", "typename", "mut"];
/// These leave what a function of Python gives as it is.
const PLAIN_DECORATORS: [&str; 4] = ["jit", "kernel", "staticmethod", "dsl_user_op"];
const LONGEST_HEADING: usize = 256;

/// Whether it says nothing about a type. CUDA and CUTLASS spell their attributes in these ways.
fn is_qualifier(token: &Token) -> bool {
    let is_attribute = token.text.starts_with("CUTE_") || token.text.starts_with("CUTLASS_");
    token.is_any(&QUALIFIERS)
        || matches!(token.kind, Kind::Text { .. })
        || token.kind == Kind::Word && (is_attribute || token.text.starts_with("__") && token.text.ends_with("__"))
}

impl Parser<'_> {
    /// The parts of a bracket's inside between its commas.
    fn parts(&self, open: usize) -> Vec<Range<usize>> {
        let (close, mut all) = (self.after(open) - 1, Vec::new());
        let (mut start, mut index, mut angles) = (open + 1, open + 1, 0);
        while index < close {
            let token = &self.tokens[index];
            if self.language().has_semicolons() {
                angles = (angles + i32::from(token.is("<")) - i32::from(token.is(">"))).max(0);
            }
            if token.is(",") && angles == 0 {
                all.push(start..index);
                start = index + 1;
            }
            index = self.after(index);
        }
        all.push(start..close.max(start));
        all.retain(|part| !part.is_empty());
        all
    }

    /// The first of these marks in `part`, outside all brackets.
    fn find_outside(&self, part: Range<usize>, marks: &[&str]) -> Option<usize> {
        let next = |index: &usize| Some(self.after(*index));
        let outside = core::iter::successors(Some(part.start), next).take_while(|index| *index < part.end);
        outside.into_iter().find(|&index| self.tokens[index].is_any(marks))
    }

    /// The type in `part`, without the qualifiers around it, unless it is deduced.
    fn type_between(&mut self, Range { mut start, mut end }: Range<usize>) -> Option<Expression> {
        while start < end && (is_qualifier(&self.tokens[start]) || self.tokens[start].is("(")) {
            start = self.after(start);
        }
        while start < end && (is_qualifier(&self.tokens[end - 1]) || self.tokens[end - 1].is_any(&["*", "&", "&&"])) {
            end -= 1;
        }
        (start < end && !self.tokens[start].is_any(&["auto", "void"])).then(|| self.expression_between(start, end))
    }

    /// The name and the opening bracket, if a heading of C++ comes next.
    fn cpp_heading(&self) -> Option<(usize, usize)> {
        let (mut index, mut angles, mut name) = (self.at, 0, None);
        loop {
            let token = self.tokens[..self.end.min(self.at + LONGEST_HEADING)].get(index)?;
            match &*token.text {
                _ if token.is_any(&CONTROL) || token.is_any(&[";", "=", "return", "operator"]) => return None,
                "(" if angles == 0 && index > self.at && !self.tokens[index - 1].is_any(&ATTRIBUTES) => break,
                "<" => angles += 1,
                ">" => angles -= 1,
                _ if angles > 0 => {}
                _ if token.kind == Kind::Word => name = Some(index),
                "::" | "*" | "&" | "&&" | "(" | "C" => {}
                _ => return None,
            }
            index = self.after(index);
        }
        self.partners[index].filter(|close| *close < self.end)?;
        name.filter(|&name| name > self.at && !self.tokens[name - 1].is("::")).map(|name| (name, index))
    }

    /// A function of C++, if one comes next. It then takes the parameters of its `template`.
    pub(super) fn cpp_function(&mut self, template: &mut Vec<Parameter>) -> Parsed<Option<Action>> {
        let Some((name, open)) = self.cpp_heading() else { return Ok(None) };
        let (start, mut rest) = (self.at, self.after(open));
        while self.tokens[..self.end].get(rest).is_some_and(|token| token.is_any(&["const", "noexcept"])) {
            rest += 1;
        }
        let Some(end) = self.find_outside(rest..self.end.min(rest + LONGEST_HEADING), &["{", ";"]) else {
            return Ok(None);
        };
        let is_type = |token: &Token| token.is_any(&["void", "const"]) || element_named(&token.text).is_some();
        // `Type name(value);` is a variable.
        let declares = self.tokens[open + 1].is(")") && is_type(&self.tokens[name - 1])
            || self.tokens[name - 1].is("void")
            || is_type(&self.tokens[open + 1]) && !self.tokens[open + 2].is_any(&["(", "{"]);
        let has_body = self.tokens[end].is("{");
        if end > rest && !self.tokens[rest].is("->") || !(has_body || declares) {
            return Ok(None);
        }
        if self.tokens[name].is("main") && has_body {
            self.at = end;
            return Ok(Some(Action::Main(self.block(false)?)));
        }
        if !template.is_empty() {
            self.templates.insert(self.tokens[name].text.clone());
        }
        let mut parts = self.parts(open);
        parts.retain(|part| part.len() > 1 || !self.tokens[part.start].is("void"));
        let inputs = parts.into_iter().map(|part| self.cpp_input(part)).collect();
        let result = if end > rest { rest + 1..end } else { start..name };
        let keeps_state =
            |own: &[Token]| own[1].is("static") && !own.iter().any(|token| token.is_any(&["constexpr", "__shared__"]));
        let obstacle = match () {
            () if name + 1 < open => Some("it is specialised"),
            () if self.tokens[end..self.after(end)].windows(3).any(keeps_state) => Some("it has a static variable"),
            () if self.tokens[result.end - 1].is("&") => Some("it gives a reference"),
            () => None,
        };
        let result = self.type_between(result);
        self.at = end + usize::from(!has_body);
        Ok(Some(Action::Function(Rc::new(Function {
            name: Name::of(&self.tokens[name]),
            template: core::mem::take(template),
            inputs,
            result,
            body: has_body.then(|| self.block(false)).transpose()?,
            is_kernel: self.tokens[start..name].iter().any(|token| token.is("__global__")),
            obstacle,
        }))))
    }

    fn cpp_input(&mut self, part: Range<usize>) -> Input {
        let equals = self.find_outside(part.clone(), &["="]);
        let end = self.find_outside(part.clone(), &["=", "["]).unwrap_or(part.end);
        let own: Vec<_> = (part.start..end).filter(|&index| !is_qualifier(&self.tokens[index])).collect();
        let name = match own[..] {
            [.., before, last] if self.tokens[last].kind == Kind::Word && !self.tokens[before].is("::") => {
                Some(last).filter(|&last| !self.tokens[last].is_any(&["int", "long", "short", "char"]))
            }
            _ => None,
        };
        let of_type = part.start..name.unwrap_or(end);
        let has = |marks: &[&str]| self.find_outside(of_type.clone(), marks).is_some();
        let passing = match () {
            () if has(&["*"]) || Some(end) != equals && end < part.end => Passing::Pointer,
            () if has(&[".."]) => Passing::Many,
            () if has(&["&", "&&"]) && has(&["const"]) => Passing::ConstReference,
            () if has(&["&", "&&"]) => Passing::Reference,
            () => Passing::Value,
        };
        Input {
            name: name.map(|name| Name::of(&self.tokens[name])),
            type_words: self.tokens[of_type.clone()].iter().map(|token| token.text.clone()).collect(),
            declared_type: self.type_between(of_type),
            default: equals.map(|equals| self.expression_between(equals + 1, part.end)),
            passing,
        }
    }

    /// `name: type = default`, as Python and Rust have it.
    fn annotated_input(&mut self, part: Range<usize>) -> Input {
        let equals = self.find_outside(part.clone(), &["="]);
        let end = equals.unwrap_or(part.end);
        let name = part.start + usize::from(self.tokens[part.start].is("mut") && part.len() > 1);
        let of_type = self.find_outside(part.start..end, &[":"]).map_or(end, |colon| colon + 1)..end;
        let words = &self.tokens[of_type.clone()];
        let passing = match () {
            () if self.tokens[name].kind != Kind::Word => Passing::Many,
            () if words.iter().any(|token| token.is("mut")) => Passing::Reference,
            () if words.last().is_some_and(|token| token.is("Tensor")) => Passing::Tensor,
            () => Passing::Value,
        };
        Input {
            name: (passing != Passing::Many).then(|| Name::of(&self.tokens[name])),
            type_words: words.iter().map(|token| token.text.clone()).collect(),
            declared_type: (self.language() == Language::Rust).then(|| self.type_between(of_type)).flatten(),
            default: equals.map(|equals| self.expression_between(equals + 1, part.end)),
            passing,
        }
    }

    /// The name after `def` or `fn`, and the parameters. It stops after their bracket.
    fn annotated_heading(&mut self) -> Parsed<(Name, Vec<Input>)> {
        self.next();
        let name = self.name()?;
        if !self.sees(&["("]) || self.partners[self.at].is_none_or(|close| close >= self.end) {
            return self.not_read("this function");
        }
        let mut parts = self.parts(self.at);
        parts.retain(|part| part.len() > 1 || !self.tokens[part.start].is_any(&["self", "*", "/"]));
        let inputs = parts.into_iter().map(|part| self.annotated_input(part)).collect();
        self.at = self.after(self.at);
        Ok((name, inputs))
    }

    pub(super) fn rust_function(&mut self) -> Parsed<Action> {
        let (name, inputs) = self.annotated_heading()?;
        let Some(open) = self.find_outside(self.at..self.end, &["{", ";"]) else { return self.expected("`{`") };
        let result = if self.sees(&["->"]) { self.type_between(self.at + 1..open) } else { None };
        self.at = open;
        let mut body = self.block(false)?;
        if *name.text == *"main" {
            return Ok(Action::Main(body));
        }
        if let Some(last) = body.last_mut().filter(|last| !last.tokens.last().is_some_and(|token| token.is(";"))) {
            last.action = match core::mem::replace(&mut last.action, Action::Field) {
                Action::Evaluate(value) => Action::Return(Some(value)),
                other => other,
            };
        }
        let (template, body) = (Vec::new(), Some(body));
        Ok(Action::Function(Rc::new(Function {
            name,
            template,
            inputs,
            result,
            body,
            is_kernel: false,
            obstacle: None,
        })))
    }

    /// A function or a class of Python, with its decorators.
    pub(super) fn python_definition(&mut self) -> Parsed<Action> {
        let (mut is_kernel, mut obstacle) = (false, None);
        while self.sees(&["@"]) {
            let end = self.end_of_suite(self.at);
            let last = &self.tokens[end - 1];
            is_kernel |= last.is("kernel");
            obstacle = obstacle.or((!last.is_any(&PLAIN_DECORATORS)).then_some("a decorator may change it"));
            self.at = end;
        }
        if !self.sees_any(&["def", "class"]) {
            return self.expected("`def` or `class`");
        }
        let end = self.end_of_suite(self.at);
        let Some(colon) = self.find_outside(self.at..end, &[":"]) else { return self.not_read("this definition") };
        if self.eat("class") {
            let name = self.name()?;
            self.at = colon + 1;
            return Ok(Action::Class(name, self.suite(end)?.into()));
        }
        let (name, inputs) = self.annotated_heading()?;
        if self.tokens[colon..end].iter().any(|token| token.is("yield")) {
            obstacle = Some("it is a generator");
        }
        self.at = colon + 1;
        let (template, body) = (Vec::new(), Some(self.suite(end)?));
        Ok(Action::Function(Rc::new(Function { name, template, inputs, result: None, body, is_kernel, obstacle })))
    }
}
