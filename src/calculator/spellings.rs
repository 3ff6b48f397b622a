//! How C++, Python and Rust spell a call: other names, templates, keywords and methods.

use super::answer::{Answer, refuse};
use super::functions;
use super::names::Budget;
use crate::dynamic::DynTerm;
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{collections::BTreeSet, vec::Vec};
use std::sync::LazyLock;

/// Rust's types, whose functions stand after `::`.
pub const TYPES: [&str; 4] = ["Layout", "DynLayout", "DynTerm", "TiledMma"];

/// Our name, and the others for it.
const SYNONYMS: [(&str, &str); 39] = [
    (
        "tuple",
        "make_shape make_stride make_coord make_tile make_tuple make_step Shape Stride Coord Tile Step ArithTuple shape! shape_type! vec!",
    ),
    (
        "same",
        "Int C int! int_type! decltype value type const_expr unwrap to_string to_dyn to_typed clone into DynTerm tensor counting_iter MMA_Atom MMA_Traits Copy_Traits make_mma_atom composed_layout int_tuple coord",
    ),
    ("make_layout", "Layout DynLayout"),
    ("layout", "layout! layout_type!"),
    ("make_tensor", "make_tensor View ViewMut RawView RawViewMut Tensor"),
    ("layout_src", "layout_s"),
    ("layout_dst", "layout_d"),
    ("make_composed_layout", "ComposedLayout composed"),
    ("make_swizzle", "Sw Swizzle S swizzle"),
    ("identity", "make_identity_tensor"),
    ("slice", "slice_"),
    ("group", "group_modes"),
    ("size", "size_v"),
    ("cosize", "cosize_v"),
    ("rank", "rank_v"),
    ("at", "value_at"),
    ("sizeof", "size_of"),
    ("sizeof_bits", "sizeof_bits_v width"),
    ("ptr", "raw_ptr"),
    ("local_tile", "local_tile_projected"),
    ("local_partition", "local_partition_projected"),
    ("make_tiled_mma", "TiledMMA TiledMma permuted"),
    ("make_tiled_copy", "make_tiled_copy_tv TiledCopy"),
    ("make_tiled_copy_a", "make_tiled_copy_A"),
    ("make_tiled_copy_b", "make_tiled_copy_B"),
    ("make_tiled_copy_c", "make_tiled_copy_C"),
    ("copy_atom", "Copy_Atom make_copy_atom"),
    ("UniversalCopy", "AutoVectorizingCopyWithAssumedAlignment"),
    ("fragment_a", "partition_fragment_A"),
    ("fragment_b", "partition_fragment_B"),
    ("fragment_c", "partition_fragment_C"),
    ("conditional", "conditional conditional_t"),
    ("get_slice", "get_thread_slice"),
    ("partition_a", "partition_A"),
    ("partition_b", "partition_B"),
    ("partition_c", "partition_C"),
    ("partition_s", "partition_S"),
    ("partition_d", "partition_D"),
    ("retile", "retile_S retile_D"),
];

/// CuTe DSL's names of the parameters. Its composed layout calls the swizzle `inner`.
const PARAMETERS: [(&str, &str); 18] = [
    ("make_layout", "shape stride"),
    ("make_ordered_layout", "shape order"),
    ("make_composed_layout", "inner offset outer"),
    ("make_swizzle", "b m s"),
    ("composition", "lhs rhs"),
    ("coalesce filter", "input target_profile"),
    ("complement", "input cotarget"),
    ("logical_divide zipped_divide tiled_divide flat_divide", "target tiler"),
    ("logical_product zipped_product tiled_product flat_product blocked_product raked_product", "block tiler"),
    ("tile_to_shape", "atom trg_shape order"),
    ("size cosize rank depth shape stride get select", "input mode"),
    ("group", "input begin end"),
    ("append prepend", "input elem up_to_rank"),
    ("local_tile", "input tiler coord proj"),
    ("local_partition", "target tiler index proj"),
    ("recast_layout", "new_type_bits old_type_bits src_layout"),
    ("make_tiled_mma", "op_or_atom atom_layout_mnk permutation_mnk"),
    ("make_tiled_copy", "atom thr_layout val_layout"),
];

