//! The methods by which a tiled MMA or a tiled copy derives a tensor.

use crate::symbolic::{Repr, operations as op};
use crate::tensor::derive::{Domain, Opaque, Picked, Stay};

/// From a tensor `X` to one thread's part, where `Op` deals out `Shares`.
pub type Dealt<X, Op, Shares> = Opaque<X, Domain<op::CheckShares, Op, Shares>, Picked<op::ShareSlice, i32>>;
pub type Retiled<X, Retiler> = Opaque<X, Domain<op::CheckRetile, op::Retiled, Retiler>, Stay>;

pub type TileOf<Shares> = <Shares as Repr>::First;
pub type LayoutIn<Shares> = crate::symbolic::LayoutOf<TileOf<<Shares as Repr>::Tail>>;

/// Defines a trait's method that takes a route from `tensor`, with its `try_` twin. A refusal names it by the title, the
/// tensor's layout and the operands.
macro_rules! tensor_method {
    (
        $(#[$doc:meta])*
        fn $name:ident / $try_name:ident ($this:ident, $tensor:ident $(, $thread:ident)?) -> $Result:ident
        { $Title:ty, $Operands:ty = $operands:expr, $Route:ty = $step:expr }
    ) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        fn $name<S: Handle, L: AnyLayout, M: Mask>(
            $this,
            $tensor: Tensor<S, L, M>,
            $($thread: i32)?
        ) -> result::$Result<Self, Tensor<S, L, M>> {
            $crate::tensor::derive::take_route!(or_panic $tensor, $Title, $Operands = $operands, $Route = $step)
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), but a refusal is an error.")]
        #[inline]
        fn $try_name<S: Handle, L: AnyLayout, M: Mask>(
            $this,
            $tensor: Tensor<S, L, M>,
            $($thread: i32)?
        ) -> Result<result::$Result<Self, Tensor<S, L, M>>, Error> {
            Ok($crate::tensor::derive::take_route!(or_return $tensor, $Title, $Operands = $operands, $Route = $step))
        }
    };
}

pub(crate) use tensor_method;

/// A tile and its thread-value layout, from the pair of them.
pub type Dealing<Both> = crate::tensor::ThreadValue<TileOf<Both>, LayoutIn<Both>>;
