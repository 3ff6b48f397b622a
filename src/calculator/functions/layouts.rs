//! The calculator's functions on layouts.

use crate::analysis;
use crate::calculator::answer::Answer;
use crate::dynamic::call::{build, compute};
use crate::dynamic::{AsTree, DynLayout, DynTerm, OPERATIONS};
use crate::engine::{Marks, Notation, Tree};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::notation::layout_or_shape;
use alloc::string::ToString;
use alloc::vec::Vec;

/// CuTe's name and number of arguments, and the operation that they mean.
const ALIASES: [(&str, usize, &str); 21] = [
    ("append", 3, "append_to_rank"),
    ("coalesce", 2, "coalesce_by"),
    ("complement", 2, "complement_to"),
    ("equal", 2, "tuple_equal"),
    ("filter", 2, "filter_by"),
    ("get_1d_coord", 2, "index_of"),
    ("get_flat_coord", 2, "flat_coord_of"),
    ("get_hier_coord", 2, "coord_of"),
    ("make_fragment_like", 1, "fragment_like"),
    ("make_identity_layout", 1, "identity"),
    ("make_layout_like", 1, "layout_like"),
    ("make_ordered_layout", 2, "ordered"),
    ("prepend", 3, "prepend_to_rank"),
    ("recast", 3, "recast_by"),
    ("tile_to_cover", 3, "tile_to_cover_ordered"),
    ("tile_to_shape", 3, "tile_to_shape_ordered"),
    ("tiler_to_layout", 1, "from_tiler"),
    ("zip", 2, "zip_with"),
    ("compose", 2, "composition"),
    ("tile", 2, "tiled_divide"),
    ("product", 1, "size"),
];

/// The functions that are not one operation of the algebra.
const OTHERS: [&str; 17] = [
    "at",
    "bank_conflicts",
    "contiguous_run",
    "domain_offset",
    "is_bijective",
    "is_injective",
    "layout_a",
    "layout_b",
    "make_composed_layout",
    "make_layout",
    "offset",
    "same_function",
    "shape",
    "slice",
    "slice_and_offset",
    "stride",
    "then",
];

/// The functions in which C++ has its template integers or its coordinate before the layout.
const LAYOUT_LATER: [&str; 15] = [
    "append",
    "dice",
    "domain_offset",
    "downcast",
    "get",
    "group",
    "mode",
    "prepend",
    "replace",
    "select",
    "slice",
    "slice_and_offset",
    "take",
    "upcast",
    "with_shape",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    ALIASES.iter().map(|alias| alias.0).chain(OTHERS)
}

/// Brings the arguments into the order and number that our operation takes.
fn arrange(name: &str, mut arguments: Vec<DynTerm>) -> Result<Vec<DynTerm>, Error> {
    let first_layout = arguments.iter().position(|argument| argument.as_layout().is_some());
    if let Some(place) = first_layout.filter(|_| LAYOUT_LATER.contains(&name)) {
        arguments[..=place].rotate_right(1);
    }
    match (name, &arguments[..]) {
        ("get" | "select", [layout, indices @ ..]) if indices.iter().all(|index| index.as_integer().is_some()) => {
            return Ok([layout.clone(), DynTerm::new(indices)?].into());
        }
        ("append" | "prepend", [_, rank]) if rank.as_integer().is_some() => {
            arguments.push(DynLayout::new(1, 0)?.into())
        }
        ("size" | "product" | "rank" | "depth" | "make_fragment_like", [shape]) => {
            arguments[0] = layout_or_shape(shape.clone())?.into();
        }
        _ => {}
    }
    Ok(arguments)
}

/// The call on a tuple that CuTe's name means if no argument is a layout. The tuple follows the template integers or
/// the coordinate.
fn on_tuple(name: &str, arguments: &[DynTerm]) -> Option<Result<DynTerm, Error>> {
    Some(match (name, arguments) {
        _ if arguments.iter().any(|argument| argument.as_layout().is_some()) => return None,
        ("get", [path @ .., tuple]) => DynTerm::tuple_get(tuple, path),
        ("select", [indices @ .., tuple]) => DynTerm::tuple_select(tuple, indices),
        ("flatten", [tuple]) => DynTerm::tuple_flatten(tuple),
        ("slice", [coord, tuple]) => DynTerm::tuple_slice(tuple, coord),
        ("dice", [coord, tuple]) => DynTerm::tuple_dice(tuple, coord),
        ("append", [tuple, item]) => DynTerm::tuple_append(tuple, item),
        ("prepend", [tuple, item]) => DynTerm::tuple_prepend(tuple, item),
        ("append", [rank, tuple, item]) => DynTerm::tuple_append_to_rank(tuple, rank, item),
        ("prepend", [rank, tuple, item]) => DynTerm::tuple_prepend_to_rank(tuple, rank, item),
        _ => return None,
    })
}

