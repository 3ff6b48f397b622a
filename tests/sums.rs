//! Every way to sum, on every kind of tensor, against `f64`.

use cute_algebra::prelude::*;
use cute_algebra::{DynLayout, tensor::DynView};
use half::{bf16, f16};
use std::{iter::Sum, ops::Add};

trait Float: Copy + Add<Output = Self> + Sum + Send + Sync + Into<f64> {
    /// The error that a sum may have, as a share of itself. For `f16` and `bf16` that is three steps of the last digit.
    const ERROR: f64;
    fn of(value: f32) -> Self;
}

macro_rules! floats {
    ($($Type:ty: $error:expr, $of:expr;)*) => {$(
        impl Float for $Type {
            const ERROR: f64 = $error;

            fn of(value: f32) -> Self {
                $of(value)
            }
        }
    )*};
}

floats! {
    f32: 4e-6, f32::from;
    f16: 3.0 / 1024.0, f16::from_f32;
    bf16: 3.0 / 128.0, bf16::from_f32;
}

/// On both sides of each length at which some sum starts a block or a level.
fn lengths() -> impl Iterator<Item = usize> {
    [4, 8, 16, 64, 128, 256, 1024, 4096, 16384].into_iter().flat_map(|edge| [edge, edge + 1])
}

/// Equal terms make the errors add up, and random ones show a term that goes to the wrong sum. All sums fit an `f16`.
fn each_data<T: Float>(count: usize, check: impl Fn(&[T])) {
    let mut random = fastrand::Rng::with_seed(count as u64);
    check(&vec![T::of(0.1); count]);
    check(&Vec::from_iter((0..count).map(|place| T::of(random.f32() * 0.1 * (place % 3 + 1) as f32))));
}

#[track_caller]
fn assert_near<T: Float>(sum: T, exact: f64, what: &dyn std::fmt::Debug) {
    let sum: f64 = sum.into();
    assert!((sum - exact).abs() <= T::ERROR * exact, "{what:?} of {}: {sum} for {exact}", std::any::type_name::<T>());
}

/// The three sums of a matrix, against its elements one by one.
#[track_caller]
fn check<T: Float>(matrix: View<T, impl AnyLayout, impl Mask>, (rows, columns): (usize, usize)) {
    let (mut down, mut across, layout) = (vec![0.0; columns], vec![0.0; rows], matrix.layout());
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let term = matrix.get((row, column)).map_or(0.0, |&term| term.into());
        (down[column], across[row]) = (down[column] + term, across[row] + term);
    }
    assert_near(matrix.sum(), down.iter().sum(), &("sum", layout));
    assert_near(matrix.sum_by(|term| term + term), 2.0 * down.iter().sum::<f64>(), &("sum_by", layout));
    assert_near(matrix.par_sum(), down.iter().sum(), &("par_sum", layout));
    let (mut first, mut second) = (vec![T::of(7.0); columns], vec![T::of(7.0); rows]);
    matrix.sum_along::<0>(&mut ViewMut::new(&mut first, layout!(columns)));
    matrix.sum_along::<1>(&mut ViewMut::new(&mut second, layout!(rows)));
    first.into_iter().zip(down).for_each(|(sum, exact)| assert_near(sum, exact, &("sum_along::<0>", layout)));
    second.into_iter().zip(across).for_each(|(sum, exact)| assert_near(sum, exact, &("sum_along::<1>", layout)));
}

fn check_each_kind<T: Float>() {
    for shape in lengths().flat_map(|length| [(length, 2), (2, length)]) {
        let (rows, columns) = shape;
        each_data::<T>(2 * rows * columns + 64, |data| {
            let strided = |stride: (usize, usize)| View::new(data, Layout::new(shape, stride));
            for stride in [(columns, 1), (1, rows), (1, rows + 1), (2 * columns, 2)] {
                check(strided(stride), shape);
                let view = DynView::new(data, DynLayout::new([rows, columns], [stride.0, stride.1]).unwrap());
                assert_near(view.sum(), view.iter().map(|&term| term.into()).sum(), &view.layout());
            }
            let (matrix, table) = (strided((columns, 1)), Vec::from_iter((0..rows as i32).rev()));
            check(matrix.local_tile((rows + 1, columns + 1), (0, 0)), (rows + 1, columns + 1));
            check(matrix.gather::<0>(View::new(&table, layout!(rows))), shape);
            check(View::new(data, matrix.layout().then(Swizzle::<2, 0, 3>::new())), shape);
        });
    }
    each_data::<T>(256, |data| {
        check(View::new(data, layout!((128, 2))), (128, 2));
        check(View::new(data, layout!((2, 125))).local_tile(shape!(2, 128), (0, 0)), (2, 128));
    });
}

#[test]
fn sums_of_f32_are_accurate() {
    check_each_kind::<f32>();
}

#[test]
fn sums_of_f16_are_accurate() {
    check_each_kind::<f16>();
}

#[test]
fn sums_of_bf16_are_accurate() {
    check_each_kind::<bf16>();
}

#[test]
fn ones_in_bf16_add_up_exactly() {
    let (ones, mut sums) = (vec![bf16::ONE; 3 << 18], Fragment::new(layout!(4), bf16::ZERO));
    View::new(&ones, Layout::row_major((2048, 4))).sum_along::<0>(&mut sums);
    assert_eq!(sums.as_slice(), [bf16::from_f32(2048.0); 4]);
    assert_eq!(View::new(&ones, Layout::new((2, 262_144), (1, 3))).par_sum().to_f32(), 524_288.0);
}

#[test]
fn sums_that_take_several_strips_go_to_their_own_places() {
    let data = Vec::from_iter((0..10 * 600_i32).map(|index| (index * index % 1009) as i16));
    let (matrix, table) = (View::new(&data, Layout::row_major((10, 600))), Vec::from_iter(0..600));
    let (mut plain, mut gathered) = (vec![0; 600], vec![0; 600]);
    matrix.sum_along::<0>(&mut ViewMut::new(&mut plain, layout!(600)));
    let turned = matrix.select(shape!(1, 0)).gather::<0>(View::new(&table, layout!(600)));
    turned.sum_along::<1>(&mut ViewMut::new(&mut gathered, layout!(600)));
    let exact = Vec::from_iter((0..600).map(|column| data[column..].iter().step_by(600).sum::<i16>()));
    assert_eq!((&plain, &gathered), (&exact, &exact));
}

#[test]
fn a_sum_that_is_masked_reads_no_entry_of_a_table() {
    let (data, mut sums) = (vec![1.0_f32; 3 * 300], [0.0; 3]);
    let rows = View::new(&data, Layout::row_major((3, 300))).gather::<0>(View::new(&[2, 1, 0, -1], layout!(4)));
    rows.sum_along::<1>(&mut ViewMut::new(&mut sums, layout!(3)).local_tile(int!(4), 0));
    assert_eq!(sums, [300.0; 3]);
}

#[test]
fn a_long_middle_mode_of_a_swizzled_tensor_goes_to_its_own_sums() {
    let data = Vec::from_iter((0..8192_i64).map(|index| index * index % 1009));
    let layout = Layout::column_major(((2, 2), (3, 100), 5)).then(Swizzle::<2, 0, 3>::new());
    let (cube, mut sums) = (View::new(&data, layout), vec![0; 20]);
    cube.sum_along::<1>(&mut ViewMut::new(&mut sums, Layout::column_major((4, 5))));
    let exact = |place: i32| (0..300).map(|middle| cube[(place % 4, middle, place / 4)]).sum::<i64>();
    assert_eq!(sums, Vec::from_iter((0..20).map(exact)));
}
