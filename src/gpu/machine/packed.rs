//! Numbers of four bits, two to a byte. The first of a pair is in the low bits, as in CUDA and CUTLASS.
#![allow(unsafe_code)]

use crate::tensor::cast::elements;
use crate::{ElementSize, term::Int};

macro_rules! packed {
    ($($(#[$doc:meta])* $Name:ident)*) => {$(
        $(#[$doc])*
        ///
        /// The first is in the low four bits. A layout of these counts bytes. [`convert`](crate::atom::Machine::convert) gives
        /// pairs such as `[f16; 2]`, and [`recast`](crate::tensor::Tensor::recast) then shows each number by itself.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $Name(pub u8);

        impl ElementSize for $Name {
            type Bytes = Int<1>;
        }

        elements!($Name);
    )*};
}

packed! {
    /// Two integers from -8 to 7.
    I4x2
    /// Two integers from 0 to 15.
    U4x2
    /// Two floats with 2 bits of exponent and 1 of fraction: 0, 0.5, 1, 1.5, 2, 3, 4 or 6, with a sign.
    E2M1x2
}
