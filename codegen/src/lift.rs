//! Translates the algebra into type-level functions.
//!
//! A function becomes a generic associated type of the trait `Algebra`. Each branch of an `if` becomes a struct with an
//! `Eval` impl, so that only the one taken is evaluated. A loop becomes a fold whose state is the variables that
//! it assigns. A function that can refuse gives a pair: its value, and the conjunction of its checks.
//!
//! `self` becomes a type parameter, through which functions call each other. The compiler cannot see through it while it
//! checks the library; otherwise it would expand every call in every definition, which takes over a minute.

use crate::effects::{CHECKS, Effects, name_of};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use syn::spanned::Spanned;
use syn::{BinOp, Error, Expr, FnArg, ImplItemFn, Item, Lit, Member, Pat, Result, Stmt, UnOp};

/// Each variable's type expression. In one, the parameters end in `_`.
type Scope = BTreeMap<String, String>;

/// What a block gives at its end.
#[derive(Clone, Copy)]
enum Exit<'s> {
    /// The result of a function or a closure.
    Return { fallible: bool },
    /// The variables that the block assigns, after its own value if it has one.
    State { valued: bool, names: &'s [String] },
}

/// Conversions between run-time types, which leave a symbol as it is.
const CONVERSIONS: [&str; 4] = ["into", "from", "leaf", "fields"];
/// A `let` is substituted at each use, until the repeated text is this long. Then the rest of the block becomes a struct,
/// which costs one level of the compiler's recursion limit.
const MOST_REPEATED_TEXT: usize = 400;
/// `Sym` can name this many items of a tuple.
const MOST_FIELDS: usize = 5;
const SELF: &str = "self_";
const PASSED: &str = "YES";

const PREAMBLE: &str = "\
//! The algebra as types.
#![allow(non_camel_case_types, dead_code, clippy::all)]

use super::condition::Rule;
use super::sym::prelude::*;
use super::vocabulary::{self as v, NO, YES, at0, at1, at2, at3, at4, both, branch, call};
use crate::fault::ErrorKind;
";

pub struct Lifter {
    functions: BTreeSet<String>,
    vocabulary: BTreeSet<String>,
    items: String,
    /// The members of the trait, and of its one implementation.
    declarations: String,
    definitions: String,
    current: String,
    parts: usize,
    /// The string literals so far. In a scope, `text3` stands for the fourth.
    texts: Vec<String>,
}

fn refuse<T>(node: &impl Spanned, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(node.span(), message))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn bounds(parameters: &[String]) -> String {
    let bounded = |name: &String| format!("{name}: {}", if name == SELF { "Algebra" } else { "Sym" });
    parameters.iter().map(bounded).collect::<Vec<_>>().join(", ")
}

fn tuple(items: &[String]) -> String {
    if let [only] = items { format!("({only},)") } else { format!("({})", items.join(", ")) }
}

/// One value as itself, and any other number of them as a tuple.
fn pack(items: &[String]) -> String {
    if let [only] = items { only.clone() } else { tuple(items) }
}

fn unpack(packed: &str, count: usize) -> Vec<String> {
    if count == 1 { vec![packed.to_owned()] } else { (0..count).map(|index| format!("at{index}<{packed}>")).collect() }
}

fn add_check(scope: &mut Scope, check: String) {
    let before = &scope[CHECKS];
    let after = if before == PASSED { check } else { format!("both<{before}, {check}>") };
    scope.insert(CHECKS.to_owned(), after);
}

fn bind(pattern: &Pat, value: String, scope: &mut Scope) -> Result<()> {
    match pattern {
        Pat::Wild(_) => {}
        Pat::Ident(name) => drop(scope.insert(name.ident.to_string(), value)),
        Pat::Type(typed) => bind(&typed.pat, value, scope)?,
        Pat::Tuple(fields) if fields.elems.len() <= MOST_FIELDS => {
            for (index, field) in fields.elems.iter().enumerate() {
                bind(field, format!("at{index}<{value}>"), scope)?;
            }
        }
        _ => return refuse(pattern, "this pattern cannot be lifted"),
    }
    Ok(())
}

