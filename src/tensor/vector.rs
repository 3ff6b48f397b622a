//! One aligned access of several elements.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;

/// Registers for the widest access.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Vector([MaybeUninit<u32>; 4]);

#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Pair(MaybeUninit<u32>, MaybeUninit<u32>);

impl Vector {
    pub const EMPTY: Vector = Vector([MaybeUninit::uninit(); 4]);
}

/// Moves 1, 2, 4, 8 or 16 bytes in one load and one store.
///
/// # Safety
///
/// Both places are valid for that many bytes, and aligned to them.
#[inline(always)]
pub unsafe fn copy(bytes: usize, from: *const u8, to: *mut u8) {
    // SAFETY: the caller's promise, for the type of that size and alignment.
    unsafe {
        match bytes {
            16 => {
                // Moved whole from memory to memory, it would be a `memcpy`, which a GPU does in two halves.
                let (from, to) = (from.cast::<Vector>(), to.cast::<Vector>());
                ((*to).0[0], (*to).0[1], (*to).0[2], (*to).0[3]) =
                    ((*from).0[0], (*from).0[1], (*from).0[2], (*from).0[3]);
            }
            8 => {
                // Moved whole, the two words would be packed into one 64-bit register first.
                let (from, to) = (from.cast::<Pair>(), to.cast::<Pair>());
                ((*to).0, (*to).1) = ((*from).0, (*from).1);
            }
            4 => to.cast::<MaybeUninit<u32>>().write(from.cast::<MaybeUninit<u32>>().read()),
            2 => to.cast::<MaybeUninit<u16>>().write(from.cast::<MaybeUninit<u16>>().read()),
            _ => to.cast::<MaybeUninit<u8>>().write(from.cast::<MaybeUninit<u8>>().read()),
        }
    }
}
