//! The names that a statement may set. It looks only at tokens, as the statement is one that could not be read or run.

use super::language::{Language, PYTHON_BLOCKS};
use super::lexer::{Kind, Token};
use super::parser::partners;
use super::statements::{CONTROL, UPDATES};
use alloc::{rc::Rc, vec::Vec};

#[derive(Default)]
pub struct Effects {
    /// It declares or sets these, whatever they were.
    pub declared: Vec<Rc<str>>,
    /// It may set these, if they are variables.
    pub assigned: Vec<Rc<str>>,
    /// It sets an element of the first name, unless that is a function, which may hand on the other names.
    pub stored: Vec<Vec<Rc<str>>>,
    /// It hands these to a function that is not known.
    pub passed: Vec<Rc<str>>,
    /// It leaves a way to set these later: a reference, or a function that does.
    pub escaped: Vec<Rc<str>>,
    /// It may set any name that starts so.
    pub prefix: Option<&'static str>,
    /// It calls these methods of `self`.
    pub methods: Vec<Rc<str>>,
}

fn words(tokens: &[Token]) -> impl Iterator<Item = Rc<str>> {
    tokens.iter().filter(|token| token.kind == Kind::Word).map(|token| token.text.clone())
}

/// The indices of the tokens outside all brackets, and of the outermost opening ones.
fn outermost(tokens: &[Token]) -> Vec<usize> {
    let partners = partners(tokens);
    let next = |index: &usize| Some(partners[*index].unwrap_or(*index) + 1).filter(|next| *next < tokens.len());
    core::iter::successors((!tokens.is_empty()).then_some(0), next).collect()
}

/// Whether the token at `index` is the `=` of an assignment, and not of `>=`.
fn assigns(tokens: &[Token], index: usize) -> bool {
    let follows =
        |count: usize| index >= count && tokens[index - count].is(">") && !tokens[index + 1 - count].is_spaced;
    tokens[index].is_any(&UPDATES) || tokens[index].is("=") && (!follows(1) || follows(2))
}

/// What stands before the bracket that follows these tokens, and before the arguments of its template.
fn callee(before: &[Token]) -> Option<&Token> {
    let mut angles = 0;
    let name = before.iter().rev().find(|token| {
        let is_outside = angles == 0 && !token.is(">");
        angles += i32::from(token.is(">")) - i32::from(token.is("<"));
        is_outside
    });
    name.filter(|name| name.kind == Kind::Word).or(before.last())
}

/// The left side of an assignment of C++ or Rust, where it is a simple one.
enum Target {
    Declared,
    Name(Rc<str>),
    /// `name(…)` with the names in its brackets, or `name[…]`.
    Element(Vec<Rc<str>>),
}

impl Target {
    fn at_end_of(tokens: &[Token]) -> Option<Target> {
        let mut depth = 0;
        let last = tokens.iter().rposition(|token| {
            depth += token.nesting();
            depth == 0
        })?;
        let name = if last + 1 == tokens.len() { last } else { last.checked_sub(1)? };
        let before = name.checked_sub(1).map(|before| &tokens[before]);
        let is_alone = before.is_none_or(|before| before.is_any(&[";", "{", "}", ")", "else", "do"]));
        match () {
            () if tokens[name].kind != Kind::Word || tokens[name].is_any(&CONTROL) => None,
            () if name == last && is_alone => Some(Target::Name(tokens[name].text.clone())),
            () if name == last => before
                .filter(|before| before.kind == Kind::Word && !before.is("return") && !tokens[name].starts_line)
                .map(|_| Target::Declared),
            () if !is_alone => None,
            () => Some(Target::Element(
                words(&tokens[name..if tokens[last].is("[") { last } else { tokens.len() }]).collect(),
            )),
        }
    }
}

impl Effects {
    pub fn of(tokens: &[Token], language: Language, is_function: &dyn Fn(&str) -> bool) -> Effects {
        let mut effects = Effects::default();
        effects
            .declared
            .extend(tokens.iter().filter(|token| token.kind == Kind::Doubtful).map(|token| token.text.clone()));
        if language.has_semicolons() {
            effects.of_declarations(tokens);
            effects.of_expressions(tokens, is_function);
        } else {
            effects.of_python(tokens);
        }
        effects
    }

