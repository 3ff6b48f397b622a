//! Cuts a copy into tiles that have long runs on both sides, and lays a tile out in the buffer.

use super::LINE;
use super::axes::{Axes, Axis};
use super::bits::{Bit, Bits, WIDEST};
use super::kernel::MOST_ROUNDS;

/// The most bytes of a tile, unless its block is larger.
pub const TILE: usize = 32 << 10;

/// Leaves one tile in `axes`, and gives the loops over all. If it is `exact`, no block of a tile overlaps another.
pub fn cut(axes: &mut Axes, is_exact: bool, streams: bool) -> Axes {
    let piece = |axis: &Axis, runs: [usize; 2]| {
        let steps = |side: usize| runs[side].checked_div(axis.strides[side].unsigned_abs()).unwrap_or(0);
        let wanted = steps(0).max(steps(1)).max(1).div_ceil(axis.taken);
        // Even pieces overlap the least.
        let piece = axis.turns().div_ceil(axis.turns().div_ceil(wanted)) * axis.taken;
        if is_exact && piece > axis.extent { axis.taken } else { piece.min(axis.extent) }
    };
    // The runs double in turn, for as long as the tile fits. In the caches a short run of the target is the dearer, so it has
    // a head start. In memory one of the source is as dear, and reads and writes overlap better with small tiles.
    let (mut runs, (head_start, most)) = ([LINE, LINE], if streams && !is_exact { (0, TILE / 2) } else { (2, TILE) });
    for turn in 0_usize..24 {
        let mut longer = runs;
        longer[turn.saturating_sub(head_start) % 2] *= 2;
        if axes.iter().map(|axis| piece(axis, longer)).product::<usize>() > most {
            break;
        }
        runs = longer;
    }
    let mut tiles = *axes;
    for (tile, axis) in tiles.iter_mut().zip(axes.iter_mut()) {
        axis.extent = piece(axis, runs);
        tile.taken = axis.extent;
    }
    tiles
}

/// The way of a tile into a buffer that holds it densely in the order of its axes, and the way out.
pub fn through_buffer(tile: &Axes) -> Option<[Axes; 2]> {
    let (mut ways, mut step) = ([*tile; 2], 1);
    for (place, axis) in tile.iter().enumerate() {
        ways[0][place].strides[0] = step as isize;
        ways[1][place] = Axis { taken: 1, strides: [axis.strides[0], step as isize], ..*axis };
        step *= axis.extent;
    }
    (step <= TILE).then_some(ways)
}

/// The same tile, with its axes split and sorted so that each way through the buffer takes few rounds of the widest vectors.
///
/// A vector of the buffer has as many of the target's bits as one block can bring in, and then some of the source's.
pub fn halfway(tile: &Axes, [target, source]: [Bits; 2]) -> Axes {
    let early = target.resized(target.place_of(target.split_by(source).1.at(MOST_ROUNDS)));
    let lane = early.then(source.split_by(early).1.resized(WIDEST - early.len));
    let mut split = *tile;
    for bit in (0..WIDEST).map(|place| lane.at(place)) {
        let rest = &mut split[bit.axis()];
        (rest.extent, rest.strides) = (rest.extent / 2, rest.times(2));
    }
    for place in 0..WIDEST {
        split.insert(place, Axis { extent: 2, taken: 1, strides: Bit::strides(lane.at(place), tile) });
    }
    split.iter_mut().for_each(|axis| axis.taken = 1);
    split
}
