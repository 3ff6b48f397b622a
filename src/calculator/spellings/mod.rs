//! The names that C++, Python and Rust have for our functions, types and tags.

mod call;
mod dialect;
mod dsl;
mod elements;
mod keywords;
mod tensors;

pub use call::Call;
pub use dialect::{Dialect, Setting};
pub use dsl::is_helper;
pub use elements::{Element, cast, element_named, type_of};

use super::answer::Answer;
use super::functions;
use super::read::syntax::{Name, Path};
use alloc::collections::BTreeSet;
use std::sync::LazyLock;

/// The types whose functions stand after them.
pub const TYPES: [&str; 5] = ["LayoutEnum", "Layout", "DynLayout", "DynTerm", "TiledMma"];

/// Our name, and the others for it.
const SYNONYMS: &[(&str, &str)] = &[
    (
        "tuple",
        "make_shape make_stride make_coord make_tile make_tuple make_step Shape Stride Coord Tile Step ArithTuple shape! shape_type! vec!",
    ),
    (
        "same",
        "Int C int! int_type! const_expr DynTerm counting_iter MMA_Atom MMA_Traits Copy_Traits make_mma_atom composed_layout int_tuple coord",
    ),
    ("make_layout", "Layout DynLayout"),
    ("layout", "layout! layout_type!"),
    ("make_tensor", "make_tensor View ViewMut RawView RawViewMut Tensor"),
    ("layout_src", "layout_s ValLayoutSrc"),
    ("layout_dst", "layout_d ValLayoutDst"),
    ("make_composed_layout", "ComposedLayout composed"),
    ("make_swizzle", "Sw Swizzle S swizzle"),
    ("same_pointer", "make_gmem_ptr make_smem_ptr make_rmem_ptr"),
    ("counting_iterator", "make_counting_iterator make_inttuple_iter"),
    ("make_fragment", "make_rmem_tensor"),
    ("shape_mnk", "Shape_MNK AtomShape_MNK"),
    ("thr_id", "ThrID"),
    ("layout_c", "CLayout LayoutC_TV"),
    ("make_tiled_copy_s", "make_tiled_copy_S"),
    ("make_tiled_copy_d", "make_tiled_copy_D"),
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
    ("fragment_c", "partition_fragment_C"),
    ("conditional", "conditional conditional_t"),
    ("get_slice", "get_thread_slice"),
    ("partition_a", "partition_A"),
    ("partition_b", "partition_B"),
    ("partition_c", "partition_C"),
    ("partition_s", "partition_S"),
    ("partition_d", "partition_D"),
    ("partition_fragment_a", "partition_fragment_A"),
    ("partition_fragment_b", "partition_fragment_B"),
    ("make_fragment_a", "make_fragment_A"),
    ("make_fragment_b", "make_fragment_B"),
    ("make_fragment_c", "make_fragment_C"),
    ("partition_shape_a", "partition_shape_A"),
    ("partition_shape_b", "partition_shape_B"),
    ("partition_shape_c", "partition_shape_C"),
    ("SM80_CP_ASYNC_CACHEALWAYS", "SM80_CP_ASYNC_CACHEALWAYS_ZFILL"),
    ("SM80_CP_ASYNC_CACHEGLOBAL", "SM80_CP_ASYNC_CACHEGLOBAL_ZFILL"),
    ("UniversalFMA", "MmaUniversalOp"),
    ("is_same", "is_same_v"),
    ("congruent", "is_congruent"),
    ("layout_a", "inner ALayout LayoutA_TV"),
    ("layout_b", "outer BLayout LayoutB_TV"),
    ("retile", "retile_S retile_D"),
];

const WORDS: [(&str, &str); 6] = [
    // The width of these is an upper bound for `copy`. Their atom is one element.
    ("DefaultCopy", "DefaultCopy AutoVectorizingCopy AutoVectorizingCopyWithAssumedAlignment CopyUniversalOp"),
    ("CopyG2SOp", "CopyG2SOp"),
    (
        "a copy by TMA",
        "SM90_TMA_LOAD SM90_TMA_LOAD_MULTICAST SM90_TMA_STORE CopyBulkTensorTileG2SOp CopyBulkTensorTileG2SMulticastOp CopyBulkTensorTileS2GOp",
    ),
    ("LayoutLeft", "LayoutLeft GenColMajor"),
    ("LayoutRight", "LayoutRight GenRowMajor"),
    ("a property of a pointer", "gmem smem rmem tmem generic align"),
];

