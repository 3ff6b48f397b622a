//! All that is about GPUs. Users reach it through the modules `atom` and `sm90`, and through `kernel!`.

/// `asm!` where the target has these instructions. Elsewhere no machine calls for them.
macro_rules! ptx {
    ($($text:tt)*) => {{
        #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
        core::arch::asm!($($text)*);
        #[cfg(not(all(feature = "ptx", target_arch = "nvptx64")))]
        unreachable!("only a device issues instructions");
    }};
}

/// A list in braces with an operand of `asm!` for each token.
#[allow(unused_macros, reason = "only a device has instructions")]
macro_rules! registers {
    (@next $any:tt) => { ", {}" };
    ($first:tt $($other:tt)*) => { concat!("{{{}", $(registers!(@next $other),)* "}}") };
}

/// `layout_type!` for literals alone. The crate cannot call its own exported macros.
macro_rules! static_type {
    ($shape:tt : $stride:tt) => { crate::Layout<static_type!($shape), static_type!($stride)> };
    (($($item:tt),*)) => { ($(static_type!($item)),*) };
    ($number:literal) => { crate::Int<$number> };
}

pub mod atom;
#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
pub mod device;
#[cfg(feature = "std")]
pub mod emulator;
pub mod kernel;
pub mod machine;
#[cfg(feature = "sm90")]
pub mod sm90;
