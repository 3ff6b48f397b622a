//! The typed face of the public operations: methods, functions and type aliases.
//!
//! They are written out, not made by a macro, because a compile error inside a macro is half as long again.

use crate::operation::{Operation, Role};
use heck::ToShoutySnakeCase;

const TRAIT: &str = include_str!("../templates/any_layout.rs");
const MARKER: &str = "    // The operations of the algebra go here.\n";
/// Their `try_` twins take an unsuffixed literal before a `?`. See `symbolic/literal.rs`.
const FROM_AN_OFFSET: [&str; 3] = ["index_of", "coord_of", "flat_coord_of"];

/// One operand, as the typed API spells it.
struct Operand {
    /// Its generic parameter, as declared with and without a bound.
    bounded: String,
    bare: String,
    /// The argument for that parameter.
    generic: String,
    parameter: Option<String>,
    ty: String,
    value: String,
}

fn join<'o>(operands: &'o [Operand], part: impl Fn(&'o Operand) -> Option<&'o String>) -> String {
    operands.iter().filter_map(part).map(String::as_str).collect::<Vec<_>>().join(", ")
}

fn tuple<'o>(operands: &'o [Operand], part: impl Fn(&'o Operand) -> &'o String) -> String {
    format!("({}{})", join(operands, |operand| Some(part(operand))), if operands.len() == 1 { "," } else { "" })
}

/// The operands, without the layout that a method is called on.
fn operands(operation: &Operation) -> Vec<Operand> {
    let mut found: Vec<Operand> = Vec::new();
    for (name, role) in &operation.parameters[usize::from(operation.is_method())..] {
        let (letters, bound) = match role {
            Role::Index => {
                let generic = name.to_shouty_snake_case();
                let (bare, ty) = (format!("const {generic}: usize"), format!("Int<{generic}>"));
                let value = format!("Int::<{generic}>");
                found.push(Operand { bounded: bare.clone(), bare, generic, parameter: None, ty, value });
                continue;
            }
            Role::Layout | Role::Whole => (["B", "C"], "AnyLayout"),
            Role::Tiler => (["T", "U"], "Tiler"),
            Role::Coord => (["C", "D"], "Coord"),
            Role::Shape | Role::Domain => (["S", "T"], "Shape"),
            Role::Num => (["N", "M"], "Term"),
            _ => (["X", "Y"], "Term"),
        };
        let letter = letters[usize::from(found.iter().any(|earlier| earlier.bare == letters[0]))].to_owned();
        found.push(Operand {
            bounded: format!("{letter}: {bound}"),
            bare: letter.clone(),
            generic: letter.clone(),
            parameter: Some(format!("{name}: {letter}")),
            ty: letter,
            value: name.clone(),
        });
    }
    found
}

/// The plan of a method that gives a layout, where `receiver` is the type that it is called on.
fn remaking(operation: &Operation, receiver: &str, arguments: &str) -> Option<String> {
    let marker = operation.type_name();
    match (operation.parameters[0].1, operation.result) {
        (Role::Inner, Role::Inner) => Some(format!("Remade<{receiver}, op::{marker}, {arguments}>")),
        (Role::Inner, Role::Layout) => Some(format!("OnWhole<Plain<{receiver}>, op::{marker}, {arguments}>")),
        (Role::Layout | Role::Whole, Role::Layout | Role::Whole) => {
            Some(format!("OnWhole<{receiver}, op::{marker}, {arguments}>"))
        }
        _ => None,
    }
}

/// The pieces of the functions that call one operation.
struct Caller<'o> {
    operation: &'o Operation,
    indent: &'static str,
    /// `<T: Tiler>(self, tiler: T)`.
    signature: String,
    bounds: String,
    alias: String,
    /// The operands as the user gave them.
    given_type: String,
    given: String,
    /// Computes the value of the alias, with the care `CARE`, and notes any `trouble`.
    call: String,
    /// The Rust type that the function gives in place of the term, if any.
    plain: Option<&'static str>,
}

