//! The arguments of a kernel that have `#[tensor_map(tile)]`.
#![allow(unsafe_code)]

use crate::gpu::sm90::tensor_map::{Moves, TensorMap};
use crate::layout::AnyLayout;
use crate::symbolic::{Output, Verdict, keep_out_of_line, operations as op};
use crate::tensor::Element;
use core::marker::PhantomData;

/// A global layout, and a tile that the types do not refuse for it. `IS_STORED` is 0 or 1.
pub struct Mapped<T, G, Tile, const IS_STORED: usize>(pub(super) G, PhantomData<(T, Tile)>);

impl<T, G: Copy, Tile, const IS_STORED: usize> Copy for Mapped<T, G, Tile, IS_STORED> {}

impl<T, G: Copy, Tile, const IS_STORED: usize> Clone for Mapped<T, G, Tile, IS_STORED> {
    fn clone(&self) -> Self {
        *self
    }
}

// SAFETY: it holds only a layout.
unsafe impl<T, G: Sync, Tile, const IS_STORED: usize> Sync for Mapped<T, G, Tile, IS_STORED> {}

type Operands<T, G, Tile, const IS_STORED: usize> = (G, (Tile, Moves<T, IS_STORED>));

#[inline(always)]
pub fn mapped<T: Element, const IS_STORED: usize, G: AnyLayout, Tile: AnyLayout>(
    global: G,
    _tile: Tile,
) -> Mapped<T, G, Tile, IS_STORED>
where
    crate::term::Int<IS_STORED>: crate::layout::StaticInt,
{
    if Verdict::<op::MapFields, (G, (Tile,)), Output<op::MapFields, Operands<T, G, Tile, IS_STORED>>>::REFUSED {
        keep_out_of_line();
    }
    const { assert!(!Tile::HAS_VALUES, "not-static: tensor_map: the tile must be static, with no offset from a slice") };
    Mapped(global, PhantomData)
}

/// The driver's 128 bytes. `cute-algebra-build` raises its alignment to the 64 that they need, which rustc cannot.
#[repr(C, align(16))]
pub struct MapParameter([u8; 128]);

impl<T: Element, G: AnyLayout, Tile: AnyLayout, const IS_STORED: usize> Mapped<T, G, Tile, IS_STORED> {
    /// # Safety
    ///
    /// `held` is what `hold` gave, and outlives each use of the map.
    #[inline(always)]
    pub unsafe fn handle<const IS_WRITTEN: bool>(self, held: &Held) -> TensorMap<T, G, Tile, IS_WRITTEN> {
        TensorMap { address: held.address(), layout: self.0, tile: PhantomData }
    }
}

#[cfg(not(feature = "std"))]
pub use on_a_gpu::Held;
#[cfg(feature = "std")]
pub use on_the_host::Held;

#[cfg(feature = "std")]
mod on_the_host {
    use super::*;
    use crate::gpu::atom::tiled_mma::unit;
    use crate::gpu::kernel::call::{Visitor, describe_tensor};
    pub use crate::gpu::machine::launch::HostMap as Held;
    use crate::gpu::machine::launch::MapFields;
    use crate::symbolic::{Careful, Repr, apply, bail, numbers_of};
    use crate::{error::Error, layout::StaticInt, term::Int};

    impl Held {
        #[inline]
        pub(super) fn address(&self) -> *const u8 {
            core::ptr::from_ref(self).cast()
        }
    }

    impl<T: Element, G: AnyLayout + 'static, Tile: AnyLayout, const IS_STORED: usize> Mapped<T, G, Tile, IS_STORED>
    where
        Int<IS_STORED>: StaticInt,
    {
        fn fields(self) -> Result<MapFields, Error> {
            let (tile, mut trouble) = (unit::<Tile>(), None);
            let map = apply::<Careful, op::MapFields, Operands<T, G, Tile, IS_STORED>>(
                (self.0, (tile, unit())),
                &mut trouble,
            );
            bail!(trouble, op::MapFields, (self.0, (tile,)));
            let (extents, rest) = (Repr::first(map), Repr::tail(map));
            let (strides, rest) = (Repr::first(rest), Repr::tail(rest));
            Ok(MapFields {
                rank: self.0.rank(),
                extents: numbers_of(extents).map(|extent| extent as u64),
                strides: numbers_of(strides).map(|stride| stride as u64),
                sides: numbers_of(Repr::first(rest)).map(|side| side as u32),
                swizzle: Repr::number(Repr::first(Repr::tail(rest))) as u32,
            })
        }

        pub fn describe<const IS_WRITTEN: bool>(self, name: &'static str, visitor: &mut dyn Visitor<'_>) -> bool {
            describe_tensor::<T, G, IS_WRITTEN>(name, self.0, 16, Some(&self.fields()), visitor)
        }

        pub fn hold<const INDEX: usize>(self, origin: *mut T) -> Held {
            Held { origin: origin.cast(), fields: self.fields().expect("the launcher has checked the map") }
        }
    }
}

#[cfg(not(feature = "std"))]
mod on_a_gpu {
    use super::*;

    /// The address of the parameter.
    pub struct Held(*const u8);

    impl Held {
        #[inline(always)]
        pub(super) fn address(&self) -> *const u8 {
            self.0
        }
    }

    impl<T, G, Tile, const IS_STORED: usize> Mapped<T, G, Tile, IS_STORED> {
        /// LLVM would copy a parameter whose address is taken to the stack, where TMA cannot read it. So this names the
        /// parameter by its `INDEX`, and `cute-algebra-build` puts in the entry's name.
        #[inline(always)]
        pub fn hold<const INDEX: usize>(self, _: MapParameter) -> Held {
            #[allow(unused_mut, unused_assignments)]
            let mut address = core::ptr::null();
            #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
            // SAFETY: it only takes an address.
            unsafe {
                core::arch::asm!("cvta.param.u64 {}, cute_algebra_tensor_map_{};", out(reg64) address, const INDEX, options(pure, nomem, nostack));
            }
            Held(address)
        }
    }
}
