//! What an MMA does. Each lane puts its factors into the warp's matrices, and once all have come works out its own sums.

use super::rendezvous::LaneOperands;
use crate::gpu::machine::lanes::{Matrix, WARP};
use crate::gpu::machine::mma::MmaAtom;
use crate::gpu::machine::number::{Number, NumberRepr};
use crate::layout::{AnyLayout, Term};
use std::{vec, vec::Vec};

/// Where each lane's values lie in the warp's matrices. All rows of A and B, of all products, follow each other.
pub struct Placement {
    len: usize,
    /// For each lane in turn, the index of each of its values of A, and then of B.
    factors: Vec<usize>,
    /// For each lane in turn, where the two rows start whose product goes into each of its sums.
    rows: Vec<[usize; 2]>,
    k: usize,
}

impl Placement {
    pub fn of<Atom: MmaAtom>() -> Placement {
        let counts = [
            Atom::LayoutA::STATIC.mode::<1>().size(),
            Atom::LayoutB::STATIC.mode::<1>().size(),
            Atom::LayoutC::STATIC.mode::<1>().size(),
        ];
        Placement::new(Atom::Shape::STATIC.to_array().map(|extent| extent as usize), counts, Atom::place)
    }

    #[inline]
    fn new([m, n, k]: [usize; 3], counts: [usize; 3], place: fn(Matrix, usize, usize) -> [usize; 3]) -> Placement {
        let start = |matrix, product: usize, row: usize| {
            (product * (m + n) + row + if matrix == Matrix::B { m } else { 0 }) * k
        };
        let (mut factors, mut rows) = (Vec::new(), Vec::new());
        for lane in 0..WARP {
            for (matrix, count) in [(Matrix::A, counts[0]), (Matrix::B, counts[1])] {
                let places = (0..count).map(|value| place(matrix, lane, value));
                factors.extend(places.map(|[product, row, column]| start(matrix, product, row) + column));
            }
            let places = (0..counts[2]).map(|value| place(Matrix::C, lane, value));
            rows.extend(
                places
                    .map(|[product, row, column]| [start(Matrix::A, product, row), start(Matrix::B, product, column)]),
            );
        }
        let mut is_held = vec![false; factors.iter().max().map_or(0, |last| last + 1)];
        factors.iter().for_each(|&index| is_held[index] = true);
        let is_whole = |&row: &usize| is_held.get(row..row + k).is_some_and(|row| !row.contains(&false));
        assert!(
            rows.as_flattened().iter().all(is_whole),
            "not-representable: gemm: the atom's layouts leave out a factor"
        );
        Placement { len: is_held.len(), factors, rows, k }
    }

    pub fn put<Atom: MmaAtom>(&self, operands: &mut LaneOperands, lane: usize, a: &[Atom::A], b: &[Atom::B]) {
        if operands.numbers.len() < self.len {
            operands.numbers.resize(self.len, 0.0);
        }
        let (of_a, of_b) = self.factors[lane * (a.len() + b.len())..].split_at(a.len());
        scatter(&mut operands.numbers, of_a, a, Atom::IS_TF32);
        scatter(&mut operands.numbers, of_b, b, Atom::IS_TF32);
    }

    pub fn add_products<Atom: MmaAtom>(&self, operands: &LaneOperands, lane: usize, sums: &mut [Atom::C]) {
        let rows = &self.rows[lane * sums.len()..];
        for (sum, &[left, right]) in sums.iter_mut().zip(rows) {
            let (left, right) = (&operands.numbers[left..left + self.k], &operands.numbers[right..right + self.k]);
            *sum = Atom::C::round(dot::<Atom::A, Atom::B, Atom::C>(Atom::C::widen(*sum), left, right));
        }
    }
}

/// What the hardware multiplies for this factor.
#[inline]
pub fn widened<T: Number>(value: T, is_tf32: bool) -> f64 {
    let value = T::widen(value);
    if is_tf32 { f32::from_bits((value as f32).to_bits() & !0x1fff).into() } else { value }
}

fn scatter<T: Number>(numbers: &mut [f64], indices: &[usize], values: &[T], is_tf32: bool) {
    for (&index, &value) in indices.iter().zip(values) {
        numbers[index] = widened(value, is_tf32);
    }
}

/// Each number is exact as an `f64`. So is a product, unless a factor is an `f64` or a large integer.
#[inline]
pub fn dot<A: Number, B: Number, C: Number>(mut sum: f64, left: &[f64], right: &[f64]) -> f64 {
    // A debug build runs this loop several times as fast as one over iterators.
    let mut index = 0;
    while index < left.len() {
        let (a, b) = (left[index], right[index]);
        sum = if const { A::IS_INTEGER && B::IS_INTEGER && C::IS_INTEGER } {
            (a as i32).wrapping_mul(b as i32).wrapping_add(sum as i32).into()
        } else if const { size_of::<A>() == 8 || size_of::<B>() == 8 } {
            a.mul_add(b, sum)
        } else {
            a * b + sum
        };
        index += 1;
    }
    sum
}
