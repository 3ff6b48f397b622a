//! `copy` against oneDNN's reorder, between its plain and its blocked formats. It needs `micromamba` and `g++`.
#![allow(unsafe_code)]

use benches::{best_times_within, is_wanted, mean_and_worst, outside::cpu_seconds};
use cute_algebra::prelude::*;
use libloading::Library;
use std::ffi::{CString, c_char, c_void};
use std::{hint::black_box, path::Path, process::Command, time::Duration};

/// A plain format, and a blocked one. A number and a letter is a block of the dimension with that letter.
const PAIRS: [(&str, &str); 13] = [
    ("nchw", "nChw8c"),
    ("nchw", "nChw16c"),
    ("nhwc", "nChw8c"),
    ("nhwc", "nChw16c"),
    ("nchw", "NChw16n16c"),
    ("oihw", "OIhw8i8o"),
    ("oihw", "OIhw16i16o"),
    ("oihw", "OIhw16o16i"),
    ("oihw", "OIhw8i16o2i"),
    ("oihw", "OIhw4i16o4i"),
    ("hwio", "Ohwi16o"),
    ("ab", "BA16a64b"),
    ("ab", "BA16a64b4a"),
];

/// The letters of a format's dimensions, and their extents for about 200 KB, or for about 100 MB.
fn dimensions(plain: &str, size: usize, is_large: bool) -> (&'static str, Vec<usize>) {
    let more = 4 / size;
    match (plain.contains('n'), plain.contains('o'), is_large) {
        (true, _, false) => ("nchw", vec![16 * more, 64, 7, 7]),
        (true, _, true) => ("nchw", vec![32 * more, 256, 56, 56]),
        (_, true, false) => ("oihw", vec![96 * more, 64, 3, 3]),
        (_, true, true) => ("oihw", vec![1536 * more, 2048, 3, 3]),
        (.., false) => ("ab", vec![192 * more, 256]),
        (.., true) => ("ab", vec![6144 * more, 4096]),
    }
}

/// A mode for each of the first two dimensions, and one for the pixels.
fn layout_of(format: &str, letters: &str, extents: &[usize]) -> impl AnyLayout + use<> {
    let (mut modes, mut step) = (vec![Vec::new(); 4], 1);
    for part in format.to_lowercase().split_inclusive(char::is_alphabetic).rev() {
        let (block, letter) = part.split_at(part.len() - 1);
        let dimension = letters.find(letter).unwrap();
        let taken: usize = modes[dimension].iter().map(|&(extent, _)| extent).product();
        let extent = block.parse().unwrap_or(extents[dimension] / taken);
        modes[dimension].push((extent, step));
        step *= extent;
    }
    let leaf = |mode: usize, place: usize| modes[mode].get(place).copied().unwrap_or((1, 0));
    let [a, b, c, d, e, f] = std::array::from_fn(|index| leaf(index / 3, index % 3));
    let pixels = (leaf(2, 0).0 * leaf(3, 0).0, leaf(3, 0).1);
    Layout::new(((a.0, b.0, c.0), (d.0, e.0, f.0), pixels.0), ((a.1, b.1, c.1), (d.1, e.1, f.1), pixels.1))
}

