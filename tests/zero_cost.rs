//! In a release build, no index function and no body of a full tile has more instructions through layouts than by hand.

#[path = "../benches/src/index.rs"]
mod index;
#[path = "support/scratch.rs"]
mod scratch;
#[path = "../benches/src/tile.rs"]
mod tile;

/// The instructions of a function in an assembly listing, but for those that lead only to a panic.
fn instructions(assembly: &str, name: &str) -> usize {
    // Functions with the same code are merged, and one becomes a name for the other.
    if let Some(same) = assembly.lines().find_map(|line| line.strip_prefix(&format!("{name} = "))) {
        return instructions(assembly, same);
    }
    let body = assembly.lines().skip_while(|line| line.trim_start_matches('_') != format!("{name}:")).skip(1);
    let body = body.take_while(|line| !line.contains(".cfi_endproc"));
    let lines: Vec<Vec<_>> =
        body.filter(|line| !line.starts_with("\t.")).map(|line| line.split_whitespace().collect()).collect();
    let is_call = |at: usize| ["call", "callq", "bl"].contains(&lines[at][0]);
    let target = |at: usize| lines.iter().position(|line| line[0].strip_suffix(':') == lines[at].last().copied());
    // All that the code under test calls is a panic, so a line counts if it leads to a return with no call between.
    let mut returns: Vec<_> = lines.iter().map(|line| line[0].starts_with("ret")).collect();
    for _ in 0..lines.len() {
        for at in (0..lines.len()).rev() {
            let goes_on =
                !is_call(at) && !["jmp", "b", "ud2"].contains(&lines[at][0]) && returns.get(at + 1) == Some(&true);
            returns[at] |= goes_on || target(at).is_some_and(|label| returns[label]);
        }
    }
    let mut calls = (0..lines.len()).filter(|&at| is_call(at)).map(|at| lines[at][1]);
    assert!(
        calls.all(|callee| ["raise", "unwrap_failed", "panic"].iter().any(|word| callee.contains(word))),
        "{name} has a call"
    );
    let count = lines.iter().zip(returns).filter(|(line, returns)| *returns && !line[0].ends_with(':')).count();
    assert!(count > 0, "{name} is not in the assembly");
    count
}

#[test]
fn both_give_the_same_offsets() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, by_layout, by_hand) in index::PAIRS.iter().cycle().take(10_000) {
        let [a, b, c, d, e, f] = [0; 6].map(|_| random.i32(1..200));
        assert_eq!(by_layout(a, b, c, d, e, f), by_hand(a, b, c, d, e, f), "{name}");
    }
}

/// Asserts that in the module at `path`, which `kept` keeps alive, no `by_layout_NAME` is longer than `by_hand_NAME`.
fn compare<'a>(path: &str, kept: &str, names: impl Iterator<Item = &'a str>) {
    let (source, name) =
        (format!("{}/{path}", env!("CARGO_MANIFEST_DIR")), format!("zero-cost-{}", kept.to_lowercase()));
    let program = format!(
        "#[allow(dead_code)] #[path = {source:?}] mod code;\nfn main() {{ std::hint::black_box(code::{kept}); }}"
    );
    let listing = format!("{}/{name}.s", env!("CARGO_TARGET_TMPDIR"));
    let emit = format!("--emit=asm={listing}");
    scratch::Scratch::new(&name, &[program]).cargo(&["rustc", "--release", "--", &emit, "-Ccodegen-units=1"]);
    let assembly = std::fs::read_to_string(listing).unwrap();
    let counts = |name| ["by_layout_", "by_hand_"].map(|prefix| instructions(&assembly, &format!("{prefix}{name}")));
    let counts: Vec<_> = names.map(|name| (name, counts(name))).collect();
    println!("{counts:?}");
    assert!(counts.iter().all(|(_, [by_layout, by_hand])| by_layout <= by_hand));
}

#[test]
fn layouts_cost_no_instructions() {
    compare("benches/src/index.rs", "PAIRS", index::PAIRS.iter().map(|pair| pair.0));
}

#[test]
fn both_do_the_same_to_a_tile() {
    for (name, body) in tile::BODIES {
        let source: Vec<_> = (0..41 * 55).map(|index| index as f32).collect();
        let [by_layout, by_hand] = [false, true].map(|by_hand| {
            let mut target = vec![1.0; source.len()];
            tile::on_full_tiles(*body, by_hand, (41, 55), &source, &mut target);
            target
        });
        assert!(by_layout == by_hand && by_hand[42] != 1.0, "{name}");
    }
}

#[test]
fn full_tiles_cost_no_instructions() {
    compare("benches/src/tile.rs", "BODIES", tile::BODIES.iter().map(|body| body.0));
}

#[test]
#[allow(unsafe_code)]
fn a_walk_over_tiles_that_divide_costs_no_instructions() {
    use cute_algebra::{Multiple, prelude::*};

    let (mut by_layout, mut by_hand) = ([1.0; 16 * 12], [1.0; 16 * 12]);
    tile::WALKS.0(&mut ViewMut::new(
        &mut by_layout,
        layout!(({ Multiple::<8, i64>::new(16) }, { Multiple::<4, i64>::new(12) })),
    ));
    // SAFETY: the tiles divide the matrix.
    unsafe { tile::WALKS.1(&mut (by_hand.as_mut_ptr(), 16, 12)) };
    assert_eq!((by_layout, by_hand), ([2.0; 16 * 12], [2.0; 16 * 12]));
    compare("benches/src/tile.rs", "WALKS", ["walk"].into_iter());
}
