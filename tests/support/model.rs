//! The definition of a layout, written without the library: the oracle of the property tests.

use crate::text::split;
use std::fmt::Display;

/// An offset, in slot 0, or a coordinate with up to four axes of up to four axes each.
pub type Value = [i64; 21];
pub const ZERO: Value = [0; 21];

pub fn offset(value: i64) -> Value {
    let mut slots = ZERO;
    slots[0] = value;
    slots
}

/// The slot of `1@axis`, or of `1@inner@axis`.
pub fn slot(axis: usize, inner: Option<usize>) -> usize {
    inner.map_or(1 + axis, |inner| 5 + 4 * axis + inner)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    Leaf { extent: i64, stride: Value, xor: bool },
    Modes(Vec<Model>),
}

/// The items of a tuple.
pub fn items(text: &str) -> Option<Vec<&str>> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?;
    // `(a):(b)` also starts and ends with a bracket.
    let mut depth = 0;
    let balanced = inside.chars().all(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth >= 0
    });
    balanced.then(|| split(inside))
}

/// An integer, a tuple of them, or a sum of bases.
pub fn value(text: &str) -> Value {
    let mut slots = ZERO;
    if let Some(axes) = items(text) {
        for (axis, text) in axes.iter().enumerate() {
            match items(text) {
                Some(inner) => {
                    inner.iter().enumerate().for_each(|(i, n)| slots[slot(axis, Some(i))] = n.parse().unwrap())
                }
                None => slots[slot(axis, None)] = text.parse().unwrap(),
            }
        }
        return slots;
    }
    for term in text.trim_start_matches('^').split('+') {
        match term.split('@').map(|number| number.parse().unwrap()).collect::<Vec<i64>>()[..] {
            [factor] => slots[0] += factor,
            [factor, axis] => slots[slot(axis as usize, None)] += factor,
            [factor, inner, axis] => slots[slot(axis as usize, Some(inner as usize))] += factor,
            _ => panic!("{text} is too deep for the model"),
        }
    }
    slots
}

pub fn plus(a: Value, b: Value) -> Value {
    std::array::from_fn(|slot| a[slot] + b[slot])
}

impl Model {
    pub fn of(layout: impl Display) -> Model {
        let text = layout.to_string();
        let (shape, stride) = text.split_once(':').unwrap_or_else(|| panic!("{text} is no layout"));
        Model::zip(shape, stride)
    }

    fn zip(shape: &str, stride: &str) -> Model {
        match items(shape) {
            Some(extents) => {
                Model::Modes(extents.iter().zip(items(stride).unwrap()).map(|(a, b)| Model::zip(a, b)).collect())
            }
            None => Model::Leaf {
                extent: shape.parse().unwrap(),
                stride: value(stride),
                xor: stride.starts_with('^') && stride != "^0",
            },
        }
    }

    pub fn modes(&self) -> &[Model] {
        if let Model::Modes(modes) = self { modes } else { std::slice::from_ref(self) }
    }

    /// Extent and stride of each leaf.
    pub fn leaves(&self) -> Vec<(i64, Value)> {
        match self {
            Model::Leaf { extent, stride, .. } => vec![(*extent, *stride)],
            Model::Modes(modes) => modes.iter().flat_map(Model::leaves).collect(),
        }
    }

    pub fn is_xor(&self) -> bool {
        match self {
            Model::Leaf { xor, .. } => *xor,
            Model::Modes(modes) => modes.iter().any(Model::is_xor),
        }
    }

    pub fn size(&self) -> i64 {
        match self {
            Model::Leaf { extent, .. } => *extent,
            Model::Modes(modes) => modes.iter().map(Model::size).product(),
        }
    }

    pub fn depth(&self) -> usize {
        if let Model::Modes(modes) = self { 1 + modes.iter().map(Model::depth).max().unwrap_or(0) } else { 0 }
    }

    /// The sum of two of this layout's values.
    pub fn add(&self, a: Value, b: Value) -> Value {
        if self.is_xor() { offset(a[0] ^ b[0]) } else { plus(a, b) }
    }

    /// The value at a 1-D index. Past either end, the last leaf continues.
    pub fn at(&self, mut index: i64) -> Value {
        match self {
            Model::Leaf { stride, xor: true, .. } => {
                offset((0..32).filter(|bit| index >> bit & 1 == 1).fold(0, |product, bit| product ^ stride[0] << bit))
            }
            Model::Leaf { stride, .. } => stride.map(|component| component * index),
            Model::Modes(modes) => modes.iter().enumerate().fold(ZERO, |sum, (place, mode)| {
                let size = mode.size().max(1);
                let own = if place + 1 == modes.len() { index } else { index.rem_euclid(size) };
                index = index.div_euclid(size);
                self.add(sum, mode.at(own))
            }),
        }
    }

    /// The value at another layout's value, which is an index or a coordinate.
    pub fn after(&self, argument: Value) -> Value {
        let mut sum = self.at(argument[0]);
        for (axis, mode) in self.modes().iter().enumerate().take(4) {
            sum = self.add(sum, mode.at(argument[slot(axis, None)]));
            for (inner, part) in mode.modes().iter().enumerate().take(4) {
                sum = self.add(sum, part.at(argument[slot(axis, Some(inner))]));
            }
        }
        sum
    }

    /// Whether the shape has each mode that `argument` steps along.
    pub fn takes(&self, argument: Value) -> bool {
        (0..4).all(|axis| {
            let parts = self.modes().get(axis).map_or(0, |mode| mode.modes().len());
            let nested = (0..4).filter(|&inner| argument[slot(axis, Some(inner))] != 0).max();
            match (argument[slot(axis, None)], nested) {
                (0, nested) => nested.is_none_or(|inner| inner < parts),
                (_, nested) => nested.is_none() && parts > 0,
            }
        })
    }

    pub fn values(&self) -> Vec<Value> {
        (0..self.size()).map(|index| self.at(index)).collect()
    }

    pub fn offsets(&self) -> Vec<i64> {
        (0..self.size()).map(|index| self.at(index)[0]).collect()
    }

    /// Whether every coordinate of `self` is one of `fine`, and the sizes are equal.
    pub fn is_refined_by(&self, fine: &Model) -> bool {
        match (self, fine) {
            (Model::Leaf { extent, .. }, _) => *extent == fine.size(),
            (Model::Modes(a), Model::Modes(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_refined_by(b))
            }
            _ => false,
        }
    }
}

pub fn all_differ<T: Ord>(mut values: Vec<T>) -> bool {
    values.sort_unstable();
    values.is_sorted_by(|a, b| a < b)
}
