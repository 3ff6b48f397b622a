//! The numbers that jobs are given, and which of their results are checked.

/// Of attention's rows, one in this many is checked. It shares no factor with a tile.
pub const ROW_STEP: usize = 97;

/// An element of Q, K or V, from -2 to 2.
pub fn feature(which: usize, index: usize) -> f32 {
    let mixed = (index as u64 * 3 + which as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 58) as f32 / 16.0 - 2.0
}
