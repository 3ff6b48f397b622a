//! Going through up to six tensors of one size together, in the order that suits their memory.
//!
//! Whole, strided tensors on the host go through a [`Nest`]. Small static ones are unrolled. The rest walk in step.
#![allow(unsafe_code)]

use super::storage::Origin;
use super::{Mask, Storage, StorageMut, Tensor};
use crate::layout::walk::{LeafCount, Unrolled, Walk, each_leaf, offset_at, size_of_view};
use crate::layout::{AnyLayout, Plain};
use crate::nest::{Axis, Each, Nest, ZEROS, fold_line, only_first};
use crate::symbolic::{LayoutOf, Nat, Output, Planned, Promise, Trusting, operations as op, unroll};
use crate::target::ON_GPU;

/// A tensor, with nothing to say who may touch its elements.
pub struct Side<T, L, M> {
    origin: Origin<*const T>,
    pub layout: L,
    mask: M,
}

impl<T, L: Copy, M: Copy> Copy for Side<T, L, M> {}

impl<T, L: Copy, M: Copy> Clone for Side<T, L, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, L: AnyLayout, M: Mask> Side<T, L, M> {
    #[inline(always)]
    pub fn of<S: Storage<Element = T>>(tensor: &Tensor<S, L, M>) -> Self {
        Side { origin: S::origin(&tensor.storage), layout: tensor.layout, mask: tensor.mask }
    }

    /// Its addresses may be written.
    #[inline(always)]
    pub fn of_mut<S: StorageMut<Element = T>>(tensor: &mut Tensor<S, L, M>) -> Self {
        Side {
            origin: Origin(S::origin_mut(&mut tensor.storage).0.cast_const(), None),
            layout: tensor.layout,
            mask: tensor.mask,
        }
    }

    /// The address at a 1-D index of a small static tensor, if the mask admits it.
    #[inline(always)]
    pub fn address(self, index: usize) -> Option<*const T> {
        M::admits(self.mask, index as i32).then(|| self.origin.at(self.layout, offset_at(self.layout, index as i32)))
    }

    /// The address at the place of a walk, if the mask admits it. The walk goes on to the next place.
    #[inline(always)]
    pub fn step(self, place: &mut Walk<L>) -> Option<*const T> {
        let address = Tensor::<(), L, M>::admits(self.mask, place).then(|| self.origin.at(self.layout, place.offset()));
        place.advance();
        address
    }
}

/// A tuple of sides. Each unsafe function needs them to have the same size, and gives only addresses of elements.
pub trait Sides: Copy {
    type Addresses;
    const IS_UNROLLED: bool;
    /// Whether the types allow loops over lines.
    const IS_PLANNED: bool;
    const IS_ONE_LINE: bool;
    const IS_MATRIX: bool;

    fn is_whole(self) -> bool;
    fn size(self) -> usize;
    fn only_line(self) -> Axis;
    /// The two leaves of matrices, if they have the same extents.
    fn both_loops(self) -> Option<[Axis; 2]>;
    fn join(self, nest: &mut Nest) -> bool;

    /// The addresses at offsets that a line has reached.
    unsafe fn at(self, offsets: Each) -> Self::Addresses;
    unsafe fn fold_line<B>(
        self,
        state: B,
        start: Each,
        axis: Axis,
        visit: &mut impl FnMut(B, Self::Addresses) -> B,
    ) -> B;
    unsafe fn walk<B>(self, state: B, visit: &mut impl FnMut(B, Self::Addresses) -> B) -> B;
    unsafe fn unrolled<B>(self, state: B, visit: &mut impl FnMut(B, Self::Addresses) -> B) -> B;

    /// Calls `line` for each line, in memory order or else in that of the 1-D index. If the tensors have no common lines,
    /// the state comes back as the error.
    #[inline(always)]
    unsafe fn fold_lines<B>(self, sorts: bool, state: B, mut line: impl FnMut(B, Each, Axis) -> B) -> Result<B, B> {
        if !Self::IS_PLANNED || !self.is_whole() {
            return Err(state);
        }
        if Self::IS_ONE_LINE {
            return Ok(line(state, ZEROS, self.only_line()));
        }
        let mut nest = Nest::new();
        if !(Self::IS_MATRIX && self.both_loops().is_some_and(|loops| nest.take_matrix(loops, sorts))) {
            if !self.join(&mut nest) {
                return Err(state);
            }
            if sorts { nest.arrange() } else { nest.pad() }
        }
        Ok(nest.fold_lines(state, line))
    }

    /// Visits each place that all the tensors have.
    #[inline(always)]
    unsafe fn fold<B, F: FnMut(B, Self::Addresses) -> B>(self, state: B, mut visit: F) -> B {
        let fold = const {
            if Self::IS_UNROLLED {
                Self::unrolled as unsafe fn(Self, B, &mut F) -> B
            } else if Self::IS_PLANNED {
                planned
            } else {
                Self::walk
            }
        };
        // SAFETY: the caller's promise.
        unsafe { fold(self, state, &mut visit) }
    }
}

#[inline]
unsafe fn planned<Z: Sides, B>(sides: Z, state: B, visit: &mut impl FnMut(B, Z::Addresses) -> B) -> B {
    // SAFETY: the caller's promise.
    unsafe {
        match sides.fold_lines(
            true,
            state,
            #[inline(always)]
            |state, start, axis| sides.fold_line(state, start, axis, visit),
        ) {
            Ok(state) => state,
            Err(state) => sides.walk(state, visit),
        }
    }
}

type Order<L> = (Plain<L>, ());

