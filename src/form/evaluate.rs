//! The value of a layout that has no dynamic integer, in a `const fn`, which cannot run the algebra.
//!
//! Numbers have at most 40 bits and coordinates 64, so no sum overflows 128.

use super::{Form, Kind};
use crate::engine::{Checked, Operator};
use crate::fault::{ErrorKind, Fault};

const NEGATIVE: &str = "the index {} is negative, so it cannot be split or swizzled";

impl Form {
    /// The offset at a coordinate that the types have accepted. `values` holds its dynamic integers.
    pub const fn at(&self, coord: &Form, values: &mut &[i64]) -> Checked<i64> {
        let offset = match self {
            Form::Node(Kind::Layout, [shape, stride]) => {
                let mut sum = Sum { total: 0, fault: None };
                sum.add_modes(shape, stride, coord, values);
                if let Some(fault) = sum.fault {
                    return Err(fault);
                }
                sum.total
            }
            Form::Node(Kind::Composed, [outer, offset, inner]) => {
                return match inner.at(coord, values) {
                    Ok(value) => match value.checked_add(offset.static_value()) {
                        Some(sum) => outer.at(&Form::Static(sum), values),
                        None => Err(Fault::OVERFLOW),
                    },
                    refused => refused,
                };
            }
            Form::Node(Kind::Swizzle, [bits, base, shift]) => {
                let (offset, shift) = (coord.next_integer(values), shift.static_value());
                if offset < 0 {
                    return Err(Fault::new(ErrorKind::IndexOutOfRange, NEGATIVE, offset, 0));
                }
                let lower = ((1 << bits.static_value()) - 1) << base.static_value();
                (offset ^ if shift < 0 { (offset & lower) << -shift } else { offset >> shift & lower }) as i128
            }
            _ => return Err(Fault::NO_LAYOUT),
        };
        if offset == offset as i64 as i128 { Ok(offset as i64) } else { Err(Fault::OVERFLOW) }
    }

    /// The value of an integer. A dynamic one takes the first of `values`.
    pub const fn next_integer(&self, values: &mut &[i64]) -> i64 {
        let (Form::Dynamic(_), [value, others @ ..]) = (self, *values) else { return self.static_value() };
        *values = others;
        *value
    }
}

struct Sum {
    total: i128,
    fault: Option<Fault>,
}

impl Sum {
    const fn add_modes(&mut self, shape: &Form, stride: &Form, coord: &Form, values: &mut &[i64]) {
        let Form::Node(_, mut parts) = *coord else {
            let (mut index, Some(mut left)) = (coord.next_integer(values), shape.integers()) else { return };
            if index < 0 && left > 1 {
                self.fault = Some(Fault::new(ErrorKind::IndexOutOfRange, NEGATIVE, index, 0));
            }
            return self.add_leaves(shape, stride, &mut index, &mut left);
        };
        let (mut extents, mut strides) = match (shape, stride) {
            (Form::Node(_, extents), Form::Node(_, strides)) => (*extents, *strides),
            _ => (core::slice::from_ref(shape), core::slice::from_ref(stride)),
        };
        while let ([extent, more_extents @ ..], [stride, more_strides @ ..], [part, more_parts @ ..]) =
            (extents, strides, parts)
        {
            self.add_modes(extent, stride, part, values);
            (extents, strides, parts) = (more_extents, more_strides, more_parts);
        }
    }

    /// Each leaf takes its digit of `index`, and the last of those that are `left` takes the rest.
    const fn add_leaves(&mut self, shape: &Form, stride: &Form, index: &mut i64, left: &mut usize) {
        match (*shape, *stride) {
            (Form::Node(_, mut extents), Form::Node(_, mut strides)) => {
                while let ([extent, more_extents @ ..], [stride, more_strides @ ..]) = (extents, strides) {
                    self.add_leaves(extent, stride, index, left);
                    (extents, strides) = (more_extents, more_strides);
                }
            }
            (Form::Static(extent) | Form::Constant(extent), stride) => {
                let extent = if extent > 0 { extent } else { 1 };
                *left -= 1;
                let digit = if *left == 0 { *index } else { *index % extent };
                *index /= extent;
                match stride {
                    Form::Static(step) | Form::Constant(step) => self.total += digit as i128 * step as i128,
                    Form::Node(Kind::Xor, &[Form::Static(mask) | Form::Constant(mask)]) => self.add_mask(digit, mask),
                    _ => {
                        self.fault =
                            Some(Fault::new(ErrorKind::NotRepresentable, "a constant has no coordinate strides", 0, 0))
                    }
                }
            }
            _ => {}
        }
    }

    const fn add_mask(&mut self, digit: i64, mask: i64) {
        match Operator::CarrylessTimes.exact(mask, digit) {
            Some(product) => self.total ^= product as i128,
            None => self.fault = Some(Fault::OVERFLOW),
        }
    }
}
