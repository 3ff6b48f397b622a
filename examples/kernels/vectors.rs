//! Chooses the processor's vectors at run time, so that a program needs no `target-cpu` flag.
#![allow(unsafe_code)]

/// Proof that the processor has some vectors.
pub trait Vectors: Copy {
    /// Runs `work`, which is compiled for them if it is `inline(always)`.
    fn run(self, work: impl FnOnce());
}

/// Those that the compiler takes by itself.
#[derive(Clone, Copy)]
pub struct Usual;

impl Vectors for Usual {
    #[inline(never)]
    fn run(self, work: impl FnOnce()) {
        work();
    }
}

macro_rules! vectors {
    ($Name:ident, $($feature:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        #[derive(Clone, Copy)]
        pub struct $Name(());

        #[cfg(target_arch = "x86_64")]
        impl $Name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some($Name(()))
            }
        }

        #[cfg(target_arch = "x86_64")]
        impl Vectors for $Name {
            fn run(self, work: impl FnOnce()) {
                $(#[target_feature(enable = $feature)])*
                fn run(work: impl FnOnce()) {
                    work();
                }
                // SAFETY: `detect` has found them.
                unsafe { run(work) }
            }
        }
    };
}

vectors!(Avx2, "avx2" "fma");
vectors!(Avx512, "avx512f");
