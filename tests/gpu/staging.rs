//! `staging_layout` and `traffic`, against a count of words that shares no code with them.

use cute_algebra::analysis::{staging_layout, traffic};
use cute_algebra::{DynLayout, ErrorKind, atom::*, prelude::*};

/// For each thread, the offset of each of its values.
type Offsets = Vec<Vec<usize>>;

fn table(layout: &DynLayout) -> Vec<usize> {
    layout.offsets().unwrap().map(|offset| offset as usize).collect()
}

fn offsets(access: &DynLayout, memory: &[usize]) -> Offsets {
    let [threads, values] = [0, 1].map(|mode| table(&access.mode(mode).unwrap()));
    threads.iter().map(|thread| values.iter().map(|value| memory[thread + value]).collect()).collect()
}

/// The values at which each vector of `width` starts, if every thread has whole and aligned ones there.
fn vector_starts(offsets: &Offsets, width: usize) -> Option<Vec<usize>> {
    let starts: Vec<_> = (0..offsets[0].len()).filter(|&value| offsets[0][value].is_multiple_of(width)).collect();
    let is_whole = |own: &Vec<usize>| {
        let is_vector =
            |first: usize| first.is_multiple_of(width) && (1..width).all(|step| own.contains(&(first + step)));
        starts.iter().all(|&value| is_vector(own[value]))
    };
    (starts.len() * width == offsets[0].len() && offsets.iter().all(is_whole)).then_some(starts)
}

/// The most extra passes of a warp. Lanes are served together until they have asked for 128 bytes.
fn extra_passes(offsets: &Offsets, element_bytes: usize, width: usize) -> usize {
    let (starts, vector_bytes) = (vector_starts(offsets, width).unwrap(), width * element_bytes);
    let extra = |lanes: &[Vec<usize>], value: usize| {
        let mut words_in_bank = [const { Vec::new() }; 32];
        for first in lanes.iter().map(|own| own[value] * element_bytes) {
            for word in first / 4..(first + vector_bytes).div_ceil(4) {
                if !words_in_bank[word % 32].contains(&word) {
                    words_in_bank[word % 32].push(word);
                }
            }
        }
        words_in_bank.iter().map(Vec::len).max().unwrap() - 1
    };
    let of_warp = |warp: &[_], value| warp.chunks((128 / vector_bytes).min(32)).map(|lanes| extra(lanes, value)).sum();
    offsets.chunks(32).flat_map(|warp| starts.iter().map(|&value| of_warp(warp, value))).max().unwrap()
}

fn widest(offsets: &Offsets, element_bytes: usize) -> usize {
    [16, 8, 4, 2, 1]
        .into_iter()
        .find(|&width| width * element_bytes <= 16 && vector_starts(offsets, width).is_some())
        .unwrap()
}

/// The strides of an access's threads and values: the bits of the index in any order, and at times a broadcast.
fn random_access(random: &mut fastrand::Rng, bits: usize) -> [Vec<usize>; 2] {
    let mut strides: Vec<usize> = (0..bits).map(|bit| 1 << bit).collect();
    random.shuffle(&mut strides);
    let values = strides.split_off(random.usize(5..=bits.min(7)));
    if random.u8(..8) == 0 {
        strides.insert(random.usize(..5), 0);
    }
    [strides, values]
}

fn as_layout([threads, values]: &[Vec<usize>; 2]) -> DynLayout {
    let twos = |strides: &Vec<usize>| vec![2; strides.len()];
    DynLayout::new([twos(threads), twos(values)], [threads.clone(), values.clone()]).unwrap()
}