/// Each enumeration's names, and its members.
const TAGS: [(&str, &[&str]); 7] = [
    ("AddressSpace", &["gmem", "smem", "rmem", "generic"]),
    ("LayoutEnum", &["ROW_MAJOR", "COL_MAJOR"]),
    ("SmemLayoutAtomKind", &dsl::ATOM_KINDS),
    ("Major OperandMajorMode", &["K", "MN"]),
    ("OperandSource", &["SMEM", "RMEM"]),
    ("LoadCacheMode", &["ALWAYS", "GLOBAL"]),
    ("ScaleIn", &["One", "Neg"]),
];

/// After a value these change nothing. As functions, C++ and Python mean other things by some.
const IDLE_MEMBERS: [&str; 8] = ["value", "type", "unwrap", "to_string", "to_dyn", "to_typed", "clone", "into"];

/// `Call::make` knows these itself.
const OTHERS: &str = "X Underscore smem_ptr_flag_bits make_identity_tensor recast_tensor tuple static_cast decltype tensor is_same len abs sum prod NumThreadsPerWarp NumThreadsPerWarpGroup";

/// These move, fill or wait for data. They change no layout and no integer.
const MOVERS: &str = "copy copy_if copy_aligned autovec_copy gemm clear fill axpby prefetch store __syncthreads __syncwarp sync_threads \
    barrier cp_async_fence cp_async_wait cp_async_commit_group cp_async_wait_group warpgroup_arrive warpgroup_commit_batch \
    warpgroup_wait warpgroup_fence_operand fence commit_group wait_group cluster_sync cluster_arrive cluster_wait";

fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn find<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|(_, names)| has(names, name)).map(|(value, _)| *value)
}

pub fn all_names() -> &'static BTreeSet<&'static str> {
    static NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let lists = SYNONYMS
            .iter()
            .chain(&WORDS)
            .map(|row| row.1)
            .chain(TAGS.map(|row| row.0))
            .chain(elements::names())
            .chain([OTHERS, dsl::OPERATIONS, dsl::HELPERS, tensors::NAMES]);
        lists.flat_map(|names| names.split(' ')).chain(IDLE_MEMBERS).chain(functions::every_name()).collect()
    });
    &NAMES
}

pub fn is_known(name: &str) -> bool {
    all_names().contains(name.strip_prefix("try_").unwrap_or(name)) || functions::wgmma_named(name).is_some()
}

/// Whether the first of several arguments is a tensor's memory, which the calculator has no need of.
pub fn takes_memory(name: &str) -> bool {
    find(SYNONYMS, name) == Some("make_tensor")
}

/// Whether this function, which we may not know, is known to change none of its arguments.
pub fn only_reads(name: &str) -> bool {
    name.contains("print") || name.to_lowercase().contains("assert") || moves_data(name) || name == "dim3"
}

/// Whether this function, which we may not know, has a name such as CuTe gives those that make layouts and tensors.
pub fn makes_layouts(name: &str) -> bool {
    ["layout", "tensor", "tile", "partition", "fragment", "_divide", "_product", "composition", "_atom"]
        .iter()
        .any(|part| name.contains(part))
}

pub fn moves_data(name: &str) -> bool {
    has(MOVERS, name)
}

/// Whether CuTe DSL reads a thread's place in the grid with it.
pub fn is_place_in_grid(name: &str) -> bool {
    has("thread_idx block_idx warp_idx lane_idx cluster_idx block_dim grid_dim cluster_dim", name)
}

/// If this function calls another, the place of that one among its arguments. The other's arguments follow it.
pub fn launches(name: &Name) -> Option<usize> {
    (name.path == Path::Namespace && *name.text == *"launch_kernel_on_cluster").then_some(1)
}

pub fn tag(enumeration: &str, member: &str) -> Option<Answer> {
    let (_, members) = TAGS.iter().find(|(names, _)| has(names, enumeration))?;
    members.iter().find(|own| **own == member).map(|own| Answer::Word(own))
}
