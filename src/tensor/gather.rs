//! A mode that goes through a table of indices.
//!
//! The layout's inner part gives pairs: a place in the table, and the offset that the other modes add. So those keep their
//! strides through every operation, and `algebra/traversal.rs` can still see their vectors.
#![allow(unsafe_code)]

use super::watch::{self, Line, Use};
use super::{Full, Handle, Storage, Tensor};
use crate::fault::{ErrorKind, Fault};
use crate::layout::walk::offset_at;
use crate::layout::walk::size_of_view;
use crate::layout::{AnyLayout, StaticInt};
use crate::symbolic::{
    Asked, Careful, Gather, LayoutOf, Lookup, Output, Planned, Promise, Question, Verdict, apply, fail,
};
use crate::symbolic::{keep_out_of_line, number_of, operations as op, settle};
use crate::term::{ComposedLayout, Int};
use core::marker::PhantomData;
use core::panic::Location;

/// The table, and the mode that its entries index.
#[derive(Clone, Copy)]
pub struct Table<S, K, const CHECKS: bool> {
    entries: Tensor<S, K>,
    extent: i64,
    stride: i64,
    line: Line,
}

// SAFETY: it only reads integers. Whoever made a raw view has promised that no access of any part of it races.
unsafe impl<S, K, const CHECKS: bool> Send for Table<S, K, CHECKS> {}
// SAFETY: as above.
unsafe impl<S, K, const CHECKS: bool> Sync for Table<S, K, CHECKS> {}

/// What a table holds. It is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` is no index", note = "a table holds integers of 16 bits or more")]
pub trait Entry: super::Element + TryInto<i64> {}

macro_rules! entries(($($Integer:ty),*) => { $(impl Entry for $Integer {})* });
entries!(i16, u16, i32, u32, i64, u64, isize, usize);

impl<S: Storage<Element: Entry> + Copy, K: AnyLayout, const CHECKS: bool> Lookup for Table<S, K, CHECKS> {
    #[inline(always)]
    fn stride(&self) -> i64 {
        self.stride
    }

    #[inline(always)]
    fn offset(&self, place: i64) -> i64 {
        let Tensor { storage, layout, .. } = self.entries;
        // Only a masked element lies past the table, and nothing reads its address.
        if place as u64 >= size_of_view(layout) as u64 {
            return 0;
        }
        let address = S::origin(&storage).at(layout, offset_at(layout, place));
        watch::at::<S>(address, Use::Read, 0, self.line);
        // SAFETY: the table has no mask, so it has this element.
        let index: i64 = unsafe { address.read() }.try_into().unwrap_or(i64::MAX);
        if CHECKS && index as u64 >= self.extent as u64 {
            let text = "the table has the index {}, for a mode of size {}";
            fail::<op::Gathered, _>(
                Fault::new(ErrorKind::IndexOutOfRange, text, index, self.extent),
                (layout, (place,)),
            );
        }
        index.wrapping_mul(self.stride)
    }
}

type Operands<L, K, const I: usize> = (L, (Int<I>, crate::layout::Plain<K>));
type Inner<L, K, const I: usize> = LayoutOf<Output<op::Gathered, Operands<L, K, I>>>;
type Taken<S, L, T, K, const I: usize, const CHECKS: bool> = Tensor<
    <S as super::storage::HandleRepr>::ReadOnly,
    ComposedLayout<Gather<Table<T, K, CHECKS>>, Int<0>, Inner<L, K, I>>,
>;

/// Whether mode `I` of `L` can be gathered by a table.
struct Gathers<L, const I: usize>(L);

impl<S, L: AnyLayout, K: AnyLayout, const I: usize> Question<Tensor<S, K>> for Gathers<L, I>
where
    Int<I>: StaticInt,
{
    const VERDICT: Asked<Tensor<S, K>> =
        Asked(Verdict::<op::Gathered, (L, (Int<I>, K)), Inner<L, K, I>>::REFUSED, PhantomData);
}

impl<S: Handle + Storage, L: AnyLayout> Tensor<S, L> {
    /// The tensor whose index `i` along mode `I` is this one's index `table[i]`. It is read-only, as entries may repeat.
    ///
    /// That mode is one leaf, and gets the size of the table. The other modes stay as they are, so copies still move their
    /// vectors, also by `cp.async`. Gather first, and tile afterwards. For a fragment or a `ViewMut`, pass `table.view()`.
    ///
    /// # Panics
    ///
    /// An entry is read each time that an element behind it is. One that is out of range panics then, or on a GPU traps.
    /// Entries that are never used may be anything.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let data: Vec<_> = (0..12).collect();
    /// let rows = View::new(&data, Layout::row_major((4, 3))).gather::<0>(View::new(&[3, 0], layout!(2)));
    /// assert_eq!(format!("{rows:2}"), " 9 10 11\n 0  1  2");
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn gather<const I: usize>(
        self,
        table: Tensor<impl Storage<Element: Entry> + Copy, impl AnyLayout>,
    ) -> Tensor<S::ReadOnly, impl AnyLayout>
    where
        Int<I>: StaticInt,
    {
        if <Gathers<L, I> as Question<_>>::VERDICT.refuses(&table) {
            keep_out_of_line();
        }
        self.gathered::<I, true, _, _>(table)
    }

    /// [`gather`](Self::gather) with no check of the entries.
    ///
    /// # Safety
    ///
    /// Each entry that is used is at least 0, and less than the size of mode `I`.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn gather_unchecked<const I: usize>(
        self,
        table: Tensor<impl Storage<Element: Entry> + Copy, impl AnyLayout>,
    ) -> Tensor<S::ReadOnly, impl AnyLayout>
    where
        Int<I>: StaticInt,
    {
        if <Gathers<L, I> as Question<_>>::VERDICT.refuses(&table) {
            keep_out_of_line();
        }
        // The emulator and the tests are where a wrong promise should show.
        self.gathered::<I, { !crate::target::ON_GPU }, _, _>(table)
    }

    #[inline(always)]
    #[track_caller]
    fn gathered<const I: usize, const CHECKS: bool, T: Storage<Element: Entry> + Copy, K: AnyLayout>(
        self,
        table: Tensor<T, K>,
    ) -> Taken<S, L, T, K, I, CHECKS>
    where
        Int<I>: StaticInt,
    {
        let (operands, mut trouble) = ((self.layout, (Int::<I>, K::plain(table.layout))), None);
        let inner: Inner<L, K, I> =
            <Promise<op::Gathered, Operands<L, K, I>>>::evaluate::<Careful, op::Gathered, _, _>(operands, &mut trouble);
        // A table that is longer than its mode makes the size greater.
        apply::<S::Checks, op::Size, _>((inner, ()), &mut trouble);
        settle!(trouble, op::Gathered, (self.layout, (Int::<I>, table.layout)));
        let mode = (L::plain(self.layout), (Int::<I>,));
        let (extent, stride) = (number_of::<op::ModeSize, _>(mode), number_of::<op::ModeStride, _>(mode));
        let outer = Gather(Table { entries: table, extent, stride, line: Location::caller() });
        let layout = ComposedLayout { outer, offset: Int, __inner: inner };
        Tensor { storage: S::without_bound(self.storage), layout, mask: Full }
    }
}
