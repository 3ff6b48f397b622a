//! The definition of a composed layout, on top of the model of a plain one.

use crate::model::{self, Model, Value, offset};
use crate::random::{Random, Strides};

pub enum Function {
    Plain(Model),
    Swizzle(i64, i64, i64),
    Composed(Box<Function>, Value, Box<Function>),
}

impl Function {
    pub fn of(text: &str) -> Function {
        let mut depth = 0;
        let outermost = text.char_indices().find(|&(place, letter)| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth == 0 && text[place..].starts_with(" o ")
        });
        if let Some((end, _)) = outermost {
            let outer = text[..end].strip_prefix('[').map_or(&text[..end], |rest| &rest[..rest.len() - 1]);
            let (offset, inner) = text[end + 3..].split_once(" o ").unwrap();
            return Function::Composed(Function::of(outer).into(), model::value(offset), Function::of(inner).into());
        }
        let Some(fields) = text.strip_prefix("Sw<") else { return Function::Plain(Model::of(text)) };
        let fields: Vec<i64> = fields.trim_end_matches('>').split(',').map(|field| field.parse().unwrap()).collect();
        Function::Swizzle(fields[0], fields[1], fields[2])
    }

    /// The layout that has the shape.
    pub fn domain(&self) -> &Model {
        match self {
            Function::Plain(model) => model,
            Function::Composed(_, _, inner) => inner.domain(),
            Function::Swizzle(..) => panic!("a swizzle has no shape"),
        }
    }

    /// The value at an index or a coordinate, where it has one.
    pub fn after(&self, argument: Value) -> Option<Value> {
        let (index, is_index) = (argument[0], argument == offset(argument[0]));
        if argument.iter().any(|&part| part < 0) || (index != 0 && !is_index) {
            return None;
        }
        match *self {
            Function::Plain(ref model) => (model.size() > 0 && model.takes(argument)).then(|| model.after(argument)),
            Function::Composed(ref outer, shift, ref inner) => outer.after(model::plus(shift, inner.after(argument)?)),
            Function::Swizzle(bits, base, shift) => {
                let (source, target) = if shift < 0 { (base, base - shift) } else { (base + shift, base) };
                let flip = |result: i64, bit| result ^ (index >> (source + bit) & 1) << (target + bit);
                is_index.then(|| offset((0..bits).fold(index, flip)))
            }
        }
    }

    pub fn at(&self, index: i64) -> Option<Value> {
        self.after(offset(index))
    }

    pub fn values(&self) -> Option<Vec<Value>> {
        (0..self.domain().size()).map(|index| self.at(index)).collect()
    }
}

impl Random {
    pub fn swizzle_text(&mut self) -> String {
        let (bits, base, shift) = self.swizzle();
        format!("Sw<{bits},{base},{shift}>")
    }

    pub fn any_tile(&mut self) -> String {
        let kind = self.pick(&[Strides::Integers, Strides::Coordinates, Strides::Coordinates, Strides::Xor]);
        self.layout_within(kind, 3, 16)
    }

    /// A plain or composed layout, with strides of any kind in each part, that has a value at every index.
    pub fn any_function(&mut self) -> String {
        loop {
            let (inner, offset) = (self.any_layout(), self.pick(&["0", "0", "0", "0", "0", "4", "5", "1@0+2@1"]));
            let text = match self.0.u32(..8) {
                0..=2 => return inner,
                3 | 4 => format!("{} o {offset} o {inner}", self.swizzle_text()),
                5 => format!("{} o {offset} o {inner}", self.any_layout()),
                6 => format!("{} o 0 o {} o {offset} o {inner}", self.any_layout(), self.swizzle_text()),
                _ => format!("[{} o 0 o {}] o {offset} o {inner}", self.swizzle_text(), self.any_layout()),
            };
            // A coordinate of zeros is no offset, which the model cannot tell from its values.
            let kinds_fit = || crate::parsed(&text).value_at(0).is_ok();
            if Function::of(&text).values().is_some_and(|values| !values.is_empty()) && kinds_fit() {
                return text;
            }
        }
    }
}
