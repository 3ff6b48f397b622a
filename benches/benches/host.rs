//! Daily work on matrices of `f32`, as one would first write it here and with ndarray.

use benches::best_times;
use cute_algebra::prelude::*;
use cute_algebra::tensor::zip;
use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2, Axis, ShapeBuilder, Zip, s};
use std::cell::RefCell;
use std::hint::black_box;

/// The side of the matrices, the two that are read, and the one that is written.
type Job = fn(usize, &[f32], &[f32], &mut [f32]);

/// Each job for one order in memory: its name, our way, and ndarray's.
macro_rules! jobs {
    ($order:ident, $($name:literal |$n:ident, $x:ident, $y:ident, $out:ident| $ours:block $theirs:block)*) => {
        [$((
            $name,
            (|$n, x, y, out| {
                let layout = Layout::$order(($n, $n));
                #[allow(unused_mut, unused_variables)]
                let ($x, $y, mut $out) = (View::new(x, layout), View::new(y, layout), ViewMut::new(out, layout));
                $ours
            }) as Job,
            (|$n, x, y, out| {
                let shape = ($n, $n).set_f(stringify!($order) == "column_major");
                let [x, y] = [x, y].map(|data| ArrayView2::from_shape(shape, data).unwrap());
                #[allow(unused_mut, unused_variables)]
                let ($x, $y, mut $out) = (x, y, ArrayViewMut2::from_shape(shape, out).unwrap());
                $theirs
            }) as Job,
        )),*]
    };
}

/// The inner loop follows the memory.
macro_rules! stencil {
    ($order:ident, $n:ident, $x:ident, $out:ident) => {
        for outer in 1..$n - 1 {
            for inner in 1..$n - 1 {
                let (i, j) = if stringify!($order) == "row_major" { (outer, inner) } else { (inner, outer) };
                $out[(i, j)] = 0.25 * ($x[(i - 1, j)] + $x[(i + 1, j)] + $x[(i, j - 1)] + $x[(i, j + 1)]);
            }
        }
    };
}

macro_rules! daily_work {
    ($order:ident) => {
        jobs! { $order,
            "stencil" |n, x, y, out|
            { stencil!($order, n, x, out) }
            { stencil!($order, n, x, out) }

            "combine" |n, x, y, out|
            { out.combine(&x, |old, new| old + new) }
            { out.zip_mut_with(&x, |old, new| *old += new) }

            "zip_mut_with" |n, x, y, out|
            { out.zip_mut_with(&x, |old, new| *old += new) }
            { out += &x }

            "add" |n, x, y, out|
            { zip((&mut out, &x, &y)).for_each(|(out, x, y)| *out = x + y) }
            { Zip::from(&mut out).and(&x).and(&y).for_each(|out, x, y| *out = x + y) }

            "add transposed" |n, x, y, out|
            { zip((&mut out, &x, &y.select(shape!(1, 0)))).for_each(|(out, x, y)| *out = x + y) }
            { Zip::from(&mut out).and(&x).and(y.t()).for_each(|out, x, y| *out = x + y) }

            "add a row" |n, x, y, out|
            { out.zip_mut_with(&View::new(&ROW[..n], layout!(n)), |old, new| *old += new) }
            { out += &ArrayView1::from(&ROW[..n]) }

            "ReLU of a window" |n, x, y, out|
            { out.narrow::<0>(3..n - 3).narrow::<1>(3..n - 3).map_inplace(|value| *value = value.max(0.0)) }
            { out.slice_mut(s![3..n - 3, 3..n - 3]).map_inplace(|value| *value = value.max(0.0)) }

            "fill" |n, x, y, out|
            { fill(&mut out, 2.0) }
            { out.fill(2.0) }

            "sum" |n, x, y, out|
            { out[(0, 0)] = x.sum() }
            { out[(0, 0)] = x.sum() }

            "sum with a step" |n, x, y, out|
            { out[(0, 0)] = x.step_by::<0>(2).step_by::<1>(2).sum() }
            { out[(0, 0)] = x.slice(s![..;2, ..;2]).sum() }

            "sum of each row" |n, x, y, out|
            { x.sum_along::<1>(&mut out.slice((.., 0))) }
            { out.column_mut(0).assign(&x.sum_axis(Axis(1))) }
        }
    };
}

const SIDES: [usize; 3] = [64, 256, 1000];
static ROW: [f32; 1000] = [0.5; 1000];

/// Our time over ndarray's, once both are seen to agree.
fn ratio(side: usize, ours: Job, theirs: Job) -> f64 {
    // Small whole numbers, whose sum is exact in any order.
    let [x, y, start] = [3, 5, 7].map(|period| (0..side * side).map(|i| (i % period) as f32 - 1.0).collect::<Vec<_>>());
    let [mine, other] = [ours, theirs].map(|job| {
        let mut out = start.clone();
        job(side, &x, &y, &mut out);
        out
    });
    assert!(mine == other);
    let out = RefCell::new(start);
    let [mut ours, mut theirs] = [ours, theirs].map(|job| {
        let (x, y, out) = (&x, &y, &out);
        move || (0..500_000usize.div_ceil(side * side)).for_each(|_| job(black_box(side), x, y, &mut out.borrow_mut()))
    });
    let [ours, theirs] = best_times([&mut ours, &mut theirs]);
    ours / theirs
}

fn main() {
    let headings =
        ["rows", "columns"].map(|order| SIDES.map(|side| format!("{:>14}", format!("{order} {side}"))).concat());
    println!("{:<18}{}", "time / ndarray", headings.concat());
    for (by_rows, by_columns) in daily_work!(row_major).into_iter().zip(daily_work!(column_major)) {
        if benches::is_wanted(by_rows.0) {
            let ratios = [by_rows, by_columns].map(|(_, ours, theirs)| SIDES.map(|side| ratio(side, ours, theirs)));
            let cells: String = ratios.as_flattened().iter().map(|ratio| format!("{ratio:>14.2}")).collect();
            println!("{:<18}{cells}", by_rows.0);
        }
    }
}
