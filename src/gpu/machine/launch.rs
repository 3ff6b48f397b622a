//! What any launch is made of, and CUDA's limits on it. The emulator and the launcher both go by these.

use std::{format, string::String};

/// The most dynamic shared memory that any GPU gives a block: 227 KiB, on sm_90.
pub const MOST_SHARED_BYTES: usize = 232_448;
/// CUDA's limit on a grid along y and z. That along x is the greatest `i32`.
const MOST_BLOCKS_ACROSS: i32 = 65_535;

/// Why no GPU takes this grid.
#[inline]
pub fn grid_fault((x, y, z): (i32, i32, i32)) -> Option<String> {
    let fault = if x.min(y).min(z) < 1 {
        "has no blocks: leave out the launch for an empty problem".into()
    } else if y.max(z) > MOST_BLOCKS_ACROSS {
        format!("is past CUDA's limit of {MOST_BLOCKS_ACROSS} blocks along y and z: put the long side along x")
    } else {
        return None;
    };
    Some(format!("the grid ({x},{y},{z}) {fault}"))
}

/// Why a block cannot have so many `bytes`. `owner` is what gives it the `most`.
#[inline]
pub fn shared_fault(bytes: usize, most: usize, owner: &str) -> Option<String> {
    let cure = "use smaller tiles or fewer stages";
    (bytes > most)
        .then(|| format!("it has {bytes} bytes of shared memory, and {owner} gives a block at most {most}: {cure}"))
}

/// A tensor map as the driver takes it, contiguous dimension first. Only `rank` items of each array count.
#[derive(Clone, Copy)]
pub struct MapFields {
    /// How many dimensions it has.
    pub rank: usize,
    /// In elements.
    pub extents: [u64; 5],
    /// In bytes. The first is the size of an element.
    pub strides: [u64; 5],
    /// Those of the box.
    pub sides: [u32; 5],
    /// The bytes that it spans, or 0.
    pub swizzle: u32,
}

/// What the emulator has in place of the driver's bytes for a tensor map.
#[cfg(feature = "sm90")]
pub struct HostMap {
    /// The first element.
    pub origin: *mut u8,
    /// What the driver would be given.
    pub fields: MapFields,
}

/// Where a buffer of the emulator starts, its bytes, and whether the kernel may write it.
pub type Span = (*mut u8, usize, bool);
