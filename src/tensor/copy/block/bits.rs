//! Short lists of the bits of loops' counters.

use super::Pair;
use super::axes::Axes;

/// The bits that count the bytes of the widest vector.
pub const WIDEST: usize = 6;

/// One bit of a counter: the number of its axis, times 8, and its own number.
#[derive(Clone, Copy, PartialEq)]
pub struct Bit(u8);

impl Bit {
    /// It fills a place, and nothing lies where it is 1.
    pub const IDLE: Bit = Bit(u8::MAX);

    pub fn new(axis: usize, number: usize) -> Bit {
        Bit((8 * axis + number) as u8)
    }

    pub fn axis(self) -> usize {
        usize::from(self.0 / 8)
    }

    /// What it adds to its counter.
    pub fn weight(self) -> usize {
        1 << (self.0 % 8)
    }

    pub fn strides(self, axes: &Axes) -> Pair {
        axes.get(self.axis()).map_or([0; 2], |axis| axis.times(self.weight()))
    }
}

/// Least significant first. Past the end they are idle.
#[derive(Clone, Copy, PartialEq)]
pub struct Bits {
    all: u64,
    pub len: usize,
}

impl Bits {
    pub const NONE: Bits = Bits { all: u64::MAX, len: 0 };

    /// Those that count along one side's memory. If it `pads`, an extent counts as the next power of two.
    pub fn along(axes: &Axes, side: usize, pads: bool) -> Bits {
        let (mut bits, mut run) = (Bits::NONE, 1);
        while let Some(place) = axes.iter().position(|axis| axis.strides[side] == run && axis.extent > 1) {
            let extent = axes[place].extent;
            let count = if pads { (extent - 1).ilog2() + 1 } else { extent.ilog2() };
            (0..(count as usize).min(WIDEST - bits.len)).for_each(|number| bits.push(Bit::new(place, number)));
            if bits.len == WIDEST || !pads && !extent.is_power_of_two() {
                break;
            }
            run *= extent as isize;
        }
        bits
    }

    pub fn at(self, place: usize) -> Bit {
        Bit((self.all >> (8 * place)) as u8)
    }

    pub fn push(&mut self, bit: Bit) {
        self.all ^= u64::from(!bit.0) << (8 * self.len);
        self.len += 1;
    }

    pub fn place_of(self, bit: Bit) -> usize {
        // The lowest byte that is 0 after the XOR is the lowest whose top bit is set here.
        const ONES: u64 = u64::MAX / 255;
        let others = self.all ^ (ONES * u64::from(bit.0));
        (others.wrapping_sub(ONES) & !others & (ONES << 7)).trailing_zeros() as usize / 8
    }

    pub fn has(self, bit: Bit) -> bool {
        self.place_of(bit) < self.len
    }

    /// Cut short, or filled up with idle bits.
    pub fn resized(self, len: usize) -> Bits {
        Bits { all: self.all | u64::MAX << (8 * len), len }
    }

    pub fn then(self, more: Bits) -> Bits {
        Bits { all: self.all ^ !more.all << (8 * self.len), len: self.len + more.len }
    }

    /// Those that `others` has, and those that it lacks.
    pub fn split_by(self, others: Bits) -> (Bits, Bits) {
        let mut both = (Bits::NONE, Bits::NONE);
        for place in 0..self.len {
            if others.has(self.at(place)) { &mut both.0 } else { &mut both.1 }.push(self.at(place));
        }
        both
    }
}
