//! To and from CuTe's layouts.

use super::text::Number;
use super::{Level, TiledStrided};
use crate::dynamic::{DynLayout, Operand, call::compute};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

impl TiledStrided {
    /// One dimension for each top-level mode of a layout with integer strides, and one level for each of its leaves.
    pub fn from_layout(layout: impl Operand, offset: i64) -> Result<TiledStrided, Error> {
        let dimensions = compute("TiledStrided::from_layout", &[&layout], &|engine, [layout, ..]| {
            let level = |leaf: crate::engine::Leaf<'_>| match leaf.stride.is_num() {
                true => Ok(Level::new(leaf.extent.value(), leaf.stride.num().value())),
                false => Err(Fault::new(ErrorKind::NotRepresentable, "only an integer stride is a step", 0, 0)),
            };
            let modes = engine.modes(engine.as_layout(layout)?).into_iter();
            modes.map(|mode| engine.leaves(mode).into_iter().rev().map(level).collect()).collect()
        })?;
        TiledStrided::new(dimensions, Some(offset))
    }

    /// The same function as a CuTe layout, without the offset. It refuses a `?`: see [`with_values`](Self::with_values).
    #[inline]
    pub fn to_layout(&self) -> Result<DynLayout, Error> {
        let mut modes = Vec::new();
        for levels in &self.dimensions {
            let known: Option<(Vec<_>, Vec<_>)> =
                levels.iter().rev().map(|level| level.bound.zip(level.step)).collect();
            let Some((extents, strides)) = known else {
                let reason = format_args!("to_layout({self:.200}): a bound or a step is known only at run time");
                return Err(Error::written(ErrorKind::NotRepresentable, reason));
            };
            modes.push(if let [extent] = extents[..] {
                DynLayout::new(extent, strides[0])
            } else {
                DynLayout::new(extents, strides)
            }?);
        }
        DynLayout::concat(modes)
    }

    /// The text of [`to_layout`](Self::to_layout), in which a `?` may stay.
    #[must_use]
    #[inline]
    pub fn cute_notation(&self) -> String {
        let side = |number: fn(&Level) -> Option<i64>| {
            let mode = |levels: &Vec<Level>| {
                let leaves: Vec<_> = levels.iter().rev().map(|level| Number(number(level)).to_string()).collect();
                if let [leaf] = &leaves[..] { leaf.clone() } else { format!("({})", leaves.join(",")) }
            };
            self.dimensions.iter().map(mode).collect::<Vec<_>>().join(",")
        };
        format!("({}):({})", side(|level| level.bound), side(|level| level.step))
    }
}
