//! What a launch must satisfy wherever it runs.

use crate::buffers::{Buffer, Memory};
use crate::error::{Error, ErrorKind::*};
use cute_algebra::__private::{Plan, TensorParameter, grid_fault, shared_fault};

/// The driver starts each allocation at a multiple of this, and so does the emulator.
pub const ALLOCATION_ALIGNMENT: usize = 256;

/// `owner` is what gives a block the `most` bytes of shared memory.
#[inline]
pub fn blocks(plan: &Plan, most: usize, owner: &str) -> Result<(), Error> {
    if let Some((name, error)) = plan.shared_fault.as_deref() {
        return Err(Error::new(SharedMemory, format!("`{name}`: {error}: a shared tensor's offsets count up from 0")));
    }
    grid_fault(plan.grid).map_or(Ok(()), |text| Err(Error::new(Grid, text)))?;
    shared_fault(plan.shared_bytes, most, owner).map_or(Ok(()), |text| Err(Error::new(SharedMemory, text)))
}

#[inline(always)]
pub fn layout(
    &TensorParameter { name, check, map, .. }: &TensorParameter<'_>,
    buffer: &Buffer<'_>,
) -> Result<(), Error> {
    if matches!(buffer.memory, Memory::Absent) {
        return Ok(());
    }
    check(buffer.elements).map_err(|error| {
        let is_short = error.kind() == cute_algebra::ErrorKind::IndexOutOfRange;
        let cure = if is_short { "give it a buffer that holds its layout" } else { "check the numbers of its layout" };
        Error::new(Buffer, format!("`{name}`: {error}: {cure}"))
    })?;
    match map {
        Some(Err(error)) => Err(Error::new(Buffer, format!("`{name}`: {error}"))),
        _ => Ok(()),
    }
}

#[inline]
pub fn alignment(
    &TensorParameter { name, alignment, map, .. }: &TensorParameter<'_>,
    address: u64,
) -> Result<(), Error> {
    // An alignment is a power of two.
    let past = address & (alignment as u64 - 1);
    if past == 0 {
        return Ok(());
    }
    Err(misaligned(name, alignment, past, map.is_some()))
}

#[cold]
fn misaligned(name: &str, alignment: usize, past: u64, is_mapped: bool) -> Error {
    let (text, own) =
        (format!("`{name}` starts {past} bytes past a multiple of {alignment}"), 1_u64 << past.trailing_zeros());
    let other_cure = if is_mapped { String::new() } else { format!(", or declare it `#[aligned({own})]`") };
    Error::new(Buffer, format!("{text}: start its view elsewhere{other_cure}"))
}
