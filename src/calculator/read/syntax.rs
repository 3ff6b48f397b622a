//! What the parser makes.

use super::lexer::Token;
use crate::calculator::answer::Answer;
use crate::error::Error;
use crate::notation::Place;
use alloc::{boxed::Box, rc::Rc, vec::Vec};

pub enum Expression {
    Constant(Answer),
    /// A sum of scaled bases, in the stored notation.
    Basis(Rc<str>),
    Name(Name),
    Text(Token),
    Tuple(Vec<Expression>),
    /// `(8)` in CuTe's notation: a tuple of one, unless it takes part in arithmetic.
    Lone(Box<Expression>),
    List(Vec<Expression>),
    /// Shape and stride.
    Layout(Box<[Expression; 2]>),
    /// Two or more links with `o` between them.
    Chain(Vec<Expression>),
    Steps(Box<Expression>, Vec<Step>),
    Unary(Token, Box<Expression>),
    /// Each operator applies to the result so far.
    Operators(Box<Expression>, Vec<(Token, Expression)>),
    /// Python's `a < b < c`.
    Comparisons(Box<Expression>, Vec<(Token, Expression)>),
    /// A condition, and the values if it holds and if not.
    Choice(Box<[Expression; 3]>),
    /// The element, and the pointer.
    PointerCast(Name, Box<Expression>),
    /// A tensor's memory, and its tokens.
    Memory(Box<Expression>, Vec<Token>),
    /// A part of a statement that is not read. The statement may not need it.
    Refused(Box<Error>, Place),
}

#[derive(Clone)]
pub struct Name {
    /// A macro's ends in `!`.
    pub text: Rc<str>,
    pub place: Place,
    pub path: Path,
}

/// What stands before a name. After a namespace it is no variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Path {
    None,
    Namespace,
    /// `cute.`, where some functions take other arguments than in C++.
    Dsl,
}

pub enum Step {
    Member(Name),
    Template(Vec<Argument>),
    Call(Vec<Argument>),
    Braces(Vec<Argument>),
    Index(Expression),
    /// Python's `[start:stop:step]`.
    Slice(Box<[Option<Expression>; 3]>),
    /// To this type.
    Cast(Expression),
}

pub struct Argument {
    pub keyword: Option<Rc<str>>,
    pub value: Expression,
}

pub struct Statement {
    pub action: Action,
    /// If it is refused, these say what it may have set.
    pub tokens: Rc<[Token]>,
}

pub enum Action {
    Print(Vec<Expression>),
    /// An expression alone. Outside a function, it is printed.
    Evaluate(Expression),
    Bind(Vec<Binding>),
    /// A pointer or an array.
    Memory(Name, Expression),
    /// A name, an operator without its `=`, and the right operand.
    Update(Name, Token, Expression),
    /// A value that another program printed after its name.
    Logged(Name, Expression),
    /// `name : value`, which is that too, or else a shape and its stride.
    Labelled(Name, Expression),
    Assert(Expression),
    /// Each arm's condition and statements. An `else` has no condition.
    If(Vec<(Option<Expression>, Vec<Statement>)>),
    /// The names that an import hides.
    Import(Vec<Rc<str>>),
    UseNamespace(Expression),
    Struct(Name, Vec<Expression>, Vec<Statement>),
    Namespace(Name, Vec<Statement>),
    /// The parameters, and the statement that declares a name in terms of them.
    Template(Name, Rc<(Vec<Parameter>, Statement)>),
    Main(Vec<Statement>),
    Block(Vec<Statement>),
    /// The counters, and the body.
    Loop(Vec<Name>, Vec<Statement>),
    Function(Rc<Function>),
    /// One of Python.
    Class(Name, Rc<[Statement]>),
    Return(Option<Expression>),
    Raise,
    /// A member of a struct that has no value until there is an object: a field or a function.
    Field,
    Refused(Error, Place),
}

pub struct Binding {
    pub target: Pattern,
    pub declared_type: Option<Expression>,
    /// With none, the type is the value, as it is for a static layout.
    pub value: Option<Expression>,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It sets a name that may exist already.
    Assign,
    Variable,
    Constant,
}

#[derive(Clone)]
pub enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>),
}

pub struct Parameter {
    pub name: Name,
    /// That of a parameter that is no type itself.
    pub declared_type: Option<Expression>,
    pub default: Option<Expression>,
}

pub struct Function {
    pub name: Name,
    pub template: Vec<Parameter>,
    pub inputs: Vec<Input>,
    /// The type of its value, unless that is deduced.
    pub result: Option<Expression>,
    /// A prototype has none.
    pub body: Option<Vec<Statement>>,
    pub is_kernel: bool,
    /// Why a call would not give what its body does.
    pub obstacle: Option<&'static str>,
}

/// A parameter of a function.
pub struct Input {
    pub name: Option<Name>,
    /// For a pointer, that of its element.
    pub declared_type: Option<Expression>,
    pub type_words: Vec<Rc<str>>,
    pub default: Option<Expression>,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    /// CuTe DSL's `cute.Tensor`.
    Tensor,
    Pointer,
    ConstReference,
    Reference,
    /// Any number of arguments, or a pattern.
    Many,
}

impl Name {
    pub fn of(token: &Token) -> Name {
        Name { text: token.text.clone(), place: token.place, path: Path::None }
    }
}
