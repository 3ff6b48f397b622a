//! Having the driver encode a tensor map.
#![allow(unsafe_code)]

use crate::error::Error;
use cute_algebra::__private::MapFields;

/// The size of an encoded map.
pub const BYTES: usize = 128;

/// The words of the map of a tensor that starts at this `address` on the GPU.
#[cfg(feature = "tensor-maps")]
pub fn encode(map: &MapFields, address: u64) -> Result<[u64; BYTES / 8], Error> {
    use cudarc::driver::sys::{self, CUtensorMapDataType::*, CUtensorMapSwizzle::*};
    #[repr(C, align(128))]
    struct Encoded([u64; BYTES / 8]);

    // A copy moves only bits, so the size of an element is all that counts.
    let element = match map.strides[0] {
        1 => CU_TENSOR_MAP_DATA_TYPE_UINT8,
        2 => CU_TENSOR_MAP_DATA_TYPE_UINT16,
        4 => CU_TENSOR_MAP_DATA_TYPE_UINT32,
        _ => CU_TENSOR_MAP_DATA_TYPE_UINT64,
    };
    let swizzle = match map.swizzle {
        0 => CU_TENSOR_MAP_SWIZZLE_NONE,
        32 => CU_TENSOR_MAP_SWIZZLE_32B,
        64 => CU_TENSOR_MAP_SWIZZLE_64B,
        _ => CU_TENSOR_MAP_SWIZZLE_128B,
    };
    let (mut encoded, every_element) = (Encoded([0; _]), [1; 5]);
    // SAFETY: it writes the map, and reads at most `rank` items of each array, and one less of the strides.
    unsafe {
        sys::cuTensorMapEncodeTiled(
            (&raw mut encoded).cast(),
            element,
            map.rank as u32,
            std::ptr::without_provenance_mut(address as usize),
            map.extents.as_ptr(),
            map.strides[1..].as_ptr(),
            map.sides.as_ptr(),
            every_element.as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            swizzle,
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
            sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    }
    .result()?;
    Ok(encoded.0)
}

#[cfg(not(feature = "tensor-maps"))]
pub fn encode(_: &MapFields, _: u64) -> Result<[u64; BYTES / 8], Error> {
    Err(Error::new(
        crate::error::ErrorKind::Module,
        "a tensor map needs the feature `tensor-maps` of cute-algebra-launch",
    ))
}
