//! Sums are read only after their wait, and a wgmma has a shape that the hardware has.
use cute_algebra::{atom::*, prelude::*, sm90::*};

fn kernel(machine: &impl Hopper) {
    let mma = TiledWgmma::new(SM90_64xNx16_F32F16F16_SS::<8>, layout!((1, 1, 1)));
    let sums = InFlight::new(mma.fragment_c(shape!(64, 8)));
    let _ = sums.wait(machine)[0];
    let _ = sums[0]; // refused: E0608
    let _: <SM90_64xNx32_S32S8S8_SS_TN<48> as WgmmaAtom>::C = 0;
    let _: <SM90_64xNx32_S32S8S8_SS_TN<40> as WgmmaAtom>::C = 0; // refused: E0277
}

fn main() {
    std::hint::black_box((|thread| kernel(thread)) as fn(&EmulatedThread));
}
