//! An atom takes only its own elements.
use cute_algebra::{atom::*, prelude::*};

#[allow(dead_code)]
fn kernel(machine: &impl Machine) {
    let mma = TiledMma::new(SM80_8x8x4_F64F64F64F64_TN, layout!((1, 1, 1)));
    let (b, mut c) = (mma.fragment_b(shape!(8, 4)), mma.fragment_c(shape!(8, 8)));
    mma.gemm(machine, &Fragment::new(layout!((1, 1, 1)), 1.0_f64), &b, &mut c);
    mma.gemm(machine, &Fragment::new(layout!((1, 1, 1)), 1.0_f32), &b, &mut c); // refused: E0277
}

fn main() {}
