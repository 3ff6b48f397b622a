//! A `libcuda.so` that keeps the driver's documented rules and runs no kernel. It shares no code with the launcher.
//!
//! Each thread has a machine of its own, which `stand_in_set` changes and whose calls `stand_in_log` lists. Only memory is shared.
//! Built with `STAND_IN_IS_QUICK` set, it takes a launch at once, so that a benchmark times its caller alone.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, non_snake_case, missing_docs, clippy::missing_safety_doc)]

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, CString, c_char};
use std::sync::Mutex;
use std::{ptr, slice};

const IS_QUICK: bool = option_env!("STAND_IN_IS_QUICK").is_some();

const INVALID_VALUE: u32 = 1;
const INVALID_DEVICE: u32 = 101;
const INVALID_CONTEXT: u32 = 201;
const INVALID_PTX: u32 = 218;
const INVALID_HANDLE: u32 = 400;
const NO_BINARY_FOR_GPU: u32 = 209;
const UNSUPPORTED_PTX_VERSION: u32 = 222;
const NOT_FOUND: u32 = 500;
const ILLEGAL_ADDRESS: u32 = 700;

#[derive(Default)]
struct Machine {
    /// `cuda`, `sm`, or the name of a function and the error that it gives.
    settings: HashMap<String, i32>,
    log: String,
}

thread_local!(static MACHINE: RefCell<Machine> = RefCell::default());
thread_local!(static CONTEXT: Cell<usize> = const { Cell::new(0) });

/// The bytes at each address.
static ALLOCATIONS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

pub struct Function {
    context: usize,
    name: String,
    /// The bytes of each parameter, and whether the PTX calls it a pointer.
    parameters: Vec<(usize, bool)>,
    most_threads: u32,
    most_shared_bytes: u32,
}

fn setting(name: &str) -> i32 {
    let usual = match name {
        "cuda" => 13_000,
        "sm" => 90,
        _ => 0,
    };
    MACHINE.with_borrow(|machine| machine.settings.get(name).copied().unwrap_or(usual))
}

fn log(line: String) {
    MACHINE.with_borrow_mut(|machine| machine.log += &(line + "\n"));
}

fn require(holds: bool, error: u32) -> Result<(), u32> {
    if holds { Ok(()) } else { Err(error) }
}

/// How far into its allocation an address lies, if that has `bytes` more.
fn offset_of(address: usize, bytes: usize) -> Result<usize, u32> {
    let found = ALLOCATIONS.lock().unwrap().range(..=address).next_back().map(|(&a, &b)| (a, b));
    let found = found.filter(|(start, length)| address + bytes <= start + length);
    found.map(|(start, _)| address - start).ok_or(INVALID_VALUE)
}

/// The digits after a directive: 78 for `.version 7.8`.
fn number_after(text: &str, directive: &str) -> Option<i32> {
    let word = text.split_once(directive)?.1.split_whitespace().next()?;
    word.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()
}

