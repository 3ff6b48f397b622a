//! What a wgmma does. Each thread puts down its operands, and once all have come works out its own sums.
#![allow(unsafe_code)]

use super::agents::swizzled;
use crate::gpu::emulator::block::hopper::{Agent, Products, WARPGROUP};
use crate::gpu::emulator::block::mma::{dot, widened};
use crate::gpu::emulator::causality::version_vec::VersionVec;
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::state::State;
use crate::gpu::machine::lanes::{Matrix, WARP, in_one_product};
use crate::gpu::machine::number::{Number, NumberRepr};
use crate::gpu::sm90::operands::{Factors, Types};
use crate::gpu::sm90::wgmma::WgmmaAtom;
use crate::layout::StaticInt;
use crate::tensor::watch::{Line, Use};
use std::format;

/// The rows of A.
const M: usize = 64;
/// Each row of a factor has so many bytes along k.
const DEPTH: usize = 32;

/// The fields of a matrix descriptor, in bytes.
struct Descriptor {
    start: usize,
    leading: usize,
    stride: usize,
    /// What the swizzle spans, or 0.
    span: usize,
    is_transposed: bool,
}

impl Descriptor {
    #[inline]
    fn decode(bits: u64, is_transposed: bool) -> Descriptor {
        let field = |lowest: u32| (bits >> lowest & 0x3fff) as usize * 16;
        let span = [0, 128, 64, 32][(bits >> 62) as usize];
        Descriptor { start: field(0), leading: field(16), stride: field(32), span, is_transposed }
    }

    /// The address of the element in this `row` of the matrix, at this `k`, by the PTX ISA's table of canonical layouts.
    #[inline]
    fn address(&self, row: usize, k: usize, size: usize) -> usize {
        let Descriptor { leading, stride, span, .. } = *self;
        let offset = match (self.is_transposed, span) {
            (false, 0) => row % 8 * 16 + row / 8 * stride + k * size % 16 + k * size / 16 * leading,
            (false, _) => row % 8 * span + row / 8 * stride + k * size,
            (true, 0) => row * size % 16 + row * size / 16 * stride + k % 8 * 16 + k / 8 * leading,
            (true, _) => row * size % span + row * size / span * leading + k % 8 * span + k / 8 * stride,
        };
        swizzled(self.start + offset, span)
    }

    /// The first element of each 16 bytes that a matrix of so many rows has.
    #[inline]
    fn chunks(&self, rows: usize, size: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (down, along) = if self.is_transposed { (16 / size, 1) } else { (1, 16 / size) };
        (0..rows).step_by(down).flat_map(move |row| (0..DEPTH / size).step_by(along).map(move |k| (row, k)))
    }
}

impl State {
    #[inline]
    fn products(&mut self) -> &mut Products {
        let thread = self.running.thread;
        &mut self.block().hopper.warpgroup(thread).products
    }

    /// Leaves the running thread's operands for the others, and gives the set that they are in.
    pub fn put_factors<Atom: WgmmaAtom>(
        &mut self,
        factors: &Factors<'_, Atom::A>,
        line: Line,
    ) -> Result<usize, Finding> {
        let (thread, products) = (usize::from(self.running.thread) % WARPGROUP, self.products());
        let (set, depth) = (products.brought / WARPGROUP % 2, DEPTH / size_of::<Atom::A>());
        let operands = &mut products.operands[set];
        if products.brought.is_multiple_of(WARPGROUP) {
            operands.descriptors = factors.descriptors;
            operands.numbers[0].resize(M * depth, 0.0);
            operands.numbers[1].clear();
            operands.readers.clear();
        }
        products.brought += 1;
        if Atom::HAS_A_IN_REGISTERS {
            for (index, &value) in factors.values.iter().enumerate() {
                let [_, row, k] = in_one_product(Matrix::A, 4 / size_of::<Atom::A>(), thread % WARP, index);
                operands.numbers[0][(thread / WARP * 16 + row) * depth + k] =
                    widened(value, matches!(Atom::TYPES, Types::Tf32));
            }
        }
        if operands.descriptors != factors.descriptors {
            let text = "the threads of a warpgroup give one wgmma different tiles: they must agree on the stage, and count \
                        `thread` from a multiple of 128";
            return Err(self.at(HazardKind::Divergence, text.into(), line));
        }
        Ok(set)
    }

