//! Tiles that TMA moves between global and shared memory.
#![allow(unsafe_code)]

use super::mbarrier::{Loads, LoadsRepr, Mbarrier};
use super::tma::{BoxMove, Tma, TmaRepr};
use super::{Bits, Edges, First, Rest, unswizzled_start, whole};
use crate::form::Form;
use crate::gpu::atom::tiled_mma::unit;
use crate::gpu::machine::number::Feeds;
use crate::layout::walk::{unrolled_offset, visit_leaves};
use crate::layout::{AnyLayout, Coord, aliases::Rank};
use crate::symbolic::{LayoutOf, Number, Output, Repr, Usual, Verdict, apply, keep_out_of_line};
use crate::symbolic::{operations as op, settle, titles, unroll};
use crate::tensor::watch::Line;
use crate::tensor::{BlockShared, Element, Mask, SharedMemory, Tensor};
use crate::term::Int;
use core::{fmt, marker::PhantomData, panic::Location};

/// A tensor of `T`s in global memory with the layout `G`, which TMA copies in tiles with the shared layout `Tile`.
///
/// A kernel gets one for an argument that has `#[tensor_map(tile)]`: see [`kernel!`](crate::kernel!). The tile's modes are
/// the first of `G`, which has up to five. Where a tile sticks out of the tensor, a load gives zeros and a store writes nothing.
pub struct TensorMap<T, G, Tile, const IS_WRITTEN: bool = false> {
    /// The machine's own description of it.
    pub(crate) address: *const u8,
    pub(crate) layout: G,
    pub(crate) tile: PhantomData<(T, Tile)>,
}

/// A [`TensorMap`] that can also be stored to.
pub type TensorMapMut<T, G, Tile> = TensorMap<T, G, Tile, true>;

/// One tile of a [`TensorMap`].
#[must_use]
pub struct GlobalTile<T, G, Tile, const IS_WRITTEN: bool = false> {
    map: TensorMap<T, G, Tile, IS_WRITTEN>,
    /// The coordinate of its first element.
    corner: [i32; 5],
}

/// A copy of a tile into shared memory, which has not begun.
#[must_use = "give it to `Mbarrier::load` or to `Producer::fill`"]
pub struct Load<T, G, Tile> {
    tile: GlobalTile<T, G, Tile>,
    place: Place,
}

/// Where a tile lies in shared memory.
#[derive(Clone, Copy)]
struct Place {
    origin: u32,
    start: u32,
}

macro_rules! handles {
    ($($Name:ident $($flag:ident)?,)*) => {$(
        impl<T, G: Copy, Tile $(, const $flag: bool)?> Copy for $Name<T, G, Tile $(, $flag)?> {}

        impl<T, G: Copy, Tile $(, const $flag: bool)?> Clone for $Name<T, G, Tile $(, $flag)?> {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T, G, Tile $(, const $flag: bool)?> fmt::Debug for $Name<T, G, Tile $(, $flag)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Name)).finish_non_exhaustive()
            }
        }
    )*};
}

handles!(TensorMap IS_WRITTEN, GlobalTile IS_WRITTEN, Load,);

/// What `algebra/sm90_tensor_map.rs` calls `moves`.
pub type Moves<T, const IS_STORED: usize> = (Bits<T>, Int<1>, Int<IS_STORED>);
type Boxes<T, G, Tile> = Output<op::TileBoxes, (Tile, (Rank<G>, Moves<T, 0>))>;
type Extents<Boxes> = First<Rest<Rest<Rest<Boxes>>>>;
type Starts<Boxes> = LayoutOf<First<Rest<Rest<Rest<Rest<Boxes>>>>>>;

titles!(Tiling "tile" TilingAt "tile_at" Loading "load_into" Storing "store_from");

