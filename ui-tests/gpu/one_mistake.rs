//! One mistake gives one error: what is done with a refused result adds none.
#![allow(unused_variables)]
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, from: RawView<f32, impl AnyLayout>, staged: SharedMemory<f32, impl AnyLayout>) {
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f32>::new(), ThreadValue::new(layout!(8), layout!(4)));
    let tile = from.slice((.., 0));
    let tile = from.slice((.., 0, 0)); // refused: rank-mismatch
    let (mine, mut into) = (loader.partition_s(tile, 0), loader.partition_d(staged, 0));
    loader.copy(machine, &mine, &mut into);
    let mut held = tile.fragment_like(0.0);
    copy(&tile, &mut held);
    unroll(held.layout().static_size(), |index| held[index] += 1.0);
    let [_] = held.shape().to_array();
    held.view_mut().reshape(32).map_inplace(|value| *value += 1.0);
}

fn main() {
    type From = RawView<f32, layout_type!((32, 2))>;
    let entry: fn(&EmulatedThread, From, SharedMemory<f32, layout_type!(32)>) = |thread, a, b| kernel(thread, a, b);
    std::hint::black_box(entry);
}
