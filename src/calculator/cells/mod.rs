//! What lies behind each cell of a picture, for a front end that draws it and lets its user point at one.

mod mentions;
mod owners;

pub use mentions::Mentions;
pub use owners::{Dealing, Owners};

use super::answer::{Answer, Instruction, Shares, refuse};
use super::functions;
use crate::analysis::{MAX_TRIED, bank_of, offsets};
use crate::dynamic::call::apply;
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::picture::{MAX_CELLS, Picture};
use crate::symbolic::operations::Add;
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

/// A browser's numbers are exact below this.
const EXACT: u64 = 1 << 53;
/// The most characters in all labels of a grid.
const MOST_CHARACTERS: usize = 32 * MAX_CELLS;

/// One grid of a picture: modes 0 and 1, at one index of each further mode. Each list of cells is in column-major order.
pub struct Cells {
    /// What it shows.
    pub caption: String,
    /// How many it has down.
    pub rows: usize,
    /// How many it has across.
    pub cols: usize,
    /// The index and the size of each further mode.
    pub further: Vec<(usize, usize)>,
    /// They include where a tile or a share starts. A picture of threads has none, as it lies in no memory.
    pub offsets: Vec<i64>,
    /// The values in the place of `offsets`, if they are coordinates or have more than 53 bits.
    pub labels: Vec<String>,
    /// Which threads hold each cell.
    pub owners: Option<Owners>,
}

impl Answer {
    /// The grids of its picture. `at` has the indices of the further modes: one that is missing is 0, and one that is too
    /// large is the last. A layout's threads are those of `dealing`, tile by tile.
    pub fn cells(&self, at: &[usize], dealing: Option<&Dealing>) -> Result<Vec<Cells>, Error> {
        match self {
            Answer::Instruction(Instruction { shares, .. }) => shares.iter().map(|own| of_threads(own, at)).collect(),
            Answer::Shares(shares) => Ok(vec![of_threads(shares, at)?]),
            _ => Ok(vec![self.of_offsets(at, dealing)?]),
        }
    }

    /// Whether it is a layout, an atom or a tiling of one.
    #[must_use]
    pub fn has_picture(&self) -> bool {
        self.is_layout() || matches!(self, Answer::Instruction(_) | Answer::Shares(_) | Answer::Tiled(_))
    }

    fn of_offsets(&self, at: &[usize], dealing: Option<&Dealing>) -> Result<Cells, Error> {
        let (whole, start) = match self {
            Answer::Tiled(tiled) => (tiled.to_layout()?, tiled.offset().unwrap_or(0).into()),
            _ => self.clone().into_part()?,
        };
        let caption = if start.as_integer() == Some(0) { whole.to_string() } else { format!("{whole} from {start}") };
        let mut cells = Cells::blank(caption, &whole, at)?;
        let (layout, start) = plane(whole, start, &cells.further)?;
        match quick_offsets(&layout, &start) {
            Some(offsets) => cells.offsets = offsets,
            None => cells.evaluate_each(&layout, &start)?,
        }
        cells.owners = dealing.map(|dealing| dealing.over(&layout)).transpose()?;
        Ok(cells)
    }
}

fn of_threads(shares: &Shares, at: &[usize]) -> Result<Cells, Error> {
    let Shares { name, tile, layout } = shares;
    let indices = DynLayout::column_major(&DynLayout::from_tiler(tile)?)?;
    let mut cells = Cells::blank(format!("{name} {tile}: {layout}"), &indices, at)?;
    let count = cells.rows * cells.cols;
    let planes_before = cells.further.iter().rfold(0, |index, (own, size)| index * size + own);
    let first = planes_before * count;
    cells.owners = Some(Owners::new(shares, count, 1, |index, _| index.checked_sub(first).filter(|own| *own < count))?);
    Ok(cells)
}

/// The first two modes of a layout that begins at `start`, and where they begin at these indices of the others.
fn plane(layout: DynLayout, start: DynTerm, further: &[(usize, usize)]) -> Result<(DynLayout, DynTerm), Error> {
    if further.is_empty() {
        return Ok((layout, start));
    }
    let indices = further.iter().map(|(index, _)| Answer::from(*index as i64));
    let coord = [Answer::keep(), Answer::keep()].into_iter().chain(indices).collect();
    functions::apply(Answer::Part(layout, start), coord)?.into_part()
}

