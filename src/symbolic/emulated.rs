//! Under the emulator, a number that a host computes in 64 bits must fit the 32 in which a GPU would.

use core::cell::Cell;

std::thread_local! {
    /// Whether this thread of the host runs a kernel.
    pub static IS_EMULATED: Cell<bool> = const { Cell::new(false) };
}

#[cfg(any(debug_assertions, feature = "__emulated"))]
pub use tested::AsOnGpu;

/// The test costs three instructions, so a release build has it only beside the launcher.
#[cfg(any(debug_assertions, feature = "__emulated"))]
mod tested {
    use crate::fault::{ErrorKind, Fault};
    use crate::symbolic::plan::{Operation, Planned};
    use crate::symbolic::sym::prelude::*;

    /// The plan `Own` of the symbols `X`, with the test.
    pub struct AsOnGpu<Own, X>(Own, X);

    impl<Own: Planned, Symbols: Sym> Planned for AsOnGpu<Own, Symbols> {
        type Term = Own::Term;
        type Brief = Own::Brief;
        const FAILURE: Option<Fault> = Own::FAILURE;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn evaluate<C: Care, Op: Operation, X: Repr, Out: Repr>(operands: X, trouble: &mut Trouble) -> Out {
            let result = Own::evaluate::<C, Op, X, Out>(operands, trouble);
            if !<Symbols::IsBig<B0> as typenum::Bit>::BOOL {
                expect_narrow(Out::number(result), trouble);
            }
            result
        }
    }

    #[inline]
    fn expect_narrow(value: i64, trouble: &mut Trouble) {
        if value != value as i32 as i64 && super::IS_EMULATED.get() {
            let text = "{} does not fit the 32 bits in which a GPU computes it; use i64 leaves";
            note(trouble, Fault::new(ErrorKind::Overflow, text, value, 0));
        }
    }
}
