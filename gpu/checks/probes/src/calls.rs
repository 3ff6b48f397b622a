//! Barriers and shuffles behind a call, which only a flag of the compiler keeps in one place.

use cute_algebra::{atom::*, prelude::*};

fn helper(machine: &impl Machine, value: i32) -> i32 {
    machine.sync();
    machine.shuffle_xor(value, 1)
}

fn generic_sync(machine: &impl Machine, mut marks: RawViewMut<i32, impl AnyLayout>) {
    between_branches!(machine, marks, machine.sync());
}

cute_algebra::kernel! {
    #[threads(64)]
    #[grid(1)]
    pub fn generic_barrier(machine, marks: &mut [i32] = layout!(2)) {
        generic_sync(machine, marks);
    }

    /// LLVM would call the helper in each arm, for the sake of its constant argument.
    #[threads(64)]
    #[grid(1)]
    pub fn split_call(machine, marks: &mut [i32] = layout!(65)) {
        let value = if machine.thread() == 0 {
            marks.write(64, 1);
            3
        } else {
            5
        };
        let value = helper(machine, value);
        marks.write(machine.thread(), value);
    }
}
