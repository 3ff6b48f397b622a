//! A gathered tensor's element is its source's, at the table's entry.

use crate::{counting, for_seeds};
use cute_algebra::{Multiple, prelude::*};

#[test]
fn each_mode_can_go_through_a_table() {
    for_seeds(|rng| {
        let (m, n, length) = (rng.i32(1..6), rng.i32(1..6), rng.i32(1..9));
        let data = counting((m * n * 4) as usize);
        let source = View::new(&data, Layout::row_major((m, n, int!(4))));
        let table: Box<[i32]> = (0..2 * length).map(|_| rng.i32(0..m.min(n).min(4))).collect();
        let every_other = View::new(&table, layout!(length : 2));
        let (rows, cols, lanes) =
            (source.gather::<0>(every_other), source.gather::<1>(every_other), source.gather::<2>(every_other));
        assert_eq!(
            [rows.size(), cols.size(), lanes.size()],
            [length * n * 4, m * length * 4, m * n * length].map(|size| size as usize)
        );
        for (at, (i, j, k)) in (0..length).map(|at| (at, (rng.i32(0..m), rng.i32(0..n), rng.i32(0..4)))) {
            let entry = every_other[at];
            assert_eq!(rows[(at, j, k)], source[(entry, j, k)]);
            assert_eq!(cols.slice((i, .., ..))[(at, k)], source[(i, entry, k)]);
            assert_eq!(lanes.select(shape!(2, 0, 1))[(at, i, j)], source[(i, j, entry)]);
        }
        assert_eq!((rows.get((length, 0, 0)), rows.get((-1, 0, 0))), (None, None));
    });
}

#[test]
fn ragged_tiles_of_a_gather_are_masked_and_copied() {
    for_seeds(|rng| {
        let (m, n, length) = (rng.i32(1..6), 4 * rng.i32(1..4), rng.i32(1..9));
        let (data, table) =
            (counting((m * n) as usize), (0..length).map(|_| rng.u16(0..m as u16)).collect::<Box<[_]>>());
        let rows = View::new(&data, Layout::row_major((m, Multiple::<4>::new(n))))
            .gather::<0>(View::new(&table, layout!(length)));
        let (down, across) = (rng.i32(0..(length + 2) / 3), rng.i32(0..(n + 7) / 8));
        let tile = rows.local_tile(shape!(3, 8), (down, across));
        let (mut along_rows, mut like) = (Fragment::new(Layout::row_major(shape!(3, 8)), -1), tile.fragment_like(-1));
        copy(&tile, &mut along_rows);
        copy(&tile, &mut like);
        for (i, j) in (0..24).map(|at| (at % 3, at / 3)) {
            let (row, col) = (table.get((3 * down + i) as usize), 8 * across + j);
            let expected = row.filter(|_| col < n).map_or(-1, |&row| i32::from(row) * n + col);
            assert_eq!([along_rows[(i, j)], like[(i, j)]], [expected; 2]);
        }
        let mut whole = vec![0; (length * n) as usize];
        copy(&rows, &mut ViewMut::new(&mut whole, Layout::row_major((length, n))));
        assert!(table.iter().flat_map(|&row| (0..n).map(move |col| i32::from(row) * n + col)).eq(whole));
    });
}

#[test]
fn an_entry_out_of_range_panics_only_when_it_is_used() {
    let data = counting(12);
    for wrong in [4_i64, -1, -1 << 40, 1 << 32] {
        let table = [3, wrong];
        let rows = View::new(&data, Layout::row_major(shape!(4, 3))).gather::<0>(View::new(&table, layout!(2)));
        assert_eq!(rows[(0, 1)], 10);
        let uses: [&(dyn Fn() + std::panic::RefUnwindSafe); 3] =
            [&|| _ = rows[(1, 0)], &|| copy(&rows.slice((1, ..)), &mut Fragment::new(layout!(3), 0)), &|| {
                _ = rows.iter().count() + rows.iter().map(|&value| value as usize).sum::<usize>()
            }];
        for action in uses {
            let message = *std::panic::catch_unwind(action).unwrap_err().downcast::<String>().unwrap();
            assert!(message.contains(&format!("the table has the index {wrong}, for a mode of size 4")), "{message}");
        }
    }
}