impl Caller<'_> {
    /// With `as_term`, a number stays a term.
    fn new<'o>(operation: &'o Operation, indent: &'static str, as_term: bool) -> Caller<'o> {
        let (all, marker, method) = (operands(operation), operation.type_name(), operation.is_method());
        let others = &all[usize::from(!method)..];
        let (first_type, first) = if method { ("Self", "self") } else { (all[0].ty.as_str(), all[0].value.as_str()) };
        let separated = |first: &str, rest: String| {
            [first, &rest].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
        };
        let generics =
            if all.is_empty() { String::new() } else { format!("<{}>", join(&all, |operand| Some(&operand.bounded))) };
        let parameters = separated(if method { "self" } else { "" }, join(&all, |operand| operand.parameter.as_ref()));
        let constants: String = all
            .iter()
            .filter(|operand| operand.parameter.is_none())
            .map(|operand| format!(" {}: StaticInt,", operand.ty))
            .collect();
        let arguments = tuple(others, |operand| &operand.ty);
        let values = tuple(others, |operand| &operand.value);
        let (taken_type, taken) = match (operation.parameters[0].1, operation.result) {
            (Role::Inner, result) if result != Role::Inner => ("Plain<Self>", "Self::plain(self)"),
            _ => (first_type, first),
        };
        let plain = match operation.result {
            Role::Count if !as_term => Some("usize"),
            Role::Offset if !as_term => Some("isize"),
            Role::Cond => Some("bool"),
            _ => None,
        };
        let is_widened = matches!(plain, Some("usize" | "isize"));
        let run = if is_widened { format!("Widened<op::{marker}>") } else { format!("op::{marker}") };
        let call = match remaking(operation, "Self", &arguments) {
            Some(remaking) => format!("<{remaking}>::remake::<CARE, {run}, _>({taken}, {values}, &mut trouble)"),
            None => format!(
                "<Promise<{run}, ({taken_type}, {arguments})>>::evaluate::<CARE, {run}, _, _>(({taken}, {values}), &mut trouble)"
            ),
        };
        let alias = if is_widened {
            format!("Output<{run}, ({taken_type}, {arguments})>")
        } else {
            let parameters = separated(if method { "Self" } else { "" }, join(&all, |operand| Some(&operand.generic)));
            format!("{}<{parameters}>", operation.alias_name())
        };
        Caller {
            operation,
            indent,
            signature: format!("{generics}({parameters})"),
            bounds: if constants.is_empty() { constants } else { format!(" where{}", constants.trim_end_matches(',')) },
            alias,
            given_type: format!("({first_type}, {arguments})"),
            given: format!("({first}, {values})"),
            call,
            plain,
        }
    }

    fn result(&self) -> &str {
        self.plain.unwrap_or(&self.alias)
    }

    /// The statements that compute `result` and `trouble`.
    fn body(&self, care: &str) -> String {
        let Caller { indent, alias, call, .. } = self;
        let converted = match self.plain {
            Some("bool") => format!("\n{indent}    let result = Repr::number(result) != 0;"),
            Some(number) => format!("\n{indent}    let result = as_{number}(Repr::number(result), &mut trouble);"),
            None => String::new(),
        };
        format!("let mut trouble = None;\n{indent}    let result: {alias} = {};{converted}", call.replace("CARE", care))
    }

    /// A function that panics or fails the build.
    fn strict(&self, docs: &str, name: &str) -> String {
        let Caller { indent, signature, bounds, alias, given_type, given, .. } = self;
        let (marker, visibility) = (self.operation.type_name(), if self.operation.is_method() { "" } else { "pub " });
        let (result, body) = (self.result(), self.body("Usual"));
        // A static number can be too large for a pointer too.
        let may_fail = if matches!(result, "usize" | "isize") { "usize::BITS < 64 || " } else { "" };
        let is_layout = matches!(self.operation.result, Role::Layout) && !self.operation.is_method();
        let must_use = if is_layout || matches!(self.operation.result, Role::Composed) {
            String::new()
        } else {
            format!("{indent}#[must_use]\n")
        };
        format!(
            "
{docs}{indent}#[inline(always)]
{indent}#[track_caller]
{must_use}{indent}{visibility}fn {name}{signature} -> {result}{bounds} {{
{indent}    if Verdict::<op::{marker}, {given_type}, {alias}>::REFUSED {{ keep_out_of_line() }}
{indent}    {body}
{indent}    if {may_fail}<{given_type}>::HAS_VALUES {{ settle!(trouble, op::{marker}, {given}); }}
{indent}    result
{indent}}}
"
        )
    }

    fn fallible(&self) -> String {
        let Caller { indent, signature, bounds, alias, given, operation, .. } = self;
        let (result, body) = (self.result(), self.body("Careful"));
        let (name, marker) = (operation.typed_name(), operation.type_name());
        let signature = if FROM_AN_OFFSET.contains(&name) {
            signature.replace(": Coord", ": Coord + Settled")
        } else {
            signature.clone()
        };
        let (visibility, owner) =
            (if operation.is_method() { "" } else { "pub " }, if indent.is_empty() { "" } else { "Self::" });
        format!(
            "
{indent}/// [`{name}`]({owner}{name}()), but a refusal or an overflow is an error, never a panic or a compile error.
{indent}#[inline]
{indent}{visibility}fn try_{name}{signature} -> Result<{result}, Error>{bounds} {{
{indent}    bail!(<{alias}>::PROBLEM, op::{marker}, {given});
{indent}    {body}
{indent}    bail!(trouble, op::{marker}, {given});
{indent}    Ok(result)
{indent}}}
"
        )
    }
}

