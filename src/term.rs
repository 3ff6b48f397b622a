//! The values that users hold, as plain data. `symbolic` gives them their meaning.

use core::{convert::Infallible, marker::PhantomData};

/// The static integer `N`. It takes no bytes.
///
/// It is a [`Term`](crate::Term) for every `N` up to 1024, and for every odd number below 64 times a power of two, up
/// to 2³¹ − 1. [`int!`](crate::int) spells every other number, as a [`Wide`] or a [`Neg`]. For a const parameter, take [`Const`].
#[derive(Clone, Copy, Default, Hash)]
pub struct Int<const N: usize>;

/// The static integer `1000 * Thousands + Units`, for numbers that have no [`Int`]: 12,345 is
/// `Wide<Int<12>, Int<345>>`. Spell it with [`int!`](crate::int) or [`int_type!`](crate::int_type).
#[derive(Clone, Copy, Default, Hash)]
pub struct Wide<Thousands, Units>(pub(crate) PhantomData<(Thousands, Units)>);

/// A negative static integer: -4 is `Neg<Int<4>>`.
#[derive(Clone, Copy, Default, Hash)]
pub struct Neg<Magnitude>(pub(crate) PhantomData<Magnitude>);

/// Any constant as an integer, with no where-clause. It takes no bytes.
///
/// Types cannot see into it, so a result is nested as for a dynamic integer. But the compiler works out each number that
/// follows from constants and static integers, and a violation among them fails the build.
///
/// ```
/// use cute_algebra::{Const, prelude::*};
///
/// fn tiled<const M: usize, const N: usize>() -> impl AnyLayout {
///     Layout::row_major((Const::<M>, Const::<N>)).zipped_divide(shape!(16, 8))
/// }
/// let frame = tiled::<1080, 1920>();
/// assert_eq!(frame.to_string(), "((_16,_8),(_68,_240)):((_1920,_1),(_30720,_8))");
/// assert_eq!(size_of_val(&frame), 0);
/// ```
///
/// What must be a type needs an [`Int`]: the shape of a fragment or an atom, the count of `unroll`, and a mode's number.
#[derive(Clone, Copy, Default, Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "the type has one value")]
pub struct Const<const N: usize>;

/// A number that the compiler works out from a [`Const`]. It goes wherever one does. Its parameters are no part of the API.
pub struct Computed<How, A, B>(pub(crate) PhantomData<fn(How, A) -> B>);

impl<How, A, B> Clone for Computed<How, A, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<How, A, B> Copy for Computed<How, A, B> {}

impl<How, A, B> core::hash::Hash for Computed<How, A, B> {
    fn hash<H: core::hash::Hasher>(&self, _: &mut H) {}
}

/// A dynamic integer that is known to be one of `N`, `2 * N`, `3 * N` and so on. It goes wherever a plain `I` does.
///
/// The algebra carries the divisor into its results, and whatever the divisor decides becomes static. So a tile that
/// divides such an extent needs no mask, and such a stride keeps vectors aligned. It is CuTe DSL's `assume(k, divby=N)`,
/// but tested. An extent that may be 0 needs a plain integer.
///
/// `N` is any positive number that has an [`Int`], and `I` is `i32`, `u32`, `i64`, `isize` or `usize`. It prints as its
/// value, and in a compile error as `?{div=N}`.
///
/// ```
/// use cute_algebra::{Multiple, prelude::*};
///
/// let k = Multiple::<8>::new(40);
/// let size: Multiple<32> = layout!((k, 4)).typed_size();
/// assert_eq!(size.get(), 160);
///
/// let data = vec![0.0; 160];
/// for tile in View::new(&data, layout!((k, 4))).tiles(shape!(8, 2)) {
///     let _: View<f32, _, cute_algebra::tensor::Full> = tile;
/// }
/// ```
#[derive(Clone, Copy, Hash)]
#[repr(transparent)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "two of one type are equal if their integers are")]
pub struct Multiple<const N: usize, I = i32>(pub(crate) I);

/// A coordinate stride, as the tuple of its components: `2@1` is `Vector((int!(0), int!(2)))`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vector<Components>(pub Components);

/// A stride whose multiples are carry-less products and whose sums are XOR. It is written `^9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Xor<Mask>(pub Mask);

/// A function from the coordinates of a shape to offsets: the sum of each coordinate times its stride.
///
/// [`layout!`](crate::layout) makes one, and [`AnyLayout`](crate::AnyLayout) has its operations. It takes only the bytes
/// of its dynamic integers.
#[derive(Clone, Copy, Hash)]
#[must_use]
pub struct Layout<S, D> {
    // Only a public field lets the compiler see that a refused layout has no values, and so warn of it in an editor.
    #[doc(hidden)]
    pub __shape: S,
    pub(crate) stride: D,
}

/// The function `outer(offset + inner(coord))`, for what no plain layout can say.
///
/// The outer function is a [`Swizzle`](crate::Swizzle), another layout, or a [`FromFn`]. The inner layout gives the
/// shape, and the operations of [`AnyLayout`](crate::AnyLayout) on the domain go to it.
#[derive(Clone, Copy, Hash)]
#[must_use]
pub struct ComposedLayout<F, O, I> {
    pub(crate) outer: F,
    pub(crate) offset: O,
    #[doc(hidden)]
    pub __inner: I,
}

/// A swizzle whose three numbers are types. Name it through [`Swizzle`](crate::Swizzle).
#[derive(Clone, Copy, Hash)]
pub struct BitSwizzle<Bits, Base, Shift> {
    pub(crate) bits: Bits,
    pub(crate) base: Base,
    pub(crate) shift: Shift,
}

/// A user's own outer function for a [`ComposedLayout`], such as a gather. It prints as `fn`.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let rows = [7, 0, 3];
/// let gather = ComposedLayout::new(FromFn(|row: i64| rows[row as usize] * 10), int!(0), layout!(3));
/// assert_eq!(gather.at(2), 30);
/// ```
#[derive(Clone, Copy)]
pub struct FromFn<F: Fn(i64) -> i64>(pub F);

/// The mask of a tensor that has all its elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Full;

/// The mask of a tensor that may stick out past an edge. Its parameters are no part of the API: write
/// [`Mask`](crate::tensor::Mask) to take one.
#[derive(Clone, Copy)]
pub struct Edge<Guide, Room> {
    pub(crate) guide: Guide,
    pub(crate) room: Room,
}

impl<Guide, Room> core::fmt::Debug for Edge<Guide, Room> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Edge")
    }
}

/// What an operation gives when its static parts violate a condition. It has no values, so nothing can build it.
pub struct Refused<Cause>(#[doc(hidden)] pub Infallible, PhantomData<fn() -> Cause>);

impl<Cause> Clone for Refused<Cause> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Cause> Copy for Refused<Cause> {}

impl<F: Fn(i64) -> i64> core::fmt::Debug for FromFn<F> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("fn")
    }
}