fn build_peer() -> Library {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let formats = PAIRS.iter().flat_map(|pair| [pair.0, pair.1]).map(|name| format!("FORMAT({name})"));
    let script = format!(
        "set -e
        [ -e onednn/lib/libdnnl.so ] || micromamba create -y -q -p $PWD/onednn -c conda-forge 'onednn=*=threadpool*'
        g++ -O2 -shared -fPIC '-DFORMATS={}' {:?} -Ionednn/include -Lonednn/lib -ldnnl -Wl,-rpath,$PWD/onednn/lib -o peer.so",
        formats.collect::<String>(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/benches/onednn/peer.cpp"),
    );
    cpu_seconds(folder, Command::new("sh").args(["-c", &script]));
    // SAFETY: loading it runs nothing of ours.
    unsafe { Library::new(folder.join("peer.so")) }.unwrap()
}

/// `len` elements that start at a cache line, as oneDNN's own buffers do.
fn aligned<T: Copy + Default>(room: &mut Vec<T>, len: usize) -> &mut [T] {
    room.resize(len + 64, T::default());
    let skipped = room.as_ptr().align_offset(64);
    &mut room[skipped..][..len]
}

type Make =
    unsafe extern "C" fn(*const c_char, *const c_char, *const usize, i32, i32, *const u8, *mut u8) -> *mut c_void;

/// The times of `copy`, oneDNN and `memcpy`, once the first two are seen to agree.
fn measure<T: Copy + Default + PartialEq>(
    peer: &Library,
    [from, to]: [&str; 2],
    (letters, extents): (&str, Vec<usize>),
    [source, ours, theirs]: &mut [Vec<T>; 3],
) -> Option<[f64; 3]> {
    let len = extents.iter().product();
    let (source, ours, theirs) = (&*aligned(source, len), aligned(ours, len), aligned(theirs, len));
    let [read, written] = [from, to].map(|format| layout_of(format, letters, &extents));
    let [from, to] = [from, to].map(|name| CString::new(name).unwrap());
    // SAFETY: these are the functions of `peer.cpp`, and both buffers hold the tensor.
    let mut by_onednn = unsafe {
        let (make, run) =
            (peer.get::<Make>("make").unwrap(), peer.get::<unsafe extern "C" fn(*mut c_void)>("run").unwrap());
        let (rank, size, target) = (extents.len() as i32, size_of::<T>() as i32, theirs.as_mut_ptr().cast());
        let reorder = make(from.as_ptr(), to.as_ptr(), extents.as_ptr(), rank, size, source.as_ptr().cast(), target);
        (!reorder.is_null()).then_some(move || run(reorder))?
    };
    let ours = std::cell::RefCell::new(ours);
    let mut by_memcpy = || ours.borrow_mut().copy_from_slice(black_box(source));
    let mut by_copy = || copy(&View::new(source, black_box(read)), &mut ViewMut::new(&mut ours.borrow_mut(), written));
    let [memcpy, own, other] =
        best_times_within(Duration::from_millis(40), [&mut by_memcpy, &mut by_copy, &mut by_onednn]);
    assert!(**ours.borrow() == *theirs, "the results differ");
    Some([own, other, memcpy])
}

fn compare<T: Copy + Default + PartialEq + From<i8>>(peer: &Library, is_large: bool, ratios: &mut Vec<[f64; 2]>) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut buffers: [Vec<T>; 3] = Default::default();
    for formats in PAIRS.iter().flat_map(|&(plain, blocked)| [(plain, [plain, blocked]), (plain, [blocked, plain])]) {
        let (plain, [from, to]) = formats;
        let name =
            format!("{} {} {from} to {to}", ["small", "large"][usize::from(is_large)], std::any::type_name::<T>());
        if !is_wanted(&name) {
            continue;
        }
        let dimensions = dimensions(plain, size_of::<T>(), is_large);
        buffers[0].resize_with(dimensions.1.iter().product::<usize>() + 64, || random.i8(..).into());
        let Some([own, other, memcpy]) = measure(peer, [from, to], dimensions, &mut buffers) else {
            println!("{name:<36}oneDNN has only its reference loop");
            continue;
        };
        println!("{name:<36}{:>10.2}{:>16.2}{:>18.2}", own / other, own / memcpy, other / memcpy);
        ratios.push([own / other, memcpy / other]);
    }
}

fn main() {
    let peer = build_peer();
    println!("{:<36}{:>10}{:>16}{:>18}", "", "/ oneDNN", "copy / memcpy", "oneDNN / memcpy");
    let mut all = Vec::new();
    let report = |name: &str, ratios: &[[f64; 2]]| {
        let [own, limit] = [0, 1].map(|column| mean_and_worst(&Vec::from_iter(ratios.iter().map(|row| row[column]))));
        println!("{name}, against oneDNN: {own}. memcpy against it: {limit}");
    };
    for is_large in [false, true] {
        let first = all.len();
        compare::<f32>(&peer, is_large, &mut all);
        compare::<i8>(&peer, is_large, &mut all);
        report(["in the cache", "far past it"][usize::from(is_large)], &all[first..]);
    }
    report("all", &all);
}
