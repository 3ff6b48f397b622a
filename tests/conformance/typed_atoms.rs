//! Turns the expressions of `atoms.tsv` into calls of the typed API, with every integer static but the thread.

use crate::text::split;

/// What the calls need beside the prelude.
pub const PRELUDE: &str = "
use cute_algebra::atom::*;
static DATA: [u8; 1 << 20] = [0; 1 << 20];
fn share(part: View<u8, impl AnyLayout>) -> impl Term { (part.layout(), part.as_ptr().addr() - DATA.as_ptr().addr()) }
";

pub fn name_and_arguments(expression: &str) -> (&str, Vec<&str>) {
    let (name, arguments) = expression.strip_suffix(')').unwrap().split_once('(').unwrap();
    (name, split(arguments))
}

pub fn term(text: &str) -> String {
    let text = crate::rows::without_marks(text);
    match text.split(" o ").collect::<Vec<_>>()[..] {
        [swizzle, "0", inner] => format!("layout!({inner}).then({}::new())", swizzle.replace("Sw", "Swizzle::")),
        _ => format!("shape!({text}).0"),
    }
}

/// The type of a copy's atom, and of its elements.
fn copy_atom(expression: &str) -> (String, String) {
    let [access, bits] = name_and_arguments(expression).1[..] else { panic!("{expression}") };
    match access.parse::<usize>() {
        Ok(access) => (format!("UniversalCopy<u{bits}, {}>", access / 8), format!("u{bits}")),
        Err(_) => (format!("{access}<u{bits}>"), format!("u{bits}")),
    }
}

/// An expression as Rust.
pub fn call(expression: &str) -> String {
    let (name, arguments) = name_and_arguments(expression);
    let view = |layout| format!("View::new(&DATA, {})", term(layout));
    let of_copy = |atom, side| {
        let (atom, element) = copy_atom(atom);
        format!("<{atom} as CopyAtom>::{side}::STATIC.recast::<u8, {element}>()")
    };
    let tiled_copy = |atom, shares: String| format!("TiledCopy::new(<{}>::new(), {shares})", copy_atom(atom).0);
    match (name, &arguments[..]) {
        ("shape_mnk", [atom]) => format!("<{atom} as MmaAtom>::Shape::STATIC"),
        ("thr_id", [atom]) => format!("<{atom} as MmaAtom>::Threads::STATIC"),
        ("layout_src", &[atom]) => of_copy(atom, "Source"),
        ("layout_dst", &[atom]) => of_copy(atom, "Target"),
        (_, [atom]) if atom.starts_with("SM") => {
            format!("<{atom} as MmaAtom>::Layout{}::STATIC", name["layout_".len()..].to_uppercase())
        }
        (_, [mma]) => format!("{}.{name}().layout()", call(mma)),
        ("make_tiled_mma", [atom, warps, tile]) => {
            format!("TiledMma::permuted({atom}, {}, {})", term(warps), term(tile))
        }
        ("make_tiled_copy", &[atom, threads, values]) => {
            tiled_copy(atom, format!("ThreadValue::new({}, {})", term(threads), term(values)))
        }
        ("make_tiled_copy_a", &[atom, mma]) => tiled_copy(atom, format!("{}.layout_a()", call(mma))),
        ("make_tiled_copy_b", &[atom, mma]) => tiled_copy(atom, format!("{}.layout_b()", call(mma))),
        ("retile", &[copy, fragment]) => format!("{}.retile({}).layout()", call(copy), view(fragment)),
        (_, &[tiled, tensor, thread]) => format!("share({}.{name}({}, {thread}))", call(tiled), view(tensor)),
        _ => panic!("{expression} has no typed form"),
    }
}
