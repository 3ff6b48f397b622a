//! What a profile counts, against a count that looks at every byte.

use cute_algebra::{atom::*, prelude::*};
use std::collections::{BTreeMap, BTreeSet};

/// The passes, the fewest passes, the sectors and the fewest sectors of a request, from each lane's first byte.
fn by_brute_force(starts: &[Option<usize>], width: usize) -> [u64; 4] {
    let bytes =
        |lanes: &[Option<usize>]| -> BTreeSet<_> { lanes.iter().flatten().flat_map(|&at| at..at + width).collect() };
    let passes = starts.chunks((128 / width).min(32)).map(|lanes| {
        let mut banks = BTreeMap::<_, BTreeSet<_>>::new();
        bytes(lanes).into_iter().for_each(|byte| _ = banks.entry(byte / 4 % 32).or_default().insert(byte / 128));
        banks.values().map(BTreeSet::len).max().unwrap_or(0)
    });
    let sectors: BTreeSet<_> = bytes(starts).into_iter().map(|byte| byte / 32).collect();
    let served = passes.clone().filter(|&count| count > 0).count();
    [passes.sum(), served, sectors.len(), bytes(starts).len().div_ceil(32)].map(|count| count as u64)
}

const LEN: usize = 1 << 12;

/// Each of 64 threads reads `turns` elements through a random layout, from both memories. Some lanes stay out.
fn agrees<T: cute_algebra::tensor::Element + Default>(seed: u64) {
    let mut state = seed;
    let mut below = |end: i32| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as i32 % end
    };
    let (split, turns, absent) = (1 << below(6), 1 + below(3), 2 + below(70));
    let [near, far, along] = [(); 3].map(|()| if below(2) == 0 { 1 << below(6) } else { below(40) });
    let layout = Layout::new(((split, 64 / split), turns), ((near, far), along));
    let emulator = Emulator::new(64).with_shared_bytes(LEN * size_of::<T>()).with_seed(seed % 3);
    let profile = emulator.profile(&vec![T::default(); LEN], |machine, data| {
        let (mut staged, thread) = (unsafe { machine.shared::<T, _>(0, layout!({ LEN as i32 })) }, machine.thread());
        let data = unsafe { RawView::from_raw(data, layout) };
        (0..turns)
            .for_each(|turn| unsafe { staged.as_mut_ptr().offset(layout.at((thread, turn))).write(T::default()) });
        for turn in (0..turns).filter(|_| thread % absent != 1) {
            let _ = (staged.read(layout.at((thread, turn)) as i32), data.read((thread, turn)));
        }
    });
    let (profile, mut expected) = (profile.unwrap(), [0; 4]);
    for (warp, turn) in (0..2).flat_map(|warp| (0..turns).map(move |turn| (warp, turn))) {
        let start = |thread: i32| (thread % absent != 1).then(|| layout.at((thread, turn)) as usize * size_of::<T>());
        let counts = by_brute_force(&Vec::from_iter((32 * warp..32 * warp + 32).map(start)), size_of::<T>());
        expected = std::array::from_fn(|at| expected[at] + counts[at]);
    }
    let [shared, global] = profile.lines() else { panic!("{profile}") };
    assert_eq!([shared.cost, shared.least, global.cost, global.least], expected, "{layout}: {profile}");
    assert_eq!((profile.bank_conflicts(), profile.sectors()), (expected[0] - expected[1], expected[2]));
    assert!(profile.lines().iter().all(|line| (line.requests, line.width) == (2 * turns as u64, size_of::<T>())));
    assert_eq!(shared.conflict.is_some(), profile.bank_conflicts() > 0);
}

#[test]
fn the_counts_are_those_of_brute_force_for_each_width() {
    for seed in 0..60 {
        [agrees::<u8>, agrees::<u16>, agrees::<u32>, agrees::<u64>, agrees::<u128>].iter().for_each(|case| case(seed));
    }
}

fn widths(profile: &Profile) -> Vec<(Request, usize, u64)> {
    profile.lines().iter().map(|line| (line.request, line.width, line.requests)).collect()
}

#[test]
fn a_copy_has_the_vectors_of_a_gpu_where_its_addresses_allow_them() {
    let profile = |start: usize| {
        Emulator::new(32).profile(&[0_u128; 65], |machine, data| {
            let rows = unsafe { RawView::from_raw(data.cast::<f32>().add(start), layout!((8, 32))) };
            copy(&rows.slice((.., machine.thread())), &mut Fragment::new(layout!(8), 0.0));
        })
    };
    assert_eq!(widths(&profile(0).unwrap()), [(Request::Load, 16, 2)]);
    assert_eq!(widths(&profile(1).unwrap()), [(Request::Load, 4, 8)]);
}

#[test]
fn masked_lanes_leave_their_requests_and_unwritten_elements_are_counted() {
    let profile = Emulator::new(32).profile(&mut [0.0_f32; 100], |machine, data| {
        let tile = unsafe { RawViewMut::from_raw(data, layout!((20, 3) : (1, 32))) }.local_tile(shape!(32, 4), (0, 0));
        fill(&mut tile.local_partition(layout!((32, 1)), machine.thread()), 1.0);
    });
    let profile = profile.unwrap();
    assert_eq!((widths(&profile), profile.sectors()), (vec![(Request::Store, 4, 3)], 9));
    assert_eq!(Vec::from_iter(profile.unwritten()), [("buffer 0", 40)]);
    assert!(profile.to_string().contains("no thread wrote 40 elements of buffer 0"));
}

fn transposes(staging: impl AnyLayout + Sync) -> Profile {
    let profile = Emulator::new(32).with_shared_bytes(8192).profile((), |machine, ()| {
        let mut staged = unsafe { machine.shared(0, staging) };
        (0..32).for_each(|row| staged.write((row, machine.thread()), 1.0_f32));
        machine.sync();
        (0..32).for_each(|column| _ = staged.read((machine.thread(), column)));
    });
    profile.unwrap()
}

#[test]
fn a_conflict_names_two_lanes_their_bank_and_a_swizzle_that_cures_it() {
    let rows = layout!((32, 32) : (32, 1));
    let profile = transposes(rows);
    let conflict = profile.lines()[1].conflict.as_ref().unwrap();
    assert_eq!((profile.bank_conflicts(), conflict.threads, conflict.bank), (32 * 31, [0, 1], 0));
    assert_eq!(conflict.elements, ["shared tensor 0[(0, 0)]", "shared tensor 0[(1, 0)]"]);
    assert_eq!(conflict.swizzle, Some([5, 0, 5]));
    assert_eq!(transposes(rows.then(Swizzle::<5, 0, 5>::new())).bank_conflicts(), 0);
    assert_eq!(transposes(layout!((32, 32) : (33, 1))).bank_conflicts(), 0);
}

#[test]
fn ldmatrix_counts_only_the_lanes_that_give_a_row() {
    let profile = Emulator::new(32).with_shared_bytes(128).profile((), |machine, ()| {
        let mut staged = unsafe { machine.shared(0, layout!((8, 4) : (4, 1))) };
        staged.write(machine.thread(), 1_u32);
        machine.sync();
        let shares = ThreadValue::new(Layout::row_major(shape!(8, 4)), layout!((1, 1)));
        let reader = TiledCopy::new(SM75_U32x1_LDSM_N::<u32>::new(), shares);
        reader.copy(machine, &reader.partition_s(staged, machine.thread()), &mut Fragment::new(layout!((1, 1, 1)), 0));
    });
    let line = profile.unwrap().lines()[1].clone();
    assert_eq!((line.width, line.requests, line.cost, line.least), (16, 1, 1, 1));
}