    fn of_python(&mut self, tokens: &[Token]) {
        let ends = outermost(tokens).into_iter().filter(|&index| tokens[index].starts_line || tokens[index].is(";"));
        let (mut start, mut function_column) = (0, None);
        for end in ends.chain([tokens.len()]) {
            let line = &tokens[core::mem::replace(&mut start, end)..end];
            let line = if line.first().is_some_and(|first| first.is(";")) { &line[1..] } else { line };
            let Some(first) = line.first() else { continue };
            function_column.take_if(|column| first.starts_line && first.place.column <= *column);
            if let Some(keyword) = line.iter().position(|token| token.is_any(&["global", "nonlocal"])) {
                self.escaped.extend(words(&line[keyword + 1..]));
            } else if function_column.is_none() {
                self.of_python_line(line);
            }
            if line.iter().take(2).any(|token| token.is_any(&["def", "class"])) {
                function_column.get_or_insert(first.place.column);
            }
        }
        let calls = tokens.windows(2).filter(|pair| pair[0].text.starts_with("self.") && pair[1].is("("));
        self.methods.extend(calls.map(|pair| pair[0].text.clone()));
        let is_heading = |index: usize| index >= 3 && tokens[index - 3].is("def");
        if tokens
            .iter()
            .any(|token| token.is_any(&["exec", "eval", "globals", "locals", "vars", "setattr", "__dict__"]))
        {
            self.prefix = Some("");
        } else if (0..tokens.len()).any(|index| tokens[index].is("self") && !is_heading(index)) {
            self.prefix = Some("self.");
        }
    }

    fn of_python_line(&mut self, line: &[Token]) {
        for (index, token) in line.iter().enumerate() {
            let rest = &line[index + 1..line.len().min(index + 64)];
            match &*token.text {
                _ if !matches!(token.kind, Kind::Word | Kind::Mark) => {}
                ":=" => self.declared.extend(words(&line[index.saturating_sub(1)..index])),
                "as" | "def" | "class" => self.declared.extend(words(rest).take(1)),
                "for" => self.declared.extend(words(rest).take_while(|word| **word != *"in")),
                "del" | "import" | "case" => self.assigned.extend(words(rest)),
                _ => {}
            }
        }
        let outer = outermost(line);
        let colon = outer.iter().copied().find(|&index| line[index].is(":"));
        let start = colon.filter(|_| line[0].is_any(&PYTHON_BLOCKS)).map_or(0, |colon| colon + 1);
        let Some(last) = outer.iter().copied().rfind(|&index| index >= start && assigns(line, index)) else { return };
        let annotation = outer.iter().copied().find(|&index| (start..last).contains(&index) && line[index].is(":"));
        match &line[start..annotation.unwrap_or(last)] {
            [name, open, ..]
                if open.is("[") && outer.iter().filter(|index| (start..last).contains(index)).count() == 2 =>
            {
                self.stored.push(alloc::vec![name.text.clone()]);
            }
            targets => self.declared.extend(words(targets)),
        }
    }

    /// What a statement of C++ or Rust declares, outside its brackets.
    fn of_declarations(&mut self, tokens: &[Token]) {
        let (mut angles, mut has_value) = (0, false);
        if tokens.iter().take(2).any(|token| token.is_any(&["enum", "namespace"])) && !tokens[0].is("using") {
            return self.declared.extend(
                tokens
                    .windows(2)
                    .filter(|pair| pair[1].is_any(&["{", ",", "=", "}"]))
                    .flat_map(|pair| words(&pair[..1])),
            );
        }
        let is_control = tokens.first().is_some_and(|first| first.is_any(&CONTROL) || first.is("return"));
        for index in outermost(tokens).into_iter().filter(|_| !is_control) {
            let (token, next) = (&tokens[index], tokens.get(index + 1));
            let before = index.checked_sub(1).map(|before| &tokens[before]);
            let follows_type = before.is_some_and(|before| {
                before.kind == Kind::Word && !before.is("o") || before.is_any(&[">", "&", "*", "&&"]) && index > 1
            });
            let is_named =
                before.is_some_and(|before| before.is_any(&["struct", "class", "using", "fn", "let", "mut", "const"]));
            let ends_declarator =
                next.is_none_or(|next| next.is_any(&[";", "(", "{", "[", ",", ":", "="]) || is_named && next.is("<"));
            let is_set = next.is_some_and(|_| assigns(tokens, index + 1))
                && !before.is_some_and(|before| before.is_any(&[".", "->"]));
            if angles == 0
                && token.kind == Kind::Word
                && (is_set || !has_value && follows_type && ends_declarator && next.is_some())
            {
                self.declared.push(token.text.clone());
            } else if token.is_any(&["(", "["])
                && before.is_some_and(|before| before.is_any(&["let", "auto", "&"]))
                && !has_value
            {
                let end = (index..tokens.len()).find(|&end| tokens[end].is_any(&["=", ":"])).unwrap_or(tokens.len());
                self.declared.extend(words(&tokens[index..end]));
            }
            has_value |= angles == 0 && token.is("=");
            angles = if has_value { 0 } else { (angles + i32::from(token.is("<")) - i32::from(token.is(">"))).max(0) };
        }
    }

