//! What one wgmma is given, on either machine.

/// The types of the factors, as the instruction's text has them.
#[derive(Clone, Copy)]
pub enum Types {
    F16,
    Bf16,
    Tf32,
    /// Whether each is signed.
    Integers(bool, bool),
    /// The bits of each one's exponent.
    Floats8(u8, u8),
}

/// What an atom has in the text of its instruction.
pub trait Instruction {
    const TYPES: Types;
    const HAS_A_IN_REGISTERS: bool;
}

/// Whether A and B are contiguous along m and n. The instruction has these in its text too.
pub trait Transposes {
    const OF: [bool; 2];
}

/// The factors of one wgmma. A is either the descriptor or the values.
pub struct Factors<'a, A> {
    pub descriptors: [u64; 2],
    pub values: &'a [A],
    pub accumulates: bool,
}
