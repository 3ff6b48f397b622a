//! The methods of `Machine` that convert, compute on pairs, and reduce.
#![allow(unsafe_code)]

use super::arithmetic::convert::{self, Format};
use super::registers::{fragment, transfer, zeros};
use super::repr::MachineRepr;
use crate::layout::{AnyLayout, Plain, ShapeOf, aliases::ColumnMajor};
use crate::symbolic::{Number, operations as op, titles};
use crate::tensor::{Element, Fragment, Storage, Tensor, watch::Line};

titles!(Converting "convert");

/// The result of [`Machine::convert`](crate::atom::Machine::convert), for a tensor with the layout `L`.
pub type Converted<T, L> = Fragment<<T as Format>::Element, ColumnMajor<ShapeOf<L>>>;

type Count<L> = Number<op::FixedSize, (Plain<L>, ())>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn converted<To: Format, From: Format<Element = From> + Element, S: Storage<Element = From>, L: AnyLayout>(
    values: &Tensor<S, L>,
) -> Converted<To, L> {
    let (mut given, mut result) = (zeros::<From, Count<L>>(), fragment::<To::Element, _>());
    // SAFETY: the tensor has no mask, and the result is compact, so all three have that many elements.
    unsafe {
        transfer::<true, _, _, _>((S::origin(&values.storage), values.layout), 0, &mut given);
        convert::all::<From, To, Count<L>>(given.as_ptr(), result.as_mut_ptr());
    }
    result
}

#[inline(always)]
pub fn converted_one<To: Format, From: Format<Element = From> + Element>(value: From) -> To::Element {
    let mut result = zeros::<To::Element, crate::symbolic::U1>();
    // SAFETY: each has one element.
    unsafe { convert::all::<From, To, crate::symbolic::U1>(&raw const value, result.as_mut_ptr()) };
    result[0]
}

/// A butterfly, in which both partners of a step get the same bits from a commutative function.
#[inline(always)]
pub fn across_lanes<M: MachineRepr, T: Element>(
    machine: &M,
    lanes: usize,
    mut value: T,
    function: impl Fn(T, T) -> T,
    line: Line,
) -> T {
    crate::symbolic::unroll::<crate::symbolic::U5>(
        #[inline(always)]
        |step| {
            if 16 >> step < lanes {
                value = function(value, exchanged(machine, value, 16 >> step, true, line));
            }
        },
    );
    value
}

/// Each step doubles the lanes that a value covers.
#[inline(always)]
pub fn scanned<M: MachineRepr, T: Element>(
    machine: &M,
    lane: i32,
    mut value: T,
    function: impl Fn(T, T) -> T,
    line: Line,
) -> T {
    crate::symbolic::unroll::<crate::symbolic::U5>(
        #[inline(always)]
        |step| {
            let earlier = exchanged(machine, value, lane - (1 << step), false, line);
            if lane >= 1 << step {
                value = function(earlier, value);
            }
        },
    );
    value
}

/// A shuffle of each word.
#[inline(always)]
fn exchanged<M: MachineRepr, T: Element>(machine: &M, mut value: T, lane: i32, relative: bool, line: Line) -> T {
    const { assert!(size_of::<T>().is_multiple_of(4), "size-mismatch: reduce: a lane gives words of four bytes") };
    for word in 0..size_of::<T>() / 4 {
        // SAFETY: it has this word, and any bytes are an element.
        unsafe {
            let word = (&raw mut value).cast::<u32>().add(word);
            word.write_unaligned(M::exchange(machine, word.read_unaligned(), lane, relative, line));
        }
    }
    value
}

macro_rules! on_pairs {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*) = $instruction:ident($($flag:literal)?);)*) => {$(
        $(#[$doc])*
        #[cfg(feature = "half")]
        #[inline(always)]
        fn $name<T: Half>(&self, $($operand: [T; 2]),*) -> [T; 2] {
            halves::pair_of(halves::halves::<T>().$instruction($(halves::word_of($operand),)* $($flag)?))
        }
    )*};
}

