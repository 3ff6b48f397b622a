//! Tiled-strided layouts, the model of IRON and of snaxc's `#tsl` attribute.
//!
//! Each dimension is a list of levels, **outermost first**; CuTe lists the same leaves innermost first.
//!
//! ```
//! use cute_algebra::tsl::TiledStrided;
//!
//! let tiled = TiledStrided::tiled_2d(8, 8, 4, 4)?;
//! assert_eq!(tiled.to_string(), "[2, 4] -> (32, 4), [2, 4] -> (16, 1)");
//! assert_eq!(tiled.to_layout()?.to_string(), "((4,2),(4,2)):((4,32),(1,16))");
//! assert_eq!(tiled.index(&[5, 6])?, 54);
//! # Ok::<(), cute_algebra::Error>(())
//! ```

mod cute;
mod text;

use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::{analysis, dynamic::DynLayout};
use alloc::{vec, vec::Vec};

/// The most values that [`TiledStrided::all_values`] lists.
const MAX_VALUES: usize = 1 << 20;

/// `bound` elements or tiles, `step` elements apart. `None` is a value that is known only at run time, written `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    /// How many there are.
    pub bound: Option<i64>,
    /// The distance between two of them, in elements.
    pub step: Option<i64>,
}

/// The levels of each dimension, and an offset.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TiledStrided {
    dimensions: Vec<Vec<Level>>,
    offset: Option<i64>,
}

impl Level {
    /// A level whose numbers are both known.
    #[must_use]
    pub const fn new(bound: i64, step: i64) -> Level {
        Level { bound: Some(bound), step: Some(step) }
    }

    /// The step of a level that continues this one.
    #[inline]
    fn span(self) -> Option<i64> {
        self.bound?.checked_mul(self.step?)
    }
}

impl TiledStrided {
    /// The layout with these levels, outermost first. It needs a dimension, a level in each, and no negative bound.
    #[inline]
    pub fn new(dimensions: Vec<Vec<Level>>, offset: Option<i64>) -> Result<TiledStrided, Error> {
        if dimensions.is_empty() || dimensions.iter().any(Vec::is_empty) {
            let reason = "a tiled-strided layout needs a dimension, and each dimension a level";
            return Err(Error::written(ErrorKind::RankMismatch, reason));
        }
        match dimensions.iter().flatten().find_map(|level| level.bound.filter(|bound| *bound < 0)) {
            Some(bound) => Err(Error::in_context(Fault::negative_extent(bound), "TiledStrided::new")),
            None => Ok(TiledStrided { dimensions, offset }),
        }
    }

    /// A matrix stored tile by tile: [`Layout::tiled_2d`](crate::Layout::tiled_2d), which is its typed form.
    #[inline]
    pub fn tiled_2d(rows: i64, cols: i64, row_unit: i64, col_unit: i64) -> Result<TiledStrided, Error> {
        TiledStrided::from_layout(DynLayout::tiled_2d([rows, cols], [row_unit, col_unit])?, 0)
    }

    /// Splits each dimension of a plain strided layout into levels with the given bounds, outermost first.
    #[inline]
    pub fn from_strides(
        strides: &[Option<i64>],
        bounds: &[Vec<Option<i64>>],
        offset: Option<i64>,
    ) -> Result<Self, Error> {
        if strides.len() != bounds.len() {
            return Err(Error::in_context(
                Fault::unequal_ranks(bounds.len() as i64, strides.len() as i64),
                "from_strides",
            ));
        }
        let mut dimensions = Vec::new();
        for (&stride, bounds) in strides.iter().zip(bounds) {
            let mut levels: Vec<Level> = Vec::new();
            for &bound in bounds.iter().rev() {
                let step = match levels.first() {
                    Some(inner @ Level { bound: Some(_), step: Some(_) }) => {
                        Some(inner.span().ok_or_else(|| Error::in_context(Fault::OVERFLOW, "from_strides"))?)
                    }
                    Some(_) => None,
                    None => stride,
                };
                levels.insert(0, Level { bound, step });
            }
            dimensions.push(levels);
        }
        TiledStrided::new(dimensions, offset)
    }

