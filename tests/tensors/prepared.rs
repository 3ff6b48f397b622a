//! A prepared layout against division.

use crate::for_seeds;
use cute_algebra::{ErrorKind, PreparedLayout, prelude::*};

#[test]
fn it_is_the_function_of_its_layout() {
    for_seeds(|rng| {
        let ([a, b, c], [x, y, z]) = ([(); 3].map(|()| rng.i32(1..9)), [(); 3].map(|()| rng.i32(-50..50)));
        let layout = layout!(((a, b), c) : ((x, y), z));
        let (exact, padded) = (PreparedLayout::<3>::new(layout), PreparedLayout::<5>::new(layout));
        assert_eq!(exact.size(), a * b * c);
        for index in 0..a * b * c {
            assert_eq!([exact.offset(index), padded.offset(index)], [layout.at(index) as i32; 2]);
            assert_eq!(padded.coord(index), [index % a, index / a % b, index / (a * b), 0, 0]);
        }
    });
}

#[test]
fn it_divides_indices_of_31_bits() {
    for_seeds(|rng| {
        let power = 1_i64 << rng.u32(0..32);
        for extent in
            [power - 1, power, power + 1, rng.i64(0..=power)].map(|extent| extent.clamp(1, i32::MAX.into()) as i32)
        {
            let prepared =
                PreparedLayout::<2>::try_from_leaves([(extent as usize, 1), ((i32::MAX / extent) as usize, 0)])
                    .unwrap();
            let size = prepared.size();
            for index in [0, extent - 1, size - 1, size - extent, (size - extent - 1).max(0), rng.i32(0..size)] {
                assert_eq!(prepared.coord(index), [index % extent, index / extent]);
            }
        }
    });
}

#[test]
fn what_does_not_fit_is_refused() {
    let kind = |leaves: &[(usize, isize)]| {
        PreparedLayout::<2>::try_from_leaves(leaves.iter().copied()).err().map(|error| error.kind())
    };
    for leaves in
        [[(1 << 16, 1), (1 << 15, 0)], [(2, 1 << 30), (2, 1 << 30)], [(4, -1 << 30), (1, 0)], [(1 << 31, 0), (0, 0)]]
    {
        assert_eq!(kind(&leaves), Some(ErrorKind::Overflow), "{leaves:?}");
    }
    assert_eq!((kind(&[(2, 1); 3]), kind(&[(2, 1 << 30), (2, -1 << 30)])), (Some(ErrorKind::RankMismatch), None));
    assert!(PreparedLayout::<1>::try_new(Layout::row_major(1_i64 << 31)).is_err());
    let prepared = PreparedLayout::<1>::new(layout!(6));
    assert!([-1, 6].into_iter().all(|index| std::panic::catch_unwind(|| prepared.offset(index)).is_err()));
}
