//! All the tiles of a tensor, in the order that suits its memory.

use super::derive::{Masked, Picked, ProofOf, Taken, take};
use super::tiles::Grid;
use super::{Fragment, Full, Handle, Mask, Shared, Tensor, Unique, View, ViewMut};
use crate::error::Error;
use crate::layout::aliases::Get;
use crate::layout::walk::{LeafCount, each_leaf};
use crate::layout::{AnyLayout, NaturalCoord, Plain, Tiler};
use crate::symbolic::{
    Careful, Chain, Inline, LayoutRepr, Route, Trusting, Verdict, bail, expect_none, keep_out_of_line,
};
use crate::symbolic::{Nat, number_of, operations as op, scatter, settle, titles};
use crate::term::Int;

titles!(Title "for_each_tile");

type GridLayout<L, M, T> = Get<Plain<<Grid<L, M, T> as Route>::Layout>, Int<1>>;
type Routes<L, M, T> =
    <L as LayoutRepr>::Chained<Masked<T>, Picked<op::TileSlice, NaturalCoord<GridLayout<L, M, T>>>, M>;
type First<L, M, T> = <Routes<L, M, T> as Chain>::First;
type Second<L, M, T> = <Routes<L, M, T> as Chain>::Second;
type Judged<S, L, M, T> = Verdict<Title, (L, (T,)), ProofOf<First<L, M, T>, S>>;

/// A leaf of the grid.
#[derive(Clone, Copy)]
struct Loop {
    extent: i64,
    /// Loops with a lesser one go further in.
    key: usize,
    place: usize,
}

/// Calls `visit` with each natural coordinate of a grid that is not empty.
///
/// Which leaf the inner loop goes along may be known only at run time. So each counter is a start plus 0 or 1 times the turn, and
/// the compiler then finds offsets by adding.
#[inline(always)]
fn each_coord<G: LayoutRepr>(grid: G, mut visit: impl FnMut(&[i64])) {
    let (mut loops, mut count) = (Inline::<_, LeafCount<G>>::filled(Loop { extent: 1, key: 0, place: 0 }), 0);
    each_leaf(grid, |extent, stride| {
        // A static stride is nearly always the shorter, and then the order is known at compile time.
        let is_dynamic = const { G::FORM.dynamic_marks() >> <LeafCount<G>>::VALUE } >> count & 1;
        let key = stride.unsigned_abs() | (is_dynamic as usize) << (usize::BITS - 1);
        (loops[count], count) = (Loop { extent: extent as i64, key, place: count }, count + 1);
    });
    for sorted in 1..loops.len() {
        for place in (0..sorted).rev() {
            let (inner, outer) = (loops[place], loops[place + 1]);
            (loops[place], loops[place + 1]) = if inner.key <= outer.key { (inner, outer) } else { (outer, inner) };
        }
    }
    let Some((inner, outer)) = loops.split_first() else { return visit(&[]) };
    let mut start = Inline::<i64, LeafCount<G>>::zeros();
    'lines: loop {
        for turn in 0..inner.extent {
            let mut coord = start;
            for (place, counter) in coord.iter_mut().enumerate() {
                *counter += i64::from(place == inner.place) * turn;
            }
            visit(&coord);
        }
        for part in outer {
            start[part.place] += 1;
            if start[part.place] < part.extent {
                continue 'lines;
            }
            start[part.place] = 0;
        }
        return;
    }
}

/// No coordinate comes twice, which keeps mutable tiles apart.
#[inline(always)]
fn each_tile<S: Handle, L: AnyLayout, M: Mask, T: Tiler>(
    divided: Taken<S, First<L, M, T>>,
    mut visit: impl FnMut(result::EachTile<S, L, M, T>),
) {
    let plain = LayoutRepr::plain(divided.layout);
    if number_of::<op::TileCount, _>((plain, ())) == 0 {
        return;
    }
    each_coord(
        plain.get(Int::<1>),
        #[inline(always)]
        |coord| {
            let (handle, mut trouble) = (divided.with_storage(S::moved(&divided.storage, 0)), None);
            let tile = take::<Trusting, Second<L, M, T>, S>(scatter(coord), handle, &mut trouble);
            expect_none(&trouble);
            visit(tile);
        },
    );
}