macro_rules! corner {
    ($(#[$doc:meta])* $name:ident $Title:ident $Steps:ty) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $name<C: Coord>(self, coord: C) -> GlobalTile<T, G, Tile, IS_WRITTEN> {
            if Verdict::<$Title, (G, (C,)), Output<op::TileCorner, (C, ($Steps, Rank<G>))>>::REFUSED {
                keep_out_of_line();
            }
            let mut trouble = None;
            let corner = apply::<Usual, op::TileCorner, _>((coord, (unit::<$Steps>(), unit::<Rank<G>>())), &mut trouble);
            settle!(trouble, $Title, (self.layout, (coord,)));
            // A corner that 32 bits cannot hold is outside every tensor, and must stay so.
            let (mut narrow, mut at) = ([0; 5], 0);
            visit_leaves(corner, corner, &mut |index, _| {
                (narrow[at], at) = (index.clamp(i32::MIN.into(), i32::MAX.into()) as i32, at + 1);
            });
            GlobalTile { map: self, corner: narrow }
        }
    };
}

#[rustfmt::skip]
macro_rules! methods { () => {
    corner! {
        /// The tile with this number along each mode. Along a mode that the tile lacks, the number is a plain index.
        tile Tiling Extents<Boxes<T, G, Tile>>
    }
    corner! {
        /// The tile whose first element has this coordinate. Along the contiguous mode that is a multiple of 16 bytes, and for
        /// a store it is nowhere negative. The emulator checks both.
        tile_at TilingAt ()
    }
}}

impl<T: Element, G: AnyLayout, Tile: AnyLayout, const IS_WRITTEN: bool> TensorMap<T, G, Tile, IS_WRITTEN> {
    /// The layout in global memory.
    #[inline(always)]
    #[must_use]
    pub fn layout(&self) -> G {
        self.layout
    }

    methods!();
}

type SameTile<L, Tile, T> = Output<op::CheckSameTile, (L, (Tile, Bits<T>))>;

impl<T: Element, G: AnyLayout, Tile: AnyLayout, const IS_WRITTEN: bool> GlobalTile<T, G, Tile, IS_WRITTEN> {
    /// The copy of this tile to `staged`. It fails to compile unless that has the layout of the map's tile.
    #[inline(always)]
    pub fn load_into<L: AnyLayout, M: Mask>(
        self,
        staged: Tensor<BlockShared<impl Feeds<Self, T>>, L, M>,
    ) -> Load<T, G, Tile> {
        if Verdict::<Loading, (Tile, (L,)), SameTile<L, Tile, T>>::REFUSED || Edges::<Loading, L, M>::REFUSED {
            keep_out_of_line();
        }
        let map = TensorMap { address: self.map.address, layout: self.map.layout, tile: PhantomData };
        Load { tile: GlobalTile { map, corner: self.corner }, place: Place::of(&whole(staged)) }
    }

    /// Issues the instruction for each box.
    ///
    /// # Safety
    ///
    /// With no `barrier` it stores, and the map must be one for that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn issue(self, machine: &impl Tma, place: Place, barrier: Option<u32>, line: Line) {
        let Plan { rank, modes, steps, extents, box_elements, alignment } =
            const { Plan::of(&<Boxes<T, G, Tile>>::FORM) };
        TmaRepr::expect_aligned(machine, place.origin, alignment, line);
        unroll::<Number<op::FixedSize, (Starts<Boxes<T, G, Tile>>, ())>>(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |number| {
                let index = unrolled_offset(unit::<Starts<Boxes<T, G, Tile>>>(), number) as i32;
                let corner = each_dimension(|at| {
                    self.corner[modes[at]].wrapping_add(index / steps[modes[at]] % extents[modes[at]])
                });
                let shared = place.start.wrapping_add((number * box_elements * size_of::<T>()) as u32);
                let step = BoxMove { map: self.map.address, shared, corner, barrier };
                // SAFETY: only `kernel!` makes a map, from the same boxes. The caller vouches for a store.
                unsafe { TmaRepr::move_box(machine, step, rank, line) };
            },
        );
    }
}

