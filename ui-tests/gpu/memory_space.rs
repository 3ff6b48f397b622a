//! An instruction reads and writes only the kinds of memory that it can reach.
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, staged: SharedMemory<f32, layout_type!((32, 8) : (8, 1))>) {
    let data = [0.0_f32; 512];
    let shares = ThreadValue::new(layout!((32, 1)), layout!((1, 4)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f32>::new(), shares);
    let (mut to, by_rows) = (loader.partition_d(staged, 0), Layout::row_major(shape!(32, 8)));
    loader.copy(machine, &loader.partition_s(View::new(&data, by_rows), 0), &mut to);
    loader.copy(machine, &loader.partition_s(View::new(&data, by_rows), 0), &mut to.fragment_like(0.0)); // refused: memory-space
    let global = loader.partition_s(View::new(&data, by_rows), 0);
    loader.copy(machine, &global, &mut to);
    loader.copy(machine, &global.fragment_like(0.0), &mut to); // refused: memory-space
}

fn main() {
    std::hint::black_box((|thread, staged| kernel(thread, staged)) as fn(&EmulatedThread, _));
}
