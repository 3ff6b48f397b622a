//! RMSNorm: each row divided by its root mean square, and scaled by a weight for each column.

use cute_algebra::{Multiple, atom::*, prelude::*};

cute_algebra::kernel! {
    /// A block has one row, and a thread eight neighbours at a time.
    #[threads(256)]
    #[grid(rows)]
    #[shared(scratch: f32 = layout!(8))]
    #[instances(T = [bf16, f16])]
    pub fn rmsnorm<T: Half>(
        machine,
        from: &[T] = Layout::row_major((rows, cols)),
        weights: &[T] = layout!(cols),
        to: &mut [T] = Layout::row_major((rows, cols)),
        rows: i32,
        cols: Multiple<8>,
        epsilon: f32,
    ) {
        let row = machine.block().0;
        let from = from.slice((row, ..)).with_shape(cols).zipped_divide(int!(8)); // (value, vector)
        let (weights, to) = (weights.zipped_divide(int!(8)), to.slice((row, ..)).with_shape(cols).zipped_divide(int!(8)));
        let own_vectors = || (machine.thread()..cols.get() / 8).step_by(256);
        let mut loaded = Fragment::new(layout!(8), T::ZERO);

        let mut squares = 0.0;
        for vector in own_vectors() {
            copy(&from.slice((.., vector)), &mut loaded);
            let values = machine.convert::<f32, _>(&loaded);
            unroll(int!(8), |at| squares = machine.mul_add(values[at], values[at], squares));
        }
        let mean = machine.block_reduce(squares, scratch, |a, b| a + b) * machine.recip(cols.get() as f32);
        let scale = machine.rsqrt(mean + epsilon);

        for vector in own_vectors() {
            copy(&from.slice((.., vector)), &mut loaded);
            let mut values = machine.convert::<f32, _>(&loaded);
            copy(&weights.slice((.., vector)), &mut loaded);
            values.combine(&machine.convert::<f32, _>(&loaded), |value, weight| value * scale * weight);
            copy(&machine.convert::<T, _>(&values), &mut to.slice((.., vector)));
        }
    }
}
