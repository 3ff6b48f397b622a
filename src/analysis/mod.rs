//! Questions about a layout as a function. Each takes a typed layout or a [`DynLayout`].
//!
//! The answers are exact. Where the strides alone do not give one, the function is tried at every index, and it refuses
//! (`limit`) if that takes more than 2²⁰ of them.

mod access;
mod banks;
#[cfg(feature = "std")]
pub(crate) mod requests;
mod staging;

pub use access::Access;
#[cfg(feature = "__calculator")]
pub(crate) use access::Pattern;
pub(crate) use banks::bank_of;
pub use banks::{Traffic, bank_conflicts, traffic};
pub use staging::staging_layout;

use crate::dynamic::call::{build, compute};
use crate::dynamic::{AsTree, DynLayout, DynOffsets, Operand};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::symbolic::operations::Size;
use alloc::vec::Vec;

pub(crate) const MAX_TRIED: usize = 1 << 20;

#[inline]
fn size(layout: &dyn AsTree) -> Result<usize, Error> {
    crate::dynamic::call::apply::<Size, _>(&[layout])
}

#[inline]
fn offset(layout: &dyn AsTree, index: usize) -> Result<isize, Error> {
    build("at", &[layout, &index], |engine, [layout, index, _]| engine.evaluate(layout, index))
}

#[inline]
fn too_many(size: usize) -> Error {
    Error::written(ErrorKind::Limit, format_args!("trying {size} indices is past the limit of {MAX_TRIED}"))
}

/// The offset at each 1-D index.
#[inline]
pub(crate) fn offsets(layout: &dyn AsTree) -> Result<Vec<isize>, Error> {
    match size(layout)? {
        size @ 1..=MAX_TRIED => {
            offsets_by_strides(layout).map_or_else(|| (0..size).map(|index| offset(layout, index)).collect(), Ok)
        }
        0 => Ok(Vec::new()),
        size => Err(too_many(size)),
    }
}

/// The quick way, for integer strides under any swizzles. It leaves each refusal to the slow one.
#[inline]
fn offsets_by_strides(layout: &dyn AsTree) -> Option<Vec<isize>> {
    let layout: DynLayout = build("analysis", &[layout], |_, [layout, ..]| Ok(layout)).ok()?;
    let offsets = layout.offsets().ok().filter(DynOffsets::is_quick)?;
    let mut all = Vec::with_capacity(offsets.len());
    offsets.for_each(|offset| all.push(offset));
    Some(all)
}

/// The extent and stride of each leaf that moves, if they are all integers. With `through_swizzles`, a swizzled layout
/// gives those of its inner one.
#[inline]
pub(crate) fn integer_leaves(layout: &dyn AsTree, through_swizzles: bool) -> Result<Option<Vec<(i64, i64)>>, Error> {
    compute("analysis", &[layout], &|engine, [mut layout, ..]| {
        while through_swizzles && layout.outer().is_swizzle() {
            engine.min_offset(layout)?;
            layout = layout.inner();
        }
        if layout.is_composed() {
            return Ok(None);
        }
        let leaves = engine.leaves(engine.coalesce(engine.as_layout(layout)?)?).into_iter();
        let moving = leaves.filter(|leaf| leaf.extent.value() != 1);
        Ok(moving.map(|leaf| leaf.stride.is_num().then(|| (leaf.extent.value(), leaf.stride.num().value()))).collect())
    })
}

#[inline]
fn all_differ(mut offsets: Vec<isize>) -> bool {
    offsets.sort_unstable();
    offsets.is_sorted_by(|a, b| a < b)
}