#[test]
fn random_pairs_get_a_layout_without_conflicts() {
    let (mut random, mut swizzled, mut with_vectors) = (fastrand::Rng::with_seed(14), 0, 0);
    for _ in 0..2000 {
        let (bits, bytes) = (random.usize(6..=9), 1 << random.usize(..4));
        let rows = 1 << random.usize(..=bits);
        let strides = [(); 2].map(|()| random_access(&mut random, bits));
        let accesses = strides.each_ref().map(as_layout);
        let staging = staging_layout([rows, (1 << bits) / rows], bytes, (&accesses[0], &accesses[1])).unwrap();
        let case = format!("{} and {} of {bytes} bytes in {staging}", accesses[0], accesses[1]);

        let (memory, mut is_reached) = (table(&staging), vec![false; 1 << bits]);
        memory.iter().for_each(|&offset| is_reached[offset] = true);
        assert!(!is_reached.contains(&false), "{case}");
        let shared = strides[0][1].iter().filter(|stride| strides[1][1].contains(stride)).count();
        let width = (16 / bytes).min(1 << shared);
        for access in &accesses {
            let offsets = offsets(access, &memory);
            assert!(vector_starts(&offsets, width).is_some(), "{case}");
            assert_eq!(extra_passes(&offsets, bytes, width), 0, "{case}");
        }
        swizzled += usize::from(staging.parts().is_some());
        with_vectors += usize::from(width > 1);
    }
    assert!(swizzled > 500 && with_vectors > 500, "{swizzled} {with_vectors}");
}

#[test]
fn traffic_counts_what_the_words_do() {
    let (mut random, mut conflicts) = (fastrand::Rng::with_seed(15), 0);
    for _ in 0..300 {
        let (bytes, access) = (1 << random.usize(..4), as_layout(&random_access(&mut random, 9)));
        let memory = DynLayout::new([16, 32], [32 + random.choice([0, 1, 4, 8, 32]).unwrap(), 1]).unwrap();
        let (offsets, found) = (offsets(&access, &table(&memory)), traffic(&access, &memory, bytes).unwrap());
        let width = widest(&offsets, bytes);
        assert_eq!(
            (found.vector_bytes, found.extra_passes),
            (width * bytes, extra_passes(&offsets, bytes, width)),
            "{access} {memory}"
        );
        assert_eq!(found.colliding_threads.len() > 1, found.extra_passes > 0);
        conflicts += usize::from(found.extra_passes > 0);
    }
    assert!(conflicts > 100);
}

#[test]
fn sectors_show_whether_an_access_is_coalesced() {
    let one_each = layout!((32, 1) : (1, 0));
    let sectors =
        |stride: i32| traffic(one_each, layout!(32 : stride), 4).map(|own| (own.sectors, own.fewest_sectors)).unwrap();
    assert_eq!([1, 2, 64, 0].map(sectors), [(4, 4), (8, 4), (32, 4), (1, 1)]);
}

#[test]
fn the_gemm_gets_its_swizzle() {
    let mma = TiledMma::permuted(SM80_16x8x16_F32F16F16F32_TN, layout!((2, 2, 1)), shape!(32, 32, 16));
    let by_rows = ThreadValue::new(Layout::row_major(shape!(16, 8)), layout!((1, 8)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f16>::new(), by_rows);
    let reader_a = TiledCopy::new(SM75_U32x4_LDSM_N::<f16>::new(), mma.layout_a());
    let reader_b = TiledCopy::new(SM75_U32x4_LDSM_N::<f16>::new(), mma.layout_b());
    let known = layout!((128, 64) : (64, 1));
    // This is how the calculator's `rust_type` spells it.
    type Swizzled = ComposedLayout<Swizzle<3, 3, 3>, int_type!(0), layout_type!((128, 64) : (64, 1))>;
    let swizzled: Swizzled = known.then(Swizzle::<3, 3, 3>::new());
    assert_eq!(staging_layout(shape!(128, 64), 2, (loader, reader_a)).unwrap(), swizzled.to_dyn().unwrap());
    assert_eq!(staging_layout(shape!(128, 64), 2, (reader_b, loader)).unwrap(), swizzled.to_dyn().unwrap());
    assert_eq!(
        [traffic(reader_a, known, 2), traffic(reader_a, swizzled, 2)].map(|own| own.unwrap().extra_passes),
        [28, 0]
    );

    let by_columns = TiledCopy::new(UniversalCopy::<f16>::new(), ThreadValue::new(layout!((8, 16)), layout!((8, 1))));
    let refusals = [
        staging_layout(shape!(128, 64), 2, (by_columns, reader_a)),
        staging_layout(shape!(96, 64), 2, (loader, reader_a)),
        staging_layout(shape!(128, 64), 4, (loader, reader_a)),
    ];
    let kinds = [ErrorKind::NotRepresentable, ErrorKind::NotRepresentable, ErrorKind::SizeMismatch];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), kinds);
}