/// In `size<1,0>(x)` and `size(x, mode=[1,0])`, these take a path to a mode.
const ON_A_MODE: [&str; 7] = ["size", "cosize", "rank", "depth", "shape", "stride", "layout"];

const BITS: [(usize, &str); 7] = [
    (4, "int4b_t uint4b_t float_e2m1_t Int4 Float4E2M1FN f4E2M1FN i4 u4"),
    (
        8,
        "int8_t uint8_t char float_e4m3_t float_e5m2_t Int8 Uint8 Float8E4M3FN Float8E5M2 f8E4M3FN f8E5M2 i8 u8 E4M3 E5M2 I4x2 U4x2 E2M1x2",
    ),
    (16, "half_t half __half bfloat16_t __nv_bfloat16 int16_t uint16_t Float16 BFloat16 Int16 Uint16 f16 bf16 i16 u16"),
    (32, "float int unsigned tfloat32_t int32_t uint32_t Float32 TFloat32 Int32 Uint32 f32 tf32 i32 u32"),
    (64, "double float2 int64_t uint64_t size_t Float64 Int64 Uint64 f64 i64 u64 usize isize"),
    (128, "uint128_t float4 int4 uint4 Int128 Uint128 i128 u128"),
    (256, "uint256_t"),
];

const WORDS: [(&str, &str); 4] = [
    ("DefaultCopy", "DefaultCopy"),
    ("LayoutLeft", "LayoutLeft GenColMajor"),
    ("LayoutRight", "LayoutRight GenRowMajor"),
    ("a property of a pointer", "gmem smem rmem tmem generic align"),
];

/// C++ marks a mode that a projection drops with these.
const KEEPS: [&str; 2] = ["X", "Underscore"];

fn find<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|(_, names)| names.split(' ').any(|own| own == name)).map(|(value, _)| *value)
}

pub fn all_names() -> &'static BTreeSet<&'static str> {
    static NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let lists = SYNONYMS.iter().chain(&WORDS).map(|row| row.1).chain(BITS.map(|row| row.1));
        let others = lists.flat_map(|names| names.split(' ')).chain(KEEPS).chain(["tuple", "static_cast"]);
        others.chain(functions::every_name()).collect()
    });
    &NAMES
}

pub fn is_known(name: &str) -> bool {
    all_names().contains(name.strip_prefix("try_").unwrap_or(name)) || functions::wgmma_named(name).is_some()
}

/// Whether the first argument is a tensor's memory, which the calculator has no need of.
pub fn takes_memory(name: &str, arguments: usize) -> bool {
    arguments > 1 && find(&SYNONYMS, name) == Some("make_tensor")
}

#[derive(Default)]
pub struct Call<'t> {
    /// What stands before a method.
    pub receiver: Option<Answer>,
    pub template: Vec<Answer>,
    /// Each with its keyword.
    pub arguments: Vec<(Option<&'t str>, Answer)>,
    /// It is `Type::new`.
    pub is_rust: bool,
}

