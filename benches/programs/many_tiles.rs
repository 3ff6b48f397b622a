//! Many different views, tilings and partitions, each used once and checked against plain indexing.
//!
//! The `build_time` benchmark builds it, as every new combination of types costs the compiler something.

use cute_algebra::prelude::*;
use cute_algebra::tensor::identity;

fn numbers(len: usize) -> Vec<i32> {
    (0..len as i32).collect()
}

fn sum(view: View<i32, impl AnyLayout, impl Mask>) -> i32 {
    view.iter().sum()
}

fn rows_and_columns() {
    let (rows, cols) = (6, 10);
    let data = numbers(60);
    let matrix = View::new(&data, Layout::row_major((rows, cols)));
    assert_eq!(matrix[(2, 3)], 23);
    assert_eq!(sum(matrix.slice((1, ..))), 145);
    assert_eq!(matrix.slice((.., 4))[5], 54);

    let turned = matrix.select(shape!(1, 0));
    assert_eq!(turned[(3, 2)], 23);
    assert_eq!(turned.get((10, 0)), None);

    let padded = View::new(&data, layout!((4, 8) : (10, 1)));
    assert_eq!(padded[(3, 7)], 37);

    let backwards = View::with_origin(&data, 59, layout!(60 : -1));
    assert_eq!(backwards[1], 58);

    let repeated = View::new(&data, layout!((rows, 10) : (0, 1)));
    assert_eq!(repeated[(5, 9)], 9);
}

fn reshaping() {
    let data = numbers(96);
    let cube = View::new(&data, layout!((4, 6, 4)));
    assert_eq!(cube.group::<0, 2>()[(23, 1)], 47);
    assert_eq!(cube.coalesce()[95], 95);
    assert_eq!(cube.with_shape(shape!(8, 12))[(1, 2)], 17);

    let every_third = View::new(&data, layout!(96)).composition(layout!(32 : 3));
    assert_eq!(every_third[31], 93);

    let blocks = View::new(&data, layout!((8, 12) : (12, 1)));
    assert_eq!(blocks.logical_divide(shape!(2, 3))[((1, 2), (2, 1))], 65);
    assert_eq!(blocks.flat_divide(shape!(4, 4))[(1, 1, 1, 2)], 69);
}

fn ragged_tiles() {
    let (rows, cols) = (7, 9);
    let data = numbers(63);
    let matrix = View::new(&data, Layout::row_major((rows, cols)));
    let total: i32 = matrix.tiles(shape!(4, 4)).map(sum).sum();
    assert_eq!(total, data.iter().sum());

    let corner = matrix.local_tile(shape!(2, 8), (3, 1));
    assert_eq!((corner.get((0, 0)), corner.get((1, 0))), (Some(&62), None));

    let places = identity((rows, cols)).local_tile(shape!(2, 8), (3, 1));
    assert_eq!(places.value_at((0, 0)), (6, 8));
}

fn tiles_of_tiles() {
    let (rows, cols) = (20_usize, 18_usize);
    let mut data = vec![0; rows * cols];
    for block in ViewMut::new(&mut data, Layout::column_major((rows, cols))).tiles(shape!(16, 16)) {
        for mut tile in block.tiles(shape!(4, 2)) {
            tile.iter_mut().for_each(|count| *count += 1);
        }
    }
    assert!(data.iter().all(|&count| count == 1));
}

fn strips() {
    let (rows, cols) = (5, 12);
    let mut data = vec![0; 60];
    let matrix = ViewMut::new(&mut data, Layout::row_major((rows, cols)));
    for (number, mut strip) in (1..).zip(matrix.tiles((2, ..))) {
        fill(&mut strip, number);
    }
    assert_eq!((data[0], data[24], data[59]), (1, 2, 3));
}

fn threads() {
    let data = numbers(256);
    let tile = View::new(&data, layout!((16, 16) : (16, 1)));
    let share = tile.local_partition(layout!((4, 8)), 5);
    assert_eq!(share[(1, 1)], 5 * 16 + 9);

    let rows = tile.local_partition_projected(layout!((4, 8)), 5, shape!(1, ..));
    assert_eq!(rows[(2, 3)], 9 * 16 + 3);

    let runs = ThreadValue::new(Layout::row_major(shape!(8, 4)), layout!((1, 4)));
    let mine = tile.partition(runs, 6);
    let mut held = mine.fragment_like(0);
    copy(&mine, &mut held);
    assert_eq!(held.as_slice()[..4], [24, 25, 26, 27]);
}

fn threads_at_an_edge() {
    let (rows, cols) = (10, 12);
    let mut data = vec![0; 120];
    for thread in 0..8 {
        let matrix = ViewMut::new(&mut data, Layout::row_major((rows, cols)));
        let mut mine = matrix.local_tile(shape!(8, 8), (1, 1)).local_partition(layout!((2, 4) : (4, 1)), thread);
        let ones = mine.fragment_like(1);
        mine.combine(&ones, |old, one| old + one);
    }
    assert_eq!(data.iter().sum::<i32>(), 8);
}

fn panels() {
    let (m, k) = (12, 20);
    let data = numbers(240);
    let a = View::new(&data, layout!((m, k)));
    let panel = a.local_tile_projected(shape!(8, 4, 4), (1, 0, ..), shape!(1, .., 1));
    assert_eq!(panel.slice((.., .., 2))[(3, 1)], 11 + 9 * 12);
}