impl Lifter {
    pub fn new<'f>(functions: impl Iterator<Item = &'f ImplItemFn>, vocabulary: &syn::File) -> Lifter {
        let alias = |item: &Item| if let Item::Type(alias) = item { Some(alias.ident.to_string()) } else { None };
        Lifter {
            functions: functions.map(|function| function.sig.ident.to_string()).collect(),
            vocabulary: vocabulary.items.iter().filter_map(alias).collect(),
            items: PREAMBLE.to_owned(),
            declarations: String::new(),
            definitions: String::new(),
            current: String::new(),
            parts: 0,
            texts: Vec::new(),
        }
    }

    pub fn finish(self) -> String {
        let Lifter { items, declarations, definitions, .. } = self;
        format!(
            "{items}\npub trait Algebra {{\n{declarations}}}\n\npub struct Lifted;\n\nimpl Algebra for Lifted {{\n{definitions}}}\n"
        )
    }

    pub fn function(&mut self, function: &ImplItemFn) -> Result<()> {
        (self.current, self.parts) = (function.sig.ident.to_string(), 0);
        let mut scope = Scope::from([(CHECKS.to_owned(), PASSED.to_owned()), ("self".to_owned(), SELF.to_owned())]);
        let mut parameters = vec![SELF.to_owned()];
        for (index, input) in function.sig.inputs.iter().enumerate() {
            if let FnArg::Typed(input) = input {
                let name =
                    if let Pat::Ident(name) = &*input.pat { format!("{}_", name.ident) } else { format!("v{index}_") };
                bind(&input.pat, name.clone(), &mut scope)?;
                parameters.push(name);
            }
        }
        let fallible = crate::operation::result_of(&function.sig).1;
        let body = self.block(&function.block.stmts, scope, Exit::Return { fallible })?;
        let header = format!("    type {}<{}>", self.current, bounds(&parameters));
        self.declarations += &format!("{header}: Sym;\n");
        self.definitions += &format!("{header} = {body};\n");
        Ok(())
    }

    fn declare(&mut self, name: &str, parameters: &[String], kind: &str, body: &str) {
        let (list, bounds) = (parameters.join(", "), bounds(parameters));
        let own = if kind == "Step" { "<State_: Sym, Item_: Sym>" } else { "" };
        writeln!(self.items, "pub struct {name}<{list}>({list});").unwrap();
        writeln!(self.items, "impl<{bounds}> {kind} for {name}<{list}> {{ type Out{own} = {body}; }}").unwrap();
    }

    fn next_name(&mut self) -> String {
        self.parts += 1;
        format!("{}_{}", self.current, self.parts)
    }

    /// Declares a struct that captures the variables which `body` uses, and names it with their values.
    fn capture(
        &mut self,
        scope: &Scope,
        kind: &str,
        body: impl FnOnce(&mut Self, Scope) -> Result<String>,
    ) -> Result<String> {
        let is_constant = |value: &str| value.len() < 16 && !words(value).any(|word| word.ends_with('_'));
        let inside = |(name, value): (&String, &String)| {
            (name.clone(), if is_constant(value) { value.clone() } else { format!("{name}_") })
        };
        let body = body(self, scope.iter().map(inside).collect())?;
        let used: Vec<_> =
            scope.iter().filter(|(name, _)| words(&body).any(|word| word == format!("{name}_"))).collect();
        match (kind, &used[..]) {
            ("Eval", []) if is_constant(&body) => return Ok(format!("Just<{body}>")),
            ("Eval", [(name, value)]) if body == format!("{name}_") => return Ok(format!("Just<{value}>")),
            _ => {}
        }
        let name = self.next_name();
        self.declare(&name, &used.iter().map(|(name, _)| format!("{name}_")).collect::<Vec<_>>(), kind, &body);
        Ok(format!("{name}<{}>", used.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(", ")))
    }

    fn delayed(&mut self, statements: &[Stmt], scope: &Scope, exit: Exit<'_>) -> Result<String> {
        self.capture(scope, "Eval", |this, scope| this.block(statements, scope, exit))
    }

    fn block(&mut self, statements: &[Stmt], mut scope: Scope, exit: Exit<'_>) -> Result<String> {
        let Some((statement, rest)) = statements.split_first() else { return Ok(leave(None, &scope, exit)) };
        match statement {
            Stmt::Expr(last, None) if rest.is_empty() => return self.last(last, scope, exit),
            Stmt::Expr(early @ Expr::Return(_), _) => return self.last(early, scope, exit),
            Stmt::Expr(whole @ Expr::If(early), _) if early.else_branch.is_none() && Effects::of(whole).returns => {
                let condition = self.condition(&early.cond, &mut scope)?;
                let then = self.delayed(&early.then_branch.stmts, &scope, exit)?;
                return Ok(format!("branch<{condition}, {then}, {}>", self.delayed(rest, &scope, exit)?));
            }
            Stmt::Expr(effect, _) => drop(self.expr(effect, &mut scope)?),
            Stmt::Local(syn::Local { pat, init: Some(init), .. }) => self.assign(pat, &init.expr, &mut scope)?,
            _ => return refuse(statement, "this statement cannot be lifted"),
        }
        let mentions = Effects::of_all(rest).mentions;
        let repeated =
            |(name, value): (&String, &String)| value.len() * mentions.get(name).map_or(0, |count| count - 1);
        if scope.iter().filter(|(_, value)| value.contains('<')).map(repeated).sum::<usize>() > MOST_REPEATED_TEXT {
            return Ok(format!("call<{}>", self.delayed(rest, &scope, exit)?));
        }
        self.block(rest, scope, exit)
    }

    /// `let pattern = value`, without building a tuple only to take it apart.
    fn assign(&mut self, pattern: &Pat, value: &Expr, scope: &mut Scope) -> Result<()> {
        if let (Pat::Tuple(patterns), Expr::Tuple(values)) = (pattern, value) {
            let values = self.all(&values.elems, scope)?;
            return patterns.elems.iter().zip(values).try_for_each(|(pattern, value)| bind(pattern, value, scope));
        }
        bind(pattern, self.expr(value, scope)?, scope)
    }

    /// The expression that ends a block.
    fn last(&mut self, expr: &Expr, mut scope: Scope, exit: Exit<'_>) -> Result<String> {
        match (expr, exit) {
            (Expr::Return(syn::ExprReturn { expr: Some(result), .. }), Exit::Return { .. }) => {
                self.last(result, scope, exit)
            }
            (Expr::Return(_), _) => refuse(expr, "`return` cannot be lifted here"),
            (Expr::Block(inner), _) => self.block(&inner.block.stmts, scope, exit),
            (Expr::If(choice), _) => {
                let condition = self.condition(&choice.cond, &mut scope)?;
                let then = self.delayed(&choice.then_branch.stmts, &scope, exit)?;
                let otherwise = choice.else_branch.iter().map(|(_, otherwise)| Stmt::Expr((**otherwise).clone(), None));
                Ok(format!(
                    "branch<{condition}, {then}, {}>",
                    self.delayed(&otherwise.collect::<Vec<_>>(), &scope, exit)?
                ))
            }
            (_, Exit::Return { fallible: true }) => {
                if scope[CHECKS] == PASSED
                    && matches!(expr, Expr::MethodCall(_))
                    && !Effects::of(expr).assigned.contains(CHECKS)
                {
                    return self.expr(expr, &mut scope);
                }
                let value = self.attempt(expr, &mut scope)?;
                Ok(leave(Some(value), &scope, exit))
            }
            _ => {
                let value = self.expr(expr, &mut scope)?;
                Ok(leave(Some(value), &scope, exit))
            }
        }
    }

    /// A branch asks whether its condition is known, so it needs no `.known()` of its own.
    fn condition(&mut self, expr: &Expr, scope: &mut Scope) -> Result<String> {
        match expr {
            Expr::MethodCall(call) if call.method == "known" => self.expr(&call.receiver, scope),
            _ => self.expr(expr, scope),
        }
    }

    /// `expr?`.
    fn attempt(&mut self, expr: &Expr, scope: &mut Scope) -> Result<String> {
        let Expr::Call(call) = expr else {
            let pair = self.expr(expr, scope)?;
            add_check(scope, format!("at1<{pair}>"));
            return Ok(format!("at0<{pair}>"));
        };
        match (name_of(&call.func).as_deref(), &call.args.iter().collect::<Vec<_>>()[..]) {
            (Some("Ok"), [value]) => self.expr(value, scope),
            (Some(verb @ ("require" | "expect")), &[condition, kind, text, a, b]) => {
                let [condition, text, a, b] = &self.all([condition, text, a, b], scope)?[..] else { unreachable!() };
                let (rule, kind, always) = (self.next_name(), name_of(kind).unwrap_or_default(), verb == "require");
                let text = text.strip_prefix("text").and_then(|id| self.texts.get(id.parse::<usize>().ok()?));
                let Some(text) = text else { return refuse(call, "the text of a check must be a literal") };
                let constants = format!("KIND: ErrorKind = ErrorKind::{kind}; const TEXT: &'static str = {text:?}");
                writeln!(self.items, "pub struct {rule};").unwrap();
                writeln!(self.items, "impl Rule for {rule} {{ const {constants}; const ALWAYS: bool = {always}; }}")
                    .unwrap();
                add_check(scope, format!("v::require<{condition}, {rule}, {a}, {b}>"));
                Ok("()".to_owned())
            }
            _ => refuse(expr, "this call cannot be lifted"),
        }
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, scope: &mut Scope) -> Result<Vec<String>> {
        exprs.into_iter().map(|expr| self.expr(expr, scope)).collect()
    }

    fn word(&self, node: &Expr, name: &str, arguments: &[String]) -> Result<String> {
        if CONVERSIONS.contains(&name) && arguments.len() == 1 {
            return Ok(arguments[0].clone());
        }
        if !self.vocabulary.contains(name) {
            return refuse(node, format_args!("`{name}` is neither in the algebra nor in `symbolic/vocabulary.rs`"));
        }
        Ok(if arguments.is_empty() { format!("v::{name}") } else { format!("v::{name}<{}>", arguments.join(", ")) })
    }

    /// The outer variables that a loop or a branch assigns.
    fn state_of(&self, expr: &Expr, scope: &Scope) -> Result<Vec<String>> {
        let effects = Effects::of(expr);
        let names: Vec<_> = effects.assigned.into_iter().filter(|name| scope.contains_key(name)).collect();
        if let Some(name) = names.iter().find(|name| effects.declared.contains(*name)) {
            return refuse(expr, format_args!("`{name}` is both assigned and shadowed in this block"));
        }
        if names.len() > MOST_FIELDS {
            return refuse(
                expr,
                format_args!("at most {MOST_FIELDS} variables can change here, and `?` counts as one"),
            );
        }
        Ok(names)
    }

    fn expr(&mut self, expr: &Expr, scope: &mut Scope) -> Result<String> {
        match expr {
            Expr::Paren(inner) => self.expr(&inner.expr, scope),
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Tuple(items) => Ok(tuple(&self.all(&items.elems, scope)?)),
            Expr::Array(items) => Ok(tuple(&self.all(&items.elems, scope)?)),
            Expr::Try(inner) => self.attempt(&inner.expr, scope),
            Expr::Path(_) => {
                let name = name_of(expr).unwrap_or_default();
                scope.get(&name).cloned().map_or_else(|| self.word(expr, &name, &[]), Ok)
            }
            Expr::Field(field) => {
                let base = self.expr(&field.base, scope)?;
                match &field.member {
                    Member::Named(name) => self.word(expr, &name.to_string(), &[base]),
                    Member::Unnamed(index) => Ok(format!("at{}<{base}>", index.index)),
                }
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), expr: operand, .. }) => {
                let operand = self.expr(operand, scope)?;
                self.word(expr, "not", &[operand])
            }
            Expr::Binary(binary) => self.binary(expr, binary, scope),
            Expr::Call(call) => {
                let (name, arguments) = (name_of(&call.func).unwrap_or_default(), self.all(&call.args, scope)?);
                self.word(expr, if name == "leaf" { "new_leaf" } else { &name }, &arguments)
            }
            Expr::MethodCall(call) => self.method(expr, call, scope),
            Expr::Assign(assignment) => {
                let Some(name) = name_of(&assignment.left) else {
                    return refuse(expr, "only a variable can be assigned");
                };
                let value = self.expr(&assignment.right, scope)?;
                scope.insert(name, value);
                Ok("()".to_owned())
            }
            Expr::Closure(closure) if closure.inputs.len() == 1 => self.capture(scope, "Step", |this, mut scope| {
                bind(&closure.inputs[0], "Item_".to_owned(), &mut scope)?;
                this.last(&closure.body, scope, Exit::Return { fallible: false })
            }),
            Expr::If(_) => {
                let names = self.state_of(expr, scope)?;
                let valued = has_value(expr);
                let packed = self.last(expr, scope.clone(), Exit::State { valued, names: &names })?;
                let mut values = unpack(&packed, names.len() + usize::from(valued)).into_iter();
                let value = if valued { values.next() } else { None };
                scope.extend(names.into_iter().zip(values));
                Ok(value.unwrap_or("()".to_owned()))
            }
            Expr::ForLoop(each) => {
                let (list, names) = (self.expr(&each.expr, scope)?, self.state_of(expr, scope)?);
                let step = self.capture(scope, "Step", |this, mut scope| {
                    scope.extend(names.iter().cloned().zip(unpack("State_", names.len())));
                    bind(&each.pat, "Item_".to_owned(), &mut scope)?;
                    this.block(&each.body.stmts, scope, Exit::State { valued: false, names: &names })
                })?;
                let start = leave(None, scope, Exit::State { valued: false, names: &names });
                let values = unpack(&format!("v::fold<{list}, {start}, {step}>"), names.len());
                scope.extend(names.into_iter().zip(values));
                Ok("()".to_owned())
            }
            _ => refuse(expr, "this expression cannot be lifted"),
        }
    }

    fn literal(&mut self, literal: &Lit) -> Result<String> {
        match literal {
            Lit::Int(number) => match number.base10_parse::<u16>()? {
                small @ ..=1024 => Ok(format!("Known<typenum::U{small}>")),
                _ => refuse(number, "a literal past 1024 cannot be lifted"),
            },
            Lit::Bool(truth) => Ok(if truth.value { "YES" } else { "NO" }.to_owned()),
            Lit::Str(text) => {
                self.texts.push(text.value());
                Ok(format!("text{}", self.texts.len() - 1))
            }
            _ => refuse(literal, "this literal cannot be lifted"),
        }
    }

    fn binary(&mut self, expr: &Expr, binary: &syn::ExprBinary, scope: &mut Scope) -> Result<String> {
        let left = self.expr(&binary.left, scope)?;
        let name = match binary.op {
            BinOp::Add(_) => "add",
            BinOp::Sub(_) => "sub",
            BinOp::Mul(_) => "mul",
            BinOp::Div(_) => "div",
            BinOp::Rem(_) => "rem",
            BinOp::BitAnd(_) | BinOp::And(_) => "both",
            BinOp::BitOr(_) | BinOp::Or(_) => "either",
            _ => return refuse(expr, "this operator cannot be lifted"),
        };
        if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) && Effects::of(&binary.right).mentions.contains_key("self")
        {
            let right = self.capture(scope, "Eval", |this, mut scope| this.expr(&binary.right, &mut scope))?;
            let branches = if name == "both" { format!("{right}, Just<NO>") } else { format!("Just<YES>, {right}") };
            return Ok(format!("branch<{left}, {branches}>"));
        }
        let right = self.expr(&binary.right, scope)?;
        self.word(expr, name, &[left, right])
    }

    fn method(&mut self, expr: &Expr, call: &syn::ExprMethodCall, scope: &mut Scope) -> Result<String> {
        let (name, receiver) = (call.method.to_string(), name_of(&call.receiver));
        if receiver.as_deref() == Some("self") {
            let arguments = self.all(&call.args, scope)?;
            let own = self.functions.contains(&name);
            let listed: String = arguments.iter().map(|argument| format!(", {argument}")).collect();
            return if own {
                Ok(format!("{SELF}::{name}<{SELF}{listed}>"))
            } else {
                self.word(expr, &name, &arguments)
            };
        }
        let arguments = self.all([&*call.receiver].into_iter().chain(&call.args), scope)?;
        let result = self.word(expr, &name, &arguments)?;
        match receiver {
            Some(list) if name == "push" => scope.insert(list, result),
            _ => return Ok(result),
        };
        Ok("()".to_owned())
    }
}

/// Whether the expression that ends a block gives it a value.
fn has_value(expr: &Expr) -> bool {
    match expr {
        Expr::ForLoop(_) => false,
        Expr::If(choice) => matches!(choice.then_branch.stmts.last(), Some(Stmt::Expr(last, None)) if has_value(last)),
        _ => true,
    }
}

fn leave(value: Option<String>, scope: &Scope, exit: Exit<'_>) -> String {
    let value = value.unwrap_or("()".to_owned());
    match exit {
        Exit::Return { fallible: false } => value,
        Exit::Return { fallible: true } => tuple(&[value, scope[CHECKS].clone()]),
        Exit::State { valued, names } => pack(
            &valued
                .then_some(value)
                .into_iter()
                .chain(names.iter().map(|name| scope[name].clone()))
                .collect::<Vec<_>>(),
        ),
    }
}
