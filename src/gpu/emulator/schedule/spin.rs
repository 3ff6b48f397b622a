//! Telling a thread that polls from one that works.

use crate::tensor::watch::{Line, Use};
use std::collections::BTreeMap;

/// A thread that plainly reads the same few addresses so often in a row is taken to poll.
const PLAIN_POLLS: u32 = 64;
/// After so many vain reads of one element, a loop has also read each of its other elements in vain.
const VAIN_READS: u32 = 2;

/// What a thread's last atomic read of an element gave.
struct Seen {
    bits: u64,
    /// How often it has read that again within this epoch of its block.
    repeats: u32,
    epoch: u64,
}

#[derive(PartialEq)]
pub enum Poll {
    Fresh,
    Vain,
    /// It should sleep until something changes.
    Spinning,
}

/// What a thread has read lately.
#[derive(Default)]
pub struct SpinDetector {
    /// Its latest call.
    pub line: Option<Line>,
    pub is_polling: bool,
    recent_reads: [usize; 4],
    plain_polls: u32,
    seen: BTreeMap<usize, Seen>,
}

impl SpinDetector {
    /// Notes a plain access, and gives whether it seems to be a poll.
    #[inline]
    pub fn plain(&mut self, address: usize, how: Use) -> bool {
        if how == Use::Write || !self.recent_reads.contains(&address) {
            let [first, second, third, _] = self.recent_reads;
            (self.recent_reads, self.plain_polls) = ([address, first, second, third], 0);
        } else {
            self.plain_polls = self.plain_polls.saturating_add(1);
        }
        self.is_polling = self.plain_polls >= PLAIN_POLLS;
        self.is_polling
    }

    #[inline]
    pub fn has_read(&self, address: usize) -> bool {
        self.seen.contains_key(&address)
    }

    /// Notes an atomic access that has read these `bits`, and has changed nothing. A block's `epoch` goes up with
    /// anything new that one of its threads does.
    #[inline]
    pub fn atomic(&mut self, address: usize, bits: u64, epoch: u64) -> Poll {
        let last = self.seen.get(&address).filter(|seen| seen.bits == bits);
        let repeats = last.map_or(0, |seen| if seen.epoch == epoch { seen.repeats.saturating_add(1) } else { 1 });
        self.seen.insert(address, Seen { bits, repeats, epoch });
        self.is_polling = repeats > 0;
        match repeats {
            0 => Poll::Fresh,
            1..VAIN_READS => Poll::Vain,
            _ => Poll::Spinning,
        }
    }
}
