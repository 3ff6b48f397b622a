//! What a seed chooses.

use cute_algebra::atom::*;
use std::sync::Mutex;

fn starts(seed: u64) -> Vec<((i32, i32, i32), i32)> {
    let seen = Mutex::new(Vec::new());
    let launch = Emulator::new(64).with_grid((3, 2, 2)).with_seed(seed);
    launch.launch((), |machine, ()| seen.lock().unwrap().push((machine.block(), machine.thread()))).unwrap();
    seen.into_inner().unwrap()
}

#[test]
fn a_seed_permutes_blocks_and_threads_and_repeats() {
    let blocks = (0..12).map(|number| (number % 3, number / 3 % 2, number / 6));
    let natural: Vec<_> = blocks.flat_map(|block| (0..64).map(move |thread| (block, thread))).collect();
    assert_eq!(starts(0), natural);
    let mut firsts = Vec::new();
    for seed in 1..20 {
        let mut order = starts(seed);
        assert_eq!(order, starts(seed));
        firsts.push(order[0]);
        order.sort_by_key(|&((x, y, z), thread)| (z, y, x, thread));
        assert_eq!(order, natural);
    }
    assert!(firsts.iter().any(|first| first.0 != firsts[0].0) && firsts.iter().any(|first| first.1 != firsts[0].1));
}

#[test]
fn the_seed_of_a_report_repeats_a_hazard_that_depends_on_the_order() {
    let run = |seed| {
        let first = Mutex::new(None);
        Emulator::new(64).with_seed(seed).launch((), |machine, ()| {
            let first = *first.lock().unwrap().get_or_insert(machine.thread());
            if first < 48 || machine.thread() != first {
                machine.sync();
            }
        })
    };
    let hazard = (0..100).find_map(|seed| run(seed).err()).unwrap();
    assert!(hazard.seed() > 0 && hazard.to_string().ends_with(&format!("seed {} repeats this run", hazard.seed())));
    assert_eq!(run(hazard.seed()), Err(hazard));
}