    /// The levels of each dimension, outermost first.
    #[must_use]
    #[inline]
    pub fn dimensions(&self) -> &[Vec<Level>] {
        &self.dimensions
    }

    /// Where the first element is.
    #[must_use]
    #[inline]
    pub fn offset(&self) -> Option<i64> {
        self.offset
    }

    /// Puts `values` in the places of the `?`, in the order of the text.
    #[inline]
    pub fn with_values(&self, values: &[i64]) -> Result<TiledStrided, Error> {
        let (mut filled, mut places) = (self.clone(), 0);
        let mut fill = |place: &mut Option<i64>| {
            if place.is_none() {
                *place = values.get(places).copied();
                places += 1;
            }
        };
        for levels in &mut filled.dimensions {
            levels.iter_mut().for_each(|level| fill(&mut level.bound));
            levels.iter_mut().for_each(|level| fill(&mut level.step));
        }
        fill(&mut filled.offset);
        if places != values.len() {
            let reason = format_args!("with_values: {} values were given for {places} places", values.len());
            return Err(Error::written(ErrorKind::RankMismatch, reason));
        }
        TiledStrided::new(filled.dimensions, filled.offset)
    }

    /// The position of an element, without the layout's offset.
    #[inline]
    pub fn index(&self, coord: &[i64]) -> Result<isize, Error> {
        self.to_layout()?.at(coord)
    }

    /// The position of every element in row-major order, without the layout's offset. There may be up to 2²⁰.
    #[inline]
    pub fn all_values(&self) -> Result<Vec<isize>, Error> {
        let backwards: Vec<_> = (0..self.dimensions.len()).rev().collect();
        let row_major = self.to_layout()?.select(backwards)?.coalesce()?;
        match row_major.size()? {
            size @ ..=MAX_VALUES => (0..size).map(|index| row_major.at(index)).collect(),
            size => {
                Err(Error::written(ErrorKind::Limit, format_args!("{size} values are past the limit of {MAX_VALUES}")))
            }
        }
    }

    /// The same function with levels of bound 1 dropped and levels that continue each other merged. As in snaxc, the
    /// innermost level stays, and so does any with a `?`.
    #[must_use]
    #[inline]
    pub fn canonicalize(&self) -> TiledStrided {
        let simplify = |levels: &Vec<Level>| {
            let mut kept: Vec<Level> = Vec::new();
            for &level in levels.iter().rev() {
                let merged = |inner: &Level| {
                    inner.bound?.checked_mul(level.bound?).filter(|_| Some(inner.span()) == level.step.map(Some))
                };
                match kept.first_mut() {
                    Some(_) if level.bound == Some(1) => {}
                    Some(inner) if merged(inner).is_some() => inner.bound = merged(inner),
                    _ => kept.insert(0, level),
                }
            }
            kept
        };
        TiledStrided { dimensions: self.dimensions.iter().map(simplify).collect(), offset: self.offset }
    }

    /// Whether the elements fill a range that starts at the offset, each place once.
    #[inline]
    pub fn is_dense(&self) -> Result<bool, Error> {
        analysis::is_bijective(self.to_layout()?)
    }

    /// Whether two elements share a place.
    #[inline]
    pub fn self_overlaps(&self) -> Result<bool, Error> {
        analysis::is_injective(self.to_layout()?).map(|injective| !injective)
    }

    /// The levels, innermost first, that are equal in both layouts and follow each other without a gap from a step of
    /// `first_step` on. If there are none, it is one level of bound 1.
    #[must_use]
    #[inline]
    pub fn largest_common_contiguous_block(&self, other: &TiledStrided, first_step: i64) -> Vec<Level> {
        let pairs = self.dimensions.iter().zip(&other.dimensions).flat_map(|(own, others)| own.iter().zip(others));
        let mut common: Vec<Level> = pairs.filter(|(own, other)| own == other).map(|(own, _)| *own).collect();
        let (mut block, mut step) = (Vec::new(), Some(first_step));
        while let Some(place) = common.iter().position(|level| step.is_some() && level.step == step) {
            step = common[place].span();
            block.push(common.remove(place));
        }
        if block.is_empty() { vec![Level::new(1, first_step)] } else { block }
    }
}
