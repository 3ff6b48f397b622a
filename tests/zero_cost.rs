//! In a release build, no index function has more instructions through layouts than by hand.

#[path = "../benches/src/index.rs"]
mod index;
#[path = "support/scratch.rs"]
mod scratch;

/// The instructions of a function in an assembly listing.
fn instructions(assembly: &str, name: &str) -> usize {
    // Functions with the same code are merged, and one becomes a name for the other.
    if let Some(same) = assembly.lines().find_map(|line| line.strip_prefix(&format!("{name} = "))) {
        return instructions(assembly, same);
    }
    let body = assembly.lines().skip_while(|line| line.trim_start_matches('_') != format!("{name}:"));
    let body = body.take_while(|line| !line.contains(".cfi_endproc"));
    let count = body.filter(|line| line.starts_with('\t') && !line.starts_with("\t.")).count();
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

#[test]
fn layouts_cost_no_instructions() {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/src/index.rs");
    let program = format!("#[path = {source:?}] mod index;\nfn main() {{ std::hint::black_box(index::PAIRS); }}");
    let listing = concat!(env!("CARGO_TARGET_TMPDIR"), "/zero-cost.s");
    let emit = format!("--emit=asm={listing}");
    scratch::Scratch::new("zero-cost", &[program]).cargo(&["rustc", "--release", "--", &emit, "-Ccodegen-units=1"]);
    let assembly = std::fs::read_to_string(listing).unwrap();
    let counts = |name| ["by_layout_", "by_hand_"].map(|prefix| instructions(&assembly, &format!("{prefix}{name}")));
    let counts: Vec<_> = index::PAIRS.iter().map(|(name, ..)| (name, counts(name))).collect();
    println!("{counts:?}");
    assert!(counts.iter().all(|(_, [by_layout, by_hand])| by_layout <= by_hand));
}
