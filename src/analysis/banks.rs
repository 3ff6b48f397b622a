//! What a warp's accesses cost in shared and in global memory.

use super::access::{Access, Pattern};
use super::offsets;
use crate::dynamic::{DynLayout, Operand};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::vec::Vec;
use core::fmt;

pub(super) const BANKS: usize = 32;
pub(super) const BANK_BYTES: usize = 4;
pub(super) const WIDEST_VECTOR: usize = 16;
pub(super) const WARP: usize = 32;
const SECTOR_BYTES: usize = 32;

#[inline]
pub(super) fn check_bytes(name: &str, bytes: usize) -> Result<(), Error> {
    if bytes.is_power_of_two() && bytes <= WIDEST_VECTOR {
        return Ok(());
    }
    let reason = format_args!("{name}: one access is 1, 2, 4, 8 or 16 bytes, not {bytes}");
    Err(Error::written(ErrorKind::NotRepresentable, reason))
}

/// How many lanes are served together.
#[inline]
pub(super) fn phase(vector_bytes: usize) -> usize {
    WARP / vector_bytes.div_ceil(BANK_BYTES)
}

/// The number of the piece of `unit` bytes in which an element starts.
#[inline]
fn piece(offset: isize, element_bytes: usize, unit: usize) -> i128 {
    (offset as i128 * element_bytes as i128).div_euclid(unit as i128)
}

#[inline]
pub(crate) fn bank_of(offset: isize, element_bytes: usize) -> Result<usize, Error> {
    check_bytes("banks", element_bytes)?;
    Ok(piece(offset, element_bytes, BANK_BYTES).rem_euclid(BANKS as i128) as usize)
}

#[inline]
fn distinct(lanes: &[isize], element_bytes: usize, unit: usize) -> Vec<i128> {
    let mut pieces: Vec<_> = lanes.iter().map(|&offset| piece(offset, element_bytes, unit)).collect();
    pieces.sort_unstable();
    pieces.dedup();
    pieces
}

/// The extra passes of one phase, and the first bank that needs them. Aligned vectors collide where their first words do.
#[inline]
pub(super) fn busiest_bank(lanes: &[isize], element_bytes: usize) -> (usize, usize) {
    let mut passes = [0; BANKS];
    for word in distinct(lanes, element_bytes, BANK_BYTES) {
        passes[word.rem_euclid(BANKS as i128) as usize] += 1;
    }
    (0..BANKS).rev().map(|bank| (passes[bank].max(1) - 1, bank)).max_by_key(|(extra, _)| *extra).unwrap_or_default()
}

#[inline]
fn extra_passes(warp: &[isize], element_bytes: usize, vector_bytes: usize) -> usize {
    warp.chunks(phase(vector_bytes)).map(|lanes| busiest_bank(lanes, element_bytes).0).sum()
}

/// The sectors that a warp's vectors touch, and the fewest that would hold them.
#[inline]
pub(super) fn sectors_of(warp: &[isize], element_bytes: usize, vector_bytes: usize) -> (usize, usize) {
    let bytes = distinct(warp, element_bytes, vector_bytes).len() * vector_bytes;
    (distinct(warp, element_bytes, SECTOR_BYTES).len(), bytes.div_ceil(SECTOR_BYTES))
}

/// How many extra passes over shared memory a warp needs, at worst: 0 means no bank conflict, and 31 that all 32 lanes
/// wait for each other.
///
/// Lane `i` accesses the element at `layout.at(i)`, which has `element_bytes` bytes: 1, 2, 4, 8 or 16. For a vector
/// access, [`upcast`](crate::AnyLayout::upcast) first. Each 32 indices are one access.
///
/// The model is NVIDIA's: 32 banks of 4 bytes, where lanes that touch the same word share a pass, and accesses of 8 and
/// 16 bytes are served by half and quarter warps.
///
/// ```
/// # use cute_algebra::{analysis::bank_conflicts, prelude::*};
/// let columns = layout!((32, 32) : (32, 1));
/// assert_eq!(bank_conflicts(columns, 4)?, 31);
/// assert_eq!(bank_conflicts(columns.then(Swizzle::<5, 0, 5>::new()), 4)?, 0);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn bank_conflicts(layout: impl Operand, element_bytes: usize) -> Result<usize, Error> {
    check_bytes("bank_conflicts", element_bytes)?;
    Ok(offsets(&layout)?.chunks(WARP).map(|warp| extra_passes(warp, element_bytes, element_bytes)).max().unwrap_or(0))
}

/// What the dearest access of a warp costs, from [`traffic`]. `Display` puts it in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// The bytes that a thread moves at a time.
    pub vector_bytes: usize,
    /// In shared memory: the extra passes, as [`bank_conflicts`] counts them.
    pub extra_passes: usize,
    /// Some threads that wait for each other in that access. There are none without a conflict.
    pub colliding_threads: Vec<usize>,
    /// The bank in which they collide.
    pub bank: usize,
    /// In global memory: the sectors of 32 bytes that the least coalesced access touches.
    pub sectors: usize,
    /// The sectors that would hold its bytes.
    pub fewest_sectors: usize,
}

