//! PTX that the driver has loaded. Any stream of its context can launch it.
#![allow(unsafe_code)]

use crate::error::{Error, ErrorKind};
use crate::ptx::{self, Signature};
use cudarc::driver::CudaContext;
use cudarc::driver::sys::{self, CUdevice_attribute::*, CUfunction_attribute::*, CUjit_option::*};
use cute_algebra::__private::Plan;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug)]
pub struct Entry {
    pub signature: Signature,
    /// Its function once it has been launched, with the shared memory that it may have.
    function: Mutex<Option<(sys::CUfunction, usize)>>,
}

#[derive(Debug)]
pub struct Module {
    pub context: Arc<CudaContext>,
    pub most_shared_bytes: usize,
    pub multiprocessors: usize,
    handle: sys::CUmodule,
    /// Each kernel of all the texts that were given, or why this one lacks it.
    entries: BTreeMap<String, Result<Entry, Error>>,
}

// SAFETY: the driver's handles may be used on any thread that has bound their context.
unsafe impl Send for Module {}
// SAFETY: the same.
unsafe impl Sync for Module {}

pub fn driver_version() -> Result<i32, Error> {
    let mut version = 0;
    // SAFETY: it writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    Ok(version)
}

/// An error has what the driver's compiler says.
fn load(text: &str) -> Result<sys::CUmodule, Error> {
    let text = CString::new(text.trim_end_matches('\0'))
        .map_err(|_| Error::new(ErrorKind::Module, "the PTX has a zero byte in it: pass its text, and no cubin"))?;
    let (mut handle, mut log) = (ptr::null_mut(), [0_u8; 4096]);
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
    // SAFETY: the text ends in a zero, and the log has the size that the driver is told.
    let outcome = unsafe {
        sys::cuModuleLoadDataEx(&mut handle, text.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr())
    };
    let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
    outcome.result().map(|()| handle).map_err(|error| Error::from(error).with_log(log.trim()))
}

impl Module {
    /// Loads the latest of `texts` that the GPU and its driver run.
    pub fn new(context: Arc<CudaContext>, texts: &[&str]) -> Result<Module, Error> {
        context.bind_to_thread()?;
        let ((major, minor), cuda) = (context.compute_capability()?, driver_version()?);
        let chosen = ptx::choose(texts, 10 * major + minor, cuda)?;
        let mut homes = BTreeMap::<_, Vec<_>>::new();
        for &text in texts {
            ptx::entries(text).into_keys().for_each(|name| homes.entry(name).or_default().push(text));
        }
        let mut own = ptx::entries(chosen);
        let entries = homes.into_iter().map(|(name, homes)| {
            let entry = own.remove(&name).map(|signature| Entry { signature, function: Mutex::default() });
            (name, entry.ok_or_else(|| ptx::why_missing(&homes, 10 * major + minor, cuda)))
        });
        Ok(Module {
            entries: entries.collect(),
            most_shared_bytes: context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)? as usize,
            multiprocessors: context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
            handle: load(chosen)?,
            context,
        })
    }

    #[inline]
    pub fn entry(&self, name: &str) -> Result<&Entry, Error> {
        self.entries.get(name).ok_or_else(|| ptx::stale("the PTX has no such entry"))?.as_ref().map_err(Error::clone)
    }

    /// The function of the plan's `entry`. The context is bound.
    #[inline]
    pub fn function(&self, entry: &Entry, plan: &Plan) -> Result<sys::CUfunction, Error> {
        let mut known = entry.function.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((function, _)) = known.filter(|&(_, allowed)| plan.shared_bytes <= allowed) {
            return Ok(function);
        }
        let (mut function, name) = (ptr::null_mut(), CString::new(plan.name).unwrap_or_default());
        // SAFETY: the module is loaded, and the name ends in a zero.
        unsafe {
            sys::cuModuleGetFunction(&mut function, self.handle, name.as_ptr()).result()?;
            // Without this, a block gets at most 48 KiB.
            sys::cuFuncSetAttribute(
                function,
                CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                plan.shared_bytes as i32,
            )
            .result()?;
        }
        *known = Some((function, plan.shared_bytes));
        Ok(function)
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: no launcher has it any more.
        self.context.record_err(
            self.context.bind_to_thread().and_then(|()| unsafe { sys::cuModuleUnload(self.handle) }.result()),
        );
    }
}