fn quick_offsets(layout: &DynLayout, start: &DynTerm) -> Option<Vec<i64>> {
    let start = start.as_integer()?;
    let moved = |offset: isize| start.checked_add(offset as i64).filter(|sum| sum.unsigned_abs() < EXACT);
    offsets(layout).ok()?.into_iter().map(moved).collect()
}

impl Cells {
    fn blank(caption: String, layout: &DynLayout, at: &[usize]) -> Result<Cells, Error> {
        let sizes = (0..layout.rank()).map(|mode| layout.mode(mode)?.size()).collect::<Result<Vec<usize>, _>>()?;
        let (rows, cols) = (*sizes.first().unwrap_or(&1), *sizes.get(1).unwrap_or(&1));
        if sizes.contains(&0) {
            return refuse(ErrorKind::IndexOutOfRange, "a layout of size 0 has no cells");
        }
        if rows.saturating_mul(cols) > MAX_TRIED {
            let reason = format_args!("{rows} by {cols} cells are past the limit of {MAX_TRIED}: take a tile of it");
            return refuse(ErrorKind::Limit, reason);
        }
        let indices = at.iter().copied().chain(core::iter::repeat(0));
        let further = sizes.iter().skip(2).zip(indices).map(|(&size, index)| (index.min(size - 1), size)).collect();
        Ok(Cells { caption, rows, cols, further, offsets: Vec::new(), labels: Vec::new(), owners: None })
    }

    /// The slow way, for values that are coordinates, or wider than the machine's offsets.
    fn evaluate_each(&mut self, layout: &DynLayout, start: &DynTerm) -> Result<(), Error> {
        let count = self.rows * self.cols;
        if count > MAX_CELLS {
            let reason = format_args!("{count} coordinates or huge offsets are past the limit of {MAX_CELLS}");
            return refuse(ErrorKind::Limit, reason);
        }
        for index in 0..count {
            let value: DynTerm = apply::<Add, _>(&[&layout.value_at(index)?, start])?;
            let label = value.to_string();
            if label.len() * count > MOST_CHARACTERS {
                return refuse(ErrorKind::Limit, "the values are too long for a picture of this size");
            }
            self.labels.push(label);
            self.offsets.extend(value.as_integer().filter(|offset| offset.unsigned_abs() < EXACT));
        }
        if self.offsets.len() == count {
            self.labels.clear()
        } else {
            self.offsets.clear()
        }
        Ok(())
    }

    /// For each of the `offsets`, the bank in which an element of so many `bits` starts.
    pub fn banks(&self, bits: usize) -> Result<Vec<usize>, Error> {
        // The banks repeat long before 1,024 elements, so the remainder has the same one.
        self.offsets.iter().map(|offset| bank_of(offset.rem_euclid(1024) as isize * bits as isize / 8, 1)).collect()
    }

    /// The grid as a picture of its values, or else of its threads.
    pub fn picture(&self) -> Result<Picture, Error> {
        let cell = |index: usize| match (self.offsets.get(index), self.labels.get(index), &self.owners) {
            (Some(&offset), ..) => (vec![offset.to_string()], Some(offset)),
            (_, Some(label), _) => (vec![label.clone()], None),
            (.., Some(owners)) => owners.label(index),
            _ => (Vec::new(), None),
        };
        Picture::of_cells(self.heading(), self.rows, self.cols, &cell)
    }

    /// The grid as a picture of its [`banks`](Self::banks). It must have `offsets`.
    pub fn picture_of_banks(&self, bits: usize) -> Result<Picture, Error> {
        let banks = self.banks(bits)?;
        let caption = format!("banks of {}, with elements of {} bytes", self.heading(), bits as f64 / 8.0);
        let cell = |index: usize| (vec![banks[index].to_string()], Some(banks[index] as i64 / 4));
        Picture::of_cells(caption, self.rows, self.cols, &cell)
    }

    /// The caption, with the indices of any further modes.
    #[must_use]
    pub fn heading(&self) -> String {
        let indices: String = self.further.iter().map(|(index, _)| format!(",{index}")).collect();
        if indices.is_empty() { self.caption.clone() } else { format!("{} at (_,_{indices})", self.caption) }
    }
}
