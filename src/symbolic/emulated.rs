//! Under the emulator, a number that a host computes in 64 bits must fit the 32 in which a GPU would.
//!
//! The test costs three instructions, so a release build has it only beside the launcher.

use super::care::Careful;
use super::evaluate::Program;
use super::functions::{LayoutRepr, Valuation, ValuationOf};
use super::operations::ValueAt;
use super::plan::{NoGuards, Operation};
use super::sym::prelude::*;
use super::unreached;
use super::width::Width;
use crate::fault::{ErrorKind, Fault};
use crate::form::{Form, Kind};

const IS_TESTED: bool = cfg!(any(debug_assertions, feature = "__emulated"));

#[cfg(feature = "std")]
std::thread_local! {
    /// Whether this thread of the host runs a kernel.
    pub static IS_EMULATED: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// The program `Own`, with the test unless a GPU takes 64 bits too.
pub struct AsOnGpu<Own, Is64>(Own, Is64);

impl<Own: Program, Is64OnGpu: Bit> Program for AsOnGpu<Own, Is64OnGpu> {
    const NEEDS: u8 = Own::NEEDS;
    type Then<Next: Program> = Next::After<Self>;
    type After<Earlier: Program> = (Earlier, Self);
    type Plan<Op: Operation, X: Sym, W: Width, Value: Sym> = W::Pending<Op, X, Value, NoGuards, Self>;
    #[cfg(cute_algebra_unoptimized)]
    const SCRIPTS: &super::script::Outputs =
        if IS_TESTED && !Is64OnGpu::BOOL { &super::script::Outputs::AsOnGpu(Own::SCRIPTS) } else { Own::SCRIPTS };
    #[cfg(not(cute_algebra_unoptimized))]
    const LEN: usize = Own::LEN;

    #[cfg(not(cute_algebra_unoptimized))]
    #[inline(always)]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> Option<()> {
        Own::run::<Is64, C>(inputs, outputs, at, trouble)?;
        if const { IS_TESTED && !Is64OnGpu::BOOL && C::EXPECTS } {
            expect_narrow(&outputs[at..at + Own::LEN], trouble);
        }
        Some(())
    }
}

#[inline]
fn is_emulated() -> bool {
    #[cfg(feature = "std")]
    return IS_EMULATED.get();
    #[cfg(not(feature = "std"))]
    false
}

/// The same for the value of a composed layout. Past its inner layout, no type remembers which width a GPU has.
#[inline(always)]
pub fn expect_narrow_steps<L: LayoutRepr, C: Repr>(layout: L, coord: C, trouble: &mut Trouble) {
    if const { IS_TESTED && matches!(L::FORM, Form::Node(Kind::Composed, _)) } && is_emulated() {
        (const {
            if IS_TESTED && matches!(L::FORM, Form::Node(Kind::Composed, _)) {
                (|(layout, coord), trouble| _ = <ValuationOf<L, ValueAt, C>>::value::<Careful>(layout, coord, trouble))
                    as fn((L, C), &mut Trouble)
            } else {
                unreached
            }
        })((layout, coord), trouble);
    }
}

#[inline]
pub fn expect_narrow(values: &[i64], trouble: &mut Trouble) {
    if let Some(&value) = values.iter().find(|&&value| value != value as i32 as i64)
        && is_emulated()
    {
        let text = "{} does not fit the 32 bits in which a GPU computes it; use i64 leaves";
        note(trouble, Fault::new(ErrorKind::Overflow, text, value, 0));
    }
}
