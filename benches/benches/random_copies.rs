//! Copies between seeded random layouts, against `memcpy` of the same bytes. `SEED=5` draws others.

use benches::{best_times_within, is_wanted, mean_and_worst};
use cute_algebra::DynLayout;
use cute_algebra::tensor::{DynView, DynViewMut};
use fastrand::Rng;
use std::{hint::black_box, time::Duration};

/// Extents with up to so many elements. Most are as blocks have them, and the last is whatever is left.
fn extents(random: &mut Rng, len: usize) -> Vec<usize> {
    let mut extents = Vec::new();
    for _ in 0..random.usize(1..6) {
        let extent = random.choice([2, 2, 3, 4, 4, 6, 7, 8, 8, 9, 16, 16, 24, 32, 56, 64, 100, 128]).unwrap();
        if extents.iter().product::<usize>() * extent * 2 <= len {
            extents.push(extent);
        }
    }
    extents.push(len / extents.iter().product::<usize>());
    extents
}

/// A dense layout with its leaves in a random order.
fn layout(random: &mut Rng, extents: &[usize]) -> DynLayout {
    let (mut order, mut strides, mut step) = (Vec::from_iter(0..extents.len()), vec![0; extents.len()], 1);
    random.shuffle(&mut order);
    for leaf in order {
        (strides[leaf], step) = (step, step * extents[leaf]);
    }
    DynLayout::new(extents, &strides[..]).unwrap()
}

/// The ratios of some cases, each with its name.
fn measure<T: Copy + Default + PartialEq>(
    random: &mut Rng,
    bytes: usize,
    count: usize,
    make: fn(u8) -> T,
) -> Vec<(f64, String)> {
    let source = Vec::from_iter((0..bytes / size_of::<T>()).map(|_| make(random.u8(..))));
    let (mut target, mut other) = (source.clone(), source.clone());
    let case = |_| {
        let extents = extents(random, source.len());
        let (read, written) = (layout(random, &extents), layout(random, &extents));
        let (len, from) = (extents.iter().product(), DynView::new(&source, read.clone()));
        let mut to = DynViewMut::new(&mut target, written.clone());
        let mut by_memcpy = || other[..len].copy_from_slice(black_box(&source[..len]));
        let [limit, ours] = best_times_within(Duration::from_millis(2), [&mut by_memcpy, &mut || to.copy_from(&from)]);
        let index = random.usize(..len);
        assert!(to[index] == from[index], "{read} to {written} is wrong");
        (ours / limit, format!("{} bytes each, {read} to {written}", size_of::<T>()))
    };
    (0..count).map(case).collect()
}

fn main() {
    let random = &mut Rng::with_seed(std::env::var("SEED").map_or(0, |text| text.parse().unwrap()));
    for (name, bytes, count) in [("200 KB", 200_000, 60), ("4 MB", 4_000_000, 30), ("100 MB", 100_000_000, 6)] {
        if !is_wanted(name) {
            continue;
        }
        let mut cases = measure(random, bytes, count, |byte| byte);
        cases.extend(measure(random, bytes, count, u16::from));
        cases.extend(measure(random, bytes, count, f32::from));
        cases.extend(measure(random, bytes, count, f64::from));
        cases.extend(measure(random, bytes, count / 3, |byte| [byte; 3]));
        cases.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ratios = Vec::from_iter(cases.iter().map(|case| case.0));
        println!("{name}, against memcpy: median {:.2}, {}", ratios[ratios.len() / 2], mean_and_worst(&ratios));
        cases.iter().take(12).for_each(|(ratio, case)| println!("{ratio:>8.1}  {case}"));
    }
}
