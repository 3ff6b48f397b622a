//! What makes a type invalid, checked at compile time.

use super::{Form, Kind};
use crate::fault::{ErrorKind::*, Fault};

/// The greatest magnitude of a static integer.
pub const MAX_STATIC: i64 = 1 << 40;
/// The most leaves in a typed layout.
pub const MAX_LEAVES: i64 = 64;
/// The deepest nesting of a typed layout.
pub const MAX_DEPTH: i64 = 8;

impl Form {
    /// The first reason why no term of this type may exist.
    pub const fn problem(&self) -> Option<Fault> {
        match *self {
            Form::Static(value) | Form::Constant(value) if value > MAX_STATIC || value < -MAX_STATIC => {
                Some(Fault::new(Overflow, "a static value is past the limit of 2^40", 0, 0))
            }
            Form::Refused(refusal) => Some(refusal.fault),
            Form::Node(Kind::Layout, [shape, stride]) => {
                let mut leaves = 0;
                match layout_problem(shape, stride, 0, &mut leaves) {
                    None if leaves > MAX_LEAVES => {
                        Some(Fault::new(Limit, "{} leaves are past the limit of {}", leaves, MAX_LEAVES))
                    }
                    found => found,
                }
            }
            Form::Node(Kind::Swizzle, &[Form::Static(bits), Form::Static(base), Form::Static(shift)]) => {
                Fault::of_swizzle(bits, base, shift)
            }
            Form::Node(Kind::Composed, [_, offset, _]) if !offset.is_vector_component() => match offset.problem() {
                None => Some(Fault::new(RankMismatch, "an offset is an integer or a tuple of them", 0, 0)),
                found => found,
            },
            Form::Node(_, mut children) => {
                while let [child, rest @ ..] = children {
                    if let Some(fault) = child.problem() {
                        return Some(fault);
                    }
                    children = rest;
                }
                None
            }
            _ => None,
        }
    }

    const fn is_vector_component(&self) -> bool {
        let mut children = self.children();
        while let [child, rest @ ..] = children {
            if !child.is_vector_component() {
                return false;
            }
            children = rest;
        }
        self.is_integer() || self.is_tuple()
    }
}

const fn layout_problem(shape: &Form, stride: &Form, depth: i64, leaves: &mut i64) -> Option<Fault> {
    match (*shape, *stride) {
        (Form::Static(0..=MAX_STATIC) | Form::Dynamic(_), Form::Static(0..=MAX_STATIC) | Form::Dynamic(_)) => {
            *leaves += 1;
            None
        }
        (Form::Node(Kind::Tuple, mut extents), Form::Node(Kind::Tuple, mut strides)) => {
            if extents.len() != strides.len() {
                return Some(Fault::unequal_ranks(extents.len() as i64, strides.len() as i64));
            }
            if depth == MAX_DEPTH {
                return Some(Fault::new(Limit, "the nesting is past the limit of depth {}", MAX_DEPTH, 0));
            }
            while let ([extent, other_extents @ ..], [stride, other_strides @ ..]) = (extents, strides) {
                if let Some(fault) = layout_problem(extent, stride, depth + 1, leaves) {
                    return Some(fault);
                }
                (extents, strides) = (other_extents, other_strides);
            }
            None
        }
        _ => {
            *leaves += 1;
            leaf_problem(shape, stride)
        }
    }
}

const fn leaf_problem(extent: &Form, stride: &Form) -> Option<Fault> {
    if let (Some(fault), _) | (_, Some(fault)) = (extent.problem(), stride.problem()) {
        return Some(fault);
    }
    Some(match (extent, stride) {
        (&(Form::Static(extent @ ..0) | Form::Constant(extent @ ..0)), _) => Fault::negative_extent(extent),
        (Form::Node(Kind::Tuple, _), _) | (_, Form::Node(Kind::Tuple, _)) => Fault::NOT_CONGRUENT,
        (_, stride) if extent.is_integer() => match stride {
            Form::Node(Kind::Xor, [Form::Static(0..) | Form::Constant(0..) | Form::Dynamic(_)]) => return None,
            _ if stride.is_integer() => return None,
            Form::Node(Kind::Vector, [items]) if items.is_tuple() && items.is_vector_component() => return None,
            _ => Fault::NO_STRIDE,
        },
        _ => Fault::NO_EXTENT,
    })
}

impl Fault {
    /// Why `Sw<bits,base,shift>` is no swizzle.
    pub const fn of_swizzle(bits: i64, base: i64, shift: i64) -> Option<Fault> {
        let end = bits.saturating_add(base).saturating_add(shift.saturating_abs());
        if bits < 0 || base < 0 || end > 40 {
            Some(Fault::new(Limit, "the fields of a swizzle must lie in bits 0 to 39", 0, 0))
        } else if shift.abs() < bits {
            Some(Fault::new(NonInjective, "fields of {} bits overlap at a shift of {}", bits, shift))
        } else {
            None
        }
    }
}
