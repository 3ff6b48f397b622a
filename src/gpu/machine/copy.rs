//! What an instruction that moves data is.
#![allow(unsafe_code)]

use super::lanes::source_by_layouts;
use crate::layout::{AnyLayout, Plain, Term};
use crate::symbolic::{Output, operations as op};
use crate::tensor::Element;

/// How many lanes take part in an atom, or the refusal of one that does not fit a warp.
pub type CopyInWarp<Atom> = Output<op::CopyLanes, (Plain<<Atom as CopyAtom>::Source>, ())>;

/// Where an instruction finds or leaves a thread's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// In registers. They may lie anyhow in their tensor.
    Registers,
    /// In one aligned vector of a [`SharedMemory`](crate::tensor::SharedMemory).
    Shared,
    /// In one aligned vector of global memory.
    Global,
    /// In one aligned vector of any tensor.
    Any,
}

/// The first of a thread's values for one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Address {
    /// Its generic address.
    pub pointer: *mut u8,
    /// Its address in shared memory, if it is there.
    pub shared: u32,
}

/// One instruction by which one thread, or all of a warp, move a block of bytes.
///
/// Implement it to add an instruction. Its layouts are static and count bytes, and the emulator runs it by them.
pub trait CopyAtom: Copy {
    /// The elements of the tensors.
    type Element: Element;
    /// From `(thread, byte)` in the source to the byte of the block.
    type Source: AnyLayout;
    /// From `(thread, byte)` in the target to the byte of the block.
    type Target: AnyLayout;
    /// The one of the two that a [`TiledCopy`](crate::atom::TiledCopy)'s threads and values describe: that of the registers.
    type Reference: AnyLayout;
    /// Where the source is.
    const FROM: Space;
    /// Where the target is.
    const TO: Space;
    /// Whether the target is written only at [`Machine::wait`](crate::atom::Machine::wait). Then it must be shared
    /// memory, and a masked source gives zeros.
    const IS_ASYNC: bool = false;

    /// Runs the instruction for one thread. Only an asynchronous one is ever told that its source does not `exist`.
    ///
    /// # Safety
    ///
    /// This is a GPU that has the instruction, and all the atom's threads call it together. Each address lies in its
    /// [`Space`], and is valid for the bytes that its layout gives a thread.
    unsafe fn issue(source: Address, target: Address, exists: bool);

    /// The lane and the byte that a byte of a lane's target comes from. The library's atoms say that by the PTX ISA.
    #[doc(hidden)]
    fn source_of(lane: usize, byte: usize) -> Option<(usize, usize)> {
        Some(source_by_layouts(Self::Source::STATIC, Self::Target::STATIC, lane, byte))
    }
}
