//! A layout without its type, from which the emulator finds the coordinate of an address.
#![allow(unsafe_code)]

use crate::form::Form;
use crate::layout::walk::{offset_at, visit_leaves};
use crate::layout::{AnyLayout, ShapeOf};
use crate::symbolic::Repr;
use std::{rc::Rc, vec::Vec};

pub trait Geometry {
    fn mode_sizes(&self) -> Vec<usize>;
    /// The offset at a 1-D index.
    fn offset(&self, index: usize) -> isize;
}

struct Erased<L>(L);

impl<L: AnyLayout> Geometry for Erased<L> {
    fn mode_sizes(&self) -> Vec<usize> {
        let (shape, mut extents) = (self.0.shape(), Vec::new());
        visit_leaves(shape, shape, &mut |extent, _| extents.push(extent as usize));
        by_modes(&<ShapeOf<L>>::FORM, &extents)
    }

    fn offset(&self, index: usize) -> isize {
        offset_at(self.0, index as i64)
    }
}

#[inline]
fn by_modes(shape: &Form, extents: &[usize]) -> Vec<usize> {
    #[inline]
    fn size(mode: &Form, extents: &mut core::slice::Iter<'_, usize>) -> usize {
        match mode.is_tuple() {
            true => mode.children().iter().map(|child| size(child, extents)).product(),
            false => extents.next().copied().unwrap_or(1),
        }
    }
    let (modes, mut extents) =
        (if shape.is_tuple() { shape.children() } else { core::slice::from_ref(shape) }, extents.iter());
    modes.iter().map(|mode| size(mode, &mut extents)).collect()
}

/// A layout with a user's function has none.
pub fn of<L: AnyLayout>(layout: L) -> Option<Rc<dyn Geometry>> {
    if const { L::FORM.has_function() } {
        return None;
    }
    // SAFETY: any other layout is only numbers, and borrows nothing.
    Some(unsafe { core::mem::transmute::<Rc<dyn Geometry + '_>, Rc<dyn Geometry>>(Rc::new(Erased(layout))) })
}
