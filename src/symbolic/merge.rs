//! A second try for a composition that fails at run time, on leaves that are merged by their values.
//!
//! The types of `(3,4):(_1,3)` cannot know that it is `12:1`. Its dynamic integers can say so, though: `(1,12):(_1,1)` has
//! the same type and is the same function, also past its end. So the code that failed runs again on those.
//!
//! A `Multiple<3>` cannot hold that 1. Then the leaf keeps 3 elements, and if that fails too, it takes all: `(12,1):(_1,12)`.

use super::multiple::is_multiple;
use crate::fault::Obstacle;
use crate::form::{Form, Kind};

/// How the second operand of an operation reads the first.
#[derive(Clone, Copy)]
pub enum Merging {
    Never,
    /// As a tiler, which also takes the size of each mode.
    Dividing,
    /// As a tiler, to which the last extent of a mode does not matter.
    Selecting,
    /// By the 1-D index, to which the last extent does not matter.
    Reshaping,
}

/// An integer of the layout.
#[derive(Clone, Copy)]
enum Slot {
    Static(i64),
    /// Its number, and its divisor if it is a `Multiple`.
    Input(usize, u32),
}

#[derive(Clone, Copy)]
struct Leaf {
    extent: Slot,
    stride: Slot,
}

/// Two neighbours in a mode that is read by its 1-D index.
#[derive(Clone, Copy)]
struct Joint {
    inner: Leaf,
    outer: Leaf,
    ends_mode: bool,
}

/// All the joints of a layout, from left to right.
pub struct Joints {
    joints: [Joint; Joints::MOST],
    len: usize,
    merging: Merging,
    /// The numbers of the next dynamic extent and stride.
    next: (usize, usize),
    /// The leaf before, within one mode.
    open: Option<Leaf>,
}

impl Joints {
    const MOST: usize = 64;

    /// The joints in the first of `operands`, which must have integer strides.
    pub const fn of(operands: &Form, merging: Merging) -> Joints {
        let none = Leaf { extent: Slot::Static(1), stride: Slot::Static(0) };
        let joints = [Joint { inner: none, outer: none, ends_mode: false }; _];
        let mut found = Joints { joints, len: 0, merging, next: (0, 0), open: None };
        if let [layout @ Form::Node(Kind::Layout, [shape, stride]), Form::Node(_, [tiler, ..])] = operands.children()
            && layout.is_strided()
        {
            found.next.1 = shape.dynamic_integers();
            found.visit(shape, stride, if matches!(merging, Merging::Reshaping) { &Form::PLAIN } else { tiler });
        }
        found
    }

    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    const fn visit(&mut self, shape: &Form, stride: &Form, tiler: &Form) {
        let (extents, strides, parts) = (shape.children(), stride.children(), tiler.children());
        if tiler.is_tuple() && shape.is_tuple() {
            let mut mode = 0;
            while mode < extents.len() && mode < strides.len() {
                self.visit(&extents[mode], &strides[mode], if mode < parts.len() { &parts[mode] } else { &Form::Keep });
                mode += 1;
            }
        } else if tiler.is_integer() || tiler.is_strided() {
            self.open = None;
            self.join(shape, stride, true);
        } else {
            self.next = (self.next.0 + shape.dynamic_integers(), self.next.1 + stride.dynamic_integers());
        }
    }

    const fn join(&mut self, shape: &Form, stride: &Form, ends_mode: bool) {
        if shape.is_tuple() {
            let (mut extents, mut strides) = (shape.children(), stride.children());
            while let ([extent, more_extents @ ..], [stride, more_strides @ ..]) = (extents, strides) {
                self.join(extent, stride, ends_mode && more_extents.is_empty());
                (extents, strides) = (more_extents, more_strides);
            }
            return;
        }
        let outer = Leaf { extent: Slot::of(shape, &mut self.next.0), stride: Slot::of(stride, &mut self.next.1) };
        if matches!(outer.extent, Slot::Static(1)) && !ends_mode {
            return;
        }
        // The algebra has merged what is all static, and what it can of constants.
        if let Some(inner) = self.open
            && !matches!(
                (inner.extent, inner.stride, outer.stride),
                (Slot::Static(_), Slot::Static(_), Slot::Static(_))
            )
            && self.len < Joints::MOST
        {
            self.joints[self.len] = Joint { inner, outer, ends_mode };
            self.len += 1;
        }
        self.open = Some(outer);
    }

    /// Moves each leaf's elements into the next one, where that continues it, or with `inward` the other way. It gives what
    /// stood in the way of any such move. No extent grows past `greatest`.
    #[inline(always)]
    pub fn merge(&self, inputs: &mut [i64], greatest: i64, inward: bool) -> Option<Obstacle> {
        let mut obstacle = None;
        for turn in 0..self.len {
            let Joint { inner, outer, ends_mode } = self.joints[if inward { self.len - 1 - turn } else { turn }];
            let (extent, stride) = (inner.extent.read(inputs), inner.stride.read(inputs));
            let (count, step) = (outer.extent.read(inputs), outer.stride.read(inputs));
            // The stride of a last leaf counts even at an extent of 1, as it decides the values past the end.
            let continues = extent.checked_mul(stride) == Some(step) || (count == 1 && !ends_mode);
            let joined = extent.checked_mul(count).filter(|joined| (1..=greatest).contains(joined));
            let (Some(joined), true) = (joined, continues && extent > 1) else { continue };
            let size_counts = !ends_mode || matches!(self.merging, Merging::Dividing);
            let kept = match inward {
                true => joined / if size_counts { outer.extent.least() } else { 1 },
                false => inner.extent.least(),
            };
            let Some(step) = kept.checked_mul(stride).filter(|step| (-greatest..=greatest).contains(step)) else {
                continue;
            };
            let changes = [(inner.extent, kept), (outer.stride, step), (outer.extent, joined / kept)];
            match changes[..if size_counts { 3 } else { 2 }].iter().find(|(slot, value)| !slot.holds(*value)) {
                Some((Slot::Static(_), _)) => obstacle = Some(Obstacle::Static),
                Some(_) => obstacle = Some(Obstacle::Multiple),
                None => {
                    changes.iter().for_each(|(slot, value)| slot.write(inputs, *value));
                    obstacle = obstacle.or((kept > 1).then_some(Obstacle::Multiple));
                }
            }
        }
        obstacle
    }
}

impl Slot {
    const fn of(integer: &Form, next: &mut usize) -> Slot {
        if let Form::Static(value) | Form::Constant(value) = integer {
            return Slot::Static(*value);
        }
        *next += 1;
        Slot::Input(*next - 1, if let Form::Dynamic(divisor) = integer { *divisor } else { 0 })
    }

    #[inline(always)]
    fn read(self, inputs: &[i64]) -> i64 {
        match self {
            Slot::Static(value) => value,
            Slot::Input(index, _) => inputs[index],
        }
    }

    /// The least extent that a dynamic integer can hold without being empty.
    #[inline(always)]
    fn least(self) -> i64 {
        if let Slot::Input(_, divisor @ 1..) = self { divisor.into() } else { 1 }
    }

    #[inline(always)]
    fn holds(self, wanted: i64) -> bool {
        match self {
            Slot::Static(value) => value == wanted,
            Slot::Input(_, divisor) => divisor == 0 || is_multiple(wanted, divisor),
        }
    }

    /// A value that it cannot hold leaves it as it is.
    #[inline(always)]
    fn write(self, inputs: &mut [i64], value: i64) {
        if let (Slot::Input(index, _), true) = (self, self.holds(value)) {
            inputs[index] = value;
        }
    }
}
