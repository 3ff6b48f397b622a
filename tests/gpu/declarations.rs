//! Each mistake in a `kernel!` gets a first error that says what to write.

use crate::scratch;

const RIGHT: &str = "
    use cute_algebra::{atom::Machine, prelude::*};
    cute_algebra::kernel! {
        #[threads(64)]
        #[grid(n)]
        #[shared(staged: f32 = layout!(64))]
        fn fill(machine, #[aligned(4)] out: &mut [f32] = layout!(n), n: i32) {
            staged.write(machine.thread(), 1.0);
            out.write(0, staged.read(0));
        }
    }
    cute_algebra::kernel! {
        #[threads(32)]
        #[grid(1)]
        #[instances(Width = [Int<4>, Int<8>])]
        fn say<Width>(machine, _width: Width) { cute_algebra::debug::print!(machine, \"{}\", 1); }
    }
    fn main() { let _ = (fill(&mut [0.0_f32], 1), say(int!(8))); }
";

const MISTAKES: [(&str, &str, &str); 15] = [
    ("int!(8)", "int!(6)", "the kernel has no instance for these arguments"),
    ("#[instances(Width = [Int<4>, Int<8>])]", "", "a generic kernel lists its instances"),
    ("[Int<4>, Int<8>]", "Int<8>", "each parameter has a list"),
    ("\"{}\", 1", "\"{} {}\", 1", "one `{}` for each value"),
    ("#[threads(64)]", "", "a kernel needs the threads of a block"),
    ("#[threads(64)]", "#[threads(100)]", "a block has 1 to 32 warps"),
    ("#[grid(n)]", "", "a kernel needs its blocks"),
    ("#[grid(n)]", "#[grid(n as usize)]", "`usize` is not the size of a grid"),
    ("staged: f32 = layout!(64)", "256", "a shared tensor has a name, an element and a layout"),
    ("(machine,", "(machine: &impl Machine,", "begin with a name for the machine and no type"),
    (" = layout!(n)", "", "a tensor is a slice with a layout, as in `out: &[f32] = "),
    ("n: i32", "n: i32 = 4", "a kernel's argument is `n: i32`"),
    ("n: i32", "n: i32, raw: *mut f32", "`*mut f32` cannot be an argument of a kernel"),
    ("aligned(4)", "aligned(6)", "an alignment is a power of two"),
    ("&mut [f32]", "&[f32]", "is read-only"),
];

#[test]
fn each_mistake_names_its_cure() {
    let wrong = MISTAKES.iter().map(|(old, new, _)| RIGHT.replace(old, new));
    let programs: Vec<_> = wrong.chain([RIGHT.into()]).collect();
    let scratch = scratch::Scratch::new("declarations", &programs);
    let errors = |index: usize| scratch.errors(&["build", "--bin", &format!("declarations-{index}")]);
    assert_eq!(errors(MISTAKES.len()), "");
    for (index, (.., expected)) in MISTAKES.iter().enumerate() {
        let errors = errors(index);
        let first = errors.lines().find(|line| line.starts_with("error")).unwrap_or_default();
        assert!(first.contains(expected), "{errors}");
    }
}
