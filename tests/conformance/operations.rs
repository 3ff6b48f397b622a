//! Operands that each public operation accepts, and its typed call on any kind of integer.

use crate::{text::split, typed};

/// An operand with an underscore decides the nesting, and stays static.
pub const EXAMPLES: &str = "\
coalesce((2,(3,4)):(1,(2,6)))
coalesce_by((2,(3,4)):(1,(2,6)), (_1,_1))
filter_zeros((4,8):(0,1))
filter((2,8,2):(1,2,0))
filter_by(((4,6),4):((1,0),4), (_1,_1))
max_common_layout((4,6):(1,4), (4,6):(1,8))
max_common_vector((4,6):(1,4), (4,6):(1,8))
column_major((3,4,5))
row_major((3,4,5))
ordered((3,4,5), (_2,_0,_1))
layout_like((3,4,5):(40,1,8))
layout_like((3,4,5):(4,0,1))
ordered((3,4,5), (2,0,1))
fragment_like(((2,3),4,5):((0,1),40,8))
fragment_like((3,4,5):(40,1,8))
tiled_2d((12,8), (4,2))
identity((3,4))
from_tiler((3,4:2))
concat((3:2,4:6))
complement((2,2):(1,6))
complement_to(4:2, 24)
composition((6,2):(8,2), (4,3):(3,1))
composition((3,4):(1,3), 6:2)
composition(Sw<2,0,2> o 0 o (4,4):(4,1), 8:2)
with_shape((4,6):(1,4), (3,8))
identity_composition((3,2))
logical_divide((4,6):(1,5), 4:2)
zipped_divide((100,70):(70,1), (16,8))
tiled_divide((12,32):(32,1), (3,8))
flat_divide((12,32):(1,12), (3:2,8))
tile_unzip(((2,3),(4,5)):((1,2),(6,24)), (_1,_1))
dice((2,4,3):(1,2,8), (1,_,1))
right_inverse((4,6):(6,1))
left_inverse((4,6):(12,2))
nullspace((2,3,4):(1,0,2))
index_of((4,6):(6,1), 13)
coord_of((4,6):(6,1), 13)
flat_coord_of((4,6):(6,1), 13)
size((4,(2,3)):(1,(4,8)))
rank((4,6):(6,1))
depth((4,(2,3)):(1,(4,8)))
cosize((4,8,3):(1,5,40))
cosize(Sw<2,0,2> o 0 o (4,5):(5,1))
coshape((4,8):(1@0,2@1))
min_offset((4,2):(-1,4))
max_offset((4,2,3):(1,4,9))
mode((4,6):(6,1), _1)
get((4,(2,3)):(1,(4,8)), (_1,_0))
take((2,3,4):(1,2,6), _1, _3)
select((2,3,4):(1,2,6), (_2,_0))
group((2,3,4):(1,2,6), _0, _2)
flatten((4,(2,3)):(1,(4,8)))
unflatten((4,2,3):(1,4,8), (_1,(_1,_1)))
append(4:1, 3:4)
prepend(4:1, 3:4)
append_to_rank(4:1, _3, 2:4)
prepend_to_rank(4:1, _3, 2:4)
replace((4,6):(6,1), _1, 3:2)
zip(((2,3),(4,5)):((1,2),(6,24)))
zip_with((2,3):(1,2), (4,5):(6,24))
logical_product((2,2):(4,1), 6:1)
zipped_product((2,5):(5,1), (3,4))
tiled_product((2,5):(5,1), (3,4))
flat_product((2,5):(5,1), (3,4))
blocked_product((2,2):(1,2), (3,4):(1,3))
raked_product((2,2):(1,2), (3,4):(1,3))
tile_to_cover((2,4):(4,1), (5,7))
tile_to_cover_ordered((2,4):(4,1), (5,7), (_1,_0))
tile_to_shape((2,4):(4,1), (6,8))
tile_to_shape_ordered((2,4):(4,1), (6,8), (_1,_0))
upcast((4,6):(6,1), 3)
downcast((4,6):(6,1), 2)
recast_by((4,8):(8,1), 4, 2)
congruent((4,(2,3)), (1,(4,8)))
compatible((4,6), (4,(2,3)))
idx2crd(17, (3,(2,4)))
crd2idx((2,(1,2)), (3,(2,4)))
ceil_div((100,70), (16,8))
xor_strides(Sw<2,0,2> o 0 o (4,4):(4,1))
after_swizzle((4,4):(4,1), Sw<_1,_0,_1>)
tuple_get((4,(2,3)), (_1,_0))
tuple_select((4,2,3), (_2,_0))
tuple_flatten((4,(2,3)))
tuple_slice((4,8), (_,1))
tuple_dice((4,8), (_,1))
tuple_append((4,8), 3)
tuple_prepend((4,8), 3)
tuple_append_to_rank((4,8), _4, 3)
tuple_prepend_to_rank((4,8), _4, 3)
shape_div((4,6), 8)
product_each((4,(2,3)))
tuple_add((4,(2,3)), (1,(5,6)))
tuple_sub((4,(2,3)), (1,(5,6)))
elem_less((1,2), (4,3))
increment((2,1), (3,4))
tuple_equal((4,6), (4,6))
value_at((3,(2,4)):(2,(1,6)), 17)
value_at((4,6):(6,1), (3,5))
value_at((4,4):(^5,^9), (3,2))
kept_modes((3,8,2):(8,1,24), (_,5,_))";

