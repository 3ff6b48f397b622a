//! A term's type as a constant. With the term's dynamic values it is the whole term, so whatever is off the fast path
//! (messages, limits, conversions) is written once here and not compiled again for each type.

mod evaluate;
mod limits;
mod text;
mod tree;

pub use limits::{MAX_LEAVES, MAX_STATIC};
pub use text::Text;
pub use tree::{by_engine, with_tree};

use crate::fault::Fault;

#[derive(Clone, Copy)]
pub enum Form {
    Static(i64),
    /// A `Const`, or what is computed from one.
    Constant(i64),
    /// With the divisor of a `Multiple`, or else 0.
    Dynamic(u32),
    Keep,
    Function,
    Node(Kind, &'static [Form]),
    Refused(&'static Refusal),
}

/// What the children of a node are.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tuple,
    /// Shape and stride.
    Layout,
    Vector,
    Xor,
    Swizzle,
    Composed,
}

/// Why a result is [`Refused`](crate::Refused).
#[derive(Clone, Copy)]
pub struct Refusal {
    pub fault: Fault,
    pub operation: &'static str,
    /// The first operand, and a tuple of the others.
    pub operands: &'static Form,
}

impl Form {
    pub const PLAIN: Form = Form::Dynamic(0);

    pub const fn is_tuple(&self) -> bool {
        matches!(self, Form::Node(Kind::Tuple, _))
    }

    pub const fn is_integer(&self) -> bool {
        matches!(self, Form::Static(_) | Form::Constant(_) | Form::Dynamic(_))
    }

    /// That of a static integer or a constant. Any other term gives a number that is past the limit.
    pub const fn static_value(&self) -> i64 {
        if let Form::Static(value) | Form::Constant(value) = self { *value } else { i64::MAX }
    }

    pub const fn children(&self) -> &'static [Form] {
        if let Form::Node(_, children) = self { children } else { &[] }
    }

    /// The first `N` items of a tuple, where they are static.
    pub const fn static_items<const N: usize>(&self) -> [Option<i64>; N] {
        self.known_items(false)
    }

    /// The same, and perhaps the constants too.
    pub const fn known_items<const N: usize>(&self, with_constants: bool) -> [Option<i64>; N] {
        let (mut items, mut index) = ([None; N], 0);
        while index < N && index < self.children().len() {
            if let (Form::Static(value), _) | (Form::Constant(value), true) = (self.children()[index], with_constants) {
                items[index] = Some(value);
            }
            index += 1;
        }
        items
    }

    /// Whether any stride is an XOR mask or a vector.
    pub const fn has_other_strides(&self) -> bool {
        matches!(self, Form::Node(Kind::Xor | Kind::Vector, _)) || Form::any(self.children(), true)
    }

    pub const fn has_function(&self) -> bool {
        matches!(self, Form::Function) || Form::any(self.children(), false)
    }

    const fn any(forms: &[Form], strides: bool) -> bool {
        let [first, rest @ ..] = forms else { return false };
        (if strides { first.has_other_strides() } else { first.has_function() }) || Form::any(rest, strides)
    }

    /// Whether this is a plain layout with integer strides.
    pub const fn is_strided(&self) -> bool {
        matches!(self, Form::Node(Kind::Layout, _)) && !self.has_other_strides()
    }

    /// Whether this is a layout of offsets, with no outer functions but swizzles.
    pub const fn has_known_range(&self) -> bool {
        match self {
            Form::Node(Kind::Composed, [Form::Node(Kind::Swizzle, _), _, inner]) => inner.has_known_range(),
            _ => matches!(self, Form::Node(Kind::Layout, _)),
        }
    }

    /// The number of integers in a nest of tuples, unless it holds anything else.
    pub const fn integers(&self) -> Option<usize> {
        let (mut count, mut children) = (0, self.children());
        while let [child, rest @ ..] = children {
            let Some(more) = child.integers() else { return None };
            (count, children) = (count + more, rest);
        }
        match self {
            Form::Static(_) | Form::Constant(_) | Form::Dynamic(_) => Some(1),
            Form::Node(Kind::Tuple, _) => Some(count),
            _ => None,
        }
    }

    /// The product of the integers in a shape that are not dynamic, if it fits.
    pub const fn known_size(&self) -> Option<isize> {
        let (mut size, mut children) = (1_i128, self.children());
        while let [child, rest @ ..] = children {
            let more = if let Some(more) = child.known_size() { more as i128 } else { i128::MAX };
            (size, children) = (size.saturating_mul(more), rest);
        }
        if let Form::Static(extent) | Form::Constant(extent) = self {
            size = *extent as i128;
        }
        if size <= isize::MAX as i128 { Some(size as isize) } else { None }
    }

    /// For a static swizzle over a static layout with no negative stride, the least power of two whose multiples pass
    /// through it unchanged. Otherwise 0.
    pub const fn swizzle_period(&self) -> i64 {
        match self {
            Form::Node(
                Kind::Composed,
                [Form::Node(Kind::Swizzle, fields), Form::Static(_) | Form::Dynamic(_), inner],
            ) if inner.is_strided() && inner.is_static_and_rising() => {
                let [Form::Static(bits), Form::Static(base), Form::Static(shift)] = fields else { return 0 };
                1 << (*bits + *base + shift.abs())
            }
            _ => 0,
        }
    }

    const fn is_static_and_rising(&self) -> bool {
        let mut children = self.children();
        while let [child, rest @ ..] = children {
            if !child.is_static_and_rising() {
                return false;
            }
            children = rest;
        }
        matches!(self, Form::Static(0..) | Form::Node(..))
    }

    pub const fn dynamic_integers(&self) -> usize {
        let (mut count, mut children) = (matches!(self, Form::Dynamic(_)) as usize, self.children());
        while let [child, rest @ ..] = children {
            (count, children) = (count + child.dynamic_integers(), rest);
        }
        count
    }

    /// A bit for each of its first 128 integers, which is set if that is dynamic.
    pub const fn dynamic_marks(&self) -> u128 {
        self.mark_dynamic((0, 0)).0
    }

    const fn mark_dynamic(&self, (mut marks, mut count): (u128, u32)) -> (u128, u32) {
        let mut children = self.children();
        while let [child, rest @ ..] = children {
            ((marks, count), children) = (child.mark_dynamic((marks, count)), rest);
        }
        (marks | (matches!(self, Form::Dynamic(_)) as u128).unbounded_shl(count), count + self.is_integer() as u32)
    }

    pub const fn has_multiple(&self) -> bool {
        let mut children = self.children();
        while let [child, rest @ ..] = children {
            if child.has_multiple() {
                return true;
            }
            children = rest;
        }
        matches!(self, Form::Dynamic(1..))
    }

    pub const fn has_constant(&self) -> bool {
        let Form::Node(_, mut children) = *self else { return matches!(self, Form::Constant(_)) };
        while let [child, rest @ ..] = children {
            if child.has_constant() {
                return true;
            }
            children = rest;
        }
        false
    }

    /// The first refusal anywhere inside.
    pub const fn refusal(&self) -> Option<&'static Refusal> {
        if let Form::Refused(refusal) = self {
            return Some(refusal);
        }
        let mut children = self.children();
        while let [child, rest @ ..] = children {
            if let Some(refusal) = child.refusal() {
                return Some(refusal);
            }
            children = rest;
        }
        None
    }
}
