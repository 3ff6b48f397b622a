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
    /// Whether later architectures lack it.
    pub is_for_hopper: bool,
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
    let groups = [super::mmas::CASES, super::matrices::CASES, super::vectors::CASES].into_iter();
    #[cfg(feature = "hopper-atoms")]
    let groups = groups.chain([super::hopper::PRODUCTS, super::hopper::RELAYS]);
    groups.flatten().copied()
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
    product_of::<Atom::A, Atom::B, Atom::C>(2 * m, 2 * n, k)
}

#[cfg(feature = "hopper-atoms")]
pub(super) fn wide_product<Atom: cute_algebra::sm90::WgmmaAtom<A: Small, B: Small, C: Small>>() -> Problem {
    let [m, n, k] = Atom::Shape::STATIC.to_array().map(|extent| extent as i32);
    product_of::<Atom::A, Atom::B, Atom::C>(m, n, 4 * k)
}

/// A column-major tensor of bytes, and the same with each element's index in a `tile` added to it.
#[cfg(feature = "hopper-atoms")]
pub(super) fn numbered(extents: &[i32], tile: &[i32]) -> Problem {
    let in_tile = |mut at: i32| {
        let (mut index, mut step) = (0, 1);
        for (extent, side) in extents.iter().zip(tile) {
            (index, at, step) = (index + at % extent * step, at / extent, step * side);
        }
        index
    };
    let all = 0..extents.iter().product();
    Problem {
        inputs: [all.clone().map(|at| (at * 7 % 241) as u8).collect(), [0].into()],
        expected: all.map(|at| (at * 7 % 241 + in_tile(at) % 251) as u8).collect(),
    }
}

fn product_of<A: Small, B: Small, C: Small>(m: i32, n: i32, k: i32) -> Problem {
    // No two rows or columns are alike, so a value in the wrong lane shows.
    let scattered = |index: i32| (index * index / 3 + index * 5) % 101 % 8;
    let (a, b) = (|index| A::LEAST + scattered(index), |index| B::LEAST + scattered(index + 700));
    let dot = |at: i32| (0..k).map(|step| a(at % m + step * m) * b(at / m + step * n)).sum();
    Problem {
        inputs: [(0..m * k).map(a).flat_map(A::bytes).collect(), (0..n * k).map(b).flat_map(B::bytes).collect()],
        expected: (0..m * n).map(dot).flat_map(C::bytes).collect(),
    }
}

pub(super) fn relay() -> Problem {
    let numbers: Vec<_> = (1..=256_u16).flat_map(|number| (number * 251).to_le_bytes()).collect();
    Problem { inputs: [numbers.clone(), numbers.clone()], expected: numbers }
}