    /// What a statement of C++ or Rust sets anywhere inside it.
    fn of_expressions(&mut self, tokens: &[Token], is_function: &dyn Fn(&str) -> bool) {
        let (runs_now, mut callees) = (tokens.iter().take(2).any(|first| first.is_any(&CONTROL)), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) =
                (&tokens[index.saturating_sub(32)..index], &tokens[index + 1..tokens.len().min(index + 33)]);
            let is_step = token.is_any(&["++", "--"]);
            if assigns(tokens, index) || is_step {
                let is_deferred =
                    !runs_now && (!callees.is_empty() || before.iter().any(|own| own.is_any(&["|", "||"])));
                let mut depth = 0;
                let target = before.iter().rev().take_while(|own| {
                    depth -= own.nesting();
                    depth > 0 || depth == 0 && !own.is_any(&[";", ",", "=", "{", "}"])
                });
                let mut names: Vec<_> = match Target::at_end_of(before).filter(|_| !is_step) {
                    Some(Target::Declared) => Vec::new(),
                    Some(Target::Name(name)) => alloc::vec![name],
                    Some(Target::Element(names)) if !is_deferred => {
                        self.stored.push(names);
                        Vec::new()
                    }
                    _ => words(&before[before.len() - target.count()..]).collect(),
                };
                names.extend(words(after).take(usize::from(is_step)));
                if is_deferred {
                    self.escaped.extend(names.iter().cloned());
                }
                self.assigned.extend(names);
            }
            let follows_cast = matches!(before, [.., star, close] if star.is("*") && close.is(")"));
            let is_borrow = (follows_cast || !before.last().is_some_and(|last| last.ends_operand()))
                && !after.first().is_some_and(|next| next.is("]"));
            let declares_reference = after.get(1).is_some_and(|next| next.is_any(&["=", "{", "("]))
                || after.first().is_some_and(|next| next.is("["));
            if token.is_any(&["&", "&&"]) && (is_borrow || declares_reference) || token.is("ref") {
                self.escaped.extend(words(after).take(if is_borrow { 2 } else { 32 }));
            }
            let is_whole_argument = before.last().is_some_and(|last| last.is_any(&["(", ","]))
                && after.first().is_some_and(|next| next.is_any(&[")", ","]));
            let is_receiver = matches!(after, [dot, method, ..] if dot.is(".") && !is_function(&method.text));
            if token.kind == Kind::Word
                && (is_whole_argument && callees.last() == Some(&false)
                    || is_receiver
                    || tokens[0].is("cin")
                    || before.iter().any(|own| own.is("cin")))
            {
                self.passed.push(token.text.clone());
            }
            match token.nesting() {
                1 => {
                    let outer = callees.last().copied().unwrap_or(true);
                    callees.push(match callee(before).filter(|_| token.is("(")) {
                        Some(callee) if callee.is_any(&CONTROL) || callee.is("!") => true,
                        // These give a reference to what they take.
                        Some(callee) if callee.is_any(&["get", "static_cast", "max", "min"]) => outer,
                        Some(callee) if callee.ends_operand() || callee.is(">") => is_function(&callee.text),
                        _ => outer,
                    });
                }
                -1 => _ = callees.pop(),
                _ => {}
            }
            callees.truncate(64);
        }
    }
}
