//! CuTe's notation in Rust source.
//!
//! A tuple and `Int::<4>` read the same as a value and as a type, so one set of rules serves both. `$as` is `value` or
//! `type`.

pub use crate::symbolic::{Digits, Spell, Sum};
use crate::symbolic::{Usual, operations::Add, settle};
use crate::{Term, form::MAX_STATIC, symbolic};

/// Makes a [`Layout`](crate::Layout) from CuTe's notation. Without strides it is column-major.
///
/// | Item | Meaning |
/// |---|---|
/// | `128`, `-4` | a static integer, up to 2⁴⁰ in magnitude |
/// | `rows`, `{rows + 1}` | a variable or an expression, which keeps its type; it may be a whole tuple |
/// | `Const::<M>`, `Int::<M>` | a const parameter. A bare `M` is a dynamic `usize` |
/// | `const TILE` | a `const` item, made static |
/// | `(3)`, `(2, (3, 4))` | a tuple, also of one item |
/// | `2@1`, `1@0@1`, `1@0 + 2@1` | a coordinate stride; the rightmost index is the outermost |
/// | `^9` | an XOR stride |
///
/// ```
/// # use cute_algebra::prelude::*;
/// const BLOCK: usize = 128;
/// let (rows, cols) = (1000, 700);
/// assert_eq!(layout!((rows, cols) : (cols, 1)).to_string(), "(1000,700):(700,_1)");
/// assert_eq!(layout!((const BLOCK, {cols / 2})).to_string(), "(_128,350):(_1,_128)");
/// ```
#[macro_export]
macro_rules! layout {
    ($($text:tt)+) => { $crate::__layout!(value $($text)+) };
}

/// The type of a [`layout!`]. A name stands for a type, and so do `Const<M>`, `Multiple<8>` and any type in braces.
///
/// ```
/// # use cute_algebra::prelude::*;
/// struct Matrix {
///     layout: layout_type!((i32, 64) : (64, 1)),
/// }
/// let rows = 1000;
/// let matrix = Matrix { layout: layout!((rows, 64) : (64, 1)) };
/// assert_eq!(size_of_val(&matrix), 4);
/// ```
#[macro_export]
macro_rules! layout_type {
    ($($text:tt)+) => { $crate::__layout!(type $($text)+) };
}

/// Makes a tuple from the items of [`layout!`], for a shape, a coordinate or a tiler. `..` or `_` keeps a mode, and
/// `shape : stride` is a layout.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let depth = 3;
/// assert_eq!(shape!(128, (8, depth), .., 4 : 2).notation().to_string(), "(_128,(_8,3),_,_4:_2)");
/// ```
#[macro_export]
macro_rules! shape {
    ($($text:tt)*) => { $crate::__term!(value ($($text)*)) };
}

/// The type of a [`shape!`]. A name stands for a type.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let _: shape_type!(128, usize) = (int!(128), 3);
/// ```
#[macro_export]
macro_rules! shape_type {
    ($($text:tt)*) => { $crate::__term!(type ($($text)*)) };
}

/// Makes a static integer from a literal or a constant expression, up to 2⁴⁰ in magnitude.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let _: Int<24> = int!(24);
/// assert_eq!(int!(-1_000_003).to_string(), "_-1000003");
/// assert_eq!(int!(3_i64 << 32), 3_i64 << 32);
/// ```
#[macro_export]
macro_rules! int {
    ($number:tt) => { $crate::__literal!(value $number) };
    ($number:expr) => { $crate::__constant!(value $number) };
}