fn swizzled_staging() {
    let data = numbers(64);
    let mut memory = [0; 64];
    let mut staged = ViewMut::new(&mut memory, layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new()));
    copy(&View::new(&data, layout!((8, 8) : (8, 1))), &mut staged);
    assert_eq!(sum(staged.view().slice((.., 2))), 240);
    assert_eq!(staged.view().local_partition(layout!((4, 2)), 3)[(1, 1)], 58);
    assert_eq!(memory[9], 8);
}

fn image_planes() {
    let (height, width) = (4, 5);
    let pixels: Vec<u8> = (0..60).collect();
    let mut planes = vec![0_u8; 60];
    let from = View::new(&pixels, Layout::row_major((height, width, int!(3))));
    let mut to = ViewMut::new(&mut planes, Layout::ordered((height, width, int!(3)), shape!(1, 0, 2)));
    copy(&from, &mut to);
    assert_eq!(to.view().slice((.., .., 2))[(1, 1)], 20);
}

fn batches() {
    let (count, len) = (3_i64, 10_i64);
    let data: Vec<f64> = (0..30).map(f64::from).collect();
    let mut sums = Fragment::new(layout!(4), 0.0);
    for batch in 0..count {
        let row = View::new(&data, Layout::row_major((count, len))).slice((batch, ..));
        for piece in row.tiles(shape!(4)) {
            match piece.classify() {
                Tile::Full(piece) => sums.combine(&piece, |sum, term| sum + term),
                Tile::Edge(piece) => sums.combine(&piece, |sum, term| sum + term),
            }
        }
    }
    assert_eq!(sums.as_slice().iter().sum::<f64>(), 435.0);
}

fn windows() {
    let (len, taps) = (9, [1, 2, 1]);
    let signal = numbers(11);
    let windows = View::new(&signal, layout!((len, 3) : (1, 1)));
    let mut smoothed = vec![0; 9];
    let mut out = ViewMut::new(&mut smoothed, layout!(len));
    unroll(int!(3), |tap| out.combine(&windows.slice((.., tap)), |sum, term| sum + taps[tap as usize] * term));
    assert_eq!(smoothed[8], 36);
}

fn blocked_storage() {
    let data = numbers(64);
    let mut memory = [0; 64];
    let mut blocked = ViewMut::new(&mut memory, Layout::tiled_2d(shape!(8, 8), shape!(4, 4)));
    copy_if(|index| index % 2 == 0, &View::new(&data, layout!((8, 8))), &mut blocked);
    assert_eq!(blocked.view().local_tile(shape!(4, 4), (1, 0))[(2, 1)], 14);
    assert_eq!(blocked.view().flatten()[(1, 0, 0, 0)], 0);
}

fn checked_input() {
    let (rows, cols) = (6_u32, 9_u32);
    let data = numbers(54);
    assert!(View::try_new(&data[1..], layout!((rows, cols))).is_err());
    let matrix = View::new(&data, layout!((rows, cols)));
    assert!(matrix.try_zipped_divide(shape!(4, 3)).is_err());
    let divided = matrix.tiled_divide(shape!(3, 3));
    assert_eq!(divided.slice((.., 1, 2))[4], 46);
}

fn diagonals() {
    let order = 5;
    let mut data = vec![0; 25];
    fill(&mut ViewMut::new(&mut data, layout!(order : { order + 1 })), 1);
    let matrix = View::new(&data, layout!((order, order)));
    assert!(matrix.coords().all(|(row, col)| matrix[(row, col)] == i32::from(row == col)));
}

fn gathered_rows() {
    let (data, chosen) = (numbers(40), [3, 0, 2]);
    let gather = FromFn(|place: i64| chosen[place as usize / 10] * 10 + place % 10);
    let rows = View::new(&data, layout!((3, 10) : (10, 1)).then(gather));
    assert_eq!(rows[(2, 7)], 27);
}

fn accumulators() {
    let mut sums = Fragment::new(layout!(((2, 2), 2, 4)), 0_i32);
    let steps = Fragment::new(layout!((2, 2)), 3);
    unroll(int!(4), |col| sums.view_mut().slice((.., 1, col)).combine(&steps, |sum, step| sum + step * col));
    assert_eq!(sums[((1, 1), 1, 3)], 9);
}

fn a_tile_by_hand() {
    let len = 14;
    let data = numbers(14);
    let pieces = View::new(&data, layout!(len)).masked_divide(int!(4));
    assert_eq!(sum(pieces.slice((.., 3))), 25);
    assert!(!pieces.contains((2, 3)));
}

fn main() {
    let parts: [(&str, fn()); 18] = [
        ("rows and columns", rows_and_columns),
        ("reshaping", reshaping),
        ("ragged tiles", ragged_tiles),
        ("tiles of tiles", tiles_of_tiles),
        ("strips", strips),
        ("threads", threads),
        ("threads at an edge", threads_at_an_edge),
        ("panels", panels),
        ("swizzled staging", swizzled_staging),
        ("image planes", image_planes),
        ("batches", batches),
        ("windows", windows),
        ("blocked storage", blocked_storage),
        ("checked input", checked_input),
        ("diagonals", diagonals),
        ("gathered rows", gathered_rows),
        ("accumulators", accumulators),
        ("a tile by hand", a_tile_by_hand),
    ];
    for (name, part) in parts {
        part();
        println!("{name}: right");
    }
}
