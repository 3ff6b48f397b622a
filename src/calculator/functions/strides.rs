//! The strides that CuTe writes otherwise than this crate: at an extent of 1, and in a slice of a swizzled layout.

use super::layouts::swizzle_fields;
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use alloc::vec::Vec;

type Restride<'r> = &'r mut dyn FnMut(i64, DynTerm) -> DynTerm;

/// The layout with a new stride for each leaf, which `restride` gets with its extent. Outer functions stay.
pub fn restrided(layout: &DynLayout, restride: Restride<'_>) -> Result<DynLayout, Error> {
    fn strides(shape: &DynTerm, stride: DynTerm, restride: Restride<'_>) -> Result<DynTerm, Error> {
        let Some((shapes, items)) = shape.items().zip(stride.items()) else {
            return Ok(restride(shape.as_integer().unwrap_or(0), stride));
        };
        let items = shapes.iter().zip(items).map(|(shape, stride)| strides(shape, stride, restride));
        DynTerm::new(items.collect::<Result<Vec<_>, _>>()?)
    }
    match layout.parts() {
        Some((outer, offset, inner)) => DynLayout::composed(outer, offset, restrided(&inner, restride)?),
        None => DynLayout::new(layout.shape(), strides(&layout.shape(), layout.stride()?, restride)?),
    }
}

/// Each extent, and its stride if that is an integer.
pub fn leaves(layout: &DynLayout) -> Result<Vec<(i64, Option<i64>)>, Error> {
    let mut all = Vec::new();
    restrided(layout, &mut |extent, stride| {
        all.push((extent, stride.as_integer()));
        stride
    })?;
    Ok(all)
}

/// With the stride 0 at each extent of 1.
pub fn pinned(layout: &DynLayout) -> Result<DynLayout, Error> {
    restrided(layout, &mut |extent, stride| if extent == 1 { 0.into() } else { stride })
}

/// A slice `swizzle o offset o inner` as CuTe has it: a layout, and what goes to the pointer.
///
/// Only the bits that the swizzle reads or flips stay in the offset. If the slice moves no pair of such bits, the swizzle is
/// a choice of signs, and becomes strides: `Sw<1,0,1> o 2 o 2:1` is `2:-1` from 3. It is `None` where the bits may carry.
pub fn settled(slice: &DynLayout) -> Result<Option<(DynLayout, i64)>, Error> {
    let Some((swizzle, offset, inner)) = slice.parts() else { return Ok(None) };
    let (Some([bits, base, shift]), Some(offset @ 0..), None) =
        (swizzle_fields(&swizzle), offset.as_integer(), inner.parts())
    else {
        return Ok(None);
    };
    if shift < bits || base + shift + bits > 40 {
        return Ok(None);
    }
    let (flipped, period) = (((1 << bits) - 1) << base, 1_i64 << (base + shift + bits));
    let (both, apply) = (flipped | flipped << shift, |value: i64| value ^ (value >> shift & flipped));
    let mut moved = 0;
    for (extent, stride) in leaves(&inner)? {
        let own = match stride.filter(|stride| *stride >= 0) {
            Some(stride) if extent <= 1 || stride % period == 0 => 0,
            Some(stride) if stride.count_ones() == 1 => {
                ((extent.min(period) as u64).next_power_of_two() as i64 - 1).wrapping_mul(stride) & (period - 1)
            }
            _ => return Ok(None),
        };
        if own & (moved | offset) != 0 {
            return Ok(None);
        }
        moved |= own;
    }
    let kept = offset & both;
    if moved & both & !apply(moved & both) != 0 {
        return Ok(Some((DynLayout::composed(swizzle, kept, inner)?, offset - kept)));
    }
    let step = |bit: i64| apply(kept | 1 << bit) - apply(kept & !(1 << bit));
    let of_bits = |first: i64| (first..first + bits).map(|bit| (2, step(bit)));
    let modes = [(1 << base, 1)].into_iter().chain(of_bits(base)).chain([(1 << (shift - bits), 1 << (base + bits))]);
    let (shape, stride): (Vec<i64>, Vec<i64>) = modes.chain(of_bits(base + shift)).chain([(1 << 16, period)]).unzip();
    Ok(DynLayout::new(shape, stride)?.composition(inner).ok().map(|layout| (layout, apply(offset))))
}
