//! What lies behind each cell of a picture, for a front end that lets its user point at one.

use super::answer::{Answer, Instruction, Kind, Shares};
use crate::analysis::{bank_of, offsets};
use crate::dynamic::DynLayout;
use crate::error::Error;
use crate::picture::{grid, owners};
use alloc::{vec, vec::Vec};

/// One grid of a picture. Each list is in column-major order.
pub struct Cells {
    /// How many it has down.
    pub rows: usize,
    /// How many it has across.
    pub cols: usize,
    /// For a picture of threads, that is the index in the tile. It is empty if the layout gives coordinates.
    pub offsets: Vec<isize>,
    /// Empty if `offsets` is, or if one is negative.
    pub banks: Vec<usize>,
    /// The threads that hold it, each with the number of its value.
    pub owners: Vec<Vec<(usize, usize)>>,
}

impl Answer {
    /// The grids of its picture, for elements of so many `bytes`. A layout's threads are those of `access`, tile by tile.
    pub fn cells(&self, bytes: usize, access: Option<&Answer>) -> Result<Vec<Cells>, Error> {
        let grid_of = |layout: &DynLayout, shares: Option<&Shares>| {
            let ((rows, cols), offsets) = (grid(layout)?, offsets(layout).unwrap_or_default());
            let banks =
                offsets.iter().map(|&offset| bank_of(offset, bytes)).collect::<Result<_, _>>().unwrap_or_default();
            let owners = match shares {
                Some(Shares { tile, layout, .. }) => {
                    let ((down, across), in_tile) = (grid(tile)?, owners(layout, tile)?);
                    let place = |index: usize| index % rows % down.max(1) + index / rows % across.max(1) * down;
                    (0..rows * cols).map(|index| in_tile.get(place(index)).cloned().unwrap_or_default()).collect()
                }
                None => vec![Vec::new(); rows * cols],
            };
            Ok(Cells { rows, cols, offsets, banks, owners })
        };
        let of_shares =
            |shares: &Shares| grid_of(&DynLayout::column_major(&DynLayout::from_tiler(&shares.tile)?)?, Some(shares));
        match self {
            Answer::Instruction(Instruction { shares, .. }) => shares.iter().map(of_shares).collect(),
            Answer::Shares(shares) => Ok(vec![of_shares(shares)?]),
            _ => Ok(vec![grid_of(&self.layout()?, access.and_then(Answer::access))?]),
        }
    }

    /// Whether it says which thread has which element of one tile.
    #[must_use]
    pub fn is_access(&self) -> bool {
        self.access().is_some()
    }

    /// Whether it is a layout, an atom or a tiling of one.
    #[must_use]
    pub fn has_picture(&self) -> bool {
        self.is_layout() || matches!(self, Answer::Instruction(_) | Answer::Shares(_) | Answer::Tiled(_))
    }

    fn access(&self) -> Option<&Shares> {
        match self {
            Answer::Shares(shares) => Some(shares),
            Answer::Instruction(Instruction { kind: Kind::TiledCopy(atom, _), shares, .. }) => {
                Some(&shares[atom.side_in_memory()])
            }
            _ => None,
        }
    }
}