const CONSTRUCTORS: [&str; 7] =
    ["column_major", "row_major", "ordered", "tiled_2d", "identity", "from_tiler", "concat"];
const FUNCTIONS: [&str; 6] = ["identity_composition", "congruent", "compatible", "idx2crd", "crd2idx", "ceil_div"];
const ON_TUPLES: [&str; 4] = ["shape_div", "product_each", "elem_less", "increment"];
const NEVER_REFUSE: [&str; 6] = ["filter_zeros", "flatten", "rank", "depth", "congruent", "tuple_equal"];
const GIVE_BOOL: [&str; 4] = ["congruent", "compatible", "elem_less", "tuple_equal"];

/// The name and the operands of a call.
pub fn parts(expression: &str) -> (&str, Vec<&str>) {
    let (name, operands) = expression.strip_suffix(')').unwrap().split_once('(').unwrap();
    (name, split(operands))
}

/// Rust that gives a term, or if `fallible` a `Result` of one. `spell` writes each integer that is not static.
pub fn call(expression: &str, fallible: bool, spell: &mut dyn FnMut(&str) -> String) -> String {
    let (name, texts) = parts(expression);
    let mut operands: Vec<_> = texts.iter().map(|text| typed::term_of(text, spell)).collect();
    let has_twin = fallible && !NEVER_REFUSE.contains(&name);
    let typed_name = if name == "kept_modes" { "slice" } else { name.trim_start_matches("tuple_") };
    let mut path = format!("{}{typed_name}", if has_twin { "try_" } else { "" });
    if ["mode", "take", "group"].contains(&name) {
        path += &format!("::<{}>", texts[1..].join(",").replace('_', ""));
        operands.truncate(1);
    }
    let owner = match name {
        _ if CONSTRUCTORS.contains(&name) => "Layout",
        _ if FUNCTIONS.contains(&name) => "cute_algebra",
        _ if name.starts_with("tuple_") || ON_TUPLES.contains(&name) => "cute_algebra::tuple",
        _ => "AnyLayout",
    };
    let call = format!("{owner}::{path}({})", operands.join(", "));
    match (has_twin, GIVE_BOOL.contains(&name)) {
        (true, true) => format!("{call}.map(i32::from)"),
        (true, false) => call,
        (false, is_bool) => {
            let term = if is_bool { format!("i32::from({call})") } else { call };
            if fallible { format!("Ok({term})") } else { term }
        }
    }
}

#[test]
fn each_operation_has_an_example() {
    for (name, _) in cute_algebra::__private::operation_names() {
        assert!(EXAMPLES.lines().any(|example| parts(example).0 == name), "{name}");
    }
}
