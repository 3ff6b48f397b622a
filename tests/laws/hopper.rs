//! Matrix descriptors against the PTX ISA's canonical layouts, and tensor maps against the driver's description of a box.

use crate::{Random, for_cases, known, parsed};
use cute_algebra::{DynLayout, DynTerm};

fn integers(term: &DynTerm) -> Vec<i64> {
    term.items().map_or_else(|| vec![term.as_integer().unwrap()], |items| items.iter().flat_map(integers).collect())
}

/// The hardware's swizzle over so many bytes, of a byte's address.
fn swizzled(address: i64, span: i64) -> i64 {
    address ^ (address / 128 % (span / 16).max(1) * 16)
}

/// A tiling of an atom of eight rows, which is often one that the hardware knows, and sometimes nearly so.
fn staging(random: &mut Random, size: i64, shape: [i64; 2]) -> Option<DynLayout> {
    let moved = random.pick(&[0, 1, 2, 3]);
    let row = (16 << moved) / size * random.pick(&[1, 1, 1, 1, 1, 2]);
    let (rows, pitch) = (random.pick(&[8, 8, 8, 8, 4, 16]), row + random.pick(&[0, 0, 0, 0, 0, 16 / size]));
    let atom = random.pick(&[([rows, row], [pitch, 1]), ([row, rows], [1, pitch])]);
    let order = random.pick(&[[0, 1], [1, 0]]);
    let plain = DynLayout::new(atom.0, atom.1).ok()?.tile_to_shape_ordered(shape, order).ok()?;
    let base = 4 - i64::from(size.ilog2()) + random.pick(&[0, 0, 0, 0, 0, 0, 1]);
    Some(if moved == 0 { plain } else { parsed(&format!("Sw<{moved},{base},3> o 0 o {plain}")) })
}

#[test]
fn a_descriptor_gives_every_address_of_its_tile() {
    for_cases(|random| {
        let (size, rows): (i64, i64) = (random.pick(&[1, 2, 2, 2, 4]), random.pick(&[8, 16, 24, 32, 64, 96, 128, 256]));
        let shape = [rows * random.pick(&[1, 2, 8]), random.pick(&[32, 64, 128, 256]) / size];
        let Some(whole) = staging(random, size, shape) else { return false };
        // Any instruction's tile, or one that starts in between.
        let corner =
            [random.pick(&[0, 0, 0, 1, 8, rows]) % shape[0], random.pick(&[0, 0, 16, 32, 96]) / size % shape[1]];
        let Ok((moved, start)) = whole.domain_offset(corner) else { return false };
        let Ok(tile) = moved.composition([rows, 32 / size]) else { return false };
        let Some(fields) = known("tile_descriptor", &[&tile.to_string(), &(8 * size).to_string()]) else {
            return false;
        };
        let [leading, stride, span, transposed] = integers(&fields)[..] else { panic!("{fields}") };
        let start = size * tile.parts().map_or(start as i64, |(_, offset, _)| offset.as_integer().unwrap());
        // The ISA's table, in elements. T of them are 16 bytes, and a row has W times that.
        let (t, w, lbo, sbo) = (16 / size, (span / 16).max(1), leading / size, stride / size);
        let canonical = parsed(&match (transposed, span) {
            (0, 0) => format!("((8,32),({t},2)):(({t},{sbo}),(1,{lbo}))"),
            (0, _) => format!("((8,32),({t},2)):(({},{sbo}),(1,{t}))", w * t),
            (_, 0) => format!("(({t},1,32),(8,2)):((1,{t},{sbo}),({t},{lbo}))"),
            _ => format!("(({t},{w},32),(8,2)):((1,{t},{lbo}),({},{sbo}))", w * t),
        });
        for coord in (0..rows).flat_map(|row| (0..32 / size).map(move |k| [row, k])) {
            let own = size * tile.at(coord).unwrap() as i64 + if span == 0 { start } else { 0 };
            assert_eq!(swizzled(start + size * canonical.at(coord).unwrap() as i64, span), own, "{tile} at {coord:?}");
        }
        span == 0 || start % (8 * span) < span || panic!("{tile} needs a base offset")
    });
}

#[test]
fn the_boxes_of_a_tensor_map_fill_its_tile() {
    for_cases(|random| {
        let (size, shape) = (random.pick(&[1, 2, 4, 8]), [0; 2].map(|_| random.pick(&[8, 16, 32, 64, 128])));
        let Some(tile) = staging(random, size, shape) else { return false };
        let pitch = random.pick(&[1024, 1024, 1040, 1028]);
        let global = DynLayout::new([1000, 900], random.pick(&[[pitch, 1], [1, pitch]])).unwrap();
        let (text, moves) = (tile.to_string(), format!("({},1,0)", 8 * size));
        let Some(map) = known("map_fields", &[&global.to_string(), &text, &moves]) else { return false };
        let [_, _, step_0, step_1, side_0, side_1, span] = integers(&map)[..] else { panic!("{map}") };
        assert!(step_0 == size && step_1 % 16 == 0 && side_0 * size % 16 == 0 && (span == 0 || side_0 * size == span));
        let starts = known("tile_boxes", &[&text, "2", &moves]).unwrap().items().unwrap()[4].as_layout().unwrap();
        assert_eq!(starts.size().unwrap() as i64 * side_0 * side_1, shape[0] * shape[1], "{tile}");
        let places: std::collections::HashMap<_, _> =
            (0..shape[0] * shape[1]).map(|index| (size * tile.at(index).unwrap() as i64, index)).collect();
        let in_global = |index: i64| size * global.at([index % shape[0], index / shape[0]]).unwrap() as i64;
        for at in 0..shape[0] * shape[1] {
            let first = starts.at(at / (side_0 * side_1)).unwrap() as i64;
            let source = in_global(first) + at % side_0 * step_0 + at / side_0 % side_1 * step_1;
            assert_eq!(in_global(places[&swizzled(at * size, span)]), source, "{tile} of {global}");
        }
        true
    });
}