/// Whether no two coordinates have the same offset.
///
/// ```
/// # use cute_algebra::{analysis::is_injective, prelude::*};
/// assert!(is_injective(layout!((3, 2) : (2, 3)))?);
/// assert!(!is_injective(layout!((4, 2) : (2, 4)))?);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn is_injective(layout: impl Operand) -> Result<bool, Error> {
    if size(&layout)? == 0 {
        return Ok(true);
    }
    let Some(mut leaves) = integer_leaves(&layout, true)? else { return offsets(&layout).map(all_differ) };
    leaves.sort_by_key(|(_, stride)| stride.unsigned_abs());
    let reach = |leaves: &[(i64, i64)]| {
        leaves.iter().map(|&(extent, stride)| i128::from(extent - 1) * i128::from(stride).abs()).sum::<i128>()
    };
    // A stride that steps over all the smaller ones cannot collide with them.
    while leaves.split_last().is_some_and(|(last, others)| i128::from(last.1).abs() > reach(others)) {
        leaves.pop();
    }
    let (extents, strides): (Vec<_>, Vec<_>) = leaves.iter().copied().unzip();
    let tangled = DynLayout::new(extents, strides)?;
    let crowded =
        tangled.size()? as i128 > reach(&leaves) + 1 || leaves.first().is_some_and(|(_, stride)| *stride == 0);
    Ok(!crowded && all_differ(offsets(&tangled)?))
}

/// Whether the offsets are `0..size`, each once.
///
/// ```
/// # use cute_algebra::{analysis::is_bijective, prelude::*};
/// assert!(is_bijective(layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new()))?);
/// assert!(!is_bijective(layout!((4, 8) : (1, 5)))?);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn is_bijective(layout: impl Operand) -> Result<bool, Error> {
    let size = size(&layout)?;
    let Some(mut leaves) = integer_leaves(&layout, false)? else {
        let offsets = offsets(&layout)?;
        return Ok(offsets.iter().all(|&offset| (0..size as isize).contains(&offset)) && all_differ(offsets));
    };
    leaves.sort_by_key(|(_, stride)| *stride);
    Ok(size == 0
        || leaves.iter().try_fold(1, |reach, &(extent, stride)| (stride == reach).then(|| reach * extent)).is_some())
}

/// Whether two layouts have the same size, and the same value at every 1-D index.
///
/// ```
/// # use cute_algebra::{analysis::same_function, prelude::*};
/// assert!(same_function(layout!((4, (1, 8))), layout!(32))?);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn same_function(a: impl Operand, b: impl Operand) -> Result<bool, Error> {
    let (size, other_size) = (size(&a)?, size(&b)?);
    if size != other_size || size == 0 {
        return Ok(size == other_size);
    }
    // Without XOR, a function has only one coalesced layout.
    let by_strides = compute("same_function", &[&a, &b], &|engine, [a, b, _]| {
        if a.is_composed() || b.is_composed() {
            return Ok(None);
        }
        let (a, b) = (engine.coalesce(a.layout())?, engine.coalesce(b.layout())?);
        let has_xor =
            [a, b].into_iter().any(|layout| engine.leaves(layout).into_iter().any(|leaf| leaf.stride.is_xor()));
        Ok((!has_xor).then(|| size == 1 || engine.equal(engine.wrap(a), engine.wrap(b)).known()))
    })?;
    by_strides.map_or_else(|| Ok(offsets(&a)? == offsets(&b)?), Ok)
}

/// How many elements from index 0 on lie next to each other in memory, in order: the widest vector that one access takes.
///
/// ```
/// # use cute_algebra::{analysis::contiguous_run, prelude::*};
/// assert_eq!(contiguous_run(layout!((4, 2, 3) : (1, 4, 10)))?, 8);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn contiguous_run(layout: impl Operand) -> Result<usize, Error> {
    let size = size(&layout)?;
    if let Some(leaves) = integer_leaves(&layout, false)? {
        return Ok(if let Some(&(extent, 1)) = leaves.first() { extent as usize } else { 1 }.min(size));
    }
    for index in 1..size.min(MAX_TRIED) {
        if offset(&layout, index)?.checked_sub(offset(&layout, index - 1)?) != Some(1) {
            return Ok(index);
        }
    }
    if size > MAX_TRIED { Err(too_many(size)) } else { Ok(size) }
}