impl Call<'_> {
    /// `None` if the function does not take these arguments.
    pub fn make(self, written: &str, budget: &mut Budget) -> Result<Option<Answer>, Error> {
        let Call { receiver, mut template, arguments, is_rust } = self;
        budget.spend(2000)?;
        let written = written.strip_prefix("try_").unwrap_or(written);
        let name = find(&SYNONYMS, written).unwrap_or(written);
        let (is_method, has_keywords) = (receiver.is_some(), arguments.iter().any(|(keyword, _)| keyword.is_some()));
        let mut arguments = in_order(name, receiver.map(|own| (None, own)).into_iter().chain(arguments))?;
        if let Some(bits) = find(&BITS, name) {
            return Ok(if arguments.len() < 2 { arguments.pop().or(Some(Answer::Type(bits))) } else { None });
        }
        if let Some(word) = find(&WORDS, name) {
            return Ok(Some(Answer::Word(word)));
        }
        match (name, &template[..], &arguments[..]) {
            _ if KEEPS.contains(&name) => return Ok(Some(DynTerm::new(..)?.into())),
            ("same" | "static_cast", _, [_]) => return Ok(arguments.pop()),
            // A quoted text is read already. The function `parse` is that of tiled-strided layouts.
            ("parse", ..) if is_method => return Ok(arguments.pop()),
            // MLIR's types hold their value, and C++'s `size_v` its operand.
            ("same" | "tile" | "make_swizzle", [_], []) => return Ok(template.pop()),
            ("conditional", [condition, first, second], []) => {
                return Ok(Some(if condition.integer()? != 0 { first } else { second }.clone()));
            }
            ("make_tensor", _, _) => {
                return functions::call(if arguments.len() == 1 { "layout" } else { "make_layout" }, arguments, budget);
            }
            (_, [_], []) if ON_A_MODE.contains(&name) => arguments.append(&mut template),
            ("recast_layout" | "recast", [Answer::Type(_), Answer::Type(_)], [_]) => {
                template.reverse();
                template.append(&mut arguments);
                return functions::call("recast_layout", template, budget);
            }
            // In Rust, an atom's parameter is its element. In C++, it is what one thread moves.
            (_, [_, ..], []) if is_rust && functions::is_copy(name) => {
                return functions::copy_of_elements(name, template);
            }
            ("append" | "prepend", [], [_, _, _]) if has_keywords => arguments.swap(1, 2),
            _ => {}
        }
        if ON_A_MODE.contains(&name) && matches!(arguments[..], [_] | [_, _]) {
            let whole = arguments.remove(0).without_offset();
            let path = arguments
                .pop()
                .or_else(|| (!template.is_empty()).then(|| Answer::List(core::mem::take(&mut template))));
            arguments.push(match path {
                Some(path) => functions::item(whole, path.into_term()?)?,
                None => whole,
            });
        }
        let place = usize::from(is_method);
        arguments.splice(place..place, template);
        // The crate's methods and CuTe DSL have a tuple first, and C++ has it last.
        let is_tuple_first =
            is_method || has_keywords || written == "slice_" || matches!(arguments[..], [_, Answer::List(_)]);
        if is_tuple_first
            && ["get", "select", "slice", "dice"].contains(&name)
            && arguments.len() == 2
            && !arguments[0].is_layout()
        {
            return functions::call(&alloc::format!("tuple_{name}"), arguments, budget);
        }
        functions::call(name, arguments, budget)
    }
}

/// The arguments with each keyword's in its place.
fn in_order<'t>(name: &str, arguments: impl Iterator<Item = (Option<&'t str>, Answer)>) -> Result<Vec<Answer>, Error> {
    let parameters =
        PARAMETERS.iter().find(|(names, _)| names.split(' ').any(|own| own == name)).map_or("", |row| row.1);
    let mut placed = Vec::new();
    for (index, (keyword, value)) in arguments.enumerate() {
        let Some(place) = keyword.map_or(Some(index), |keyword| parameters.split(' ').position(|own| own == keyword))
        else {
            let (keyword, known) =
                (keyword.unwrap_or_default(), if parameters.is_empty() { "none" } else { parameters });
            return refuse(
                ErrorKind::Syntax,
                format_args!("`{name}` has no keyword `{keyword:.40}`; it has {}", known.replace(' ', ", ")),
            );
        };
        placed.push((place, value));
    }
    placed.sort_by_key(|(place, _)| *place);
    if placed.iter().enumerate().any(|(index, (place, _))| index != *place) {
        return refuse(
            ErrorKind::Syntax,
            format_args!("`{name}` takes {}: one is missing, or given twice", parameters.replace(' ', ", ")),
        );
    }
    Ok(placed.into_iter().map(|(_, value)| value).collect())
}
