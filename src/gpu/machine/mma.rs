//! What an instruction that multiplies matrices is.
#![allow(unsafe_code)]

use super::lanes::{Matrix, Place, WARP};
use super::number::Number;
use crate::layout::{AnyLayout, Plain, Shape, Term};
use crate::symbolic::{Output, operations as op};

/// How many lanes take part in an atom, or the refusal of one that does not fit a warp.
pub type MmaInWarp<Atom> =
    Output<op::MmaLanes, (Plain<<Atom as MmaAtom>::Threads>, (Plain<<Atom as MmaAtom>::LayoutC>,))>;

/// One instruction by which some threads of a warp add `A·Bᵀ` to C, where A is `(m, k)`, B is `(n, k)` and C is `(m, n)`.
///
/// Implement it to add an instruction. All its types are static, and the emulator runs it by its layouts.
///
/// ```
/// # use cute_algebra::{atom::*, prelude::*};
/// /// Each thread multiplies by itself.
/// #[derive(Clone, Copy)]
/// struct Scalar;
///
/// impl MmaAtom for Scalar {
///     type A = i8;
///     type B = i8;
///     type C = i32;
///     type Shape = shape_type!(1, 1, 1);
///     type Threads = layout_type!(1);
///     type LayoutA = layout_type!((1, 1));
///     type LayoutB = layout_type!((1, 1));
///     type LayoutC = layout_type!((1, 1));
///
///     unsafe fn issue(a: &[i8], b: &[i8], c: &mut [i32]) {
///         c[0] += i32::from(a[0]) * i32::from(b[0]);
///     }
/// }
/// assert_eq!(TiledMma::new(Scalar, layout!((8, 4, 1))).threads(), 32);
/// ```
pub trait MmaAtom: Copy {
    /// The elements of A.
    type A: Number;
    /// The elements of B.
    type B: Number;
    /// The elements of C.
    type C: Number;
    /// `(m, n, k)`.
    type Shape: Shape;
    /// From the number of a thread in the atom to its lane.
    type Threads: AnyLayout;
    /// From `(thread, value)` to the column-major index in A.
    type LayoutA: AnyLayout;
    /// From `(thread, value)` to the column-major index in B.
    type LayoutB: AnyLayout;
    /// From `(thread, value)` to the column-major index in C.
    type LayoutC: AnyLayout;

    /// Runs the instruction on one thread's values.
    ///
    /// # Safety
    ///
    /// This is a GPU that has the instruction, all threads of the warp call it together, and each slice has as many values
    /// as its layout gives a thread.
    unsafe fn issue(a: &[Self::A], b: &[Self::B], c: &mut [Self::C]);

    /// Whether the factors lose all but ten bits of their fraction.
    #[doc(hidden)]
    const IS_TF32: bool = false;

    /// Where a lane's value is. The library's atoms say that by the PTX ISA's formulas, which so check their layouts.
    #[doc(hidden)]
    fn place(matrix: Matrix, lane: usize, value: usize) -> Place {
        place_by_layouts::<Self>(matrix, lane, value)
    }
}

/// The place that an atom's own layouts give. Each product starts at the first lane that no earlier one has.
fn place_by_layouts<Atom: MmaAtom>(matrix: Matrix, lane: usize, value: usize) -> Place {
    let (threads, mut owners, mut products) = (Atom::Threads::STATIC, [None; WARP], 0);
    for first in 0..WARP {
        if owners[first].is_none() {
            for (thread, offset) in threads.offsets().enumerate() {
                owners[(first + offset as usize) % WARP] = Some((products, thread));
            }
            products += 1;
        }
    }
    let ((product, thread), [m, n, _]) = (owners[lane].unwrap_or_default(), Atom::Shape::STATIC.to_array());
    let (index, rows) = match matrix {
        Matrix::A => (Atom::LayoutA::STATIC.at((thread, value)), m),
        Matrix::B => (Atom::LayoutB::STATIC.at((thread, value)), n),
        Matrix::C => (Atom::LayoutC::STATIC.at((thread, value)), m),
    };
    [product, index as usize % rows as usize, index as usize / rows as usize]
}
