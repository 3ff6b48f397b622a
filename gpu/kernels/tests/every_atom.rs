//! Every atom in the emulator, whose lanes follow the PTX ISA, against plain loops.
#![allow(unsafe_code)]

use cute_algebra_launch::Launcher;
use kernels::atoms::cases;

#[test]
fn each_atom_moves_or_multiplies_as_its_layouts_say() {
    assert_eq!(cases::all().count(), 42 + 12 + 7 + if cfg!(feature = "hopper-atoms") { 32 + 5 } else { 0 });
    for case in cases::all() {
        let problem = (case.problem)();
        let mut found = vec![0; problem.expected.len()];
        // SAFETY: the data are the case's.
        let outcome = unsafe { Launcher::emulator().launch((case.call)(&problem.inputs, &mut found)) };
        assert!(outcome.is_ok() && found == problem.expected, "{}: {outcome:?}", case.name);
    }
}
