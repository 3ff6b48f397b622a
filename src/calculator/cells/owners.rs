//! Which threads hold each cell.

use crate::analysis::{MAX_TRIED, integer_leaves, offsets};
use crate::calculator::answer::{Answer, Instruction, Kind, Shares, refuse};
use crate::dynamic::DynLayout;
use crate::dynamic::call::apply;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::layout_or_shape;
use crate::picture;
use crate::symbolic::operations::CheckDivide;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

/// The most pairs of a team and a value in one grid.
const MOST_HOLDS: usize = 2 * MAX_TRIED;

/// The threads of a grid. Those that hold the very same elements are one team: all 128 threads of a wgmma share its B.
pub struct Owners {
    /// The threads of each team, in order.
    pub teams: Vec<Vec<usize>>,
    /// Cell `i` has the holds `starts[i]..starts[i + 1]`, the one with the lowest thread first.
    pub starts: Vec<usize>,
    /// The team of each hold.
    pub holders: Vec<usize>,
    /// The number of the value of each hold.
    pub values: Vec<usize>,
}

/// A way to deal a tile to threads, which can be laid over a layout.
#[derive(Clone)]
pub struct Dealing {
    shares: Shares,
    /// Which matrix or side it is, if its answer has several.
    pub part: Option<&'static str>,
    /// Whether it is the one that `bank_conflicts` takes of its answer.
    pub is_in_memory: bool,
    /// The size of an element, if a copy fixes it.
    pub element_bits: Option<usize>,
}

/// An index in the tile, the team that holds it, and the number of that value.
type Hold = (usize, usize, usize);

