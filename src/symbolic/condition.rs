//! Conditions as symbols, and the checks that `require` makes of them.

use super::arithmetic::Greater;
use super::number::{Residual, Unknown, Weighed};
use super::sym::{GUARDED, prelude::*};
use crate::fault::{ErrorKind, Fault};
use crate::term::Int;

/// The members of a static condition, which lowers to `Int<$value>`.
macro_rules! decided {
    ($value:literal) => {
        const VALUE: i64 = $value;
        type Tag = LeafTag;
        type Widest<W: Width> = W;
        type Lower<Wide: Bit> = Int<$value>;
        no_number!();
        no_list!();
        operand!();

        #[inline(always)]
        fn lower<Wide: Bit, Checked: Bit, R: Repr>(_: R, _: &mut Trouble) -> Int<$value> {
            Int
        }
    };
}

impl Sym for B0 {
    no_condition!();
    decided!(0);
}

impl Sym for B1 {
    type Holds = B1;
    type If<Then: Eval, Else: Eval> = Then::Out;
    type Case<Yes: Eval, No: Eval, Maybe: Eval> = Yes::Out;
    type And<R: Sym> = R;
    type Or<R: Sym> = B1;
    type Not = B0;
    decided!(1);
}

/// The constant arguments of one `require` or `expect`.
pub trait Rule {
    const KIND: ErrorKind;
    const TEXT: &'static str;
    /// False for `expect`.
    const ALWAYS: bool;
}

/// A check that fails at compile time. As a false condition it swallows dynamic checks, earlier ones too.
pub struct Failed<Law, A, B>(Law, A, B);

impl<Law: Rule, A: Sym, B: Sym> Sym for Failed<Law, A, B> {
    const FAULT: Option<Fault> = Some(Fault::new(Law::KIND, Law::TEXT, A::VALUE, B::VALUE));
    no_condition!();
    decided!(0);
}

/// A check that is left for run time.
pub struct Guard<Law, C, A, B>(Law, C, A, B);

impl<Law: Rule, C: Sym, A: Sym, B: Sym> Eval for Guard<Law, C, A, B> {
    type Out = Unknown<Self, C::Weight>;
}

impl<Law: Rule, C: Sym, A: Sym, B: Sym> Residual for Guard<Law, C, A, B> {
    const NEEDS: u8 = C::NEEDS | A::NEEDS | B::NEEDS | if Law::ALWAYS { GUARDED } else { 0 };
    type Widest<W: Width> = W;

    #[inline(always)]
    fn value<Wide: Bit, Checked: Bit, R: Repr>(root: R, trouble: &mut Trouble) -> i64 {
        if !(Law::ALWAYS || Checked::BOOL) || C::value::<Wide, Checked, R>(root, trouble) != 0 {
            return 1;
        }
        let (a, b) = (A::value::<Wide, Checked, R>(root, trouble), B::value::<Wide, Checked, R>(root, trouble));
        note(trouble, Fault::new(Law::KIND, Law::TEXT, a, b));
        0
    }
}

macro_rules! connective {
    ($(#[$doc:meta])* $Name:ident, $operator:tt) => {
        $(#[$doc])*
        pub struct $Name<A, B>(A, B);

        impl<A: Sym, B: Sym> Eval for $Name<A, B> {
            type Out = Weighed<Self, Greater<A::Weight, B::Weight>>;
        }

        impl<A: Sym, B: Sym> Residual for $Name<A, B> {
            const NEEDS: u8 = A::NEEDS | B::NEEDS;
            type Widest<W: Width> = W;

            #[inline(always)]
            fn value<Wide: Bit, Checked: Bit, R: Repr>(root: R, trouble: &mut Trouble) -> i64 {
                (A::value::<Wide, Checked, R>(root, trouble) != 0 $operator B::value::<Wide, Checked, R>(root, trouble) != 0)
                    as i64
            }
        }
    };
}

connective!(
    /// `A && B` at run time.
    Both, &&
);
connective!(
    /// `A || B` at run time.
    Either, ||
);

/// `if C { A } else { B }` at run time.
pub struct Select<C, A, B>(C, A, B);

impl<C: Sym, A: Sym, B: Sym> Eval for Select<C, A, B> {
    type Out = Weighed<Self, <C::Weight as Nat>::Add<<A::Weight as Nat>::Add<B::Weight>>>;
}

impl<C: Sym, A: Sym, B: Sym> Residual for Select<C, A, B> {
    const NEEDS: u8 = C::NEEDS | A::NEEDS | B::NEEDS;
    type Widest<W: Width> = W;

    #[inline(always)]
    fn value<Wide: Bit, Checked: Bit, R: Repr>(root: R, trouble: &mut Trouble) -> i64 {
        if C::value::<Wide, Checked, R>(root, trouble) != 0 {
            A::value::<Wide, Checked, R>(root, trouble)
        } else {
            B::value::<Wide, Checked, R>(root, trouble)
        }
    }
}
