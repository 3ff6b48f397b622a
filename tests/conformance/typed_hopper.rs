//! Turns the expressions of `hopper.tsv` into statements that print what the typed API gives.

use crate::typed_atoms::{name_and_arguments, term};

/// What the statements need beside the prelude of `typed_atoms`.
pub const PRELUDE: &str = r#"
use cute_algebra::{__private::{descriptor_offsets, matrix_descriptor, tensor_map, tensor_map_coordinates}, sm90::*};
fn in_thread(thread: i32, body: impl Fn(&EmulatedThread<'_>) -> String + Sync) {
    let show = |machine: &EmulatedThread<'_>, ()| { let text = body(machine); if machine.thread() == thread { println!("{text}") } };
    Emulator::new(256).with_shared_bytes(1 << 17).launch((), show).unwrap();
}
"#;

/// `SM90_64x8x16_F32F16F16_SS` is `SM90_64xNx16_F32F16F16_SS::<8>`.
fn atom(name: &str) -> String {
    let (n, rest) = name.strip_prefix("SM90_64x").unwrap().split_once('x').unwrap();
    format!("SM90_64xNx{rest}::<{n}>")
}

fn mma(expression: &str) -> String {
    let [name, warpgroups, _] = name_and_arguments(expression).1[..] else { panic!("{expression}") };
    format!("TiledWgmma::new({}, {})", atom(name), term(warpgroups))
}

/// The global layout has only its stride of 1 static, as the file's header says.
fn global(layout: &str) -> String {
    let (shape, stride) = layout.split_once(':').unwrap();
    let dynamic = |tuple: &str| {
        let item = |item: &str| if item == "_1" { "1".to_owned() } else { format!("{{ {item}_i32 }}") };
        tuple.trim_matches(['(', ')']).split(',').map(|own| item(own) + ",").collect::<String>()
    };
    format!("layout!(({}) : ({}))", dynamic(shape), dynamic(stride))
}

pub fn statement(expression: &str) -> String {
    let (name, arguments) = name_and_arguments(expression);
    let value = match (name, &arguments[..]) {
        ("matrix_descriptor", &[tile, bits]) => return format!("show_result({name}({}, int!({bits})))", term(tile)),
        ("tensor_map" | "tensor_map_coordinates", &[whole, tile, bits, ref blocks @ ..]) => {
            let blocks = blocks.first().unwrap_or(&"1");
            return format!("show_result({name}({}, {}, shape!({bits}, {blocks}, 0)))", global(whole), term(tile));
        }
        ("descriptors_a" | "descriptors_b", &[tiled, staged, thread]) => {
            let part = format!(
                "mma.{name}(m, unsafe {{ m.shared::<f16, _>(0, {}) }}, m.thread() % mma.threads())",
                term(staged)
            );
            return format!(
                "let mma = {}; in_thread({thread}, |m| descriptor_offsets({part}).notation().to_string())",
                mma(tiled)
            );
        }
        ("tile_to_shape", &[block, shape]) => format!("{}.tile_to_shape({})", term(block), term(shape)),
        ("tile_to_shape", &[block, shape, order]) => {
            format!("{}.tile_to_shape_ordered({}, {})", term(block), term(shape), term(order))
        }
        (_, [bits]) if name.starts_with("Layout_") => format!("{name}::<u{bits}>()"),
        ("shape_mnk", [own]) => format!("<{} as WgmmaAtom>::Shape::STATIC", atom(own)),
        ("thr_id", [own]) => format!("layout!({{ TiledWgmma::new({}, layout!((1, 1, 1))).threads() }})", atom(own)),
        (_, [own]) if own.starts_with("SM90") => {
            format!("<{} as WgmmaAtom>::Layout{}::STATIC", atom(own), name["layout_".len()..].to_uppercase())
        }
        (_, [tiled]) => format!("{}.{name}().layout()", mma(tiled)),
        (_, &[tiled, tensor, thread]) => {
            format!("share({}.{name}(View::new(&DATA, {}), {thread}))", mma(tiled), term(tensor))
        }
        _ => panic!("{expression} has no typed form"),
    };
    format!("show({value})")
}