    /// Notes the reads of the running thread's warp, and works out the thread's sums.
    pub fn add_products<Atom: WgmmaAtom>(
        &mut self,
        (set, transposes, accumulates): (usize, [bool; 2], bool),
        sums: &mut [Atom::C],
        line: Line,
    ) -> Result<(), Finding> {
        let (thread, known) = (usize::from(self.running.thread), self.thread().fences.known.clone());
        let (operands, is_tf32) = (&mut self.products().operands[set], matches!(Atom::TYPES, Types::Tf32));
        // A lane that knows what another of its warp knew would find the same.
        if !operands.readers.iter().any(|(warp, other)| *warp == thread / WARP && other.is(&known)) {
            operands.readers.push((thread / WARP, known));
            let [a, b] = [0, 1].map(|which| Descriptor::decode(operands.descriptors[which], transposes[which]));
            let is_first = operands.numbers[1].is_empty();
            if !Atom::HAS_A_IN_REGISTERS {
                self.read_tile::<Atom::A>(&a, M, is_first.then_some((set, 0, is_tf32)), line)?;
            }
            self.read_tile::<Atom::B>(&b, Atom::N::VALUE as usize, is_first.then_some((set, 1, is_tf32)), line)?;
        }
        let ([a, b], depth) = (&self.products().operands[set].numbers, DEPTH / size_of::<Atom::A>());
        for (index, sum) in sums.iter_mut().enumerate() {
            let [_, row, column] = in_one_product(Matrix::C, 1, thread % WARP, index % 4);
            let (row, column) = (thread / WARP % 4 * 16 + row, index / 4 * 8 + column);
            let old = if accumulates { Atom::C::widen(*sum) } else { 0.0 };
            let new = dot::<Atom::A, Atom::B, Atom::C>(old, &a[row * depth..][..depth], &b[column * depth..][..depth]);
            *sum = Atom::C::round(new);
        }
        Ok(())
    }

    /// Notes the reads of one factor. `into` is the set and the factor that take its numbers, and whether they are tf32.
    fn read_tile<T: Number>(
        &mut self,
        tile: &Descriptor,
        rows: usize,
        into: Option<(usize, usize, bool)>,
        line: Line,
    ) -> Result<(), Finding> {
        let (size, row_bytes) = (size_of::<T>(), if tile.is_transposed { rows * size_of::<T>() } else { DEPTH });
        if tile.span > 0 && tile.start % (8 * tile.span) + row_bytes.min(tile.span) > tile.span {
            let (start, pattern) = (tile.start, 8 * tile.span);
            let text = format!(
                "a tile starts at byte {start} of shared memory, past the first row of a swizzle's {pattern} bytes"
            );
            return Err(self.at(HazardKind::Misaligned, text, line));
        }
        let group = self.products().groups.committed;
        let access = self.by_agent(Agent::Products(self.running.thread / WARP as u16), group, line);
        for (row, k) in tile.chunks(rows, size) {
            let pointer = self.shared_bytes(tile.address(row, k, size), 16, line)?;
            self.access_as(access, pointer, 16, Use::Read, line)?;
        }
        if let Some((set, which, is_tf32)) = into {
            let (start, depth) = (self.block().shared.start(), DEPTH / size);
            // SAFETY: each element lies in one of the chunks above, and any bytes are one.
            let element = |at: usize| unsafe {
                start.add(tile.address(at / depth, at % depth, size)).cast::<T>().read_unaligned()
            };
            self.products().operands[set].numbers[which] =
                (0..rows * depth).map(|at| widened(element(at), is_tf32)).collect();
        }
        Ok(())
    }

    /// After the warpgroup has met. `before` is what [`committed`](Self::committed) gave before that.
    #[inline]
    pub fn commit_products(&mut self, before: u32, line: Line) -> u32 {
        let groups = &mut self.products().groups;
        if groups.committed == before { groups.commit(line) } else { groups.committed }
    }

    #[inline]
    pub fn committed(&mut self) -> u32 {
        self.products().groups.committed
    }

    /// A wait tells a thread only of its own warp's wgmmas.
    #[inline]
    pub fn wait_for_products(&mut self, pending: usize, needed: u32, line: Line) -> Result<(), Finding> {
        let (warp, retired) = (usize::from(self.running.thread) / WARP, self.products().groups.retire(pending));
        if retired < needed {
            let text =
                format!("these sums are among the last {pending} calls of `gemm`, which this wait leaves under way");
            return Err(self.at(HazardKind::MissingWait, text, line));
        }
        if self.products().released[warp % 4].0 != retired {
            let released = self.completed(Agent::Products(warp as u16), retired, VersionVec::default());
            self.products().released[warp % 4] = (retired, released);
        }
        let released = self.products().released[warp % 4].1.clone();
        self.acquire(&released);
        Ok(())
    }
}
