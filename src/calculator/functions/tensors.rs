//! Tensors as their layouts: printed pointers, coordinates, tiles and threads' shares.

use super::layouts;
use crate::calculator::answer::{Answer, refuse, terms};
use crate::calculator::tensor::{Pointer, Tensor};
use crate::dynamic::call::{self, build};
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation;
use crate::symbolic::operations as op;
use alloc::{vec, vec::Vec};

pub const NAMES: [&str; 4] = ["get_nonswizzle_portion", "layout", "local_partition", "local_tile"];
pub const POINTERS: [&str; 3] = ["coord_tensor", "memref", "ptr"];

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    Ok(Some(match (name, arguments) {
        ("layout", [tensor]) => tensor.layout()?.into(),
        ("get_nonswizzle_portion", [tensor]) => {
            let layout = tensor.layout()?;
            layout.parts().filter(|(outer, ..)| outer.is_swizzle()).map_or(layout, |(_, _, inner)| inner).into()
        }
        ("ptr", [Answer::Type(element), properties @ ..]) => {
            let swizzle = properties.iter().find_map(|own| own.clone().into_term().ok().filter(DynTerm::is_swizzle));
            Answer::Pointer(Pointer { swizzle, ..Pointer::to(Some(*element)) })
        }
        ("memref", [pointer @ .., layout]) => {
            return call("ptr", pointer)?.map(|pointer| chain(vec![pointer, layout.clone()])).transpose();
        }
        ("coord_tensor", [_, _]) => chain(arguments.into())?,
        ("local_tile" | "local_partition", [tensor, rest @ ..]) if matches!(rest.len(), 2 | 3) => {
            let ((layout, offset), rest) = (tensor.clone().into_part()?, terms(rest.into())?);
            let mut place = [rest[0].clone(), rest[1].clone()];
            if name == "local_partition" {
                let threads = notation::layout_or_shape(rest[0].clone())?;
                place = [
                    call::apply::<op::ModeSizes, _>(&[&threads])?,
                    call::apply::<op::ThreadCoord, _>(&[&threads, &rest[1]])?,
                ];
            }
            if let Some(projection) = rest.get(2) {
                // CuTe DSL keeps the items that the projection does not reach.
                let kept = |whole: &DynTerm| {
                    let [own, wanted] = [projection, whole].map(|tuple| tuple.items().map_or(0, |items| items.len()));
                    let padded = if 0 < own && own < wanted {
                        DynTerm::tuple_append_to_rank(projection, wanted, 1)?
                    } else {
                        projection.clone()
                    };
                    call::apply::<op::Project, DynTerm>(&[whole, &padded])
                };
                place = [kept(&place[0])?, kept(&place[1])?];
            }
            let divided = layout.zipped_divide(&place[0])?;
            let shape = DynLayout::column_major(&divided)?;
            let coord = match name {
                "local_tile" => call::apply::<op::TileSlice, _>(&[&shape, &place[1]])?,
                _ => call::apply::<op::ShareSlice, _>(&[&shape, &place[1]])?,
            };
            part(&divided, &offset, &coord)?
        }
        _ => return Ok(None),
    }))
}

/// The slice of a tensor that starts at `offset`. Unlike a layout's, its coordinate must be in range.
pub fn part(layout: &DynLayout, offset: &DynTerm, coord: &DynTerm) -> Result<Answer, Error> {
    call::apply::<op::CheckSlice, usize>(&[&DynLayout::column_major(layout)?, coord])?;
    let start = build("slice", &[layout, coord, offset], |engine, [layout, coord, offset]| {
        engine.add(engine.spill(layout, coord)?, offset)
    })?;
    Ok(Answer::Part(layout.slice(coord)?, start))
}

/// `value(coord)`: an offset, or with a `_` a slice. `Type{}` has no arguments, and is the value itself.
pub fn apply(value: Answer, mut arguments: Vec<Answer>) -> Result<Answer, Error> {
    let coord = match arguments.len() {
        0 => return Ok(value),
        1 => arguments.remove(0).into_term()?,
        _ => Answer::List(arguments).into_term()?,
    };
    match (value, has_keep(&coord)?) {
        (Answer::Part(layout, offset), true) => part(&layout, &offset, &coord),
        (Answer::Part(layout, offset), false) => {
            call::apply::<op::Add, _>(&[&layout.value_at(coord)?, &offset]).map(Answer::Term)
        }
        (layout, true) => Ok(layout.layout()?.slice(coord)?.into()),
        (function, false) => layouts::value(&function.into_term()?, &coord),
    }
}

