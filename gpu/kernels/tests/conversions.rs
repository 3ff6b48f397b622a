//! `convert` from each format to each other, against CUDA's headers. It needs `g++`, and what `install-tools` installs.
//!
//! Every narrow number is exactly an `f32`, so CUDA's widening and then its rounding give the right result.
#![allow(unsafe_code)]

use cute_algebra::{atom::*, prelude::*};
use std::sync::{LazyLock, Mutex};
use std::{fs, process::Command};

#[derive(Clone, Copy, Debug)]
enum Kind {
    Single,
    /// CUDA's name for it, and its bits.
    Float(&'static str, usize),
    /// Its least value, and its bits.
    Integer(i32, usize),
}

use Kind::*;

const FLOATS: [Kind; 5] = [Float("f16", 16), Float("bf16", 16), Float("e4m3", 8), Float("e5m2", 8), Float("e2m1", 4)];
const TF32: Kind = Float("tf32", 32);

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn ask_cuda(direction: &str, format: &str, words: impl Iterator<Item = u32>) -> Vec<u32> {
    static PROGRAM: LazyLock<&str> = LazyLock::new(|| {
        let (program, tools) =
            (concat!(env!("CARGO_TARGET_TMPDIR"), "/conversions"), &mut Command::new("../checks/install-tools"));
        let prefix = String::from_utf8(output_of(tools)).unwrap();
        let headers = ["include", "targets/x86_64-linux/include", "targets/x86_64-linux/include/cccl"];
        let headers = headers.map(|folder| format!("-I{}/{folder}", prefix.trim()));
        output_of(Command::new("g++").args(headers).args(["-std=c++20", "-O1", "peer/conversions.cpp", "-o", program]));
        program
    });
    let input = format!("{}-{:?}", *PROGRAM, std::thread::current().id());
    fs::write(&input, words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let output = output_of(Command::new(*PROGRAM).args([direction, format]).stdin(fs::File::open(input).unwrap()));
    output.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
}

impl Kind {
    fn bits(self) -> usize {
        match self {
            Single => 32,
            Float(_, bits) | Integer(_, bits) => bits,
        }
    }

    /// Every code, or for `f32` each value and tie of a narrow format, with its neighbours.
    fn samples(self) -> Vec<u32> {
        static SINGLES: LazyLock<Vec<u32>> = LazyLock::new(|| {
            let mut edges = vec![f32::MAX.to_bits(), 0x7f80_0002, 0x7fff_fffe];
            for kind in FLOATS.into_iter().chain([Integer(0, 16)]) {
                let values = kind.widen(&kind.samples());
                let ties = |pair: &[f32]| [pair[0].midpoint(pair[1]), pair[1] + (pair[1] - pair[0]) / 2.0, pair[0]];
                edges.extend(values.windows(2).flat_map(ties).map(|edge| edge.abs().to_bits()));
            }
            edges.extend((0..0x7f80).map(|high| high << 16 | 0x1000 | (high % 8) << 13));
            edges.sort_unstable();
            edges.dedup();
            let near = edges.into_iter().flat_map(|bits| [bits.wrapping_sub(1), bits, bits + 1]);
            near.flat_map(|bits| [bits, bits ^ 1 << 31]).collect()
        });
        match self.bits() {
            32 => SINGLES.clone(),
            // Each byte comes at each place of a word.
            bits => (0..1 << bits).chain([0]).cycle().take((1 << bits).max(4096)).collect(),
        }
    }

    fn widen(self, codes: &[u32]) -> Vec<f32> {
        let codes = codes.iter().copied();
        match self {
            Single | Float(_, 32) => codes.map(f32::from_bits).collect(),
            Float(name, _) => ask_cuda("widen", name, codes).into_iter().map(f32::from_bits).collect(),
            Integer(least, bits) => codes.map(|code| ((code as i32 - least) % (1 << bits) + least) as f32).collect(),
        }
    }

    fn round(self, values: &[f32]) -> Vec<u32> {
        let words = values.iter().map(|value| value.to_bits());
        match self {
            Single => words.collect(),
            Float(name, _) => ask_cuda("round", name, words),
            Integer(least, bits) => {
                let nearest = |value: &f32| (value.round_ties_even() as i32).clamp(least, least + (1 << bits) - 1);
                values.iter().map(|value| nearest(value) as u32 % (1 << bits)).collect()
            }
        }
    }
}

/// An odd count, so that a number is left over.
const ELEMENTS: usize = 5;

fn convert_bytes<From: Convertible, To: Format>(machine: &EmulatedThread, bytes: &[u8]) -> Vec<u8> {
    assert_eq!(bytes.len(), size_of::<[From; ELEMENTS]>());
    // SAFETY: any bytes are elements, and elements have no padding.
    unsafe {
        let given = bytes.as_ptr().cast::<[From; ELEMENTS]>().read_unaligned();
        let result = machine.convert::<To, _>(&View::new(&given, layout!(5)));
        std::slice::from_raw_parts(result.as_ptr().cast(), size_of::<[To::Element; ELEMENTS]>()).to_vec()
    }
}

fn check(from: Kind, to: Kind, lanes: usize, convert: fn(&EmulatedThread, &[u8]) -> Vec<u8>) {
    let mut codes = from.samples();
    codes.resize(codes.len().next_multiple_of(lanes * ELEMENTS), 0);
    let nibbles = codes.iter().flat_map(|code| (0..from.bits() / 4).map(move |at| (code >> (4 * at)) as u8 & 15));
    let bytes: Vec<_> = nibbles.collect::<Vec<_>>().chunks(2).map(|pair| pair[0] | pair[1] << 4).collect();
    let converted = Mutex::new(Vec::new());
    let kernel = |machine: &EmulatedThread, ()| {
        if machine.thread() == 0 {
            let parts = bytes.chunks(lanes * ELEMENTS * from.bits() / 8);
            converted.lock().unwrap().extend(parts.flat_map(|part| convert(machine, part)));
        }
    };
    Emulator::new(32).launch((), kernel).unwrap();
    let nibbles: Vec<_> = converted.into_inner().unwrap().into_iter().flat_map(|byte| [byte & 15, byte >> 4]).collect();
    let join = |digits: &[u8]| digits.iter().rfold(0, |code, &digit| code << 4 | u32::from(digit));
    let found: Vec<_> = nibbles.chunks(to.bits() / 4).map(join).collect();

    let given = from.widen(&codes);
    let (found, expected) = (to.widen(&found), to.widen(&to.round(&given)));
    assert_eq!(found.len(), expected.len());
    for ((given, found), expected) in given.into_iter().zip(found).zip(expected) {
        // The bits of a NaN are left open.
        let is_right = if expected.is_nan() { found.is_nan() } else { found.to_bits() == expected.to_bits() };
        assert!(is_right, "{from:?} to {to:?}: {given:e} gives {found:e}, and not {expected:e}");
    }
}

macro_rules! each_to_each {
    ($lanes:literal, [$($From:ty: $from:expr),*], $targets:tt) => { $(each_to_each!(@one $lanes, $From, $from, $targets);)* };
    ($lanes:literal, $formats:tt) => { each_to_each!($lanes, $formats, $formats) };
    (@one $lanes:literal, $From:ty, $from:expr, [$($To:ty: $to:expr),*]) => { $(check($from, $to, $lanes, convert_bytes::<$From, $To>);)* };
}

#[test]
fn single_numbers() {
    each_to_each!(1, [
        f32: Single, f16: FLOATS[0], bf16: FLOATS[1], E4M3: FLOATS[2], E5M2: FLOATS[3],
        i8: Integer(-128, 8), u8: Integer(0, 8), i16: Integer(-32768, 16), u16: Integer(0, 16)
    ]);
    each_to_each!(1, [f32: Single, f16: FLOATS[0], i16: Integer(-32768, 16)], [Tf32: TF32]);
}

#[test]
fn pairs() {
    each_to_each!(2, [
        [f32; 2]: Single, [f16; 2]: FLOATS[0], [bf16; 2]: FLOATS[1], [E4M3; 2]: FLOATS[2], [E5M2; 2]: FLOATS[3],
        E2M1x2: FLOATS[4], I4x2: Integer(-8, 4), U4x2: Integer(0, 4),
        [i8; 2]: Integer(-128, 8), [u8; 2]: Integer(0, 8), [i16; 2]: Integer(-32768, 16), [u16; 2]: Integer(0, 16)
    ]);
}
