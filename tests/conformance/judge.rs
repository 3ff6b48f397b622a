//! The part of `near_limits.rs` that runs in the release build.
//!
//! Sizes and offsets are held against sums in 128 bits. A layout is held against the engine, which never wraps, and then
//! against such sums in turn.

use cute_algebra::__private::{Marked, call_marked};
use cute_algebra::{DynLayout, Multiple, Term, prelude::*};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};

const DRAWS: usize = 300;

pub trait Integer: Term + TryFrom<i64, Error: std::fmt::Debug> {
    const RANGE: (i64, i64);
}

impl Integer for i32 {
    const RANGE: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);
}

impl Integer for u32 {
    const RANGE: (i64, i64) = (0, u32::MAX as i64);
}

pub struct Judge {
    random: Rng,
    faults: Vec<String>,
    answers: usize,
    overflows: usize,
}

fn outcome<R>(call: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| *panic.downcast::<String>().unwrap())
}

fn names_the_way_out(message: &str) -> bool {
    message.starts_with("overflow: ") && message.contains("i64")
}

/// The offset of a 1-D index among these extents and strides.
fn offset(leaves: &[(i64, i64)], mut index: i128) -> i128 {
    let mut sum = 0;
    for (place, &(extent, stride)) in leaves.iter().enumerate() {
        let extent = i128::from(extent.max(1));
        sum += i128::from(stride) * if place + 1 < leaves.len() { index % extent } else { index };
        index /= extent;
    }
    sum
}

/// The leaves of a plain layout of integers, from its text.
fn leaves(text: &str) -> Option<Vec<(i64, i64)>> {
    let numbers = |half: &str| half.replace(['(', ')', '_'], "").split(',').map(|number| number.parse().ok()).collect();
    let [extents, strides]: [Option<Vec<i64>>; 2] = <[_; 2]>::from(text.split_once(':')?).map(numbers);
    Some(extents?.into_iter().zip(strides?).collect())
}

impl Judge {
    pub fn new() -> Judge {
        std::panic::set_hook(Box::new(|_| ()));
        Judge { random: Rng::with_seed(30), faults: Vec::new(), answers: 0, overflows: 0 }
    }

    /// `usual`, a multiple of it, or a number near a limit or its square root.
    fn near<I: Integer>(&mut self, usual: i64) -> i64 {
        let ((least, most), step) = (I::RANGE, self.random.i64(0..3));
        let drawn = match self.random.u32(..12) {
            0 => most - step,
            1 => (1 << 31) - 1 + step,
            2 => [46_340, 65_535][self.random.usize(..2)] + step,
            3 if self.random.bool() => [least + step, -1 - step][self.random.usize(..2)],
            3..=5 => usual << self.random.u32(12..31),
            _ => usual,
        };
        drawn.clamp(least, most)
    }

    /// `#` in `operands` stands for each of the numbers in turn, which `call` is given.
    pub fn operation<I: Integer>(&mut self, name: &str, operands: &[&str], usual: &[i64], call: fn(&[i64]) -> String) {
        for _ in 0..DRAWS {
            let numbers: Vec<_> = usual.iter().map(|&usual| self.near::<I>(usual)).collect();
            let mut left = numbers.iter();
            let mut fill = |text: &&str| {
                let pieces = text.split('#').enumerate();
                pieces
                    .map(|(at, piece)| if at == 0 { piece.into() } else { format!("{}{piece}", left.next().unwrap()) })
                    .collect()
            };
            let texts: Vec<String> = operands.iter().map(&mut fill).collect();
            // In text, `^0` and `0@1` are the integer 0.
            if texts.iter().any(|text| ["^0", "(0@", ",0@"].iter().any(|zero| text.contains(zero))) {
                continue;
            }
            let by_engine = |is_marked: bool| {
                let marks = |at: usize| if is_marked && operands[at].contains('#') { u64::MAX } else { 0 };
                let terms = texts.iter().enumerate().map(|(at, text)| Ok(Marked(text.parse()?, marks(at), 0)));
                call_marked(name, &terms.collect::<Result<Vec<_>, cute_algebra::Error>>()?).map(|(_, text)| text)
            };
            let (found, wanted) = (outcome(|| call(&numbers)), by_engine(true));
            let is_right = match (&found, &wanted) {
                (Err(message), _) if message.starts_with("overflow") => names_the_way_out(message),
                (Err(_), wanted) => wanted.is_err(),
                (Ok(found), Ok(wanted)) => found.replace('_', "") == wanted.replace('_', ""),
                // An operation that does not read a negative extent may take it, but no text has one.
                (Ok(_), Err(_))
                    if texts.iter().any(|text| text.contains(':') && text.parse::<DynLayout>().is_err()) =>
                {
                    continue;
                }
                // Only a typed call tries again, on leaves that it merges.
                (Ok(found), Err(_)) => by_engine(false).is_ok_and(|wanted| self.agree(found, &wanted)),
            };
            self.record(is_right, found.is_ok(), || format!("{name}({}): {found:?}, not {wanted:?}", texts.join(", ")));
        }
    }

