//! Layouts as the types and the constructors of C++ and Rust.

use super::integers::bits;
use super::layouts::swizzle_fields;
use crate::calculator::answer::{Answer, refuse};
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{format, string::String, vec::Vec};

pub const NAMES: [&str; 4] = ["cpp_type", "make_swizzle", "recast_layout", "rust_type"];

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    Ok(Some(match (name, arguments) {
        ("make_layout", [shape, Answer::Word("LayoutLeft")]) => {
            DynLayout::column_major(shape.clone().into_term()?)?.into()
        }
        ("make_layout", [shape, Answer::Word("LayoutRight")]) => {
            DynLayout::row_major(shape.clone().into_term()?)?.into()
        }
        ("make_swizzle", [bits, base, shift]) => {
            DynTerm::swizzle([bits.integer()?, base.integer()?, shift.integer()?])?.into()
        }
        ("make_swizzle", [bits, base]) => DynTerm::swizzle([bits.integer()?, base.integer()?, bits.integer()?])?.into(),
        ("recast_layout", [new, old, of]) => of.layout()?.recast_by(bits(new)?, bits(old)?)?.into(),
        ("cpp_type", [of]) => Answer::Text(spelled(&of.layout()?, cpp_integer, cpp_layout)?),
        ("rust_type", [of]) => Answer::Text(spelled(&of.layout()?, rust_integer, rust_layout)?),
        _ => return Ok(None),
    }))
}

fn no_type<T>(term: &DynTerm) -> Result<T, Error> {
    refuse(
        ErrorKind::NotRepresentable,
        format_args!("only integers and swizzles are written as types, and not `{term:.60}`"),
    )
}

/// Both languages spell a composed layout alike.
fn spelled(
    layout: &DynLayout,
    integer: fn(i64) -> String,
    plain: fn(&DynLayout) -> Result<String, Error>,
) -> Result<String, Error> {
    let Some((outer, offset, inner)) = layout.parts() else { return plain(layout) };
    let outer = match (swizzle_fields(&outer), outer.as_layout()) {
        (Some([bits, base, shift]), _) => format!("Swizzle<{bits}, {base}, {shift}>"),
        (_, Some(outer)) => spelled(&outer, integer, plain)?,
        _ => return no_type(&outer),
    };
    let Some(offset) = offset.as_integer() else { return no_type(&offset) };
    Ok(format!("ComposedLayout<{outer}, {}, {}>", integer(offset), spelled(&inner, integer, plain)?))
}

/// C++ CuTe has short names for some integers.
fn cpp_integer(value: i64) -> String {
    let has_name = (0..=10).contains(&value) || value <= 1 << 16 && value.count_ones() == 1 && value > 0;
    if has_name { format!("_{value}") } else { format!("Int<{value}>") }
}

fn cpp_layout(layout: &DynLayout) -> Result<String, Error> {
    fn tuple(kind: &str, term: &DynTerm) -> Result<String, Error> {
        match (term.as_integer(), term.items()) {
            (Some(value), _) => Ok(cpp_integer(value)),
            (_, Some(items)) => Ok(format!(
                "{kind}<{}>",
                items.iter().map(|item| tuple(kind, item)).collect::<Result<Vec<_>, _>>()?.join(", ")
            )),
            _ => no_type(term),
        }
    }
    let (shape, stride) = (layout.shape(), layout.stride()?);
    if !DynTerm::congruent(&shape, &stride)? {
        return no_type(&layout.clone().into());
    }
    Ok(format!("Layout<{}, {}>", tuple("Shape", &shape)?, tuple("Stride", &stride)?))
}

fn rust_integer(value: i64) -> String {
    format!("int_type!({value})")
}

fn rust_layout(layout: &DynLayout) -> Result<String, Error> {
    Ok(format!("layout_type!({})", format!("{layout}").replace(',', ", ").replace(':', " : ")))
}