/// All the functions of one operation.
fn callers(operation: &Operation, indent: &'static str) -> String {
    let (caller, name) = (Caller::new(operation, indent, false), operation.typed_name());
    let mut text = caller.strict(&operation.documentation(indent), name);
    if operation.can_refuse() {
        text += &caller.fallible();
    }
    if matches!(operation.result, Role::Count | Role::Offset) {
        let docs = format!("{indent}/// [`{name}`](Self::{name}) as a term, which is static where it can be.\n");
        text += &Caller::new(operation, indent, true).strict(&docs, &format!("typed_{name}"));
    }
    text
}

pub fn methods(operations: &[&Operation]) -> String {
    let methods = operations.iter().filter(|operation| operation.is_method());
    TRAIT.replace(&format!("\n{MARKER}"), &methods.map(|operation| callers(operation, "    ")).collect::<String>())
}

pub fn functions(operations: &[&Operation]) -> String {
    let written = |constructors: bool, indent| -> String {
        let chosen = operations.iter().filter(|operation| !operation.is_method());
        let chosen = chosen.filter(|operation| (operation.result == Role::Layout) == constructors);
        chosen.map(|operation| callers(operation, indent)).collect()
    };
    format!(
        "//! The constructors of layouts, and the functions on shapes.

use super::aliases::*;
use super::{{Coord, Shape, Term, Tiler}};
use crate::symbolic::{{Careful, Planned, Promise, Repr, Usual, Verdict, bail, keep_out_of_line, operations as op, settle}};
use crate::{{error::Error, term::Layout}};

/// Constructors that work out the strides. Call them as `Layout::row_major(shape)`.
impl Layout<(), ()> {{{}}}
{}",
        written(true, "    "),
        written(false, ""),
    )
}

pub fn tuple_module(operations: &[&Operation]) -> String {
    let preamble = "//! CuTe's operations on nested tuples: shapes, strides, coordinates and tilers.
//!
//! Static integers stay static, and an integer counts as a tuple of one item. They refuse as the operations of
//! [`AnyLayout`](crate::AnyLayout) do. `DynTerm` has each of them at run time.

use super::{Coord, Shape, Term};
use crate::error::Error;
use crate::symbolic::{Careful, Output, Planned, Promise, Repr, Usual, Verdict, bail, keep_out_of_line, operations as op, settle};
";
    let written = |operation: &&Operation| callers(operation, "") + &alias(operation);
    preamble.to_owned() + &operations.iter().map(written).collect::<String>()
}

fn alias(operation: &Operation) -> String {
    let (all, marker, name) = (operands(operation), operation.type_name(), &operation.name);
    let method = operation.is_method();
    let arguments = tuple(&all[usize::from(!method)..], |operand| &operand.ty);
    let first = match operation.parameters[0].1 {
        Role::Inner => "Plain<L>",
        _ if method => "L",
        _ => &all[0].ty,
    };
    let output = format!("Output<op::{marker}, ({first}, {arguments})>");
    let body = match remaking(operation, "L", &arguments) {
        Some(remaking) => format!("<{remaking} as Remaking>::Layout"),
        None if operation.result == Role::Layout => format!("LayoutOf<{output}>"),
        None if operation.result == Role::Composed => format!("ComposedOf<{output}>"),
        None => output,
    };
    let link = match operation.result {
        Role::Count | Role::Offset => format!("AnyLayout::typed_{name}"),
        _ => operation.typed_path(),
    };
    let parameters = method.then(|| "L".to_owned()).into_iter().chain(all.iter().map(|operand| operand.bare.clone()));
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let docs = match operation.result {
        Role::Cond => format!(
            "The answer of [`{link}`](crate::{link}) as a term: `Int<1>`, `Int<0>`, or an integer if it is dynamic."
        ),
        _ => format!("The result of [`{link}`](crate::{link})."),
    };
    format!("\n/// {docs}\npub type {}<{parameters}> = {body};\n", operation.alias_name())
}

pub fn aliases(operations: &[&Operation]) -> String {
    let preamble = "//! The type of each operation's result.

use super::Plain;
use crate::symbolic::{ComposedOf, LayoutOf, OnWhole, Output, Remade, Remaking, operations as op};
use crate::term::Int;
";
    operations.iter().fold(preamble.to_owned(), |text, operation| text + &alias(operation))
}
