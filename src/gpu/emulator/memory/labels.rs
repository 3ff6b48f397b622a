//! What a report calls some memory, and the element at an address.

use crate::tensor::watch::Geometry;
use core::ops::Range;
use std::{format, rc::Rc, string::String, string::ToString, vec::Vec};

/// A report looks through so many elements for a coordinate.
const MOST_TRIED: usize = 1 << 28;

/// A buffer or a shared tensor. Its addresses count from the start of its buffer, or of shared memory.
#[derive(Clone)]
pub struct Label {
    pub name: String,
    pub element_bytes: usize,
    /// Where its offset 0 is.
    pub origin: usize,
    pub bytes: Range<usize>,
    /// A buffer has none until a view of it is made.
    pub geometry: Option<Rc<dyn Geometry>>,
}

impl Label {
    /// The name with the coordinate of the element that has this byte, as in `staged[(3, 7)]`.
    #[cold]
    #[inline]
    pub fn element_at(&self, byte: usize) -> String {
        let (name, size) = (&self.name, self.element_bytes.max(1));
        let offset = (byte as isize - self.origin as isize).div_euclid(size as isize);
        let found = self.geometry.as_ref().and_then(|geometry| {
            let sizes = geometry.mode_sizes();
            let mut index =
                (0..sizes.iter().product::<usize>().min(MOST_TRIED)).find(|&at| geometry.offset(at) == offset)?;
            let next = |size: &usize| {
                let own = index % size;
                index /= size;
                own.to_string()
            };
            Some(sizes.iter().map(next).collect::<Vec<_>>())
        });
        match found.as_deref() {
            Some([only]) => format!("{name}[{only}]"),
            Some(coord) => format!("{name}[({})]", coord.join(", ")),
            None => format!("element {} of {name}", byte.saturating_sub(self.bytes.start.min(self.origin)) / size),
        }
    }

    /// The first byte of each element.
    #[inline]
    pub fn elements(&self) -> impl Iterator<Item = usize> {
        let whole = || self.bytes.len() / self.element_bytes.max(1);
        let count = self.geometry.as_ref().map_or_else(whole, |geometry| geometry.mode_sizes().iter().product());
        (0..count).map(|index| {
            let offset = self.geometry.as_ref().map_or(index as isize, |geometry| geometry.offset(index));
            self.origin.wrapping_add_signed(offset * self.element_bytes as isize)
        })
    }
}
