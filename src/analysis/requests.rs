//! What one request of a warp costs, when only some of its lanes may take part. The emulator's profile sums these.

use super::banks::{BANK_BYTES, BANKS, WARP, busiest_bank, phase, sectors_of};
use alloc::vec::Vec;
use core::ops::Range;

/// The first byte of each lane that takes part.
pub type Lanes = [Option<isize>; WARP];

#[derive(Clone, Copy)]
pub struct Collision {
    pub passes: usize,
    pub bank: usize,
    /// Two of the lanes, each with its byte.
    pub lanes: [(usize, isize); 2],
}

/// The passes over shared memory where each lane takes `width` bytes, the fewest that there could be, and the worst collision.
#[inline]
pub fn passes(lanes: &Lanes, width: usize) -> (usize, usize, Option<Collision>) {
    let (mut extra, mut fewest, mut worst) = (0, 0, None::<Collision>);
    let served = phase(width).max(1);
    for (together, first) in lanes.chunks(served).zip((0..).step_by(served)) {
        let bytes: Vec<_> = together.iter().flatten().copied().collect();
        let (own, bank) = busiest_bank(&bytes, 1);
        (extra, fewest) = (extra + own, fewest + usize::from(!bytes.is_empty()));
        if own > worst.map_or(0, |worst| worst.passes - 1) {
            let word = |byte: isize| byte as usize / BANK_BYTES;
            let there = (first..).zip(together).filter_map(|(lane, byte)| Some((lane, (*byte)?)));
            let mut there = there.filter(|&(_, byte)| word(byte) % BANKS == bank);
            let pair = there.next().and_then(|one| Some([one, there.find(|other| word(other.1) != word(one.1))?]));
            worst = pair.map(|lanes| Collision { passes: own + 1, bank, lanes });
        }
    }
    (fewest + extra, fewest, worst)
}

/// The sectors of global memory, and the fewest that would hold these bytes.
#[inline]
pub fn sectors(lanes: &Lanes, width: usize) -> (usize, usize) {
    sectors_of(&lanes.iter().flatten().copied().collect::<Vec<_>>(), 1, width)
}

/// The bits, base and shift of the least swizzle of a tensor's offsets after which none of `requests` has a conflict. It keeps
/// each vector whole, and each element among the tensor's `bytes`.
#[inline]
pub fn curing_swizzle(requests: &[(&Lanes, usize)], bytes: Range<usize>, element_bytes: usize) -> Option<[usize; 3]> {
    let widest = requests.iter().map(|request| request.1).max()?.max(element_bytes).max(BANK_BYTES);
    let (lowest, row, all) =
        (widest.ilog2() as usize, (BANKS * BANK_BYTES).ilog2() as usize, bytes.len().checked_ilog2()? as usize);
    let cures = |&[bits, base, shift]: &[usize; 3]| {
        let moved = |byte: isize| {
            let offset = byte - bytes.start as isize;
            bytes.start as isize + (offset ^ (offset >> shift & ((1 << bits) - 1) << base))
        };
        bytes.len().is_multiple_of(1 << (base + bits))
            && requests.iter().all(|&(lanes, width)| passes(&lanes.map(|byte| byte.map(moved)), width).2.is_none())
    };
    let places = (1..=row.saturating_sub(lowest)).flat_map(|bits| (lowest..=row - bits).map(move |base| (bits, base)));
    let mut swizzles =
        places.flat_map(|(bits, base)| (bits..=all.saturating_sub(base)).map(move |shift| [bits, base, shift]));
    let [bits, base, shift] = swizzles.find(cures).filter(|_| element_bytes.is_power_of_two())?;
    Some([bits, base - element_bytes.ilog2() as usize, shift])
}
