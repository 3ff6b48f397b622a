//! The plans of a thread's last few small copies. A loop over tiles asks for the same one again and again.

use super::plan::Plan;
use crate::layout::walk::Leaf;
use crate::tensor::copy::plan::Leaves;
use core::cell::RefCell;

const COUNT: usize = 4;
const MOST_LEAVES: usize = 24;

struct Entry {
    /// The size of an element, which is 0 in an unused entry, and the number of leaves on each side. As one word, they are
    /// compared with no trip through memory.
    sizes: u64,
    leaves: [Leaf; MOST_LEAVES],
    is_planned: bool,
}

struct Recent {
    entries: [Entry; COUNT],
    plans: [Plan; COUNT],
    oldest: usize,
}

std::thread_local! {
    static RECENT: RefCell<Recent> = const {
        let entries = [const { Entry { sizes: 0, leaves: [(0, 0); _], is_planned: false } }; _];
        RefCell::new(Recent { entries, plans: [Plan::NONE; _], oldest: 0 })
    };
}

/// Gives `run` the plan for these leaves. `make` writes it, and is told whether they came before. If it declines by giving
/// false, it is asked again the next time.
#[inline(always)]
pub fn with_plan(
    Leaves { target, source }: Leaves,
    size: usize,
    make: impl FnOnce(&mut Plan, bool) -> bool,
    run: impl FnOnce(&Plan) -> bool,
) -> Option<bool> {
    let sizes = (size as u64) << 16 | (target.len() as u64) << 8 | source.len() as u64;
    let is_same = |a: &[Leaf], b: &[Leaf]| a.iter().zip(b).all(|(a, b)| a == b);
    let is_theirs = |entry: &Entry| {
        entry.sizes == sizes && is_same(&entry.leaves, target) && is_same(&entry.leaves[target.len()..], source)
    };
    RECENT.with(|recent| {
        let recent = &mut *recent.try_borrow_mut().ok().filter(|_| target.len() + source.len() <= MOST_LEAVES)?;
        let found = recent.entries.iter().position(is_theirs);
        let place = found.unwrap_or(recent.oldest) % COUNT;
        let (entry, plan) = (&mut recent.entries[place], &mut recent.plans[place]);
        if found.is_none() {
            entry.leaves.iter_mut().zip(target.iter().chain(source)).for_each(|(kept, leaf)| *kept = *leaf);
            (entry.sizes, entry.is_planned, recent.oldest) = (sizes, false, place + 1);
        }
        entry.is_planned = entry.is_planned || make(plan, found.is_some());
        Some(entry.is_planned && run(plan))
    })
}
