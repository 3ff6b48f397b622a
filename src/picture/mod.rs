//! Drawing a layout as a grid.

mod latex;
mod svg;
mod table;

use crate::dynamic::call::{apply, build, compute};
use crate::dynamic::{AsTree, DynTerm, Operand};
use crate::engine::{Marks, Notation};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::symbolic::operations::{Crd2idx, Rank, Size};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

/// The most cells in a picture, and the most pairs of thread and value behind one.
pub(crate) const MAX_CELLS: usize = 1 << 16;
/// The most characters in all cells, which coordinate strides could otherwise make huge.
const MAX_CHARACTERS: usize = 32 * MAX_CELLS;

/// Light colours, which black text can be read on. Neighbours in the list differ clearly.
const PALETTE: [[u8; 3]; 8] = [
    [0xbf, 0xd8, 0xf7],
    [0xfb, 0xd9, 0xb0],
    [0xc3, 0xea, 0xc0],
    [0xf6, 0xc2, 0xc6],
    [0xdc, 0xcd, 0xf3],
    [0xf5, 0xf0, 0xac],
    [0xb6, 0xea, 0xe6],
    [0xe2, 0xe2, 0xe2],
];
const WHITE: [u8; 3] = [0xff; 3];

/// A layout drawn as a grid of up to 65,536 cells: mode 0 runs down, and mode 1 across.
///
/// ```
/// # use cute_algebra::{Picture, prelude::*};
/// let table = Picture::new(layout!((2, 3) : (3, 1)))?.text();
/// assert_eq!(table, "\
/// (2,3):(3,1)
///     0   1   2
///   +---+---+---+
/// 0 | 0 | 1 | 2 |
///   +---+---+---+
/// 1 | 3 | 4 | 5 |
///   +---+---+---+
/// ");
/// # Ok::<(), cute_algebra::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// They stand one below the other.
    grids: Vec<Grid>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Grid {
    caption: String,
    rows: usize,
    cols: usize,
    /// In column-major order.
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Cell {
    lines: Vec<String>,
    colour: [u8; 3],
}

#[inline]
fn colour(number: i64) -> [u8; 3] {
    PALETTE[number.rem_euclid(PALETTE.len() as i64) as usize]
}

#[inline]
fn notation(operand: &dyn AsTree) -> Result<String, Error> {
    compute("Picture", &[operand], &|_, [tree, ..]| Ok(Notation(tree, Marks::Hidden).to_string()))
}

/// The sizes of the two modes of a layout or a shape. A single mode is one column.
#[inline]
pub(crate) fn grid(operand: &dyn AsTree) -> Result<(usize, usize), Error> {
    let shape: DynTerm = apply::<crate::symbolic::operations::ColumnMajor, _>(&[operand])?;
    let (size, rank): (usize, usize) = (apply::<Size, _>(&[&shape])?, apply::<Rank, _>(&[&shape])?);
    if !(1..=2).contains(&rank) {
        let reason = format_args!("a picture has two modes, and this has {rank}: group some of them");
        return Err(Error::written(ErrorKind::RankMismatch, reason));
    }
    let mode = |index: usize| apply::<crate::symbolic::operations::Mode, DynTerm>(&[&shape, &index]);
    let rows = apply::<Size, usize>(&[&mode(0)?])?;
    let cols = if rank == 1 { 1 } else { apply::<Size, usize>(&[&mode(1)?])? };
    match size.max(rows).max(cols) {
        ..=MAX_CELLS => Ok((rows, cols)),
        size => Err(Error::written(
            ErrorKind::Limit,
            format_args!("{size} cells are past the limit of {MAX_CELLS} for a picture"),
        )),
    }
}

/// The value at each 1-D index.
fn values(layout: &dyn AsTree, size: usize) -> impl Iterator<Item = Result<DynTerm, Error>> {
    let value =
        move |index| build("at", &[layout, &index], |engine, [layout, index, _]| engine.evaluate(layout, index));
    (0..size).map(value)
}

/// For each cell of a tile, the threads that hold it, each with the number of its value.
#[inline]
pub(crate) fn owners(layout: &dyn AsTree, tile: &dyn AsTree) -> Result<Vec<Vec<(usize, usize)>>, Error> {
    let ((threads, each), (rows, cols)) = (grid(layout)?, grid(tile)?);
    let mut owners = vec![Vec::new(); rows * cols];
    for (index, place) in values(layout, threads * each).enumerate() {
        let (place, owner) = (place?, (index % threads, index / threads));
        let cell = place_in(&place, tile).and_then(|cell| owners.get_mut(cell));
        let Some(cell) = cell else {
            let reason = format_args!("value {} of thread {} is at {place}, outside the tile", owner.1, owner.0);
            return Err(Error::written(ErrorKind::IndexOutOfRange, reason));
        };
        cell.push(owner);
    }
    Ok(owners)
}

impl Picture {
    /// Each cell shows the layout's value there, and has the colour of that value modulo 8. The layout may be typed or
    /// run-time, plain or composed, of rank 1 or 2.
    pub fn new(layout: impl Operand) -> Result<Picture, Error> {
        let (rows, cols) = grid(&layout)?;
        let (mut cells, mut longest) = (Vec::new(), 0);
        for value in values(&layout, rows * cols) {
            let value = value?;
            let text = value.to_string();
            longest = longest.max(text.len());
            if longest * rows * cols > MAX_CHARACTERS {
                return Err(Error::written(ErrorKind::Limit, "the values are too long for a picture of this size"));
            }
            cells.push(Cell { lines: vec![text], colour: value.as_integer().map_or(WHITE, colour) });
        }
        Ok(Picture { grids: vec![Grid { caption: notation(&layout)?, rows, cols, cells }] })
    }

    /// Each cell of a `tile` shows the thread and the value that hold it, and has the thread's colour.
    ///
    /// `layout` maps `(thread, value)` to a column-major index into the tile, or to a coordinate of it. Where several
    /// threads share a cell, it shows the first and how many others there are, as in `T0+3`.
    pub fn thread_value(layout: impl Operand, tile: impl Operand) -> Result<Picture, Error> {
        let (owners, (rows, cols)) = (owners(&layout, &tile)?, grid(&tile)?);
        let cell = |mut owners: Vec<(usize, usize)>| {
            owners.sort_unstable();
            owners.dedup_by_key(|(thread, _)| *thread);
            let [(thread, value), ref others @ ..] = owners[..] else {
                return Cell { lines: Vec::new(), colour: WHITE };
            };
            let others = if others.is_empty() { String::new() } else { format!("+{}", others.len()) };
            Cell { lines: vec![format!("T{thread}{others}"), format!("V{value}")], colour: colour(thread as i64) }
        };
        let cells = owners.into_iter().map(cell).collect();
        Ok(Picture { grids: vec![Grid { caption: notation(&layout)?, rows, cols, cells }] })
    }

    /// Each cell shows the bank of shared memory in which its element starts. Four neighbouring banks, which hold one
    /// vector of 16 bytes, share a colour.
    pub fn banks(layout: impl Operand, element_bytes: usize) -> Result<Picture, Error> {
        let (rows, cols) = grid(&layout)?;
        let cell = |offset| {
            let bank = crate::analysis::bank_of(offset, element_bytes)?;
            Ok(Cell { lines: vec![bank.to_string()], colour: colour(bank as i64 / 4) })
        };
        let cells = crate::analysis::offsets(&layout)?.into_iter().map(cell).collect::<Result<_, Error>>()?;
        let caption = format!("banks of {}, with elements of {element_bytes} bytes", notation(&layout)?);
        Ok(Picture { grids: vec![Grid { caption, rows, cols, cells }] })
    }

    /// One grid. `cell` gives the lines at a column-major index, and the number that chooses their colour.
    #[cfg(feature = "__calculator")]
    #[inline]
    pub(crate) fn of_cells(
        caption: String,
        rows: usize,
        cols: usize,
        cell: &dyn Fn(usize) -> (Vec<String>, Option<i64>),
    ) -> Result<Picture, Error> {
        let (rows, cols) = grid(&[rows, cols])?;
        let cells =
            (0..rows * cols).map(cell).map(|(lines, number)| Cell { lines, colour: number.map_or(WHITE, colour) });
        Ok(Picture { grids: vec![Grid { caption, rows, cols, cells: cells.collect() }] })
    }

    /// Puts `caption` above the first grid, in place of the layout's notation. It is plain text on one line, in every format.
    #[must_use]
    #[inline]
    pub fn with_caption(mut self, caption: &str) -> Picture {
        let printable = |c: char| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c };
        self.grids[0].caption = caption.chars().map(printable).collect();
        self
    }

    /// This picture with `other` below it, as for the three matrices of a tiled MMA.
    #[must_use]
    #[inline]
    pub fn followed_by(mut self, other: Picture) -> Picture {
        self.grids.extend(other.grids);
        self
    }
}

