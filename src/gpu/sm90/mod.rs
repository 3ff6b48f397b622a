//! What the module `sm90` exports.
//!
//! | File | Job |
//! |---|---|
//! | `tma.rs`, `machine.rs` | the calls that both machines answer: those that later GPUs have too, and the rest |
//! | `operands.rs`, `issue.rs` | what one wgmma takes, and its PTX |
//! | `wgmma.rs`, `tiled_wgmma.rs`, `descriptors.rs`, `staging.rs` | multiplying from shared memory |
//! | `tensor_map.rs` | tiles that TMA moves |
//! | `mbarrier.rs`, `ring.rs` | waiting for them |
//! | `fields.rs` | what tests see of descriptors and maps |

pub mod descriptors;
pub mod fields;
#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
pub mod issue;
pub mod machine;
pub mod mbarrier;
pub mod operands;
pub mod ring;
pub mod staging;
pub mod tensor_map;
pub mod tiled_wgmma;
pub mod tma;
pub mod wgmma;

use crate::fault::{ErrorKind, Fault};
use crate::form::Text;
use crate::layout::{AnyLayout, ElementSize};
use crate::symbolic::{Output, Repr, Title, operations as op, stop};
use crate::tensor::{BlockShared, Full, Mask, SharedMemory, Tensor};
use crate::term::Int;

type Bits<T> = Output<op::IntegerProduct, (<T as ElementSize>::Bytes, (Int<8>,))>;
type Rest<Tuple> = <Tuple as Repr>::Tail;
type First<Tuple> = <Tuple as Repr>::First;

/// A tile of a static tensor has no edge, but generic code cannot see that in its type.
#[inline(always)]
fn whole<T, L: AnyLayout, M: Mask>(Tensor { storage, layout, .. }: Tensor<BlockShared<T>, L, M>) -> SharedMemory<T, L> {
    Tensor { storage, layout, mask: Full }
}

/// The refusal of a tile that may stick out past an edge.
struct Edges<Name, L, M>(Name, L, M);

impl<Name: Title, L: AnyLayout, M: Mask> Edges<Name, L, M> {
    const REFUSED: bool = !M::IS_FULL
        && (L::FORM.refusal().is_some() || stop(&Text::refusal(&MAY_STICK_OUT, Name::NAME, &<(L, ())>::FORM, &[])));
}

const MAY_STICK_OUT: Fault =
    Fault::new(ErrorKind::NotStatic, "this tile may stick out past an edge, and the hardware takes no mask", 0, 0);

/// The address of a tensor's first element before any swizzle. The hardware swizzles addresses itself.
#[inline(always)]
fn unswizzled_start<T, L: AnyLayout>(staged: &SharedMemory<T, L>) -> u32 {
    let offset = if const { L::FORM.is_strided() } { 0 } else { Repr::number(Repr::first(L::tail(staged.layout))) };
    staged.storage.address.wrapping_add((offset as u32).wrapping_mul(size_of::<T>() as u32))
}
