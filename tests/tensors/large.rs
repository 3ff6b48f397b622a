//! Tensors whose size, elements or sums are large.

use super::{counting, for_seeds};
use cute_algebra::tensor::{DynView, DynViewMut};
use cute_algebra::{DynLayout, ErrorKind, prelude::*};
use std::panic::catch_unwind;

#[test]
#[allow(unsafe_code)]
fn a_part_of_a_raw_view_notices_offsets_that_overflow() {
    // SAFETY: no element is used, and they have no size.
    let logits = || unsafe { RawView::from_raw(std::ptr::dangling::<()>(), Layout::row_major((20_000, 128_256))) };
    let refusals = [
        logits().try_slice((19_999, ..)).err(),
        logits().try_slice((.., 5)).err(),
        logits().try_local_tile(shape!(128, 64), (156, 0)).err(),
        logits().try_local_partition(layout!((8, 4)), 31).err(),
        logits().try_narrow::<0>(19_000..20_000).err(),
        logits().try_select(shape!(1, 0)).err(),
        logits().try_zipped_divide(shape!(4, 4)).err(),
    ];
    assert_eq!(refusals.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::Overflow); 7]);
    assert_eq!(catch_unwind(|| logits().slice((19_999, ..)).size()).is_err(), cfg!(debug_assertions));

    // SAFETY: nothing is read.
    let wide = unsafe { RawView::from_raw(std::ptr::null::<u8>(), Layout::row_major((20_000_i64, 128_256_i64))) };
    assert_eq!(wide.try_slice((19_999, ..)).unwrap().as_ptr().addr(), 19_999 * 128_256);
}

#[test]
fn large_elements_are_not_staged_on_the_stack() {
    let source: Vec<_> = (0..=255).map(|value| [value; 1 << 16]).collect();
    let mut target = vec![[0_u8; 1 << 16]; 256];
    let (from, mut to) =
        (View::new(&source, layout!((16, 16))), ViewMut::new(&mut target, layout!((16, 16) : (16, 1))));
    copy(&from, &mut to);
    assert_eq!(to[(3, 5)][9], 83);
    to.combine(&from, |mut old, new| {
        old[0] = new[0] / 2;
        old
    });
    assert_eq!(to[(3, 5)][..2], [41, 83]);
}

#[test]
fn a_fragment_may_be_as_large_as_its_limit() {
    assert_eq!(Fragment::new(layout!((256, 256)), 1_u8).as_slice(), [1; 65_536]);
    assert_eq!(Fragment::new(layout!(65535), 1_u8).as_slice(), [1; 65_535]);
}

fn assert_near(sum: f32, count: usize) {
    let error = f64::from(sum) / (count as f64 * f64::from(0.1_f32)) - 1.0;
    assert!(error.abs() < 2e-5, "{count} tenths are {sum}");
}

#[test]
fn sums_of_floats_stay_accurate() {
    // One running sum is 1% off at a million tenths.
    const COUNT: usize = 1 << 20;
    let data = vec![0.1_f32; 3 * COUNT];
    assert_near(View::new(&data, Layout::row_major(3 * COUNT)).sum(), 3 * COUNT);
    assert_near(View::new(&data, layout!(COUNT : 3)).sum(), COUNT);
    assert_near(View::new(&data, layout!((2, COUNT) : (1, 3))).sum(), 2 * COUNT);
    assert_near(DynView::new(&data, DynLayout::new([2, COUNT], [1, 3]).unwrap()).sum(), 2 * COUNT);
    assert_near(DynView::new(&data, "Sw<1,0,1> o 1048576:1".parse().unwrap()).sum(), COUNT);
    assert_near(View::new(&data, Layout::row_major(COUNT)).local_tile(COUNT + 1, 0).sum(), COUNT);
    let mut sums = Fragment::new(layout!(2), 0.0);
    for (along, across) in [(3, 1), (1, COUNT), (2, 1)] {
        View::new(&data, layout!((COUNT, 2) : (along, across))).sum_along::<0>(&mut sums);
        sums.iter().for_each(|&sum| assert_near(sum, COUNT));
    }
}

#[test]
fn a_long_mode_is_summed_as_plain_loops_do() {
    let data: Vec<i64> = (0..6_000_000).map(|index| index * index % 1009).collect();
    for (shape, stride) in
        [([3, 700, 2], [1, 4, 2900]), ([2, 1100, 1030], [-1030, 2061, 1]), ([50, 42, 3], [7, 400, -2])]
    {
        let ([a, b, width], [x, y, z]) = (shape, stride);
        let view = View::with_origin(&data, 2000, layout!(((a, b), width) : ((x, y), z)));
        let mut sums = vec![0; width as usize];
        view.sum_along::<0>(&mut ViewMut::with_origin(&mut sums, width as usize - 1, layout!(width : -1)));
        let column = |col| {
            (0..b)
                .flat_map(|j| (0..a).map(move |i| 2000 + i * x + j * y + col * z))
                .map(|at: i32| data[at as usize])
                .sum()
        };
        assert_eq!(sums, (0..width).rev().map(column).collect::<Vec<i64>>());
    }
}

#[test]
fn swizzled_views_of_run_time_rank_have_the_offsets_of_their_layouts() {
    for_seeds(|rng| {
        let (rows, cols) = (rng.i32(1..7), rng.i32(1..7));
        let [read, written] = [0, 1].map(|_| {
            let mut text = format!("({rows},{cols}):({},{})", cols + rng.i32(0..3), 1);
            for _ in 0..rng.u32(0..5) {
                let (bits, sign) = (rng.i32(0..3), if rng.bool() { 1 } else { -1 });
                text = format!("Sw<{bits},{},{}> o {} o {text}", rng.i32(0..2), sign * rng.i32(bits..4), rng.i32(0..9));
            }
            text.parse::<DynLayout>().unwrap()
        });
        let offsets = |layout: &DynLayout| (0..rows * cols).map(|index| layout.at(index).unwrap()).collect::<Vec<_>>();
        assert_eq!(read.offsets().unwrap().collect::<Vec<_>>(), offsets(&read), "{read}");
        assert_eq!(read.offsets().unwrap().sum::<isize>(), offsets(&read).iter().sum(), "{read}");

        let (source, mut target, mut expected) = (counting(1024), vec![-1; 1024], vec![-1; 1024]);
        offsets(&written).into_iter().zip(offsets(&read)).for_each(|(to, from)| expected[to as usize] = from as i32);
        DynViewMut::new(&mut target, written).copy_from(&DynView::new(&source, read));
        assert_eq!(target, expected);
    });
}
