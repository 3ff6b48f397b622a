//! `cargo run` launches the kernel on a GPU, and `cargo run -- --emulate` in the emulator.

use cute_algebra_launch::{Launcher, embedded};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (launcher, place) = match std::env::args().nth(1).as_deref() {
        None => (Launcher::gpu(embedded!())?, "on the GPU"),
        Some("--emulate") => (Launcher::emulator(), "in the emulator"),
        Some(other) => return Err(format!("the only option is --emulate, and this is {other}").into()),
    };

    let (rows, cols) = (100, 70);
    let matrix: Vec<f32> = (0..rows * cols).map(|index| index as f32).collect();
    let mut transposed = vec![0.0; matrix.len()];
    // SAFETY: no element goes to two threads, which the emulator checks.
    unsafe { launcher.launch(kernels::transpose(&matrix, &mut transposed, rows, cols)) }?;

    let expected = (0..cols).flat_map(|col| (0..rows).map(move |row| (row * cols + col) as f32));
    if !transposed.into_iter().eq(expected) {
        return Err(format!("the result {place} is wrong").into());
    }
    println!("A matrix of {rows} by {cols} was transposed {place}.");
    Ok(())
}
