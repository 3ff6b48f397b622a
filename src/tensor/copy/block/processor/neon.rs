//! The vectors of NEON.
#![allow(unsafe_code)]
#![expect(unsafe_op_in_unsafe_fn, reason = "each body is one step, which the trait's promise covers")]

use super::Set;
use super::vectors::{channels, kernel, kind, opaque};
use crate::tensor::copy::block::Pair;
use crate::tensor::copy::block::kernel::{Block, Kind, Vector, move_blocks};
use crate::tensor::copy::block::runs::move_runs;
use core::arch::{aarch64::*, asm};
use core::mem::MaybeUninit;

pub fn sets() -> &'static [Set] {
    static SETS: [Set; 1] = [Set {
        kinds: &[kind!(uint8x16_t, "neon", 1 2 4 8 16), kind!(uint8x8_t, "neon", 1 2 4 8)],
        runs: (16, kernel!("neon", move_runs::<uint8x16_t>)),
        channels: Some(channels!("neon")),
    }];
    &SETS
}

macro_rules! lanes {
    ($($Vector:ty: $shuffle:ident $low:ident $high:ident),*) => {$(
        impl Vector for $Vector {
            const UNIT: usize = 1;

            #[inline(always)]
            unsafe fn load(from: *const u8) -> Self {
                opaque!(vreg, from.cast::<MaybeUninit<Self>>().read_unaligned())
            }

            #[inline(always)]
            unsafe fn store(self, to: *mut u8) {
                to.cast::<Self>().write_unaligned(opaque!(vreg, self));
            }

            #[inline(always)]
            unsafe fn shuffle(self, indices: Self) -> Self {
                $shuffle(self, indices)
            }

            #[inline(always)]
            unsafe fn zip(self, other: Self) -> [Self; 2] {
                [$low(self, other), $high(self, other)]
            }
        }
    )*};
}

lanes!(uint8x16_t: vqtbl1q_u8 vzip1q_u8 vzip2q_u8, uint8x8_t: vtbl1_u8 vzip1_u8 vzip2_u8);
