//! Where a dynamic integer stands in the operands.

use super::repr::Repr;

pub trait Path {
    const IS_EXTENT: bool;
    type Of<R: Repr>: Repr;
    fn of<R: Repr>(root: R) -> Self::Of<R>;
}

pub struct Root;
pub struct FirstOf<P>(P);
pub struct TailOf<P>(P);
/// The first part of a layout.
pub struct ShapeOf<P>(P);

impl Path for Root {
    const IS_EXTENT: bool = false;
    type Of<R: Repr> = R;

    #[inline(always)]
    fn of<R: Repr>(root: R) -> R {
        root
    }
}

macro_rules! steps {
    ($($Step:ident: $Part:ident, $part:ident, $is_extent:expr;)*) => {$(
        impl<P: Path> Path for $Step<P> {
            const IS_EXTENT: bool = $is_extent;
            type Of<R: Repr> = <P::Of<R> as Repr>::$Part;

            #[inline(always)]
            fn of<R: Repr>(root: R) -> Self::Of<R> {
                Repr::$part(P::of(root))
            }
        }
    )*};
}

steps! {
    FirstOf: First, first, P::IS_EXTENT;
    TailOf: Tail, tail, P::IS_EXTENT;
    ShapeOf: First, first, true;
}
