//! The programs that are written by a loop.

use cute_algebra::DynLayout;

const CASES: usize = 100;

/// The same function of the integers `m`, `n`, `d` and `i` in both languages.
pub struct Case {
    rust: String,
    cpp: String,
}

pub fn in_rust(cases: &[Case]) -> String {
    let keep = |case: &Case| {
        format!("    std::hint::black_box::<fn(i32, i32, i32, i32) -> isize>(|m, n, d, i| {});\n", case.rust)
    };
    with_main("", &cases.iter().map(keep).collect::<String>())
}

pub fn in_cpp(cases: &[Case]) -> String {
    let function = |(index, case): (usize, &Case)| {
        format!("int case{index}(int m, int n, int d, int i) {{ return {}; }}\n", case.cpp)
    };
    format!(
        "#include <cute/layout.hpp>\nusing namespace cute;\n{}",
        cases.iter().enumerate().map(function).collect::<String>()
    )
}

fn with_main(items: &str, body: &str) -> String {
    format!("#![allow(unused)]\nuse cute_algebra::{{atom::*, prelude::*}};\n{items}\nfn main() {{\n{body}}}\n")
}

/// Distinct pairs of compact layouts of three leaves, with extents that are powers of two, so that all compose.
pub fn compositions() -> Vec<Case> {
    let (mut random, mut pairs) = (fastrand::Rng::with_seed(1), Vec::new());
    while pairs.len() < CASES {
        let pair = [5, 4].map(|most| {
            let mut order = [0, 1, 2];
            random.shuffle(&mut order);
            DynLayout::ordered([0; 3].map(|_| 1 << random.u32(1..=most)), order).unwrap()
        });
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    let case = |[a, b]: &[DynLayout; 2]| Case {
        rust: format!("layout!({a}).composition(layout!({b})).at(i)"),
        cpp: format!("composition({}, {})(i)", cpp_layout(a), cpp_layout(b)),
    };
    pairs.iter().map(case).collect()
}

fn cpp_layout(layout: &DynLayout) -> String {
    let tuple = |text: &str| format!("tuple<Int<{}>>", text.trim_matches(['(', ')']).replace(',', ">, Int<"));
    format!("Layout<{}>{{}}", layout.to_string().split(':').map(tuple).collect::<Vec<_>>().join(", "))
}

fn tile(case: usize) -> (usize, usize) {
    (8 * (case % 10 + 1), 4 * (case / 10 + 1))
}

/// A dynamic matrix, each time by another tile.
pub fn divides() -> Vec<Case> {
    let (matrix, coord) =
        ("make_layout(make_shape(m, n), make_stride(d, _1{}))", "make_coord(make_coord(i, m), make_coord(n, i))");
    let case = |(high, wide)| Case {
        rust: format!("layout!((m, n) : (d, 1)).zipped_divide(shape!({high}, {wide})).at(((i, m), (n, i)))"),
        cpp: format!("zipped_divide({matrix}, Shape<Int<{high}>, Int<{wide}>>{{}})({coord})"),
    };
    (0..CASES).map(tile).map(case).collect()
}

/// One kernel that copies a thread's share of so many different tiles of a ragged matrix. Each share has four elements.
pub fn tiles(count: usize) -> String {
    let share = |(high, wide)| {
        let threads = format!("layout!(({}, {}))", high / 2, wide / 2);
        let of = |view| format!("{view}.local_tile(shape!({high}, {wide}), block).local_partition({threads}, thread)");
        format!("    copy(&{}, &mut {});\n", of("from"), of("to.view_mut()"))
    };
    let kernel = format!(
        "fn kernel(from: &[f32], to: &mut [f32], shape: (i32, i32), block: (i32, i32), thread: i32) {{\n\
         let (from, mut to) = (View::new(from, Layout::row_major(shape)), ViewMut::new(to, Layout::column_major(shape)));\n{}}}",
        (0..count).map(tile).map(share).collect::<String>()
    );
    with_main(&kernel, "std::hint::black_box(kernel as fn(&[f32], &mut [f32], _, _, _));")
}

/// A kernel that copies, converts and maps a fragment of so many elements.
pub fn fragment(count: usize) -> String {
    let (rows, columns) = if count % 256 == 0 { (256, count / 256) } else { (count, 1) };
    let kernel = format!(
        "fn kernel(machine: &impl Machine, from: &[f32], to: &mut [i16]) {{\n\
         let layout = layout!(({rows}, {columns}));\n\
         let mut values = Fragment::new(layout, 0.0);\n\
         copy(&View::new(from, layout), &mut values);\n\
         values.map_inplace(|value| *value += 1.0);\n\
         copy(&machine.convert::<i16, _>(&values), &mut ViewMut::new(to, layout));\n}}"
    );
    let run = format!(
        "Emulator::new(1).run(&mut [0_u8], |machine, _| kernel(machine, &vec![0.0; {count}], &mut vec![0; {count}])).unwrap();"
    );
    with_main(&kernel, &run)
}