macro_rules! methods {
    ($(#[$doc:meta])* [$($life:lifetime)?] $this:ident: $This:ty => $Storage:ty = $view:expr, $M:ty) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn for_each_tile<$($life,)? T: Tiler>($this: $This, tiler: T, visit: impl FnMut(result::EachTile<$Storage, L, $M, T>)) {
            if Judged::<$Storage, L, $M, T>::REFUSED {
                keep_out_of_line();
            }
            let (layout, mut trouble) = ($this.layout, None);
            let divided = take::<Careful, First<L, $M, T>, _>(tiler, $view, &mut trouble);
            settle!(trouble, Title, (layout, (tiler,)));
            each_tile::<_, L, $M, T>(divided, visit);
        }

        /// `for_each_tile`, but a refusal is an error.
        #[inline]
        pub fn try_for_each_tile<$($life,)? T: Tiler>(
            $this: $This,
            tiler: T,
            visit: impl FnMut(result::EachTile<$Storage, L, $M, T>),
        ) -> Result<(), Error> {
            let (layout, mut trouble) = ($this.layout, None);
            Judged::<$Storage, L, $M, T>::check((layout, (tiler,)))?;
            let divided = take::<Careful, First<L, $M, T>, _>(tiler, $view, &mut trouble);
            bail!(trouble, Title, (layout, (tiler,)));
            each_tile::<_, L, $M, T>(divided, visit);
            Ok(())
        }
    };
}

#[rustfmt::skip]
macro_rules! of_view_mut { () => { methods! {
    /// Calls `visit` with each of the [`tiles`](Self::tiles). The loops follow memory, and no order is promised.
    ///
    /// Finding a tile takes no division. On a tile that does not stick out, `map_inplace`, `zip`, `copy`, the sums and their kin
    /// test no element against the mask. For other work, [`classify`](Self::classify) the tile first.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let mut data = vec![1.0; 41 * 55];
    /// let mut matrix = ViewMut::new(&mut data, Layout::row_major((41, 55)));
    /// matrix.for_each_tile(shape!(8, 8), |mut tile| tile.map_inplace(|x| *x += 1.0));
    /// assert_eq!(matrix.sum(), 2.0 * 41.0 * 55.0);
    /// ```
    ['t] self: &'t mut Self => Unique<'t, E> = self.lent_mut(), M
}}}

#[rustfmt::skip]
macro_rules! of_view { () => { methods! {
    /// As for a [`ViewMut`].
    [] self: &Self => Shared<'a, E> = *self, M
}}}

#[rustfmt::skip]
macro_rules! of_owner { () => { methods! {
    /// As for a [`ViewMut`]. To only read the tiles, call `view()` first.
    ['t] self: &'t mut Self => Unique<'t, E> = self.lent_mut(), Full
}}}

impl<E, L: AnyLayout, M: Mask> ViewMut<'_, E, L, M> {
    of_view_mut!();
}

impl<'a, E, L: AnyLayout, M: Mask> View<'a, E, L, M> {
    of_view!();
}

impl<E: Copy, L: AnyLayout> Fragment<E, L> {
    of_owner!();
}

#[cfg(feature = "alloc")]
impl<E, L: AnyLayout> super::Array<E, L> {
    of_owner!();
}

pub mod result {
    use super::*;

    /// A tile that [`Tensor::for_each_tile`] gives, over the storage `S`.
    pub type EachTile<S, L, M, T> = Tensor<S, <Routes<L, M, T> as Chain>::Layout, <Routes<L, M, T> as Chain>::Mask>;
}