#[rustfmt::skip]
macro_rules! computing_methods { () => {
    /// The elements of `values` as another type, in a column-major fragment of the same static shape. [`Format`] lists the
    /// types, and how each rounds. A GPU converts two at a time.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// # Emulator::new(32).launch((), |machine, ()| {
    /// let packed = Fragment::new(layout!(2), I4x2(0xf3));
    /// let pairs = machine.convert::<[f32; 2], _>(&packed);
    /// assert_eq!(pairs.view().recast::<f32>()[3], -1.0);
    /// assert_eq!(machine.convert_one::<u8>(300.0_f32), 255);
    /// # }).unwrap();
    /// ```
    #[inline(always)]
    #[track_caller]
    fn convert<T: Format, L: AnyLayout>(&self, values: &Tensor<impl Storage<Element: Convertible>, L>) -> Converted<T, L> {
        if Verdict::<compute::Converting, (L, ()), crate::layout::StaticSize<L>>::REFUSED {
            keep_out_of_line();
        }
        if <SameLanes<T> as Question<_>>::VERDICT.refuses(values) {
            keep_out_of_line();
        }
        watch::all(values, watch::Use::Read, Location::caller());
        compute::converted::<T, _, _, L>(values)
    }

    /// [`convert`](Self::convert) for one element.
    #[inline(always)]
    fn convert_one<T: Format>(&self, value: impl Convertible) -> T::Element {
        if <SameLanes<T> as Question<_>>::VERDICT.refuses(&[value]) {
            keep_out_of_line();
        }
        compute::converted_one::<T, _>(value)
    }

    compute::on_pairs! {
        /// `a + b` for each of two `f16` or `bf16`, in one instruction. The operators of those types take dozens on a GPU.
        pair_add(a, b) = add();
        /// `a - b` for each.
        pair_sub(a, b) = sub();
        /// `a * b` for each.
        pair_mul(a, b) = mul();
        /// `a * b + c` for each, rounded once.
        pair_mul_add(a, b, c) = mul_add();
        /// The lesser of each. It passes over a NaN.
        pair_min(a, b) = pick(false);
        /// The greater of each. It passes over a NaN.
        pair_max(a, b) = pick(true);
    }

    /// `function` of the `value`s of all the warp's threads, which each of them gets. All must call it.
    ///
    /// The function is associative and commutative, as `f32::max` is, and a sum nearly. A value has a multiple of four
    /// bytes, so `[f32; 2]` reduces two things at once.
    #[inline(always)]
    #[track_caller]
    fn warp_reduce<T: Element>(&self, value: T, function: impl Fn(T, T) -> T) -> T {
        compute::across_lanes(self, 32, value, function, Location::caller())
    }

    /// [`warp_reduce`](Self::warp_reduce) within each group of so many neighbouring `lanes`: 1, 2, 4, 8, 16 or 32. All the
    /// warp must call it.
    #[inline(always)]
    #[track_caller]
    fn lanes_reduce<T: Element, N: StaticInt>(&self, _lanes: N, value: T, function: impl Fn(T, T) -> T) -> T {
        const { assert!(matches!(N::VALUE, 1 | 2 | 4 | 8 | 16 | 32), "limit: lanes_reduce: a group has 1, 2, 4, 8, 16 or 32 lanes") };
        compute::across_lanes(self, N::VALUE as usize, value, function, Location::caller())
    }

    /// `function` of the `value`s of the warp's lanes up to this one, in their order. All must call it. The function is associative.
    #[inline(always)]
    #[track_caller]
    fn warp_scan<T: Element>(&self, value: T, function: impl Fn(T, T) -> T) -> T {
        compute::scanned(self, self.thread() % 32, value, function, Location::caller())
    }

    /// [`warp_reduce`](Self::warp_reduce) over the whole block. All its threads must call it.
    ///
    /// `scratch` has an element for each warp, or it panics. Nothing else may be using that. It takes two barriers, so the
    /// next call can have the same `scratch`.
    #[inline(always)]
    #[track_caller]
    fn block_reduce<T: Element, L: AnyLayout>(
        &self,
        value: T,
        mut scratch: SharedMemory<T, L>,
        function: impl Fn(T, T) -> T,
    ) -> T {
        let (own, warps) = (compute::across_lanes(self, 32, value, &function, Location::caller()), self.threads() / 32);
        let size = scratch.size();
        assert!(size >= warps as usize, "size-mismatch: block_reduce: its scratch has {size} elements, and needs one for each warp: {warps}");
        if self.thread() % 32 == 0 {
            scratch.write(self.thread() / 32, own);
        }
        self.sync();
        let mut total = scratch.read(0);
        for warp in 1..warps {
            total = function(total, scratch.read(warp));
        }
        self.sync();
        total
    }
}}

pub(super) use {computing_methods, on_pairs};
