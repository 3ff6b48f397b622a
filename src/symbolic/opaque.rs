//! Constants as symbols. Types cannot see their values, so the algebra treats them as dynamic. But what is computed from
//! constants and static numbers alone is a constant again.
//!
//! `Const<M> * 4` is `Opaque<Computed<Times, Const<M>, Constant<U4>>, U1>`. Each rule here asks what the result would be for
//! an input, and then *promotes* that.

use super::computed::{Check, Computed, ConstRepr};
use super::nat::{Below, Lesser};
use super::number::WeightLimit;
use super::plan::Guarded;
use super::sym::prelude::*;
use super::table::U256;

/// The constant number or condition `T`. Its `Bulk` counts the operators that this operation has put into it, up to a most.
pub struct Opaque<T, Bulk>(T, Bulk);

/// As a tree, a constant may be of any size: the compiler shares its parts, and `naming.rs` keeps it out of results. But the
/// name of a function spells it out. So an expression for run time that would hold one of this bulk is dropped.
type MostBulk = U256;
type Joined<A, B> = Lesser<<<A as Nat>::Add<B> as Nat>::Inc, MostBulk>;

type IsFixed<X> = <<<X as Sym>::IsStatic as Sym>::Or<<X as Sym>::IsConstant> as Sym>::Holds;
/// `Result`, as a constant if `Other` is not dynamic.
type With<Other, Result, Bulk> = <IsFixed<Other> as Bit>::Promoted<Result, Joined<Bulk, <Other as Sym>::Bulk>>;
type WeightBeside<Other, Own> = <IsFixed<Other> as Bit>::Pick<U1, <Own as Sym>::Weight>;
type AreFixed<A, B> = <IsFixed<A> as Bit>::If<IsFixed<B>, B0>;
type Branch<IsFixed, X> = <IsFixed as Bit>::Choose<<X as Sym>::AsInput, X>;
type Weighing<T, Own> = Unknown<T, <Own as Sym>::Weight>;
type Chosen<T, Own, IsFixed, Then, Else> = <IsFixed as Bit>::Promoted<
    <Unknown<T, <IsFixed as Bit>::Pick<U1, <Own as Sym>::Weight>> as Sym>::Select<
        Branch<IsFixed, Then>,
        Branch<IsFixed, Else>,
    >,
    Joined<<Own as Sym>::Bulk, <<Then as Sym>::Bulk as Nat>::Add<<Else as Sym>::Bulk>>,
>;

impl<T: ConstRepr, Bulk: Nat> Sym for Opaque<T, Bulk> {
    type Code = T;
    type IsNum = B1;
    type Num = Self;
    type IsStatic = B0;
    type Magnitude = U0;
    type Smallness = More;
    type Weight = <Below<Bulk, MostBulk> as Bit>::Pick<U1, WeightLimit>;
    type Divisor = U0;
    type WithDivisor<D: Nat> = Self;
    type IsConstant = B1;
    type Bulk = Bulk;
    type AsInput = Unknown<T, U1>;
    type Promoted<Other: Nat> = Self;
    type Binary<Op: Operator, R: Sym> = With<R, <R::AsInput as Sym>::AfterUnknown<Op, T, WeightBeside<R, Self>>, Bulk>;
    type AfterKnown<Op: Operator, L: Nat> = <Op::LeftKnown<L, T, U1> as Sym>::Promoted<Joined<Bulk, U0>>;
    type AfterMinus<Op: Operator, L: Nat> =
        <<Unknown<T, U1> as Sym>::AfterMinus<Op, L> as Sym>::Promoted<Joined<Bulk, U0>>;
    type AfterUnknown<Op: Operator, L: Residual, W: Nat> = <Weighing<T, Self> as Sym>::AfterUnknown<Op, L, W>;
    type AfterMultiple<Op: Operator, L: Sym, D: Nat> = L::Binary<Op, Self>;
    type Holds = B0;
    type Not = <<Unknown<T, U1> as Sym>::Not as Sym>::Promoted<Joined<Bulk, U0>>;
    type And<R: Sym> = With<R, <R::AsInput as Sym>::AndAfter<T, WeightBeside<R, Self>>, Bulk>;
    type Or<R: Sym> = With<R, <R::AsInput as Sym>::OrAfter<T, WeightBeside<R, Self>>, Bulk>;
    type AndAfter<L: Residual, W: Nat> = <Weighing<T, Self> as Sym>::AndAfter<L, W>;
    type OrAfter<L: Residual, W: Nat> = <Weighing<T, Self> as Sym>::OrAfter<L, W>;
    type Select<Then: Sym, Else: Sym> = Chosen<T, Self, AreFixed<Then, Else>, Then, Else>;
    // Only the condition decides. A dynamic number shows as `?` in the message.
    type Require<Law: Rule, X: Sym, Y: Sym> =
        Opaque<Computed<Check<Law, T>, X::Code, Y::Code>, Joined<Bulk, <X::Bulk as Nat>::Add<Y::Bulk>>>;
    type Checks = Guarded<T>;
    no_list!();
}
