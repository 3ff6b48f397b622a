//! What a launch must satisfy wherever it runs.

use crate::buffers::Buffer;
use crate::error::{Error, ErrorKind::*};
use cute_algebra::__private::{ParameterKind, Plan, grid_fault, shared_fault};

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
    grid_fault(plan.grid).map_or(Ok(()), |text| Err(Error::new(Grid, text)))
}

/// `owner` is what gives a block the `most` bytes.
pub fn shared_memory(plan: &Plan, most: usize, owner: &str) -> Result<(), Error> {
    shared_fault(plan.shared_bytes, most, owner).map_or(Ok(()), |text| Err(Error::new(SharedMemory, text)))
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