macro_rules! sides {
    ($count:literal: $($side:tt $T:ident $L:ident $M:ident $place:ident),*) => {
        impl<A, K: AnyLayout, N: Mask $(, $T, $L: AnyLayout, $M: Mask)*> Sides for (Side<A, K, N>, $(Side<$T, $L, $M>),*) {
            type Addresses = (*const A, $(*const $T),*);
            const IS_UNROLLED: bool = <Unrolled<K, K>>::VALUE > 0;
            const IS_PLANNED: bool = !ON_GPU && !Self::IS_UNROLLED && K::FORM.is_strided() $(&& $L::FORM.is_strided())*;
            const IS_ONE_LINE: bool = <LeafCount<K>>::VALUE == 1 $(&& <LeafCount<$L>>::VALUE == 1)*;
            const IS_MATRIX: bool = <LeafCount<K>>::VALUE == 2 $(&& <LeafCount<$L>>::VALUE == 2)*;

            #[inline(always)]
            fn is_whole(self) -> bool {
                (self.size() > 0) & N::admits_all(self.0.mask) $(& $M::admits_all(self.$side.mask))*
            }

            #[inline(always)]
            fn size(self) -> usize {
                size_of_view(self.0.layout)
            }

            #[inline(always)]
            fn only_line(self) -> Axis {
                let mut axis = Axis::new(self.size(), ZEROS);
                each_leaf(self.0.layout, |_, stride| axis.strides[0] = stride);
                $(each_leaf(self.$side.layout, |_, stride| axis.strides[$side] = stride);)*
                axis
            }

            #[inline(always)]
            fn both_loops(self) -> Option<[Axis; 2]> {
                let (mut loops, mut place) = ([Axis::new(1, ZEROS); 2], 0);
                each_leaf(self.0.layout, |extent, stride| {
                    loops[place & 1] = Axis::new(extent, only_first(stride));
                    place += 1;
                });
                $(each_leaf(self.$side.layout, |extent, stride| {
                    loops[place & 1].strides[$side] = stride;
                    place += if loops[place & 1].extent == extent { 1 } else { 3 };
                });)*
                (place == 2 * $count).then_some(loops)
            }

            #[inline(always)]
            fn join(self, nest: &mut Nest) -> bool {
                nest.push_leaves(self.0.layout);
                true $(&& nest.join_leaves($side, self.$side.layout))*
            }

            #[inline(always)]
            unsafe fn at(self, offsets: Each) -> Self::Addresses {
                // SAFETY: in a whole, strided tensor the origin is an element too.
                unsafe { (self.0.origin.0.offset(offsets[0]), $(self.$side.origin.0.offset(offsets[$side])),*) }
            }

            #[inline(always)]
            unsafe fn fold_line<B>(self, state: B, start: Each, axis: Axis, visit: &mut impl FnMut(B, Self::Addresses) -> B) -> B {
                // SAFETY: the caller's promise.
                fold_line::<$count, B>(state, start, axis, #[inline(always)] |state, offsets| visit(state, unsafe { self.at(offsets) }))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn walk<B>(self, state: B, visit: &mut impl FnMut(B, Self::Addresses) -> B) -> B {
                $(let mut $place = Walk::new(self.$side.layout);)*
                Walk::new(self.0.layout).fold(state, #[inline(always)] |mut state, first| {
                    if Tensor::<(), K, N>::admits(self.0.mask, first) $(& Tensor::<(), $L, $M>::admits(self.$side.mask, &$place))* {
                        let own = self.0.origin.at(self.0.layout, first.offset());
                        state = visit(state, (own, $(self.$side.origin.at(self.$side.layout, $place.offset())),*));
                    }
                    $($place.advance();)*
                    state
                })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn unrolled<B>(self, state: B, visit: &mut impl FnMut(B, Self::Addresses) -> B) -> B {
                let order: LayoutOf<Output<op::MemoryOrder, Order<K>>> =
                    <Promise<op::MemoryOrder, Order<K>>>::evaluate::<Trusting, op::MemoryOrder, _, _>((K::plain(self.0.layout), ()), &mut None);
                let mut held = Some(state);
                let mut step = core::convert::identity(#[cfg_attr(not(debug_assertions), inline(always))] |turn: usize, is_whole: bool| {
                    let index = offset_at(order, turn as i32) as i32;
                    if is_whole || N::admits(self.0.mask, index) $(& $M::admits(self.$side.mask, index))* {
                        let own = self.0.origin.at(self.0.layout, offset_at(self.0.layout, index));
                        let addresses = (own, $(self.$side.origin.at(self.$side.layout, offset_at(self.$side.layout, index))),*);
                        held = held.take().map(|state| visit(state, addresses));
                    }
                });
                // A host has vectors for a whole tile, and a GPU has predicates for any.
                if const { !ON_GPU && !(N::IS_FULL $(&& $M::IS_FULL)*) } && !self.is_whole() {
                    (0..<Unrolled<K, K>>::USIZE).for_each(|turn| step(turn, false));
                    // Else LLVM gives both branches one last step, and so splits the last vector.
                    core::hint::black_box(());
                } else {
                    unroll::<Unrolled<K, K>>(#[cfg_attr(not(debug_assertions), inline(always))] |turn| step(turn, !ON_GPU));
                }
                held.expect("each step puts the state back")
            }
        }
    };
}

sides!(1:);
sides!(2: 1 T1 L1 M1 second);
sides!(3: 1 T1 L1 M1 second, 2 T2 L2 M2 third);
sides!(4: 1 T1 L1 M1 second, 2 T2 L2 M2 third, 3 T3 L3 M3 fourth);
sides!(5: 1 T1 L1 M1 second, 2 T2 L2 M2 third, 3 T3 L3 M3 fourth, 4 T4 L4 M4 fifth);
sides!(6: 1 T1 L1 M1 second, 2 T2 L2 M2 third, 3 T3 L3 M3 fourth, 4 T4 L4 M4 fifth, 5 T5 L5 M5 sixth);
