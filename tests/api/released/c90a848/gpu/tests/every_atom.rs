//! Every atom in the emulator, whose lanes follow the PTX ISA, against plain loops.
#![allow(unsafe_code)]

use cute_algebra::atom::Emulator;
use kernels::atoms::{self, cases};

/// The same bytes, aligned for any vector.
fn aligned(bytes: &[u8]) -> Vec<u128> {
    bytes.as_chunks().0.iter().map(|&chunk| u128::from_le_bytes(chunk)).collect()
}

#[test]
fn each_atom_moves_or_multiplies_as_its_layouts_say() {
    assert_eq!(cases::all().count(), 42 + 12 + 7);
    for case in cases::all() {
        let problem = (case.problem)();
        let ([a, b], expected) = (problem.inputs.map(|input| aligned(&input)), aligned(&problem.expected));
        let mut found = vec![0; expected.len()];
        let launch = Emulator::new(problem.threads).with_shared_bytes(atoms::SHARED_BYTES);
        // SAFETY: the launch is the case's.
        let outcome = launch.run(&mut found, |thread, c| unsafe {
            atoms::run(thread, case.name, a.as_ptr().cast(), b.as_ptr().cast(), c.cast())
        });
        assert!(outcome.is_ok() && found == expected, "{}: {outcome:?}", case.name);
    }
}
