//! The names that statements give, and the limits on what they cost.

use super::answer::{Answer, refuse};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{collections::BTreeMap, string::String};

const MAX_NAMES: usize = 1000;
const MAX_WEIGHT: usize = 1 << 19;

#[derive(Default)]
pub struct Names {
    values: BTreeMap<String, Answer>,
    weight: usize,
}

impl Names {
    pub fn get(&self, name: &str) -> Option<&Answer> {
        self.values.get(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub fn forget(&mut self, name: &str) {
        self.weight -= self.values.remove(name).map_or(0, |value| value.weight() + name.len());
    }

    pub fn set(&mut self, name: &str, value: Answer) -> Result<(), Error> {
        self.forget(name);
        let weight = self.weight + value.weight() + name.len();
        if self.values.len() >= MAX_NAMES || weight > MAX_WEIGHT {
            return refuse(
                ErrorKind::Limit,
                format_args!("there is room for {MAX_NAMES} names, with {MAX_WEIGHT} integers in all"),
            );
        }
        self.values.insert(name.into(), value);
        self.weight = weight;
        Ok(())
    }
}

/// The work that a line may still take, in steps over one node of a term. It is a count, so every machine refuses the same.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    pub const FULL: usize = 1 << 26;

    pub fn refill(&mut self) {
        self.0 = Budget::FULL;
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
