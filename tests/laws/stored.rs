//! Text that releases have written, and that every later one must read as the same function. Add rows; change none.

use cute_algebra::{DynLayout, tsl::TiledStrided};

#[test]
fn layouts() {
    let samples = [
        ("_8:_-1", "0 -1 -2 -3 -4 -5 -6 -7"),
        ("(2,(_2,2)):(_4,(1,2))", "0 4 1 5 2 6 3 7"),
        ("((2)):((3))", "0 3"),
        ("():()", "0"),
        ("(2,2):(1@0,2@1+1@0)", "(0,0) (1,0) (1,2) (2,2)"),
        ("(2,2):(1@0@0,1@1@0)", "((0,0)) ((1,0)) ((0,1)) ((1,1))"),
        ("(2,2):(^1,^3)", "0 1 3 2"),
        ("Sw<1,0,1> o _0 o _4:_1", "0 1 3 2"),
        ("Sw<1,0,-1> o 0 o 4:1", "0 3 2 1"),
        ("(2,4):(10,1) o 1 o 3:1", "10 1 11"),
    ];
    for (text, expected) in samples {
        let layout: DynLayout = text.parse().unwrap();
        let values: Vec<_> = (0..layout.size().unwrap()).map(|at| layout.value_at(at).unwrap().to_string()).collect();
        assert_eq!(values.join(" "), expected, "{text}");
    }
}

#[test]
fn tiled_strided_layouts() {
    let samples: [(_, &[i64], &[isize]); 3] = [
        ("[2, 2] -> (1, 4)", &[], &[0, 4, 1, 5]),
        ("[2] -> (0), [2] -> (3)", &[], &[0, 3, 0, 3]),
        ("[?] -> (?), offset: ?", &[2, 3, 0], &[0, 3]),
    ];
    for (text, unknowns, expected) in samples {
        let layout: TiledStrided = text.parse().unwrap();
        assert_eq!(layout.with_values(unknowns).unwrap().all_values().unwrap(), expected, "{text}");
    }
}
