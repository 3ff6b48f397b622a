//! Hopper's kernels in the emulator against plain loops, and each mistake that the emulator reports.
#![allow(unsafe_code)]

macro_rules! emulate {
    ($call:expr) => {
        emulate!($call, 0)
    };
    ($call:expr, $seed:expr) => {
        match $call {
            // SAFETY: the emulator checks that the kernel keeps the rules.
            call => unsafe { cute_algebra_launch::Launcher::emulator().with_seed($seed).launch(call) },
        }
    };
}

mod hazards;
mod kernels;
mod maps;
mod mistakes;

use cute_algebra::atom::f16;

/// Small integers, so that the order of sums does not matter.
fn numbers(len: i32, period: i32) -> Vec<f16> {
    (0..len).map(|index| f16::from_f32((index % period - 3) as f32)).collect()
}

/// `A·Bᵀ` of row-major matrices whose rows have `k` elements.
fn product(a: &[f16], b: &[f16], k: i32) -> Vec<f32> {
    let dot = |left: &[f16], right: &[f16]| left.iter().zip(right).map(|(a, b)| a.to_f32() * b.to_f32()).sum();
    a.chunks(k as usize).flat_map(|left| b.chunks(k as usize).map(move |right| dot(left, right))).collect()
}