impl<T: Element, G: AnyLayout, Tile: AnyLayout> GlobalTile<T, G, Tile, true> {
    /// Begins to copy `staged` to this tile. One thread calls it, and later [`wait_for_stores`](Tma::wait_for_stores).
    ///
    /// Before it, each thread that wrote `staged` calls [`fence_async`](Tma::fence_async) and then meets this one at a
    /// barrier. It fails to compile unless `staged` has the layout of the map's tile.
    #[inline(always)]
    #[track_caller]
    pub fn store_from<L: AnyLayout, M: Mask>(
        self,
        machine: &impl Tma,
        staged: Tensor<BlockShared<impl Feeds<Self, T>>, L, M>,
    ) {
        if Verdict::<Storing, (Tile, (L,)), SameTile<L, Tile, T>>::REFUSED || Edges::<Storing, L, M>::REFUSED {
            keep_out_of_line();
        }
        // SAFETY: the map is one for stores.
        unsafe { self.issue(machine, Place::of(&whole(staged)), None, Location::caller()) };
        TmaRepr::commit_boxes(machine, Location::caller());
    }
}

impl<T: Element, G: AnyLayout, Tile: AnyLayout> Load<T, G, Tile> {
    /// What it counts for at its mbarrier. A ragged tile counts in full.
    #[inline(always)]
    #[must_use]
    pub fn bytes(&self) -> i32 {
        (unit::<Tile>().size() * size_of::<T>()) as i32
    }

    /// Begins the copy, for a `barrier` that is [told of its bytes](Mbarrier::arrive_expecting) by hand.
    #[inline(always)]
    #[track_caller]
    pub fn start(self, machine: &impl Tma, barrier: Mbarrier) {
        // SAFETY: it is a load.
        unsafe { self.tile.issue(machine, self.place, Some(barrier.address), Location::caller()) }
    }
}

impl<T: Element, G: AnyLayout, Tile: AnyLayout> Loads for Load<T, G, Tile> {}

impl<T: Element, G: AnyLayout, Tile: AnyLayout> LoadsRepr for Load<T, G, Tile> {
    #[inline(always)]
    fn bytes(this: &Self) -> i32 {
        this.bytes()
    }

    #[inline(always)]
    fn start(this: Self, machine: &impl Tma, barrier: Mbarrier) {
        this.start(machine, barrier);
    }
}

/// With no loop, which would keep the arrays on a GPU's stack.
#[inline(always)]
fn each_dimension(value: impl Fn(usize) -> i32) -> [i32; 5] {
    [value(0), value(1), value(2), value(3), value(4)]
}

impl Place {
    #[inline(always)]
    fn of<T, L: AnyLayout>(staged: &SharedMemory<T, L>) -> Place {
        Place { origin: staged.storage.address, start: unswizzled_start(staged) }
    }
}

/// The static result of `tile_boxes`, padded to five modes.
struct Plan {
    rank: usize,
    modes: [usize; 5],
    /// What a step along each mode adds to the tile's 1-D index.
    steps: [i32; 5],
    extents: [i32; 5],
    box_elements: usize,
    alignment: u32,
}

impl Plan {
    const fn of(boxes: &Form) -> Plan {
        let mut plan = Plan { rank: 0, modes: [0; 5], steps: [1; 5], extents: [1; 5], box_elements: 1, alignment: 16 };
        let [modes, sides, Form::Static(swizzle), extents, _] = boxes.children() else { return plan };
        let (modes, sides, extents) =
            (modes.static_items::<5>(), sides.static_items::<5>(), extents.static_items::<5>());
        while plan.rank < 5
            && let (Some(mode), Some(side)) = (modes[plan.rank], sides[plan.rank])
        {
            plan.extents[plan.rank] = if let Some(extent) = extents[plan.rank] { extent as i32 } else { 1 };
            plan.steps[plan.rank] =
                if plan.rank == 0 { 1 } else { plan.steps[plan.rank - 1] * plan.extents[plan.rank - 1] };
            plan.modes[plan.rank] = mode as usize;
            plan.box_elements *= side as usize;
            plan.rank += 1;
        }
        plan.alignment = if *swizzle == 0 { 16 } else { 8 * *swizzle as u32 };
        plan
    }
}
