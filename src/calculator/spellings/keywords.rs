//! Python's arguments by keyword.

use super::has;
use crate::calculator::answer::{Answer, refuse};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::vec::Vec;

/// CuTe DSL's names of the parameters. Its composed layout calls the swizzle `inner`.
const PARAMETERS: &[(&str, &str)] = &[
    ("make_layout", "shape stride"),
    ("make_ordered_layout", "shape order"),
    ("make_composed_layout", "inner offset outer"),
    ("make_swizzle", "b m s"),
    ("composition", "lhs rhs"),
    ("coalesce filter", "input target_profile"),
    ("complement", "input cotarget"),
    ("logical_divide zipped_divide tiled_divide flat_divide", "target tiler"),
    ("logical_product zipped_product tiled_product flat_product blocked_product raked_product", "block tiler"),
    ("tile_to_shape tile_to_cover", "atom trg_shape order"),
    ("size cosize rank depth shape stride get select", "input mode"),
    ("group", "input begin end"),
    ("append prepend", "input elem up_to_rank"),
    ("local_tile", "input tiler coord proj"),
    ("local_partition", "target tiler index proj"),
    ("recast_layout", "new_type_bits old_type_bits src_layout"),
    ("make_tiled_mma", "op_or_atom atom_layout_mnk permutation_mnk"),
    ("make_tiled_copy", "atom thr_layout val_layout"),
    ("tiled_copy_of", "atom layout_tv tiler_mn"),
    ("copy_atom", "op copy_internal_type num_bits_per_copy"),
    ("make_tensor", "iterator layout"),
    ("make_fragment", "layout_or_shape dtype"),
    ("make_fragment_like make_rmem_tensor_like", "src dtype"),
    ("get_tensor", "self layout swizzle"),
    ("make_ptr", "dtype value mem_space assumed_align"),
    ("recast_ptr", "ptr swizzle_ dtype"),
    ("allocate_tensor", "self element_type layout byte_alignment swizzle"),
    ("make_tiled_tma_atom", "op gmem_tensor smem_layout cta_tiler num_multicast"),
    (
        "make_trivial_tiled_mma",
        "a_dtype b_dtype a_leading_mode b_leading_mode acc_dtype atom_layout_mnk tiler_mn a_source",
    ),
    ("dice", "src dicer"),
    ("slice", "src coord"),
    ("CopyG2SOp", "cache_mode"),
    ("LdMatrix8x8x16bOp StMatrix8x8x16bOp", "transpose num_matrices"),
    ("MmaF16BF16Op", "ab_dtype acc_dtype shape_mnk a_src a_major_mode b_major_mode"),
];

/// The arguments with each keyword's in its place.
pub fn in_order<'t>(
    name: &str,
    arguments: impl Iterator<Item = (Option<&'t str>, Answer)>,
) -> Result<Vec<Answer>, Error> {
    let parameters = PARAMETERS.iter().find(|(names, _)| has(names, name)).map_or("", |row| row.1);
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
    if name.contains("Matrix") && matches!(placed[..], [(1, _)]) {
        placed.push((0, 0.into()));
    }
    if name == "recast_ptr" && matches!(placed[..], [_, (2, _)]) {
        placed.push((1, Answer::keep()));
    }
    if name == "make_tiled_mma" && matches!(placed[..], [_, (2, _)]) {
        placed.push((1, 1.into()));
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
