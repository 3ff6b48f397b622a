//! The limit on the work that a line may take.

use crate::calculator::answer::{Answer, refuse};
use crate::error::Error;
use crate::fault::ErrorKind;

/// The work that a line may still take, in steps over one node of a term. It is a count, so every machine refuses the same.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    pub const FULL: usize = 1 << 26;

    pub fn refill(&mut self) {
        self.0 = Budget::FULL;
    }

    /// For a line that calls a function, which may be a whole kernel.
    pub fn refill_for_call(&mut self) {
        self.0 = 4 * Budget::FULL;
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Error> {
        let is_enough = steps <= self.0;
        self.0 = self.0.saturating_sub(steps);
        if is_enough { Ok(()) } else { refuse(ErrorKind::Limit, "this is too much work for one line") }
    }

    /// The price of a copy is set so that a line's copies fit in 25 MB.
    pub fn spend_on(&mut self, value: &Answer) -> Result<(), Error> {
        self.spend(64 * value.weight())
    }
}
