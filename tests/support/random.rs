//! Seeded random terms, as text.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Strides {
    Integers,
    Coordinates,
    Xor,
}

pub struct Random(pub Rng);

/// How many cases each property test runs: `CUTE_CASES`, or else a number that takes a moment.
pub fn cases() -> u64 {
    std::env::var("CUTE_CASES").map_or(300, |cases| cases.parse().unwrap())
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.u32(..count) == 0
    }

    pub fn extent(&mut self) -> i64 {
        if self.one_in(40) { 0 } else { self.pick(&[1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 8]) }
    }

    fn extents(&mut self, most: usize, limit: i64) -> Vec<i64> {
        loop {
            let extents: Vec<_> = (0..self.0.usize(1..=most)).map(|_| self.extent()).collect();
            if extents.iter().map(|extent| extent.max(&1)).product::<i64>() <= limit {
                return extents;
            }
        }
    }

    /// Mostly strides that chain in some order, since few operations accept any others.
    fn integer_strides(&mut self, extents: &[i64]) -> Vec<i64> {
        let mut order: Vec<_> = (0..extents.len()).collect();
        if !self.one_in(3) {
            self.0.shuffle(&mut order);
        }
        let (mut strides, mut reach) = (vec![0; extents.len()], 1);
        for place in order {
            reach = reach * self.pick(&[1, 1, 1, 1, 1, 1, 2, 3]) + i64::from(self.one_in(20));
            strides[place] = match self.0.u32(..24) {
                0 | 1 => 0,
                2 => -reach,
                3 | 4 => self.0.i64(-3..12),
                _ => reach,
            };
            reach *= if strides[place] == 0 { 1 } else { extents[place].max(1) };
        }
        strides
    }

    fn strides(&mut self, extents: &[i64], kind: Strides) -> Vec<String> {
        let integers = self.integer_strides(extents);
        let axes = self.pick(&[&["@0", "@1"][..], &["@0", "@1", "@2"], &["@0@0", "@1@0", "@1"]]);
        let mut reach = [1; 3];
        let mut spell = |(&stride, &extent): (&i64, &i64)| match kind {
            Strides::Integers => stride.to_string(),
            Strides::Xor => format!("^{}", stride.abs() ^ if self.one_in(3) { self.0.i64(0..8) } else { 0 }),
            Strides::Coordinates => {
                let axis = self.0.usize(..axes.len());
                let factor = if self.one_in(5) { stride } else { reach[axis] };
                reach[axis] *= extent.max(1);
                let other =
                    if self.one_in(8) { format!("+{}{}", self.0.i64(1..4), self.pick(axes)) } else { String::new() };
                format!("{factor}{}{other}", axes[axis])
            }
        };
        integers.iter().zip(extents).map(&mut spell).collect()
    }

    /// Brackets for `count` leaves, each of which is a `#`.
    fn nesting(&mut self, count: usize, depth: u32) -> String {
        if count == 1 && (depth > 1 || !self.one_in(6)) {
            return "#".to_owned();
        }
        let (mut parts, mut left) = (Vec::new(), count);
        while left > 0 {
            let size = if depth > 1 || !self.one_in(3) { 1 } else { self.0.usize(1..=left) };
            parts.push(self.nesting(size, depth + 1));
            left -= size;
        }
        format!("({})", parts.join(","))
    }

    /// A layout of at most `most` leaves and `limit` elements.
    pub fn layout_within(&mut self, kind: Strides, most: usize, limit: i64) -> String {
        let mut extents = self.extents(most, limit);
        if kind == Strides::Xor && !self.one_in(4) {
            extents.iter_mut().for_each(|extent| *extent = 1 << (*extent).max(1).ilog2());
        }
        let (nesting, strides) = (self.nesting(extents.len(), 0), self.strides(&extents, kind));
        format!("{}:{}", fill(&nesting, &extents), fill(&nesting, &strides))
    }

    pub fn layout(&mut self) -> String {
        self.layout_within(Strides::Integers, 4, 96)
    }

    /// A layout whose strides are of any kind.
    pub fn any_layout(&mut self) -> String {
        let kind =
            self.pick(&[Strides::Integers, Strides::Integers, Strides::Integers, Strides::Coordinates, Strides::Xor]);
        self.layout_within(kind, 4, 96)
    }

    pub fn small_layout(&mut self) -> String {
        self.layout_within(Strides::Integers, 3, 16)
    }

    pub fn shape(&mut self) -> String {
        self.layout().split(':').next().unwrap().to_owned()
    }

    /// An integer or a layout.
    pub fn tile(&mut self) -> String {
        if self.one_in(3) { self.extent().to_string() } else { self.small_layout() }
    }

    pub fn tiler(&mut self) -> String {
        if !self.one_in(3) {
            return self.tile();
        }
        let mut part = |_| if self.one_in(6) { "_".to_owned() } else { self.layout_within(Strides::Integers, 2, 6) };
        let parts: Vec<_> = (0..2).map(&mut part).collect();
        format!("({})", parts[..self.0.usize(1..=2)].join(","))
    }

    pub fn swizzle(&mut self) -> (i64, i64, i64) {
        let bits = self.0.i64(0..3);
        (bits, self.0.i64(0..3), self.pick(&[1, 1, -1]) * self.0.i64(bits..4))
    }

    /// Which integers of a term are dynamic.
    pub fn marks(&mut self) -> u64 {
        let (a, b) = (self.0.u64(..), self.0.u64(..));
        self.pick(&[0, a, a & b, a & b, u64::MAX])
    }

    /// Which of those are multiples, and of what.
    pub fn divisors(&mut self) -> u64 {
        if self.one_in(2) { 0 } else { self.0.u64(..) }
    }
}

/// Puts `items` in the places of the `#`.
pub fn fill(nesting: &str, items: &[impl ToString]) -> String {
    let ends = items.iter().map(ToString::to_string).chain([String::new()]);
    nesting.split('#').zip(ends).map(|(brackets, item)| brackets.to_owned() + &item).collect()
}