pub fn call(name: &str, arguments: Vec<DynTerm>) -> Result<Option<Answer>, Error> {
    if let Some(result) = on_tuple(name, &arguments) {
        return result.map(|term| Some(term.into()));
    }
    let arguments = arrange(name, arguments)?;
    let layout = |term: &DynTerm| {
        term.as_layout().ok_or_else(|| Error::in_context(Fault::NO_LAYOUT, format_args!("{name}({term:.200})")))
    };
    let pair = |(layout, offset): (DynLayout, isize)| DynTerm::new([layout.into(), DynTerm::from(offset as i64)]);
    let parts = |term: &DynTerm| {
        let reason = Fault::new(ErrorKind::RankMismatch, "a composed layout was expected", 0, 0);
        layout(term)?.parts().ok_or_else(|| Error::in_context(reason, format_args!("{name}({term:.200})")))
    };
    let term = match (name, &arguments[..]) {
        ("at", [of, coord]) => return value(of, coord).map(Some),
        ("crd2idx", [coord, of]) if of.as_layout().is_some() => return value(of, coord).map(Some),
        ("crd2idx", [coord, shape, stride]) => return value(&DynLayout::new(shape, stride)?.into(), coord).map(Some),
        ("idx2crd", [offset, shape, stride]) => DynLayout::new(shape, stride)?.coord_of(offset)?,
        ("layout_a", [of]) => parts(of)?.0,
        ("offset", [of]) => parts(of)?.1,
        ("layout_b", [of]) => parts(of)?.2.into(),
        ("elem_less", [a, b]) => return DynTerm::elem_less(a, b).map(Answer::text).map(Some),
        ("equal" | "tuple_equal", [a, b]) => return DynTerm::tuple_equal(a, b).map(Answer::text).map(Some),
        ("slice", [of, coord]) => layout(of)?.slice(coord)?.into(),
        ("slice_and_offset", [of, coord]) => pair(layout(of)?.slice_and_offset(coord)?)?,
        ("domain_offset", [of, coord]) => pair(layout(of)?.domain_offset(coord)?)?,
        ("shape", [of]) => build(name, &[of], |engine, [of, ..]| Ok(engine.as_shape(of)?.shape()))?,
        ("stride", [of]) => layout(of)?.stride()?,
        ("make_layout", modes) if modes.iter().all(|mode| mode.as_layout().is_some()) => {
            DynLayout::concat(modes)?.into()
        }
        ("make_layout", [shape]) => DynLayout::column_major(shape)?.into(),
        ("make_layout", [shape, stride]) => DynLayout::new(shape, stride)?.into(),
        ("composition" | "make_composed_layout", [outer, offset, inner]) => {
            DynLayout::composed(outer, offset, inner)?.into()
        }
        ("composition", [identity, tiler]) if *identity == DynTerm::new(..)? => DynTerm::identity_composition(tiler)?,
        ("composition", [outer, inner]) if inner.is_swizzle() => match outer.is_swizzle() {
            true => DynTerm::swizzle_composition(outer, inner)?,
            false => layout(outer)?.after_swizzle(inner)?.into(),
        },
        ("composition", [outer, inner]) if stays_composed(outer, inner)? => layout(inner)?.then(outer)?.into(),
        ("congruent", [a, b]) => return DynTerm::congruent(a, b).map(Answer::text).map(Some),
        ("compatible", [a, b]) => return DynTerm::compatible(a, b).map(Answer::text).map(Some),
        ("is_injective", [of]) => return analysis::is_injective(of).map(Answer::text).map(Some),
        ("is_bijective", [of]) => return analysis::is_bijective(of).map(Answer::text).map(Some),
        ("same_function", [a, b]) => {
            return analysis::same_function(layout(a)?, layout(b)?).map(Answer::text).map(Some);
        }
        ("contiguous_run", [of]) => DynTerm::new(analysis::contiguous_run(of)?)?,
        ("then", [inner, outer]) => layout(inner)?.then(outer)?.into(),
        _ => return Ok(operation(name, &arguments).transpose()?.map(Answer::Term)),
    };
    Ok(Some(term.into()))
}

/// The bits, the base and the shift, if this is a swizzle.
pub fn swizzle_fields(term: &DynTerm) -> Option<[i64; 3]> {
    let fields = compute("swizzle", &[term], &|_, [term, ..]| {
        let Tree::Swizzle(fields) = term else { return Ok(None) };
        Ok(fields.into_iter().map(|field| field.value()).collect::<Vec<_>>().try_into().ok())
    });
    fields.ok()?
}

/// Whether a composition has a swizzle on the left or a composed layout on the right.
fn stays_composed(outer: &DynTerm, inner: &DynTerm) -> Result<bool, Error> {
    compute("composition", &[outer, inner], &|_, [outer, inner, _]| Ok(outer.is_swizzle() || inner.is_composed()))
}

fn operation(name: &str, arguments: &[DynTerm]) -> Option<Result<DynTerm, Error>> {
    let meant =
        ALIASES.iter().find(|alias| (alias.0, alias.1) == (name, arguments.len())).map_or(name, |alias| alias.2);
    let &(_, _, entry) = OPERATIONS.iter().find(|row| (row.0, row.1) == (meant, arguments.len()))?;
    Some(build(name, &arguments.iter().map(|argument| argument as &dyn AsTree).collect::<Vec<_>>(), entry))
}

/// The value of a layout or a swizzle. A coordinate is printed as CuTe prints it, as a sum of bases.
pub fn value(of: &DynTerm, coord: &DynTerm) -> Result<Answer, Error> {
    let value: DynTerm = build("at", &[of, coord], |engine, [of, coord, _]| {
        if of.is_swizzle() { Ok(engine.swizzled(of, coord)?.into()) } else { engine.evaluate(of, coord) }
    })?;
    let text = compute("at", &[&value], &|_, [value, ..]| Ok(Notation(value.as_vector(), Marks::Hidden).to_string()))?;
    Ok(Answer::Spelled(value, text))
}