fn most_shared_bytes() -> i32 {
    // From the programming guide's table of compute capabilities.
    1024 * match setting("sm") {
        75 => 64,
        80 => 163,
        90 => 227,
        _ => 99,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn stand_in_set(name: *const c_char, value: i32) {
    MACHINE.with_borrow_mut(|machine| machine.settings.insert(CStr::from_ptr(name).to_string_lossy().into(), value));
}

#[unsafe(no_mangle)]
pub extern "C" fn stand_in_log() -> *const c_char {
    CString::new(MACHINE.with_borrow_mut(|machine| std::mem::take(&mut machine.log))).unwrap().into_raw()
}

/// cuda.h lets each call on memory, modules, functions, streams and events fail with no current context.
const fn needs_context(name: &str) -> bool {
    matches!(name.as_bytes(), [b'c', b'u', b'M' | b'F' | b'S' | b'E' | b'L' | b'T', ..])
}

/// Arguments that do not matter here are left off the end, which the C calling convention allows.
macro_rules! functions {
    ($([$($name:ident),+] $arguments:tt $body:block)*) => {$($(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name $arguments -> u32 {
            let planted = if IS_QUICK { 0 } else { setting(stringify!($name)) as u32 };
            #[allow(unused_mut)]
            let mut call = || {
                require(planted == 0, planted)?;
                require(CONTEXT.get() != 0 || !const { needs_context(stringify!($name)) }, INVALID_CONTEXT)?;
                $body;
                Ok(())
            };
            call().err().unwrap_or(0)
        }
    )+)*};
}

functions! {
    [cuInit, cuCtxSynchronize, cuStreamDestroy_v2, cuDevicePrimaryCtxRelease_v2, cuModuleUnload] () {}
    [cuStreamSynchronize, cuStreamWaitEvent, cuEventRecord, cuEventSynchronize, cuEventDestroy_v2] () {}
    [cuDevicePrimaryCtxRetain] (context: *mut usize, device: i32) { *context = 8 + 8 * device as usize }
    [cuCtxSetCurrent] (context: usize) { CONTEXT.set(context) }
    [cuCtxGetCurrent] (context: *mut usize) { *context = CONTEXT.get() }
    [cuEventCreate, cuStreamCreate] (handle: *mut usize) { *handle = 8 }
    // Under another name it also stands in for cuBLAS.
    [cublasCreate_v2, cublasSetStream_v2, cublasGemmEx] () {}
    [cuEventElapsedTime] (milliseconds: *mut f32) { *milliseconds = 1.0 }
    [cuGetErrorName, cuGetErrorString] (_: u32, text: *mut *const c_char) { *text = c"planted".as_ptr() }
    [cuDriverGetVersion] (version: *mut i32) { *version = setting("cuda") }
    [cuDeviceGetName] (name: *mut c_char) { ptr::copy(c"Stand-in".as_ptr(), name, 9) }
    [cuDeviceGet] (device: *mut i32, ordinal: i32) {
        require(ordinal < 2, INVALID_DEVICE)?;
        *device = ordinal;
    }
    [cuDeviceGetAttribute] (value: *mut i32, attribute: u32) {
        *value = match attribute {
            16 => 84,
            75 => setting("sm") / 10,
            76 => setting("sm") % 10,
            97 => most_shared_bytes(),
            _ => 0,
        }
    }

    [cuMemAlloc_v2] (address: *mut *mut u8, bytes: usize) {
        require(bytes > 0, INVALID_VALUE)?;
        *address = alloc_zeroed(Layout::from_size_align(bytes, 256).unwrap());
        ALLOCATIONS.lock().unwrap().insert(*address as usize, bytes);
    }
    [cuMemFree_v2] (address: *mut u8) {
        let bytes = ALLOCATIONS.lock().unwrap().remove(&(address as usize));
        dealloc(address, Layout::from_size_align(bytes.ok_or(INVALID_VALUE)?, 256).unwrap());
    }
    [cuMemsetD8Async] (address: *mut u8, value: u8, bytes: usize) {
        offset_of(address as usize, bytes)?;
        address.write_bytes(value, bytes);
    }
    [cuMemcpyHtoDAsync_v2, cuMemcpyDtoDAsync_v2] (to: *mut u8, from: *const u8, bytes: usize) {
        offset_of(to as usize, bytes)?;
        ptr::copy(from, to, bytes);
    }
    [cuMemcpyDtoHAsync_v2] (to: *mut u8, from: *const u8, bytes: usize) {
        offset_of(from as usize, bytes)?;
        ptr::copy(from, to, bytes);
        log(format!("download {bytes}"));
    }

    [cuModuleLoadDataEx] (module: *mut *mut String, image: *const c_char, count: u32, options: *const u32, values: *const *mut u8) {
        let ptx = CStr::from_ptr(image).to_str().unwrap();
        if ptx.contains("nonsense") {
            // 5 is the buffer for errors, and 6 its size.
            let value = |option| (0..count as usize).find(|&at| *options.add(at) == option).map(|at| *values.add(at));
            if let (Some(log), Some(size)) = (value(5), value(6)) {
                ptr::copy(c"line 9; unknown instruction".as_ptr().cast(), log, size.addr().min(28));
            }
            return Err(INVALID_PTX);
        }
        let error = cuModuleLoadData(module, image);
        require(error == 0, error)?;
    }
    [cuModuleLoadData] (module: *mut *mut String, image: *const c_char) {
        let ptx = CStr::from_ptr(image).to_str().unwrap();
        let (version, target) = (number_after(ptx, "\n.version").unwrap(), number_after(ptx, "\n.target").unwrap());
        // From the release notes in the PTX ISA.
        let releases = [(78, 11_080), (80, 12_000), (84, 12_040), (85, 12_050), (87, 12_080), (88, 12_090), (90, 13_000)];
        let is_known = releases.iter().any(|&(ptx, cuda)| version <= ptx && cuda <= setting("cuda"));
        require(is_known, UNSUPPORTED_PTX_VERSION)?;
        let is_special = ptx.contains(&format!(".target sm_{target}a"));
        require(target == setting("sm") || target < setting("sm") && !is_special, NO_BINARY_FOR_GPU)?;
        log(format!("load sm_{target}{}", if is_special { "a" } else { "" }));
        *module = Box::into_raw(Box::new(ptx.into()));
    }
    [cuModuleGetFunction] (function: *mut *mut Function, module: &String, name: *const c_char) {
        let name = CStr::from_ptr(name).to_str().unwrap();
        let (_, entry) = module.split_once(&format!(".entry {name}(")).ok_or(NOT_FOUND)?;
        let head = entry.split('{').next().unwrap();
        let parameter = |line: &str| match number_after(line, "[") {
            Some(bytes) => Some((bytes as usize, false)),
            None => Some((number_after(line, ".param")? as usize / 8, line.contains(".ptr"))),
        };
        *function = Box::into_raw(Box::new(Function {
            context: CONTEXT.get(),
            name: name.into(),
            parameters: head.lines().filter_map(parameter).collect(),
            most_threads: number_after(head, ".maxntid").unwrap_or(1024) as u32,
            most_shared_bytes: 48 * 1024,
        }));
    }
    [cuTensorMapEncodeTiled] (
        map: *mut [i32; 32], element: usize, rank: u32, address: usize, extents: *const u64, strides: *const u64,
        sides: *const u32, steps: *const u32, interleave: u32, swizzle: u32
    ) {
        // From its entry in cuda.h.
        let (size, rank) = (*[1, 2, 4, 4, 8].get(element as u32 as usize).ok_or(INVALID_VALUE)?, rank as usize);
        require(map.addr().is_multiple_of(64) && address.is_multiple_of(16), INVALID_VALUE)?;
        require((1..=5).contains(&rank) && interleave == 0, INVALID_VALUE)?;
        let (extents, strides) = (slice::from_raw_parts(extents, rank), slice::from_raw_parts(strides, rank - 1));
        let (sides, steps) = (slice::from_raw_parts(sides, rank), slice::from_raw_parts(steps, rank));
        require(extents.iter().all(|extent| (1..=1 << 32).contains(extent)), INVALID_VALUE)?;
        require(strides.iter().all(|stride| stride % 16 == 0 && *stride < 1 << 40), INVALID_VALUE)?;
        require(sides.iter().all(|side| (1..=256).contains(side)) && steps.iter().all(|step| *step == 1), INVALID_VALUE)?;
        require(sides[0] * size % 16 == 0 && swizzle < 4 && (swizzle == 0 || sides[0] * size <= 16 << swizzle), INVALID_VALUE)?;
        let last: u64 = extents[1..].iter().zip(strides).map(|(extent, stride)| (extent - 1) * stride).sum();
        offset_of(address, (last + extents[0] * u64::from(size)) as usize)?;
        log(format!("map of {size} bytes {extents:?} {strides:?} {sides:?} swizzle {swizzle}"));
        *map = [7; 32];
    }
    [cuFuncSetAttribute] (function: &mut Function, attribute: u32, bytes: i32) {
        require(attribute == 8 && bytes <= most_shared_bytes(), INVALID_VALUE)?;
        function.most_shared_bytes = bytes as u32;
    }
    [cuLaunchKernel] (
        function: &Function, x: u32, y: u32, z: u32, threads: u32, threads_y: u32, threads_z: u32, shared: u32,
        stream: usize, arguments: *const *const u8
    ) {
        require(function.context == CONTEXT.get(), INVALID_HANDLE)?;
        if IS_QUICK {
            return Ok(());
        }
        require(x.min(y).min(z) > 0 && y.max(z) < 65_536 && shared <= function.most_shared_bytes, INVALID_VALUE)?;
        require(threads * threads_y * threads_z <= function.most_threads, INVALID_VALUE)?;
        let mut shown = Vec::new();
        for (at, &(bytes, is_pointer)) in function.parameters.iter().enumerate() {
            if bytes > 8 {
                shown.push(format!("{:?}", slice::from_raw_parts(arguments.add(at).read().cast::<i32>(), bytes / 4)));
                continue;
            }
            let mut word = 0_usize;
            ptr::copy(*arguments.add(at), (&raw mut word).cast(), bytes);
            let is_pointer = is_pointer && word != 0;
            shown.push(match is_pointer {
                true => format!("buffer+{}={}", offset_of(word, 1).or(Err(ILLEGAL_ADDRESS))?, *(word as *const u8)),
                false => format!("{word:#x}"),
            });
            if is_pointer {
                // It leaves a mark, so that a test sees which buffers come back.
                *(word as *mut u8) = 99;
            }
        }
        let stream = if stream == 0 { String::new() } else { format!(", stream {stream}") };
        log(format!("{}<<<({x},{y},{z}), {threads}, {shared}{stream}>>>({})", function.name, shown.join(", ")));
    }
}
