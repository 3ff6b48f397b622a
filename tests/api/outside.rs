//! The three traits that other crates may implement, with only the items that their first release required. A new
//! required item, or a new bound on an old one, fails here. Do not add to these implementations.
#![allow(unsafe_code)]

use cute_algebra::{ElementSize, atom::*, prelude::*};

struct Pixel(#[expect(dead_code, reason = "only its size counts")] [u8; 3]);

impl ElementSize for Pixel {
    type Bytes = Int<3>;
}

#[derive(Clone, Copy)]
struct Scalar;

impl MmaAtom for Scalar {
    type A = i8;
    type B = i8;
    type C = i32;
    type Shape = shape_type!(1, 1, 1);
    type Threads = layout_type!(1);
    type LayoutA = layout_type!((1, 1));
    type LayoutB = layout_type!((1, 1));
    type LayoutC = layout_type!((1, 1));

    unsafe fn issue(a: &[i8], b: &[i8], c: &mut [i32]) {
        c[0] += i32::from(a[0]) * i32::from(b[0]);
    }
}

#[derive(Clone, Copy)]
struct Word;

impl CopyAtom for Word {
    type Element = u32;
    type Source = layout_type!((1, 4) : (0, 1));
    type Target = Self::Source;
    type Reference = Self::Source;
    const FROM: Space = Space::Any;
    const TO: Space = Space::Any;

    unsafe fn issue(source: Address, target: Address, _: bool) {
        // SAFETY: the caller's promise.
        unsafe { target.pointer.copy_from(source.pointer, 4) }
    }
}

#[test]
fn an_element_recasts() {
    assert_eq!(layout!(4).recast::<Pixel, u8>(), layout!(12));
}

#[test]
fn an_mma_multiplies() {
    let (a, b, mut c) = ([1, 2, 3, 4, 5, 6, 7, 8], [1, 10, 100, -1], [0; 32]);
    let outcome = Emulator::new(32).run(&mut c, |machine, c| {
        let (mma, thread) = (TiledMma::new(Scalar, layout!((8, 4, 1))), machine.thread());
        let left = mma.partition_a(View::new(&a, layout!((8, 1))), thread);
        let right = mma.partition_b(View::new(&b, layout!((4, 1))), thread);
        // SAFETY: `c` is the whole matrix, and no element goes to two threads.
        let mut sums = mma.partition_c(unsafe { RawViewMut::from_raw(c, layout!((8, 4))) }, thread);
        mma.gemm(machine, &left, &right, &mut sums);
    });
    assert_eq!((outcome, c), (Ok(()), std::array::from_fn(|at| i32::from(a[at % 8]) * i32::from(b[at / 8]))));
}

#[test]
fn a_copy_moves() {
    let (from, mut to): ([u32; 32], _) = (std::array::from_fn(|index| index as u32 * 1000), [0; 32]);
    let outcome = Emulator::new(32).run(&mut to, |machine, to| {
        let (copier, thread) = (TiledCopy::new(Word, ThreadValue::new(layout!(32), layout!(1))), machine.thread());
        // SAFETY: `to` is the whole row, and no element goes to two threads.
        let mut to = copier.partition_d(unsafe { RawViewMut::from_raw(to, layout!(32)) }, thread);
        copier.copy(machine, &copier.partition_s(View::new(&from, layout!(32)), thread), &mut to);
    });
    assert_eq!((outcome, to), (Ok(()), from));
}