impl fmt::Display for Traffic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Traffic { vector_bytes, extra_passes, colliding_threads: threads, bank, sectors, fewest_sectors } = self;
        write!(f, "each thread moves {vector_bytes} bytes at a time\nin shared memory: ")?;
        match extra_passes {
            0 => f.write_str("no bank conflict")?,
            _ => write!(f, "{extra_passes} extra passes; threads {threads:?} collide in bank {bank}")?,
        }
        write!(f, "\nin global memory: {sectors} sectors for a warp")?;
        if sectors > fewest_sectors {
            write!(f, ", where {fewest_sectors} would do")
        } else {
            f.write_str(", coalesced")
        }
    }
}

/// The bank conflicts and the coalescing of an [`Access`] to all of `layout`, whose offset 0 is aligned to 128 bytes.
///
/// It refuses a layout that tears or misaligns the vectors of a tiled copy. For a large matrix, give the layout of one tile.
///
/// ```
/// # use cute_algebra::{analysis::traffic, atom::*, prelude::*};
/// let mma = TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1)));
/// let reader = TiledCopy::new(SM75_U32x4_LDSM_N::<f32>::new(), mma.layout_a());
/// let rows = layout!((16, 32) : (32, 1));
/// assert_eq!(traffic(reader, rows, 4)?.colliding_threads, [0, 1, 2, 3, 4, 5, 6, 7]);
/// assert_eq!(traffic(reader, rows.then(Swizzle::<3, 2, 3>::new()), 4)?.extra_passes, 0);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn traffic<A: Access>(access: A, layout: impl Operand, element_bytes: usize) -> Result<Traffic, Error> {
    measure(&A::pattern(&access)?, DynLayout::from_operand(&layout)?, element_bytes)
}

#[inline]
fn measure(pattern: &Pattern, layout: DynLayout, element_bytes: usize) -> Result<Traffic, Error> {
    check_bytes("traffic", element_bytes)?;
    let laid = pattern.over("traffic", layout, element_bytes)?;
    let offsets = laid.offsets()?;
    // One row for each value, with its offset in each thread.
    let rows: Vec<_> = offsets.chunks(laid.threads.max(1)).collect();
    let (width, leaders) = match pattern.atom {
        Some((_, bytes)) => (bytes / element_bytes, vectors(&rows, bytes / element_bytes)),
        None => widest_vectors(rows, WIDEST_VECTOR / element_bytes),
    };
    let vector_bytes = width * element_bytes;
    let Some(leaders) = leaders else {
        let reason = format_args!(
            "traffic: the copy's vectors of {vector_bytes} bytes are not whole and aligned in this layout"
        );
        return Err(Error::written(ErrorKind::NotRepresentable, reason));
    };
    let mut worst = Traffic { vector_bytes, ..Traffic::default() };
    for (warp, lanes) in leaders.iter().flat_map(|row| row.chunks(WARP).enumerate()) {
        worst.include(warp * WARP, lanes, element_bytes);
    }
    Ok(worst)
}

/// The first row of each `width`, if those are aligned vectors in every thread.
#[inline]
fn vectors<'o>(rows: &[&'o [isize]], width: usize) -> Option<Vec<&'o [isize]>> {
    let is_vector = |rows: &[&[isize]]| {
        let follows = |(place, row): (usize, &&[isize])| {
            row.iter().zip(rows[0]).all(|(own, first)| own.wrapping_sub(*first) == place as isize)
        };
        rows.len() == width
            && rows[0].iter().all(|first| first % width as isize == 0)
            && rows.iter().enumerate().all(follows)
    };
    rows.chunks(width).map(|rows| is_vector(rows).then(|| rows[0])).collect()
}

/// Registers have no order, so the values may come in that of their offsets.
#[inline]
fn widest_vectors(mut rows: Vec<&[isize]>, widest: usize) -> (usize, Option<Vec<&[isize]>>) {
    rows.sort_unstable();
    rows.dedup();
    let mut widths = (0..=widest.ilog2()).rev().map(|bits| (1 << bits, vectors(&rows, 1 << bits)));
    widths.find(|(_, leaders)| leaders.is_some()).unwrap_or_default()
}

impl Traffic {
    #[inline]
    fn include(&mut self, first_thread: usize, warp: &[isize], element_bytes: usize) {
        let extra = extra_passes(warp, element_bytes, self.vector_bytes);
        if extra > self.extra_passes {
            let phases = warp.chunks(phase(self.vector_bytes)).zip((first_thread..).step_by(phase(self.vector_bytes)));
            let busy = phases.map(|(lanes, first)| (busiest_bank(lanes, element_bytes), lanes, first));
            let Some(((_, bank), lanes, first)) = busy.min_by_key(|((extra, _), ..)| core::cmp::Reverse(*extra)) else {
                return;
            };
            let is_there =
                |(_, offset): &(usize, &isize)| bank_of(**offset, element_bytes).is_ok_and(|own| own == bank);
            self.colliding_threads = (first..).zip(lanes).filter(is_there).map(|(thread, _)| thread).collect();
            (self.extra_passes, self.bank) = (extra, bank);
        }
        let (sectors, fewest) = sectors_of(warp, element_bytes, self.vector_bytes);
        if (sectors - fewest, sectors) > (self.sectors - self.fewest_sectors, self.sectors) {
            (self.sectors, self.fewest_sectors) = (sectors, fewest);
        }
    }
}
