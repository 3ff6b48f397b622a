//! Keeps the layout and the mask of a tile opaque while those of its source are generic.
//!
//! Spelled out, they name each input some twenty times, and type checking takes that much longer with each level of
//! tiles. So they are reached through the source's layout and then its mask, which names each input once.

use super::{functions::LayoutRepr, mask::MaskRepr};

/// A function from a layout and a mask to another such pair.
pub trait Reshaping {
    type Out<L: LayoutRepr, M: MaskRepr>: Pair;
}

/// A layout and a mask. They are found together, as the compiler would repeat the work for each.
pub trait Pair {
    type Layout: LayoutRepr;
    type Mask: MaskRepr;
    fn join(layout: Self::Layout, mask: Self::Mask) -> Self;
    fn split(self) -> (Self::Layout, Self::Mask);
}

impl<L: LayoutRepr, M: MaskRepr> Pair for (L, M) {
    type Layout = L;
    type Mask = M;

    #[inline(always)]
    fn join(layout: L, mask: M) -> Self {
        (layout, mask)
    }

    #[inline(always)]
    fn split(self) -> Self {
        self
    }
}

/// A layout's part: it asks the mask.
macro_rules! through_layout {
    () => {
        type Reshaped<By: Reshaping, M: MaskRepr> = M::Reshaped<By, Self>;

        #[inline(always)]
        fn conceal<By: Reshaping, M: MaskRepr>(pair: By::Out<Self, M>) -> M::Reshaped<By, Self> {
            M::conceal::<By, Self>(pair)
        }
    };
}

/// A mask's part: it gives the answer.
macro_rules! through_mask {
    () => {
        type Reshaped<By: Reshaping, L: LayoutRepr> = By::Out<L, Self>;

        #[inline(always)]
        fn conceal<By: Reshaping, L: LayoutRepr>(pair: By::Out<L, Self>) -> By::Out<L, Self> {
            pair
        }
    };
}

pub(super) use {through_layout, through_mask};
