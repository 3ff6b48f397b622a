//! The small answers on which the rules branch: a bit, the order of two numbers, and whether one is 0, 1 or more.
//!
//! A rule branches by asking such an answer for a member. Only the member of the answer that is there is worked out.

use super::arithmetic::{Defer, Shortcut};
use super::care::Care;
use super::divisor::Choosing;
use super::functions::LayoutRepr;
use super::inline::{Twice, TwiceAndOne};
use super::integers::DynamicRepr;
use super::lifted::Branches;
use super::mask::MaskRepr;
use super::naming::Keeping;
use super::nat::{Append, Nat, U0};
use super::number::{Dropped, Known, Minus, Residual, Unknown, WeightLimit};
use super::repr::Repr;
use super::sym::Sym;
use super::width::Estimated;
use crate::term::{Edge, Full};
pub use typenum::{B0, B1};

pub trait Bit: Sym + Branches + Choosing + Estimated + Keeping + typenum::Bit {
    type Flip: Bit;

    // `Then` for 1 and `Else` for 0, for each kind of type.
    type If<Then: Bit, Else: Bit>: Bit;
    type Pick<Then: Nat, Else: Nat>: Nat;
    type Choose<Then: Sym, Else: Sym>: Sym;
    type Ordered<Then: Order, Else: Order>: Order;
    type Caring<Then: Care, Else: Care>: Care;

    // As the lowest digit of a number.
    /// `2X + Self`.
    type After<X: Nat>: Nat;
    /// `2X + 1 + Self`.
    type AddedToOdd<X: Nat>: Nat;
    /// `2X - Self`.
    type TakenFromEven<X: Nat>: Nat;
    /// Twice the elements of `Half`, and `Self` more.
    type Array<Half: Copy, T: Copy>: Copy;

    /// `A + R`, where `Self` says whether `R` is 0.
    type Sum<A: Nat, R: Nat>: Nat;
    /// `A - R`, unless `Self` says that this is negative. Then it is `A`.
    type Reduced<A: Nat, R: Nat>: Nat;
    /// `A - R`, where `Self` says whether that is negative.
    type Difference<A: Nat, R: Nat>: Sym;
    /// `A % 2M` for a power of two `M`, where `Self` says whether `A < 2M`.
    type Remainder<A: Nat, M: Nat>: Nat;
    /// The same for `A >= 2M`, where `Self` says whether `A` is a power of two.
    type LowDigits<A: Nat, M: Nat>: Nat;

    /// The expression `E`, where `Self` says whether its weight is within the limit.
    type Kept<E: Residual, Weight: Nat>: Sym;
    /// `X`, as a constant of this bulk if `Self` is true.
    type Promoted<X: Sym, Bulk: Nat>: Sym;
    /// `i64` or `i32`.
    type Integer: DynamicRepr;
    type FullOrEdge<Guide: LayoutRepr, Room: Repr>: MaskRepr;
    fn full_or_edge<Guide: LayoutRepr, Room: Repr>(guide: Guide, room: Room) -> Self::FullOrEdge<Guide, Room>;
}

impl Bit for B0 {
    type Flip = B1;
    type If<Then: Bit, Else: Bit> = Else;
    type Pick<Then: Nat, Else: Nat> = Else;
    type Choose<Then: Sym, Else: Sym> = Else;
    type Ordered<Then: Order, Else: Order> = Else;
    type Caring<Then: Care, Else: Care> = Else;
    type After<X: Nat> = X::Double;
    type AddedToOdd<X: Nat> = X::DoubleAndOne;
    type TakenFromEven<X: Nat> = X::Double;
    type Array<Half: Copy, T: Copy> = Twice<Half>;
    type Sum<A: Nat, R: Nat> = A::Add<R>;
    type Reduced<A: Nat, R: Nat> = A::Sub<R>;
    type Difference<A: Nat, R: Nat> = Known<A::Sub<R>>;
    type Remainder<A: Nat, M: Nat> = <A::IsPower as Bit>::LowDigits<A, M>;
    type LowDigits<A: Nat, M: Nat> = Append<M::Leaves<A::Half>, A::Low>;
    type Kept<E: Residual, Weight: Nat> = Unknown<Dropped, WeightLimit>;
    type Promoted<X: Sym, Bulk: Nat> = X;
    type Integer = i32;
    type FullOrEdge<Guide: LayoutRepr, Room: Repr> = Edge<Guide, Room>;

    #[inline(always)]
    fn full_or_edge<Guide: LayoutRepr, Room: Repr>(guide: Guide, room: Room) -> Edge<Guide, Room> {
        Edge { guide, room }
    }
}

impl Bit for B1 {
    type Flip = B0;
    type If<Then: Bit, Else: Bit> = Then;
    type Pick<Then: Nat, Else: Nat> = Then;
    type Choose<Then: Sym, Else: Sym> = Then;
    type Ordered<Then: Order, Else: Order> = Then;
    type Caring<Then: Care, Else: Care> = Then;
    type After<X: Nat> = X::DoubleAndOne;
    type AddedToOdd<X: Nat> = <X::Inc as Nat>::Double;
    type TakenFromEven<X: Nat> = <X::Dec as Nat>::DoubleAndOne;
    type Array<Half: Copy, T: Copy> = TwiceAndOne<Half, T>;
    type Sum<A: Nat, R: Nat> = A;
    type Reduced<A: Nat, R: Nat> = A;
    type Difference<A: Nat, R: Nat> = Minus<R::Sub<A>>;
    type Remainder<A: Nat, M: Nat> = A;
    type LowDigits<A: Nat, M: Nat> = U0;
    type Kept<E: Residual, Weight: Nat> = Unknown<E, Weight>;
    type Promoted<X: Sym, Bulk: Nat> = X::Promoted<Bulk>;
    type Integer = i64;
    type FullOrEdge<Guide: LayoutRepr, Room: Repr> = Full;

    #[inline(always)]
    fn full_or_edge<Guide: LayoutRepr, Room: Repr>(_: Guide, _: Room) -> Full {
        Full
    }
}

/// How one number compares with another.
pub trait Order {
    type IsLower: Bit;
    type IsSame: Bit;
    type IsAtMost: Bit;
}

/// Whether a number is 0, 1 or more.
pub trait Smallness {
    type IsZero: Bit;
    type IsOne: Bit;
    type Ordered<IfZero: Order, IfOne: Order, Else: Order>: Order;
    type Shortcut<IfZero: Shortcut, IfOne: Shortcut>: Shortcut;
}

macro_rules! answers {
    ($($Order:ident $Lower:ident $Same:ident $AtMost:ident;)* / $($Small:ident $Zero:ident $One:ident $Ordered:ident $Shortcut:ident;)*) => {
        $(pub struct $Order;

        impl Order for $Order {
            type IsLower = $Lower;
            type IsSame = $Same;
            type IsAtMost = $AtMost;
        })*

        $(pub struct $Small;

        impl Smallness for $Small {
            type IsZero = $Zero;
            type IsOne = $One;
            type Ordered<IfZero: Order, IfOne: Order, Else: Order> = $Ordered;
            type Shortcut<IfZero: Shortcut, IfOne: Shortcut> = $Shortcut;
        })*
    };
}

answers! {
    Lower B1 B0 B1;
    Same B0 B1 B1;
    Higher B0 B0 B0;
    /
    Zero B1 B0 IfZero IfZero;
    One B0 B1 IfOne IfOne;
    More B0 B0 Else Defer;
}
