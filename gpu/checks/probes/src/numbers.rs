//! Conversions, atomics, gathers and prepared layouts. They build for each architecture from sm_75 on.

use cute_algebra::{PreparedLayout, atom::*, prelude::*};

macro_rules! of_conversions {
    ($($name:ident: $From:ty => $To:ty;)*) => {cute_algebra::kernel! {$(
        #[threads(32)]
        #[grid(1)]
        pub fn $name(machine, from: &[$From] = layout!((8, 32)), to: &mut [<$To as Format>::Element] = layout!((8, 32))) {
            let mut held = Fragment::new(layout!(8), from.read(0));
            copy(&from.slice((.., machine.thread())), &mut held);
            copy(&machine.convert::<$To, _>(&held), &mut to.slice((.., machine.thread())));
        }
    )*}};
}

of_conversions! {
    to_f16: f32 => f16;
    to_bf16: f32 => bf16;
    to_tf32: f32 => Tf32;
    to_e4m3: f32 => E4M3;
    to_e5m2: f16 => E5M2;
    to_i8: f32 => i8;
    to_e2m1: [bf16; 2] => E2M1x2;
    from_e4m3: E4M3 => f16;
    from_i8: i8 => f16;
    from_i4: I4x2 => [f16; 2];
    from_e2m1: E2M1x2 => [bf16; 2];
}

macro_rules! of_atomics {
    ($($name:ident: $T:ty;)*) => {cute_algebra::kernel! {$(
        #[threads(32)]
        #[grid(1)]
        #[shared(near: $T = layout!(8))]
        pub fn $name(machine, far: &mut [$T] = layout!(8)) {
            macro_rules! each_on(($target:ident, $value:expr) => {{
                let value = machine.fetch_add(&mut $target, 0, $value);
                let value = machine.fetch_min(&mut $target, 1, value);
                let value = machine.fetch_max(&mut $target, 2, value);
                let value = machine.atomic_swap(&mut $target, 3, value);
                let other = machine.compare_and_swap(&mut $target, 4, value, $value);
                machine.atomic_write(&mut $target, 5, other);
                machine.atomic_add(&Fragment::new(layout!(1), value), &mut $target.local_tile(int!(1), 6));
            }});
            let first = machine.atomic_read(&mut far, 7);
            each_on!(far, first);
            machine.fence();
            let second = machine.atomic_read(&mut near, 7);
            each_on!(near, second);
            machine.fence_block();
        }
    )*}};
}

of_atomics! {
    atomic_i32: i32;
    atomic_u32: u32;
    atomic_i64: i64;
    atomic_u64: u64;
    atomic_f32: f32;
    atomic_f64: f64;
    atomic_f16: f16;
    atomic_bf16: bf16;
    atomic_f16x2: [f16; 2];
    atomic_bf16x2: [bf16; 2];
}

#[inline(always)]
fn each_on_pairs<T: Half>(machine: &impl Machine, a: [T; 2], b: [T; 2]) -> [T; 2] {
    let (sum, difference) = (machine.pair_add(a, b), machine.pair_sub(a, b));
    machine.pair_mul_add(machine.pair_min(sum, a), machine.pair_max(difference, b), machine.pair_mul(a, b))
}

cute_algebra::kernel! {
    #[threads(32)]
    #[grid(1)]
    pub fn pairs(machine, halves: &mut [[f16; 2]] = layout!(2), brains: &mut [[bf16; 2]] = layout!(2)) {
        halves.write(0, each_on_pairs(machine, halves.read(0), halves.read(1)));
        brains.write(0, each_on_pairs(machine, brains.read(0), brains.read(1)));
    }

    #[threads(32)]
    #[grid(1)]
    pub fn approximations(machine, data: &mut [f32] = layout!(1)) {
        data.write(0, machine.tanh(machine.log2(machine.recip(machine.sqrt(machine.rsqrt(data.read(0)))))));
    }

    #[threads(32)]
    #[grid(1)]
    pub fn sums_of_halves(_machine, from: &[f16] = layout!((4, 32)), to: &mut [f16] = layout!(4)) {
        let (mut terms, mut sums) = (from.fragment_like(f16::ZERO), to.fragment_like(f16::ZERO));
        copy(&from, &mut terms);
        terms.sum_along::<1>(&mut sums);
        copy(&sums, &mut to);
    }

    #[threads(32)]
    #[grid(1)]
    pub fn gather_vectors(
        machine,
        rows: &[f16] = Layout::row_major((count, int!(16))),
        table: &[i32] = layout!(32),
        out: &mut [f16] = layout!((16, 32)),
        count: i32,
    ) {
        let mut held = Fragment::new(layout!(16), f16::ZERO);
        copy(&rows.gather::<0>(table).slice((machine.thread(), ..)), &mut held);
        copy(&held, &mut out.slice((.., machine.thread())));
    }

    #[threads(256)]
    #[grid(ceil_div(places.size(), 256))]
    pub fn strided_copy(machine, from: &[f32] = layout!(length), to: &mut [f32] = layout!(length), length: i32, places: PreparedLayout<4>) {
        let index = 256 * machine.block().0 + machine.thread();
        if index < places.size() {
            to.write(index, from.read(places.offset(index)));
        }
    }
}
