//! The run-time face of the public operations.

use crate::operation::{Operation, Role};

pub fn file(all: &[Operation]) -> String {
    let (operations, internal): (Vec<_>, Vec<_>) = all.iter().partition(|operation| operation.public);
    let of_layouts = |operation: &&&Operation| operation.is_method() || operation.result == Role::Layout;
    let layouts: String = operations.iter().filter(of_layouts).map(|operation| method(operation)).collect();
    let terms: String =
        operations.iter().filter(|operation| !of_layouts(operation)).map(|operation| method(operation)).collect();
    let row = |operation: &&Operation| {
        let (name, count, marker) = (&operation.name, operation.parameters.len(), operation.type_name());
        format!("    {}({name:?}, {count}, op::{marker}::ENTRY),\n", operation.gate)
    };
    format!(
        "//! The operations on run-time layouts and terms.

use super::call::{{apply, cannot_refuse}};
use super::{{DynLayout, DynTerm, Operand}};
use crate::error::Error;
#[cfg(feature = \"__marked\")]
use crate::{{engine::Entry, symbolic::Operation}};
use crate::symbolic::operations as op;

impl DynLayout {{{layouts}}}

impl DynTerm {{{terms}}}

/// Each operation's name, its number of operands, and its function.
#[cfg(feature = \"__marked\")]
pub const OPERATIONS: &[(&str, usize, Entry)] = &[
{}];

/// The same for the operations that are not public, which tests call by name.
#[cfg(feature = \"__marked\")]
pub const INTERNAL: &[(&str, usize, Entry)] = &[
{}];
",
        operations.iter().map(row).collect::<String>(),
        internal.iter().map(row).collect::<String>()
    )
}

fn method(operation: &Operation) -> String {
    let (name, marker) = (&operation.name, operation.type_name());
    let (mut parameters, mut operands) = (Vec::new(), Vec::new());
    for (index, (name, role)) in operation.parameters.iter().enumerate() {
        let (parameter, operand) = match role {
            _ if index == 0 && operation.is_method() => ("&self".to_owned(), "self".to_owned()),
            Role::Index => (format!("{name}: usize"), format!("&{name}")),
            _ => (format!("{name}: impl Operand"), format!("&{name}")),
        };
        parameters.push(parameter);
        operands.push(operand);
    }
    let result = match operation.result {
        Role::Layout | Role::Inner | Role::Whole | Role::Composed => "DynLayout",
        Role::Count => "usize",
        Role::Offset => "isize",
        Role::Cond => "bool",
        _ => "DynTerm",
    };
    let twin = operation.typed_path();
    let call = format!("apply::<op::{marker}, _>(&[{}])", operands.join(", "));
    // Even where the algebra never refuses, a term from outside can be past a limit.
    let (attribute, result, call) = match operation.can_refuse() || !operation.is_method() {
        true => ("", format!("Result<{result}, Error>"), call),
        false => ("    #[must_use]\n", result.to_owned(), format!("cannot_refuse({call})")),
    };
    format!(
        "
{}    ///
    /// [`{twin}`](crate::{twin}) has the law and an example.
{attribute}    #[inline]
    pub fn {name}({}) -> {result} {{
        {call}
    }}
",
        operation.summary("    ").replace("(Self::", "(crate::AnyLayout::").replace("[`Layout::", "[`crate::Layout::"),
        parameters.join(", ")
    )
}