impl Answer {
    /// The ways in which it deals a tile to threads.
    #[must_use]
    pub fn dealings(&self) -> Vec<Dealing> {
        match self {
            Answer::Shares(shares) => {
                vec![Dealing { shares: shares.clone(), part: None, is_in_memory: true, element_bits: None }]
            }
            Answer::Instruction(Instruction { kind: Kind::Copy(_), .. }) => Vec::new(),
            Answer::Instruction(Instruction { kind, shares, .. }) => {
                let copy = if let Kind::TiledCopy(atom, _) = kind { Some(atom) } else { None };
                let dealing = |(side, shares): (usize, &Shares)| Dealing {
                    shares: shares.clone(),
                    part: Some(shares.name),
                    is_in_memory: copy.is_some_and(|atom| atom.side_in_memory() == side),
                    element_bits: copy.map(|atom| atom.element_bits),
                };
                shares.iter().enumerate().map(dealing).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Dealing {
    /// Whether whole tiles cover the first two modes of this answer, which is a layout.
    #[must_use]
    pub fn fits(&self, answer: &Answer) -> bool {
        let first_two = |layout: DynLayout| if layout.rank() > 2 { layout.select([0, 1]) } else { Ok(layout) };
        let indices = answer.layout().and_then(|layout| first_two(DynLayout::column_major(&layout)?));
        (answer.is_layout() || matches!(answer, Answer::Tiled(_))) && indices.and_then(|own| self.divide(&own)).is_ok()
    }

    /// The layout from an index in the tile and the number of the tile to the cell.
    fn divide(&self, layout: &DynLayout) -> Result<DynLayout, Error> {
        let indices = DynLayout::column_major(layout)?;
        apply::<CheckDivide, usize>(&[&indices, &self.shares.tile])?;
        indices.zipped_divide(&self.shares.tile)
    }

    pub(super) fn over(&self, layout: &DynLayout) -> Result<Owners, Error> {
        let divided = self.divide(layout)?;
        let (cells, tile_size) = (offsets(&divided)?, divided.mode(0)?.size()?);
        let cell = |index: usize, repeat: usize| {
            cells.get(index + repeat * tile_size).and_then(|&cell| usize::try_from(cell).ok())
        };
        Owners::new(&self.shares, layout.size()?, divided.mode(1)?.size()?, cell)
    }
}

impl fmt::Display for Dealing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", self.shares.name, self.shares.tile, self.shares.layout)
    }
}

impl Owners {
    /// For `count` cells under so many `repeats` of the tile. `cell` takes an index in the tile, and the repeat.
    pub(super) fn new(
        shares: &Shares,
        count: usize,
        repeats: usize,
        cell: impl Fn(usize, usize) -> Option<usize>,
    ) -> Result<Owners, Error> {
        let (teams, in_tile) = holds_in_tile(shares)?;
        check_holds(in_tile.len().saturating_mul(repeats))?;
        let mut holds = Vec::new();
        for repeat in 0..repeats {
            holds.extend(in_tile.iter().filter_map(|&(index, team, value)| Some((cell(index, repeat)?, team, value))));
        }
        holds.sort_unstable();
        let mut starts = Vec::with_capacity(count + 1);
        for (place, &(cell, ..)) in holds.iter().enumerate() {
            starts.resize(cell + 1, place);
        }
        starts.resize(count + 1, holds.len());
        let (holders, values) = holds.into_iter().map(|(_, team, value)| (team, value)).unzip();
        Ok(Owners { teams, starts, holders, values })
    }

    /// The lines of a cell, and its first thread.
    pub(super) fn label(&self, cell: usize) -> (Vec<String>, Option<i64>) {
        let holds = self.starts[cell]..self.starts[cell + 1];
        let teams: BTreeSet<_> = self.holders[holds.clone()].iter().collect();
        let Some(&&first) = teams.first() else { return (Vec::new(), None) };
        let thread = self.teams[first][0];
        let others = teams.iter().map(|&&team| self.teams[team].len()).sum::<usize>() - 1;
        let others = if others == 0 { String::new() } else { format!("+{others}") };
        (vec![format!("T{thread}{others}"), format!("V{}", self.values[holds.start])], Some(thread as i64))
    }
}

fn check_holds(count: usize) -> Result<(), Error> {
    if count > MOST_HOLDS {
        return refuse(ErrorKind::Limit, format_args!("the threads hold more than {MOST_HOLDS} values"));
    }
    Ok(())
}

/// The teams, in the order of their first threads, and what they hold.
fn holds_in_tile(Shares { tile, layout, .. }: &Shares) -> Result<(Vec<Vec<usize>>, Vec<Hold>), Error> {
    let layout = layout_or_shape(layout.clone())?;
    if layout.rank() != 2 || integer_leaves(&layout, false)?.is_none() {
        let (threads, _) = picture::grid(&layout)?;
        let cells = picture::owners(&layout, tile)?.into_iter().enumerate();
        let holds = cells.flat_map(|(index, all)| all.into_iter().map(move |(thread, value)| (index, thread, value)));
        return Ok(((0..threads).map(|thread| vec![thread]).collect(), holds.collect()));
    }

    // With integer strides an index is a thread's start plus a value's step, so threads with one start are a team.
    let mut by_start = BTreeMap::<isize, Vec<usize>>::new();
    for (thread, start) in offsets(&layout.mode(0)?)?.into_iter().enumerate() {
        by_start.entry(start).or_default().push(thread);
    }
    let mut teams: Vec<_> = by_start.into_iter().collect();
    teams.sort_unstable_by_key(|(_, threads)| threads[0]);

    let (steps, tile_size) = (offsets(&layout.mode(1)?)?, DynLayout::from_tiler(tile)?.size()?);
    check_holds(teams.len().saturating_mul(steps.len()))?;
    let mut holds = Vec::new();
    for (team, (start, threads)) in teams.iter().enumerate() {
        for (value, &step) in steps.iter().enumerate() {
            let place = *start as i128 + step as i128;
            let Some(index) = usize::try_from(place).ok().filter(|index| *index < tile_size) else {
                let reason = format_args!("value {value} of thread {} is at {place}, outside the tile", threads[0]);
                return refuse(ErrorKind::IndexOutOfRange, reason);
            };
            holds.push((index, team, value));
        }
    }
    Ok((teams.into_iter().map(|(_, threads)| threads).collect(), holds))
}
