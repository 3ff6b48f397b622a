//! Who touches which element of a tile.

use super::{MAX_TRIED, offsets, size, too_many};
use crate::atom::{AnyTiledCopy, CopyAtom, Space, TiledCopy};
use crate::dynamic::call::apply;
use crate::dynamic::{AsTree, DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::layout::{AnyLayout, Term, Tiler};
use crate::symbolic::operations as op;
use crate::tensor::ThreadValue;
use alloc::vec::Vec;

/// The way in which threads read or write a tile. It is sealed.
///
/// - A layout, typed or run-time, from `(thread, value)` to the column-major index in the whole tile.
/// - A [`ThreadValue`], such as an MMA's `layout_a()`. Its own tile repeats over a larger one.
/// - A [`TiledCopy`], on its side in memory. Its atom fixes the vectors; the other two take the widest that they can.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which thread touches which element",
    note = "give a thread-value layout or a tiled copy; for a tiled MMA choose a matrix, as in `mma.layout_a()`"
)]
pub trait Access: AccessRepr {}

#[diagnostic::do_not_recommend]
impl<T: AccessRepr> Access for T {}

pub trait AccessRepr {
    fn pattern(this: &Self) -> Result<Pattern, Error>;
}

#[derive(Clone)]
pub struct Pattern {
    /// Without one, `layout` counts in the whole tile.
    pub tile: Option<DynTerm>,
    pub layout: DynLayout,
    /// The bytes of an element and of a vector, where an instruction fixes them.
    pub atom: Option<(usize, usize)>,
}

impl AccessRepr for Pattern {
    #[inline]
    fn pattern(this: &Self) -> Result<Pattern, Error> {
        Ok(this.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<T: AsTree> AccessRepr for T {
    fn pattern(this: &Self) -> Result<Pattern, Error> {
        Ok(Pattern { tile: None, layout: DynLayout::from_operand(this)?, atom: None })
    }
}

impl<T: Tiler, V: AnyLayout> AccessRepr for ThreadValue<T, V> {
    fn pattern(this: &Self) -> Result<Pattern, Error> {
        Ok(Pattern { tile: Some(DynTerm::new(this.tile)?), layout: this.layout.to_dyn()?, atom: None })
    }
}

impl<Atom: CopyAtom, S, D, R> AccessRepr for TiledCopy<Atom, S, D, R>
where
    Self: AnyTiledCopy,
{
    fn pattern(this: &Self) -> Result<Pattern, Error> {
        let (pattern, bytes) = match Atom::FROM {
            Space::Registers => (AccessRepr::pattern(&this.layout_d())?, Atom::Target::STATIC.to_dyn()?),
            _ => (AccessRepr::pattern(&this.layout_s())?, Atom::Source::STATIC.to_dyn()?),
        };
        Ok(Pattern { atom: Some((size_of::<Atom::Element>(), bytes.mode(1)?.size()?)), ..pattern })
    }
}

/// A pattern laid over a layout.
pub(super) struct Laid<'p> {
    pattern: &'p Pattern,
    pub threads: usize,
    pub values: usize,
    /// How often the pattern's tile repeats.
    repeats: usize,
    /// The layout as `(index in the pattern's tile, repeat)`.
    divided: DynLayout,
    tile_size: usize,
}

impl Pattern {
    #[inline]
    pub(super) fn over(&self, name: &str, layout: DynLayout, element_bytes: usize) -> Result<Laid<'_>, Error> {
        let refuse =
            |kind, reason: &dyn core::fmt::Display| Err(Error::written(kind, format_args!("{name}: {reason}")));
        if let Some((own, _)) = self.atom.filter(|(own, _)| *own != element_bytes) {
            return refuse(
                ErrorKind::SizeMismatch,
                &format_args!("the copy's elements have {own} bytes, not {element_bytes}"),
            );
        }
        if self.layout.rank() != 2 {
            return refuse(
                ErrorKind::RankMismatch,
                &format_args!("{:.200} has not the two modes (thread, value)", self.layout),
            );
        }
        let divided = match &self.tile {
            Some(tile) => {
                apply::<op::CheckDivide, usize>(&[&DynLayout::column_major(&layout)?, tile])?;
                layout.zipped_divide(tile)?
            }
            None => layout.with_shape([size(&layout)?, 1])?,
        };
        let count = |layout: &DynLayout, mode| layout.mode(mode)?.size();
        let (threads, values) = (count(&self.layout, 0)?, count(&self.layout, 1)?);
        Ok(Laid {
            pattern: self,
            threads,
            values,
            tile_size: count(&divided, 0)?,
            repeats: count(&divided, 1)?,
            divided,
        })
    }
}

impl Laid<'_> {
    #[inline]
    fn index_in_tile(&self, index: isize, thread: usize, value: usize) -> Result<usize, Error> {
        usize::try_from(index).ok().filter(|index| *index < self.tile_size).ok_or_else(|| {
            let reason = format_args!("value {value} of thread {thread} is at {index}, outside the tile");
            Error::written(ErrorKind::IndexOutOfRange, reason)
        })
    }

    /// The offset of a value in the first tile.
    #[inline]
    pub fn offset(&self, thread: usize, value: usize) -> Result<isize, Error> {
        self.divided.at([self.index_in_tile(self.pattern.layout.at([thread, value])?, thread, value)?, 0])
    }

    /// The offsets of all threads, then all values, then all repeats.
    #[inline]
    pub fn offsets(&self) -> Result<Vec<isize>, Error> {
        let count = self.threads.saturating_mul(self.values).saturating_mul(self.repeats);
        if count > MAX_TRIED {
            return Err(too_many(count));
        }
        let in_tile = |(number, index)| self.index_in_tile(index, number % self.threads, number / self.threads);
        let indices =
            offsets(&self.pattern.layout)?.into_iter().enumerate().map(in_tile).collect::<Result<Vec<_>, _>>()?;
        let tiles = offsets(&self.divided)?;
        Ok(tiles.chunks(self.tile_size.max(1)).flat_map(|tile| indices.iter().map(|&index| tile[index])).collect())
    }
}