/// The type of an [`int!`].
///
/// ```
/// # use cute_algebra::prelude::*;
/// assert_eq!(<int_type!(-12345)>::VALUE, -12345);
/// ```
#[macro_export]
macro_rules! int_type {
    ($number:tt) => { $crate::__literal!(type $number) };
    ($number:expr) => { $crate::__constant!(type $number) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __constant {
    (value $number:expr) => { <$crate::__constant!(type $number) as $crate::Term>::STATIC };
    (type $number:expr) => { $crate::__digits!({ $number as i128 }) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __digits {
    ($number:block) => {
        <$crate::__private::Digits<
            { $crate::__private::is_negative($number) },
            { $crate::__private::digit($number, 4) },
            { $crate::__private::digit($number, 3) },
            { $crate::__private::digit($number, 2) },
            { $crate::__private::digit($number, 1) },
            { $crate::__private::digit($number, 0) },
        > as $crate::__private::Spell>::Name
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __layout {
    (type $name:ident < $divisor:tt $(, $Integer:ty)? > $(: $($stride:tt)+)?) => {
        $crate::__layout!(type {$name<$divisor $(, $Integer)?>} $(: $($stride)+)?)
    };
    (value $name:ident :: < $number:tt > : $($stride:tt)+) => { $crate::__layout!(value {$name::<$number>} : $($stride)+) };
    ($as:tt const $shape:tt : $($stride:tt)+) => { $crate::__layout!(@new $as [const $shape] [$($stride)+]) };
    ($as:tt - $shape:tt : $($stride:tt)+) => { $crate::__layout!(@new $as [- $shape] [$($stride)+]) };
    (@new value [$($shape:tt)+] [$($stride:tt)+]) => {{
        let layout = $crate::Layout::new($crate::__term!(value $($shape)+), $crate::__term!(value $($stride)+));
        $crate::__mark!([$($shape)+] [$($stride)+]);
        layout
    }};
    (@new type [$($shape:tt)+] [$($stride:tt)+]) => {
        $crate::Layout<$crate::__term!(type $($shape)+), $crate::__term!(type $($stride)+)>
    };
    ($as:tt $shape:tt : $($stride:tt)+) => { $crate::__layout!(@new $as [$shape] [$($stride)+]) };
    (value $($shape:tt)+) => { $crate::Layout::column_major($crate::__term!(value $($shape)+)) };
    (type $($shape:tt)+) => { $crate::result::ColumnMajor<$crate::__term!(type $($shape)+)> };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __term {
    ($as:tt ($($item:tt),* $(,)?)) => { ($($crate::__term!($as $item),)*) };
    ($as:tt ($($text:tt)*)) => { $crate::__items!($as [] [] $($text)*) };
    (value {$($expression:tt)*}) => { { $($expression)* } };
    (type {$Type:ty}) => { $Type };
    (value $(..)? $(_)?) => { .. };
    (type $(..)? $(_)?) => { ::core::ops::RangeFull };
    ($as:tt $name:ident) => { $name };
    ($as:tt $number:tt) => { $crate::__literal!($as $number) };
    (value $name:ident :: < $number:tt >) => { $name::<$number> };
    (value $name:ident :: < $number:tt > $($rest:tt)+) => { $crate::__term!(value {$name::<$number>} $($rest)+) };
    (type $name:ident < $divisor:tt $(, $Integer:ty)? >) => { $name<$divisor $(, $Integer)?> };
    ($as:tt $shape:tt : $($stride:tt)+) => { $crate::__layout!($as $shape : $($stride)+) };
    ($as:tt const $shape:tt : $($stride:tt)+) => { $crate::__layout!($as const $shape : $($stride)+) };
    ($as:tt const $name:path) => { $crate::__constant!($as $name) };
    ($as:tt - $number:literal) => { $crate::__constant!($as -$number) };
    (value ^ $($mask:tt)+) => { $crate::Xor($crate::__term!(value $($mask)+)) };
    (type ^ $($mask:tt)+) => { $crate::Xor<$crate::__term!(type $($mask)+)> };
    ($as:tt - $factor:tt @ $($text:tt)+) => { $crate::__vector!($as - $factor @ $($text)+) };
    ($as:tt const $factor:tt @ $($text:tt)+) => { $crate::__vector!($as const $factor @ $($text)+) };
    ($as:tt $factor:tt @ $($text:tt)+) => { $crate::__vector!($as $factor @ $($text)+) };
    ($as:tt $($text:tt)*) => {
        compile_error!(concat!("syntax: `", stringify!($($text)*), "` is no item; put an expression in braces"))
    };
}

/// Warns of a shape and a stride whose very text shows them to be wrong, so that an editor marks them as any refusal.
/// Deprecation is the one warning that the compiler shows from inside another crate's macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __mark {
    (@each [] []) => {};
    (@each [$shape:tt $($shapes:tt)*] [$stride:tt $($strides:tt)*]) => {
        $crate::__mark!([$shape] [$stride]);
        $crate::__mark!(@each [$($shapes)*] [$($strides)*]);
    };
    (@each $shapes:tt $strides:tt) => { $crate::__private::refused_for_nesting(); };
    ([($($shape:tt),* $(,)?)] [($($stride:tt),* $(,)?)]) => { $crate::__mark!(@each [$($shape)*] [$($stride)*]); };
    ([- 0] $stride:tt) => {};
    ([- $extent:tt] $stride:tt) => { $crate::__private::refused_for_extent(); };
    ([$extent:literal] [($($strides:tt)*)]) => { $crate::__private::refused_for_nesting(); };
    ([($($extents:tt)*)] [$stride:literal]) => { $crate::__private::refused_for_nesting(); };
    ($shape:tt [..]) => { $crate::__private::refused_for_stride(); };
    ($shape:tt $stride:tt) => {};
}

#[doc(hidden)]
#[deprecated = "rank-mismatch: shape and stride are not nested alike"]
pub const fn refused_for_nesting() {}

#[doc(hidden)]
#[deprecated = "negative-extent: the extent is negative"]
pub const fn refused_for_extent() {}

#[doc(hidden)]
#[deprecated = "rank-mismatch: `..` is no stride"]
pub const fn refused_for_stride() {}

/// Splits at commas where some item is more than one token.
#[doc(hidden)]
#[macro_export]
macro_rules! __items {
    ($as:tt [$([$($item:tt)+])*] []) => { ($($crate::__term!($as $($item)+),)*) };
    ($as:tt [$($done:tt)*] $last:tt) => { $crate::__items!($as [$($done)* $last] []) };
    (type $done:tt [] $name:ident < $divisor:tt $(, $Integer:ident)? > $($rest:tt)*) => {
        $crate::__items!(type $done [] {$name<$divisor $(, $Integer)?>} $($rest)*)
    };
    ($as:tt [$($done:tt)*] [$($own:tt)*] $a:tt , $($rest:tt)*) => {
        $crate::__items!($as [$($done)* [$($own)* $a]] [] $($rest)*)
    };
    ($as:tt [$($done:tt)*] [$($own:tt)*] $a:tt $b:tt , $($rest:tt)*) => {
        $crate::__items!($as [$($done)* [$($own)* $a $b]] [] $($rest)*)
    };
    ($as:tt $done:tt [$($own:tt)*] $a:tt $b:tt $($rest:tt)+) => { $crate::__items!($as $done [$($own)* $a $b] $($rest)+) };
    ($as:tt $done:tt [$($own:tt)*] $($rest:tt)+) => { $crate::__items!($as $done [$($own)* $($rest)+]) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __vector {
    (value $($text:tt)+) => { $crate::Vector($crate::__sum!(value $($text)+)) };
    (type $($text:tt)+) => { $crate::Vector<$crate::__sum!(type $($text)+)> };
}

/// The components of a sum of bases.
#[doc(hidden)]
#[macro_export]
macro_rules! __sum {
    (@path $as:tt [$($so_far:tt)*]) => { $($so_far)* };
    (@path value [$($so_far:tt)*] + $($rest:tt)+) => { $crate::__private::sum($($so_far)*, $crate::__sum!(value $($rest)+)) };
    (@path type [$($so_far:tt)*] + $($rest:tt)+) => { $crate::__private::Sum<$($so_far)*, $crate::__sum!(type $($rest)+)> };
    (@path $as:tt [$($so_far:tt)*] @ $index:tt $($rest:tt)*) => {
        $crate::__sum!(@path $as [$crate::__axis!($index [] $($so_far)*)] $($rest)*)
    };
    ($as:tt $factor:tt @ $($rest:tt)+) => { $crate::__sum!(@path $as [$crate::__term!($as $factor)] @ $($rest)+) };
    ($as:tt $sign:tt $factor:tt @ $($rest:tt)+) => {
        $crate::__sum!(@path $as [$crate::__term!($as $sign $factor)] @ $($rest)+)
    };
}

/// A tuple with a component after `$index` zeros.
#[doc(hidden)]
#[macro_export]
macro_rules! __axis {
    (0 [$($zero:tt)*] $($component:tt)+) => { ($($crate::Int::<$zero>,)* $($component)+,) };
    (1 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(0 [0 $($zero)*] $($component)+) };
    (2 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(1 [0 $($zero)*] $($component)+) };
    (3 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(2 [0 $($zero)*] $($component)+) };
    (4 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(3 [0 $($zero)*] $($component)+) };
    (5 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(4 [0 $($zero)*] $($component)+) };
    (6 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(5 [0 $($zero)*] $($component)+) };
    (7 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(6 [0 $($zero)*] $($component)+) };
    (8 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(7 [0 $($zero)*] $($component)+) };
    (9 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(8 [0 $($zero)*] $($component)+) };
    (10 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(9 [0 $($zero)*] $($component)+) };
    (11 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(10 [0 $($zero)*] $($component)+) };
    (12 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(11 [0 $($zero)*] $($component)+) };
    (13 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(12 [0 $($zero)*] $($component)+) };
    (14 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(13 [0 $($zero)*] $($component)+) };
    (15 [$($zero:tt)*] $($component:tt)+) => { $crate::__axis!(14 [0 $($zero)*] $($component)+) };
    ($other:tt $($rest:tt)+) => { compile_error!("limit: the index after `@` is a literal from 0 to 15") };
}

/// Also refuses a number that is out of range.
#[track_caller]
pub const fn is_negative(number: i128) -> bool {
    assert!(number.unsigned_abs() <= MAX_STATIC as u128, "overflow: a static integer is past the limit of 2^40");
    number < 0
}

/// A digit of the magnitude in base 1024.
pub const fn digit(number: i128, place: u32) -> usize {
    ((number.unsigned_abs() >> (10 * place)) % 1024) as usize
}

/// The sum of two terms of a coordinate stride.
#[inline(always)]
#[track_caller]
pub fn sum<A: Term, B: Term>(a: A, b: B) -> Sum<A, B> {
    if symbolic::Verdict::<Add, (A, (B,)), Sum<A, B>>::REFUSED {
        symbolic::keep_out_of_line();
    }
    let mut trouble = None;
    let sum = symbolic::apply::<Usual, Add, _>((a, (b,)), &mut trouble);
    settle!(trouble, Add, (a, (b,)));
    sum
}
