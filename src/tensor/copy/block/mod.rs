//! Any strided copy as small blocks, each of which is turned in vectors.
//!
//! Think of bytes, and of each loop as the bits of its counter. Some bits count along the source's memory, and some along the
//! target's. A block has enough of each kind to fill a vector. If `K` of the target's bits are not among the source's, it has
//! 2ᴷ vectors, and `K` rounds of zips swap those bits in. That one rule covers transposes, interleaved rows, Morton order and
//! the blocked formats of weights. Where an extent is no multiple of the block's, the last block overlaps the one before.
//! With the masks of AVX-512 a short extent, such as the nine taps of a filter, is padded to a power of two instead.
//!
//! Nothing here is generic, so it is compiled once, with the library.
#![allow(unsafe_code)]

mod axes;
mod bits;
mod kernel;
mod moves;
mod plan;
mod processor;
#[cfg(feature = "std")]
mod recent;
mod runs;
mod shape;
mod tiles;

#[cfg(feature = "std")]
use super::plan::Leaves;
use crate::nest::Nest;
use plan::{Distance, Plan};

/// Offsets in bytes: in the target, and in the source.
type Pair = [isize; 2];

/// The bytes of a cache line.
const LINE: usize = 64;
/// Plain loops move fewer elements in the time that a plan takes.
const WORTH_A_PLAN: usize = 512;

/// Copies all of an arranged nest, or gives false with nothing done. It is a part of a copy of `total` bytes.
///
/// # Safety
///
/// Each offset of the nest's first layout is an element of `size` bytes from `to`, and each of its second from `from`.
pub unsafe fn copy_nest(nest: &Nest, size: usize, total: usize, from: *const u8, to: *mut u8) -> bool {
    if nest.size() < WORTH_A_PLAN {
        return false;
    }
    let mut plan = Plan::NONE;
    plan.make(&processor::sets()[0], nest, size, Distance::of(total), to.addr());
    // SAFETY: the caller's promise, and the processor has that set.
    unsafe { plan.run(from, to) }
}

/// The same for a small copy, by a plan that is kept. It gives nothing if none can be.
///
/// # Safety
///
/// Each offset of the leaves is an element from `to` and from `from`.
#[cfg(feature = "std")]
pub unsafe fn copy_again(leaves: Leaves, size: usize, count: usize, from: *const u8, to: *mut u8) -> Option<bool> {
    #[cold]
    fn make(plan: &mut Plan, leaves: Leaves, size: usize, count: usize, to: usize) {
        let mut nest = Nest::new();
        *plan = Plan::NONE;
        if leaves.join(&mut nest) {
            nest.arrange();
            plan.make(&processor::sets()[0], &nest, size, Distance::of(count * size), to);
        }
    }
    if count.saturating_mul(size) > 1 << 20 {
        return None;
    }
    let make = |plan: &mut Plan, came_before| {
        (came_before || count >= WORTH_A_PLAN).then(|| make(plan, leaves, size, count, to.addr())).is_some()
    };
    // SAFETY: the caller's promise, and the plan is that of these leaves.
    recent::with_plan(leaves, size, make, |plan| unsafe { plan.run(from, to) })
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::processor::Set;
    use super::*;
    use fastrand::Rng;
    use std::{vec, vec::Vec};

    /// Strides for these extents in a random order, some with gaps, and the span.
    fn strides(random: &mut Rng, extents: &[usize]) -> (Vec<isize>, usize) {
        let (mut order, mut strides, mut span) = (Vec::from_iter(0..extents.len()), vec![0; extents.len()], 1);
        random.shuffle(&mut order);
        for place in order {
            span += usize::from(random.u32(..12) == 0);
            (strides[place], span) = (span as isize, span * extents[place]);
        }
        (strides, span)
    }

    /// `copy` takes only the best vector that suits, and streams only many megabytes. Here each gets its turn.
    #[test]
    fn each_kind_of_vector_copies_as_a_loop_does() {
        let cases: u64 = std::env::var("CUTE_CASES").map_or(300, |text| text.parse().unwrap());
        let no_vectors = Set { kinds: &[], runs: (1 << 10, processor::sets()[0].runs.1), channels: None };
        let alone =
            processor::sets().iter().flat_map(|set| set.kinds.chunks(1)).map(|kinds| Set { kinds, ..no_vectors });
        for (number, set) in processor::sets().iter().chain(&Vec::from_iter(alone)).chain([&no_vectors]).enumerate() {
            let mut suited = 0;
            for seed in 0..cases {
                let random = &mut Rng::with_seed(seed << 8 | number as u64);
                let size = random.choice([1, 1, 2, 3, 4, 4, 8, 12, 16]).unwrap();
                let mut extents = Vec::new();
                while extents.iter().product::<usize>() * size < 1 << random.u32(7..16) {
                    let choices = [2, 2, 2, 3, 4, 4, 6, 8, 9, 16, 16, 19, 32, 64, 70, 256];
                    let room = (200_000 / size / extents.iter().product::<usize>()).max(2);
                    extents.push(random.choice(choices).unwrap().min(room));
                }
                let [(writes, room), (mut reads, span)] = [(); 2].map(|()| strides(random, &extents));
                // A source may repeat its elements, or overlap them.
                if random.u32(..6) == 0 {
                    let place = random.usize(..reads.len());
                    reads[place] = reads.get(random.usize(..=reads.len())).map_or(0, |&other| other.min(reads[place]));
                }
                let (mut nest, mut of_source) = (Nest::new(), Nest::new());
                for (place, &extent) in extents.iter().enumerate() {
                    nest.push_leaf(extent, writes[place]);
                    of_source.push_leaf(extent, reads[place]);
                }
                assert!(nest.join(1, &of_source));
                nest.arrange();

                let distances = [Distance::Near, Distance::Far, Distance::InMemory];
                let (distance, mut plan) = (random.choice(distances).unwrap(), Plan::NONE);
                let source: Vec<_> = (0..span * size).map(|_| random.u8(..)).collect();
                let (mut found, mut wanted) = (vec![0_u8; 128 + room * size], vec![0; 128 + room * size]);
                let skew = found.as_ptr().align_offset(LINE) + if random.bool() { 0 } else { random.usize(..64) };
                let to = found[skew..].as_mut_ptr();
                plan.make(set, &nest, size, distance, to.addr());
                // SAFETY: both buffers hold their layouts, and the processor has the vectors.
                if !unsafe { plan.run(source.as_ptr(), to) } {
                    continue;
                }
                for mut index in 0..extents.iter().product() {
                    let (mut to, mut from) = (skew, 0);
                    for (place, extent) in extents.iter().enumerate() {
                        to += index % extent * writes[place] as usize * size;
                        from += index % extent * reads[place] as usize * size;
                        index /= extent;
                    }
                    wanted[to..][..size].copy_from_slice(&source[from..][..size]);
                }
                assert!(found == wanted, "{extents:?} of {size} bytes, from {reads:?} to {writes:?}");
                suited += 1;
            }
            assert!(suited > cases / 4, "set {number} suits only {suited} cases");
        }
    }
}
