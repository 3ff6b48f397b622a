//! What a launch must satisfy wherever it runs.

use crate::buffers::Buffer;
use crate::error::{Error, ErrorKind::*};
use cute_algebra::__private::{ParameterKind, Plan};

/// CUDA's limit on a grid along y and z. That along x is the greatest `i32`.
const MOST_BLOCKS_ACROSS: i32 = 65_535;
/// The driver starts each allocation at a multiple of this, and so does the emulator.
pub const ALLOCATION_ALIGNMENT: usize = 256;

pub fn before_any_machine(plan: &Plan, buffers: &[Buffer<'_>]) -> Result<(), Error> {
    let mut buffers = buffers.iter();
    for parameter in &plan.parameters {
        let (name, ParameterKind::Tensor { check, map, .. }) = (parameter.name, &parameter.kind) else { continue };
        let elements = buffers.next().expect("each tensor has a buffer").elements;
        check(elements).map_err(|error| {
            let is_short = error.kind() == cute_algebra::ErrorKind::IndexOutOfRange;
            let cure =
                if is_short { "give it a buffer that holds its layout" } else { "check the numbers of its layout" };
            Error::new(Buffer, format!("`{name}`: {error}: {cure}"))
        })?;
        if let Some(Err(error)) = map {
            return Err(Error::new(Buffer, format!("`{name}`: {error}")));
        }
    }
    if let Some((name, error)) = &plan.shared_fault {
        return Err(Error::new(SharedMemory, format!("`{name}`: {error}: a shared tensor's offsets count up from 0")));
    }
    let (x, y, z) = plan.grid;
    if x.min(y).min(z) < 1 {
        return Err(Error::new(
            Grid,
            format!("the grid ({x},{y},{z}) has no blocks: leave out the launch for an empty problem"),
        ));
    }
    if y.max(z) > MOST_BLOCKS_ACROSS {
        let text = format!("the grid ({x},{y},{z}) is past CUDA's limit of {MOST_BLOCKS_ACROSS} blocks along y and z");
        return Err(Error::new(Grid, text + ": put the long side along x"));
    }
    Ok(())
}

/// `owner` is what gives a block the `most` bytes.
pub fn shared_memory(plan: &Plan, most: usize, owner: &str) -> Result<(), Error> {
    let bytes = plan.shared_bytes;
    if bytes <= most {
        return Ok(());
    }
    let text = format!("it has {bytes} bytes of shared memory, and {owner} gives a block at most {most}");
    Err(Error::new(SharedMemory, text + ": use smaller tiles or fewer stages"))
}

/// There is an address for each tensor.
pub fn alignments(plan: &Plan, addresses: impl Iterator<Item = u64>) -> Result<(), Error> {
    let tensors = plan.parameters.iter().filter_map(|parameter| match parameter.kind {
        ParameterKind::Tensor { alignment, ref map, .. } => Some((parameter.name, alignment as u64, map.is_some())),
        ParameterKind::Scalar(_) => None,
    });
    for ((name, alignment, is_mapped), address) in tensors.zip(addresses) {
        let past = address % alignment;
        if past != 0 {
            let (text, own) = (
                format!("`{name}` starts {past} bytes past a multiple of {alignment}"),
                1_u64 << past.trailing_zeros(),
            );
            let other_cure = if is_mapped { String::new() } else { format!(", or declare it `#[aligned({own})]`") };
            return Err(Error::new(Buffer, format!("{text}: start its view elsewhere{other_cure}")));
        }
    }
    Ok(())
}