    fn agree(&mut self, a: &str, b: &str) -> bool {
        let (Some(a), Some(b)) = (leaves(a), leaves(b)) else { return false };
        let size = |leaves: &[(i64, i64)]| leaves.iter().map(|leaf| i128::from(leaf.0)).product::<i128>();
        size(&a) == size(&b)
            && (0..size(&a).min(20)).all(|_| {
                let index = self.random.i128(0..size(&a));
                offset(&a, index) == offset(&b, index)
            })
    }

    fn record(&mut self, is_right: bool, is_answer: bool, describe: impl FnOnce() -> String) {
        *(if is_answer { &mut self.answers } else { &mut self.overflows }) += 1;
        if !is_right {
            self.faults.push(describe());
        }
    }

    /// A number must be `wanted` if that has at most `bits` bits, and otherwise it may be refused. With 0, any may.
    fn number(&mut self, what: &str, wanted: i128, bits: u32, call: impl FnOnce() -> i128) {
        let found = outcome(call);
        let is_right = match &found {
            Ok(found) => *found == wanted,
            Err(message) => (bits == 0 || wanted.unsigned_abs() >> bits > 0) && names_the_way_out(message),
        };
        self.record(is_right, found.is_ok(), || format!("{what}: {found:?}, not {wanted}"));
    }

    fn sizes_and_offsets<I: Integer>(&mut self) {
        let typed = |numbers: [i64; 3]| <(I, I, I)>::from(numbers.map(|number| I::try_from(number).unwrap()));
        let extents = [3, 5, 4].map(|usual| self.near::<I>(usual).max(1));
        let strides = [1, 7, 40].map(|usual| self.near::<I>(usual).max(0));
        let coord = extents.map(|extent| self.random.choice([0, extent / 2, extent - 1]).unwrap());
        let (layout, leaves) =
            (Layout::new(typed(extents), typed(strides)), Vec::from_iter(extents.into_iter().zip(strides)));
        let at = |coord: [i64; 3]| (0..3).map(|mode| i128::from(coord[mode]) * i128::from(strides[mode])).sum::<i128>();
        let (size, last) = (extents.map(i128::from).iter().product::<i128>(), at(extents.map(|extent| extent - 1)));
        let (index, far) = (self.near::<I>(17).max(0), self.random.i128(0..size.min(1 << 62)));
        let what = format!("{layout} at {coord:?}, {index} or {far}");

        self.number(&what, size, 63, || layout.size() as i128);
        self.number(&what, last + 1, 63, || layout.cosize() as i128);
        self.number(&what, last, 63, || layout.max_offset() as i128);
        self.number(&what, at(coord), 63, || layout.at(typed(coord)) as i128);
        self.number(&what, offset(&leaves, index.into()), 63, || layout.at(I::try_from(index).unwrap()) as i128);
        // The slice itself must fit too.
        let (bits, (first, _, third)) = (if (extents[1] | strides[1]) >> 31 == 0 { 63 } else { 0 }, typed(coord));
        self.number(&what, at([coord[0], 0, coord[2]]), bits, || layout.slice_and_offset((first, .., third)).1 as i128);
        self.number(&what, at(coord), 63, || layout.domain_offset(typed(coord)).1 as i128);
        self.number(&what, at(coord) ^ at(coord) >> 3 & 7, 63, || {
            layout.then(Swizzle::<3, 0, 3>::new()).at(typed(coord)) as i128
        });
        self.number(&what, size, 0, || layout.coords().len() as i128);
        self.number(&what, offset(&leaves, 2.min(size - 1)), 0, || layout.offsets().take(3).last().unwrap() as i128);
        let small = Layout::new(shape!(2, 2, 2), typed(strides));
        self.number(&what, at([4; 3]), 63, || small.offsets().sum::<isize>() as i128);
        if last >> 63 == 0 {
            self.number(&what, offset(&leaves, far), 63, || layout.at(far as usize) as i128);
        }
    }

    fn multiples(&mut self) {
        let (rows, cols) = ((self.near::<i32>(8) & !7).max(8), (self.near::<i32>(12) & !3).max(4));
        let shape = (Multiple::<8>::new(rows as i32), Multiple::<4>::new(cols as i32));
        let (what, size) = (format!("multiples {rows} and {cols}"), i128::from(rows) * i128::from(cols));
        self.number(&what, size, 63, || Layout::column_major(shape).size() as i128);
        self.number(&what, size, 31, || Layout::column_major(shape).typed_size().get().into());
        self.number(&what, size, 31, || Layout::row_major((2_i32, shape.0, shape.1)).stride().0.get().into());
    }

    pub fn finish(mut self) {
        for _ in 0..10 * DRAWS {
            self.sizes_and_offsets::<i32>();
            self.sizes_and_offsets::<u32>();
            self.multiples();
        }
        drop(std::panic::take_hook());
        let some: Vec<_> = self.faults.iter().step_by(self.faults.len() / 16 + 1).map(String::as_str).collect();
        assert!(some.is_empty(), "{} faults, such as\n{}", self.faults.len(), some.join("\n"));
        assert!(self.answers.min(self.overflows) > 10_000, "{} answers and {} refusals", self.answers, self.overflows);
    }
}
