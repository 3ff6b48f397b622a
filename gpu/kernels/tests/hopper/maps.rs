//! Tensor maps at their edges, and those that the host refuses.

use cute_algebra::{atom::*, prelude::*, sm90::*};
use cute_algebra_launch::ErrorKind;

cute_algebra::kernel! {
    /// Moves the tile of 8 by 32 at `(row, col)` to `(to_row, 0)`.
    #[threads(32)]
    #[grid(1)]
    #[shared(staged: i32 = Layout_K_SW128_Atom::<i32>(), barriers: u64 = layout!(1))]
    fn shift(
        machine,
        #[tensor_map(Layout_K_SW128_Atom::<i32>())] from: &[i32] = layout!((rows, cols) : (pitch, 1)),
        #[tensor_map(Layout_K_SW128_Atom::<i32>())] to: &mut [i32] = layout!((8, to_cols) : (32, 1)),
        rows: i32,
        cols: i32,
        pitch: i32,
        to_cols: i32,
        row: i32,
        col: i32,
        to_row: i32,
    ) {
        if machine.thread() == 0 {
            let barrier = Mbarrier::at(barriers, 0);
            barrier.init(machine, 1);
            barrier.load(machine, from.tile_at((row, col)).load_into(staged));
            barrier.wait(machine, 0);
            to.tile_at((to_row, 0)).store_from(machine, staged);
            machine.wait_for_stores::<0>();
        }
    }
}

#[test]
fn a_load_gives_zeros_outside_the_tensor_and_a_store_leaves_that_alone() {
    let from: Vec<i32> = (1..=200).collect();
    for (row, col) in [(0, 0), (-3, -4), (2, 8), (70, 0), (i32::MAX, i32::MIN)] {
        let mut to = [-1; 256];
        emulate!(shift(&from, &mut to, 5, 18, 20, 28, row, col, 1)).unwrap();
        let expected = |at: i64| match (at / 32 - 1 + i64::from(row), at % 32 + i64::from(col)) {
            _ if at < 32 || at % 32 >= 28 => -1,
            (row @ 0..5, col @ 0..18) => from[(row * 20 + col) as usize],
            _ => 0,
        };
        assert_eq!(to, std::array::from_fn(|at| expected(at as i64)), "({row},{col})");
    }
}

#[test]
fn the_host_refuses_what_the_driver_or_the_hardware_would_not_do() {
    for ((rows, cols, pitch, to_cols), reason) in [
        (
            (5, 18, 18, 32),
            "`from`: stride-divisibility: tensor_map((5,18):(18,1), Sw<3,2,3> o 0 o (8,32):(32,1)): a stride of 18",
        ),
        ((0, 18, 20, 32), "cannot have the extent 0"),
        ((5, 18, 0, 32), "a stride must be from 16 bytes"),
        ((5, 18, 20, 30), "it would write past the end of a row of 120 bytes"),
    ] {
        let error = emulate!(shift(&[0; 200], &mut [0; 256], rows, cols, pitch, to_cols, 0, 0, 0)).unwrap_err();
        assert!(error.kind() == ErrorKind::Buffer && error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn the_emulator_reports_a_corner_that_the_hardware_does_not_take() {
    for ((col, to_row), kind) in [((2, 0), HazardKind::Misaligned), ((0, -1), HazardKind::InvalidOperand)] {
        let error = emulate!(shift(&[0; 200], &mut [0; 256], 5, 18, 20, 32, 0, col, to_row)).unwrap_err();
        assert_eq!(error.hazard().unwrap().kind(), kind, "{error}");
    }
}
