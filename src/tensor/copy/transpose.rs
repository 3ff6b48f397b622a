//! Copying a plane whose source runs one way and whose target runs the other.

use super::plan::{Axis, line};

/// Two loops of a copy.
#[derive(Clone, Copy)]
pub struct Plane {
    /// The target's memory runs this way.
    pub along: Axis,
    /// The source's memory runs this way.
    pub across: Axis,
    /// The size of the whole copy, which says whether the target can stay in the cache.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub total_bytes: usize,
}

/// The lines of a block of this side stay in the first-level cache until they are used up.
const SIDE: usize = 16;

/// # Safety
///
/// Every address in the plane is an element.
pub unsafe fn transpose<T: Copy>(plane: Plane, from: *const T, to: *mut T) {
    let Plane { along, across, .. } = plane;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the caller's promise, for elements of 4 bytes.
    if size_of::<T>() == 4 && unsafe { super::x86::transpose(plane, from.cast(), to.cast()) } {
        return;
    }
    for first_line in (0..across.extent).step_by(SIDE) {
        for start in (0..along.extent).step_by(SIDE) {
            let piece = Axis { extent: SIDE.min(along.extent - start), ..along };
            for turn in first_line..across.extent.min(first_line + SIDE) {
                let (start, turn) = (start as isize, turn as isize);
                // SAFETY: the piece lies in the plane.
                unsafe {
                    line(
                        piece,
                        from.offset(start * along.from + turn * across.from),
                        to.offset(start * along.to + turn * across.to),
                    );
                }
            }
        }
    }
}
