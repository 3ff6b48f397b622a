//! A user's atom stays within its tensors and within its warp.
use cute_algebra::{atom::*, prelude::*};

#[derive(Clone, Copy)]
struct Own<Source, Target, const IS_ASYNC: bool>(Source, Target);

impl<Source: AnyLayout, Target: AnyLayout, const IS_ASYNC: bool> CopyAtom for Own<Source, Target, IS_ASYNC> {
    type Element = u8;
    type Source = Source;
    type Target = Target;
    type Reference = Source;
    const FROM: Space = Space::Any;
    const TO: Space = Space::Any;
    const IS_ASYNC: bool = IS_ASYNC;

    unsafe fn issue(_: Address, _: Address, _: bool) {}
}

#[derive(Clone, Copy)]
struct Column<Threads>(Threads);

impl<Threads: StaticInt> MmaAtom for Column<Threads> {
    type A = f32;
    type B = f32;
    type C = f32;
    type Shape = (Threads, Int<1>, Int<1>);
    type Threads = Layout<Threads, Int<1>>;
    type LayoutA = layout_type!((Threads, 1) : (1, 0));
    type LayoutB = layout_type!((Threads, 1) : (0, 0));
    type LayoutC = Self::LayoutA;

    unsafe fn issue(_: &[f32], _: &[f32], _: &mut [f32]) {}
}

fn kernel(machine: &impl Machine) {
    let (three, shares) = (layout!((1, 3) : (0, 1)), ThreadValue::new(layout!(1), layout!(3)));
    let (from, mut data) = (Fragment::new(layout!(3), 0), [0; 32]);
    let _ = TiledCopy::new(Own::<_, _, false>(three, three), shares);
    let _ = TiledCopy::new(Own::<_, _, false>(three, layout!((3, 1))), shares); // refused: size-mismatch
    let mut swizzled = ViewMut::new(&mut data, layout!(3).then(Swizzle::<1, 2, 1>::new()));
    fill(&mut swizzled, 0);
    TiledCopy::new(Own::<_, _, false>(three, three), shares).copy(machine, &from, &mut from.clone());
    TiledCopy::new(Own::<_, _, false>(three, three), shares).copy(machine, &from, &mut swizzled); // refused: stride-divisibility
    TiledCopy::new(Own::<_, _, false>(three, three), shares).copy(machine, &from, &mut from.clone());
    TiledCopy::new(Own::<_, _, true>(three, three), shares).copy(machine, &from, &mut from.clone()); // refused: memory-space
    let (wide, one) = (layout!((64, 1) : (1, 0)), Fragment::new(layout!((1, 1, 1)), 0.0));
    let (byte, shares) = (Fragment::new(layout!(1), 0), ThreadValue::new(layout!(64), layout!(1)));
    TiledCopy::new(Own::<_, _, false>(wide.composition(shape!(32, 1)), wide.composition(shape!(32, 1))), shares).copy(machine, &byte, &mut byte.clone());
    TiledCopy::new(Own::<_, _, false>(wide, wide), shares).copy(machine, &byte, &mut byte.clone()); // refused: limit
    TiledMma::new(Column(int!(32)), layout!((1, 1, 1))).gemm(machine, &one, &one, &mut one.clone());
    TiledMma::new(Column(int!(64)), layout!((1, 1, 1))).gemm(machine, &one, &one, &mut one.clone()); // refused: limit
}

fn main() {
    std::hint::black_box((|thread| kernel(thread)) as fn(&EmulatedThread));
}
