//! The loops of `sum_along`. A short mode goes straight into its results, and a long one through [`BlockSums`].
#![allow(unsafe_code)]

use super::Mask;
use super::sides::{Side, Sides};
use super::sums::{
    BlockSums, ONE_SUM, STRIP, Summand, Terms, has_strips, is_narrow, short, sum_line, sum_long_mode, zero,
};
use crate::form::{Form, Kind};
use crate::layout::walk::{Unrolled, Walk, each_leaf};
use crate::layout::{AnyLayout, ShapeOf};
use crate::nest::{Nest, ZEROS};
use crate::symbolic::{Repr, unroll};

type Both<E, T, L, M, K, N> = (Side<E, L, M>, Side<T, K, N>);

/// The leaves in the first `count` modes of a shape.
const fn leaves_before(shape: &Form, count: usize) -> usize {
    match shape.children().split_at_checked(count) {
        Some((modes, _)) => Form::Node(Kind::Tuple, modes).integers().expect("a shape has only integers"),
        None => 0,
    }
}

/// A long mode of any tensor. Each of the `length` terms of one result is `across` places after the last.
unsafe fn sum_by_walking<
    const ROOM: usize,
    E,
    T: Summand,
    F: Fn(&E) -> T,
    L: AnyLayout,
    M: Mask,
    K: AnyLayout,
    N: Mask,
>(
    (terms, sums): Both<E, T, L, M, K, N>,
    term_of: &F,
    across: usize,
    length: usize,
) {
    let (mut strip, most) = (BlockSums::<T, ROOM>::new(), BlockSums::<T, ROOM>::WIDTH);
    let (mut read, mut written) = (Walk::new(terms.layout), Walk::new(sums.layout));
    for start in (0..read.size).step_by(across * length) {
        for done in (0..across).step_by(most) {
            let width = most.min(across - done);
            for row in 0..length {
                read.seek(start + row * across + done);
                if !N::IS_FULL {
                    written.seek(start + done);
                }
                strip.add_row(row, width, |_| {
                    // A gather's entry may be anything where no sum uses it.
                    if !N::IS_FULL && sums.step(&mut written).is_none() {
                        read.advance();
                        return zero();
                    }
                    // SAFETY: each address is an element.
                    terms.step(&mut read).map_or_else(zero, |term| term_of(unsafe { &*term }))
                });
            }
            written.seek(start + done);
            for place in 0..width {
                if let (Some(sum), total) = (sums.step(&mut written), strip.take(place, length)) {
                    // SAFETY: the caller's promise.
                    unsafe { *sum.cast_mut() = total };
                }
            }
        }
    }
}

/// The static size of the first `count` modes of a shape.
const fn size_before(shape: &Form, count: usize) -> usize {
    let (mut mode, mut size) = (0, if let (&Form::Static(extent), 1..) = (shape, count) { extent as usize } else { 1 });
    while mode < count && mode < shape.children().len() {
        size *= size_before(&shape.children()[mode], usize::MAX);
        mode += 1;
    }
    size
}

/// The same with no loop, so that a fragment stays in registers. Its numbers are constants of the shape.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn sum_unrolled<const I: usize, E, T: Summand, F: Fn(&E) -> T, L: AnyLayout, M: Mask, K: AnyLayout, N: Mask>(
    (terms, sums): Both<E, T, L, M, K, N>,
    term_of: &F,
    _: usize,
    _: usize,
) {
    let mut sum = BlockSums::<T, ONE_SUM>::new();
    unroll::<Unrolled<L, L>>(|turn| {
        let across = const { size_before(&<ShapeOf<L>>::FORM, I) };
        let length = const { size_before(&<ShapeOf<L>>::FORM, I + 1) } / across;
        let (result, row) = (turn / length, turn % length);
        let start = result % across + result / across * across * length;
        let Some(address) = sums.address(start) else { return };
        // SAFETY: each address is an element, and the caller's promise.
        unsafe {
            sum.add_row(row, 1, |_| terms.address(start + row * across).map_or_else(zero, |term| term_of(&*term)));
            if row + 1 == length {
                *address.cast_mut() = sum.take(0, length);
            }
        }
    });
}

/// Sets so many `results` to the sums along mode `I`. They are 0 so far.
///
/// # Safety
///
/// Here and above: the sides have one shape, and the second is borrowed mutably.
#[inline]
pub unsafe fn sum_into<const I: usize, E, T: Summand, F: Fn(&E) -> T, L: AnyLayout, M: Mask, K: AnyLayout, N: Mask>(
    sides: Both<E, T, L, M, K, N>,
    term_of: &F,
    results: usize,
) {
    // SAFETY: the caller's promise.
    unsafe {
        if results > 0 && sides.size() > short::<T>().saturating_mul(results) {
            if const { has_strips::<T>() && Both::<E, T, L, M, K, N>::IS_PLANNED } && sides.is_whole() {
                let (mut nest, (terms, sums)) = (Nest::new(), sides.at(ZEROS));
                if sides.join(&mut nest) {
                    return sum_long_mode(&mut nest, Terms(terms, term_of), sums.cast_mut());
                }
            }
            let (mut across, mut leaf) = (1, 0);
            each_leaf(sides.0.layout, |extent, _| {
                across *= if leaf < const { leaves_before(&<ShapeOf<L>>::FORM, I) } { extent } else { 1 };
                leaf += 1;
            });
            let sum = const {
                if is_narrow::<T>() && Both::<E, T, L, M, K, N>::IS_UNROLLED {
                    sum_unrolled::<I, E, T, F, L, M, K, N> as unsafe fn(_, &F, _, _)
                } else if has_strips::<T>() {
                    sum_by_walking::<STRIP, E, T, F, L, M, K, N>
                } else {
                    sum_by_walking::<ONE_SUM, E, T, F, L, M, K, N>
                }
            };
            return sum(sides, term_of, across, sides.size() / results);
        }
        let mut add = |(), (term, sum): (*const E, *const T)| *sum.cast_mut() = *sum + term_of(&*term);
        let by_lines = sides.fold_lines(true, (), |(), start, axis| {
            if axis.strides[1] != 0 {
                return sides.fold_line((), start, axis, &mut add);
            }
            let (first, sum) = sides.at(start);
            *sum.cast_mut() = *sum + sum_line(Terms(first, term_of), axis);
        });
        by_lines.unwrap_or_else(|()| sides.walk((), &mut add));
    }
}