fn has_keep(coord: &DynTerm) -> Result<bool, Error> {
    let Some(items) = coord.items() else { return Ok(*coord == DynTerm::new(..)?) };
    items.iter().try_fold(false, |found, item| Ok(found || has_keep(item)?))
}

/// The mode of a layout or the item of a tuple, at an index or a path.
pub fn item(whole: Answer, path: DynTerm) -> Result<Answer, Error> {
    let whole = whole.into_term()?;
    match whole.as_layout() {
        Some(layout) => layout.get(path).map(Answer::from),
        None => DynTerm::tuple_get(whole, path).map(Answer::Term),
    }
}

/// `a o b o c`: a composed layout, or a printed tensor.
pub fn chain(links: Vec<Answer>) -> Result<Answer, Error> {
    let unbracketed = |link| match link {
        Answer::List(mut items) if items.len() == 1 => items.remove(0),
        link => link,
    };
    let mut links: Vec<_> = links.into_iter().map(unbracketed).collect();
    let before = match &links[..] {
        [Answer::Pointer(pointer), ..] => Some((1, swizzle_and_offset(pointer.swizzle.as_ref(), pointer)?)),
        [Answer::Term(swizzle), Answer::Pointer(pointer), ..] => Some((2, swizzle_and_offset(Some(swizzle), pointer)?)),
        [Answer::Term(origin), Answer::Term(layout)] if !origin.is_swizzle() && origin.as_layout().is_none() => {
            let layout = notation::layout_or_shape(layout.clone())?;
            return Ok(Tensor::whole(layout).starting_at(origin.clone()).into());
        }
        _ => None,
    };
    let element = links.iter().find_map(|link| link.pointer().ok()).and_then(|pointer| pointer.element);
    let has_pointer_swizzle = before.as_ref().map(|(_, swizzle)| !swizzle.is_empty());
    if let Some((count, replacement)) = before {
        links.splice(..count, replacement);
    }
    if links.is_empty() {
        return refuse(ErrorKind::Syntax, "a layout must follow a pointer");
    }
    let whole = Answer::Term(notation::composed(terms(links)?)?);
    match has_pointer_swizzle.filter(|_| whole.is_layout()) {
        Some(has_pointer_swizzle) => {
            Ok(Tensor { element, has_pointer_swizzle, ..Tensor::whole(whole.layout()?) }.into())
        }
        None => Ok(whole),
    }
}

/// A pointer's swizzle acts on the bytes of the address. This is the same one on elements of so many `bits`.
pub fn swizzle_of_elements(swizzle: &DynTerm, bits: usize) -> Result<DynTerm, Error> {
    let element = bits.is_power_of_two().then(|| i64::from(bits.ilog2()) - 3);
    match layouts::swizzle_fields(swizzle).zip(element) {
        Some(([moved, base, shift], element)) if base >= element => DynTerm::swizzle([moved, base - element, shift]),
        _ => refuse(
            ErrorKind::NotRepresentable,
            format_args!("`{swizzle:.60}` is no swizzle that keeps elements of {bits} bits whole"),
        ),
    }
}

/// A printed pointer's swizzle, and its offset in that swizzle's period.
fn swizzle_and_offset(swizzle: Option<&DynTerm>, pointer: &Pointer) -> Result<Vec<Answer>, Error> {
    let Some(swizzle) = swizzle else { return Ok(Vec::new()) };
    let of_elements = swizzle_of_elements(swizzle, pointer.bits)?;
    let [bits, base, shift] = layouts::swizzle_fields(swizzle).unwrap_or_default();
    let in_period = u128::from(pointer.address) % (1 << (bits + base + shift.abs()).min(60));
    Ok(vec![of_elements.into(), ((8 * in_period / pointer.bits as u128) as i64).into()])
}