impl Grid {
    /// Each cell with its row and column, row by row.
    fn cells(&self) -> impl Iterator<Item = (usize, usize, &Cell)> {
        (0..self.rows)
            .flat_map(move |row| (0..self.cols).map(move |col| (row, col, &self.cells[row + col * self.rows])))
    }

    /// The characters in the longest line of a cell or a column's number.
    #[inline]
    fn widest_line(&self) -> usize {
        let lines = self.cells.iter().flat_map(|cell| &cell.lines);
        lines.map(String::len).fold(digits(self.cols), usize::max)
    }
}

/// The 1-D index of an index or a coordinate, unless that lies outside the tile.
#[inline]
fn place_in(place: &DynTerm, tile: &dyn AsTree) -> Option<usize> {
    if let Some(index) = place.as_integer() {
        return index.try_into().ok();
    }
    let index: usize = apply::<Crd2idx, _>(&[place, tile]).ok()?;
    let (row, rows) = (place.items()?.first()?.as_integer().unwrap_or(0), grid(tile).ok()?.0);
    (0..rows as i64).contains(&row).then_some(index)
}

/// The digits of the greatest number below `count`.
#[inline]
fn digits(count: usize) -> usize {
    count.saturating_sub(1).checked_ilog10().unwrap_or(0) as usize + 1
}
