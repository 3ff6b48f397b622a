//! Atom divisibility among const parameters: the tile of the atoms divides the tensor.
use cute_algebra::{Const, atom::*, prelude::*};

fn kernel<const GOOD: usize, const BAD: usize>() {
    let (mma, data) = (TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1))), [0.0_f32; 512]);
    let _ = mma.partition_a(View::new(&data, layout!((Const::<GOOD>, 8))), 0);
    let _ = mma.partition_a(View::new(&data, layout!((Const::<BAD>, 8))), 0); // refused: shape-divisibility
}

fn main() {
    kernel::<32, 24>();
}
