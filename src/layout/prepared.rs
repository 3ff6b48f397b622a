//! A layout whose divisions are worked out beforehand.

use super::AnyLayout;
use super::walk::{LeafCount, each_leaf};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::symbolic::{Careful, Nat, apply, error, fail, operations as op, titles};

/// A layout of up to `LEAVES` leaves that turns a 1-D index into an offset or a coordinate with no division.
///
/// A GPU takes some twenty instructions to divide by a number that is known only at run time. This takes three, by a
/// multiplier that the host works out once. It can be an argument of a [`kernel!`](crate::kernel!). Its size and its offsets
/// fit an `i32`.
///
/// ```
/// use cute_algebra::{PreparedLayout, prelude::*};
///
/// let (rows, cols) = (3, 5);
/// let prepared = PreparedLayout::<2>::new(Layout::row_major((rows, cols)));
/// assert_eq!((prepared.coord(7), prepared.offset(7)), ([1, 2], 7));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct PreparedLayout<const LEAVES: usize> {
    size: i32,
    leaves: [Leaf; LEAVES],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
struct Leaf {
    extent: u32,
    multiplier: u32,
    shift: u32,
    stride: i32,
}

impl Leaf {
    /// By Granlund and Montgomery, "Division by invariant integers using multiplication". The extent is positive.
    #[inline]
    fn new(extent: u32, stride: i32) -> Leaf {
        let shift = extent.next_power_of_two().ilog2();
        let multiplier = ((((1 << shift) - u64::from(extent)) << 32) / u64::from(extent) + 1) as u32;
        Leaf { extent, multiplier, shift, stride }
    }

    /// The sum fits, as the index has 31 bits.
    #[inline(always)]
    fn quotient(self, index: u32) -> u32 {
        (((u64::from(index) * u64::from(self.multiplier)) >> 32) as u32 + index) >> self.shift
    }
}

titles!(Prepare "PreparedLayout::new" PreparedIndex "index");

impl<const LEAVES: usize> PreparedLayout<LEAVES> {
    /// It fails to compile unless the layout has integer strides, and at most `LEAVES` leaves. Missing ones get the extent 1.
    ///
    /// # Panics
    ///
    /// If an extent is negative, or the size or an offset does not fit an `i32`.
    #[must_use]
    #[track_caller]
    pub fn new<L: AnyLayout>(layout: L) -> Self {
        const { Self::expect_to_hold::<L>() };
        Self::of_layout(layout).unwrap_or_else(|fault| fail::<Prepare, _>(fault, (layout, ())))
    }

    /// [`new`](Self::new), but an error in place of a panic.
    pub fn try_new<L: AnyLayout>(layout: L) -> Result<Self, Error> {
        const { Self::expect_to_hold::<L>() };
        Self::of_layout(layout).map_err(|fault| error::<Prepare, _>(fault, (layout, ())))
    }

    /// [`try_new`](Self::try_new) for a rank that is known only at run time. Each leaf is an extent and a stride, and the
    /// index runs fastest along the first.
    pub fn try_from_leaves(leaves: impl IntoIterator<Item = (usize, isize)>) -> Result<Self, Error> {
        Self::of_leaves(leaves).map_err(|fault| error::<Prepare, _>(fault, (.., ())))
    }

    const fn expect_to_hold<L: AnyLayout>() {
        assert!(L::FORM.is_strided(), "not-representable: PreparedLayout::new: it takes a plain layout of integers");
        assert!(
            <LeafCount<L>>::VALUE <= LEAVES as i64,
            "rank-mismatch: PreparedLayout::new: the layout has more leaves"
        );
    }

    fn of_layout<L: AnyLayout>(layout: L) -> Result<Self, Fault> {
        let mut trouble = None;
        apply::<Careful, op::ViewRange, _>((layout, ()), &mut trouble);
        let (mut leaves, mut count) = ([(1, 0); LEAVES], 0);
        each_leaf(layout, |extent, stride| (leaves[count], count) = ((extent, stride), count + 1));
        trouble.map_or_else(|| Self::of_leaves(leaves), Err)
    }

    fn of_leaves(given: impl IntoIterator<Item = (usize, isize)>) -> Result<Self, Fault> {
        let too_great = Fault::new(ErrorKind::Overflow, "an extent, the size or an offset does not fit 32 bits", 0, 0);
        let mut prepared = PreparedLayout { size: 1, leaves: [Leaf::new(1, 0); LEAVES] };
        // The least and the greatest offset.
        let mut reach = [0_i32; 2];
        for (index, (extent, stride)) in given.into_iter().enumerate() {
            let too_many = Fault::new(ErrorKind::RankMismatch, "there are more than {} leaves", LEAVES as i64, 0);
            let extent = i32::try_from(extent).or(Err(too_great))?;
            let stride = if extent > 1 { i32::try_from(stride).or(Err(too_great))? } else { 0 };
            *prepared.leaves.get_mut(index).ok_or(too_many)? = Leaf::new(extent.max(1) as u32, stride);
            prepared.size = prepared.size.checked_mul(extent).ok_or(too_great)?;
            let end = &mut reach[usize::from(stride > 0)];
            *end = (extent - 1).checked_mul(stride).and_then(|span| span.checked_add(*end)).ok_or(too_great)?;
        }
        Ok(prepared)
    }

    /// The number of indices.
    #[inline(always)]
    #[must_use]
    pub fn size(&self) -> i32 {
        self.size
    }

    /// The index along each leaf.
    ///
    /// # Panics
    ///
    /// Unless `index` is at least 0 and less than the size.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub fn coord(&self, index: i32) -> [i32; LEAVES] {
        if index as u32 >= self.size as u32 {
            let text = "there is no index {} in a layout of size {}";
            fail::<PreparedIndex, _>(
                Fault::new(ErrorKind::IndexOutOfRange, text, index.into(), self.size.into()),
                (index, ()),
            );
        }
        let mut rest = index as u32;
        core::array::from_fn(|at| {
            let (leaf, whole) = (self.leaves[at], rest);
            rest = if at + 1 < LEAVES { leaf.quotient(whole) } else { 0 };
            (whole - rest * leaf.extent) as i32
        })
    }

    /// What [`AnyLayout::at`] gives for `index`. It panics as [`coord`](Self::coord) does.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub fn offset(&self, index: i32) -> i32 {
        self.coord(index).into_iter().zip(&self.leaves).map(|(along, leaf)| along * leaf.stride).sum()
    }
}
