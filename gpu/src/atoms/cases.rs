//! What each atom's kernel is given, and what it must give back.

extern crate std;

use cute_algebra::__private::{Read, Write};
use cute_algebra::{Call, atom::*, prelude::*};
use std::vec::Vec;

/// One kernel. Its entry is `sm`, the number, an underscore and the name.
#[derive(Clone, Copy)]
pub struct Case {
    /// The atom.
    pub name: &'static str,
    /// The least architecture.
    pub sm: i32,
    /// Makes the data.
    pub problem: fn() -> Problem,
    /// The kernel, for the problem's inputs and an output as long as it expects.
    pub call: for<'a> fn(&'a [Vec<u8>; 2], &'a mut [u8]) -> Call<Buffers<'a>>,
}

type Buffers<'a> = (Read<u8, &'a [u8]>, (Read<u8, &'a [u8]>, (Write<u8, &'a mut [u8]>, ())));

/// The data of one block.
pub struct Problem {
    /// The bytes behind the first two pointers.
    pub inputs: [Vec<u8>; 2],
    /// The bytes that it must leave behind the third.
    pub expected: Vec<u8>,
}

/// Every case.
pub fn all() -> impl Iterator<Item = Case> {
    [super::mmas::CASES, super::matrices::CASES, super::vectors::CASES].into_iter().flatten().copied()
}

/// An element that holds small integers exactly.
pub trait Small {
    /// The least that a factor is.
    const LEAST: i32 = -3;
    /// The bytes of this integer.
    fn bytes(value: i32) -> Vec<u8>;
}

macro_rules! small {
    ($($Number:ty $(where $least:literal)?: |$value:ident| $bytes:expr;)*) => {$(
        impl Small for $Number {
            $(const LEAST: i32 = $least;)?

            fn bytes($value: i32) -> Vec<u8> {
                $bytes.into()
            }
        }
    )*};
}

small! {
    f64: |value| f64::from(value).to_le_bytes();
    f32: |value| (value as f32).to_le_bytes();
    i32: |value| value.to_le_bytes();
    i8: |value| [value as u8];
    u8 where 200: |value| [value as u8];
    f16: |value| f16::from_f32(value as f32).to_le_bytes();
    bf16: |value| bf16::from_f32(value as f32).to_le_bytes();
    E4M3: |value| [E4M3::from_f32(value as f32).0];
    E5M2: |value| [E5M2::from_f32(value as f32).0];
}

pub(super) fn product<Atom: MmaAtom<A: Small, B: Small, C: Small>>() -> Problem {
    let [m, n, k] = Atom::Shape::STATIC.to_array().map(|extent| extent as i32);
    let (m, n) = (2 * m, 2 * n);
    // No two rows or columns are alike, so a value in the wrong lane shows.
    let scattered = |index: i32| (index * index / 3 + index * 5) % 101 % 8;
    let (a, b) = (|index| Atom::A::LEAST + scattered(index), |index| Atom::B::LEAST + scattered(index + 700));
    let dot = |at: i32| (0..k).map(|step| a(at % m + step * m) * b(at / m + step * n)).sum();
    Problem {
        inputs: [
            (0..m * k).map(a).flat_map(Atom::A::bytes).collect(),
            (0..n * k).map(b).flat_map(Atom::B::bytes).collect(),
        ],
        expected: (0..m * n).map(dot).flat_map(Atom::C::bytes).collect(),
    }
}

pub(super) fn relay() -> Problem {
    let numbers: Vec<_> = (1..=256_u16).flat_map(|number| (number * 251).to_le_bytes()).collect();
    Problem { inputs: [numbers.clone(), numbers.clone()], expected: numbers }
}
