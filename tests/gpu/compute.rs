//! What a kernel computes beside its products, in the emulator. `gpu/kernels/tests/conversions.rs` has the conversions.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "the emulator checks each kernel")]

use cute_algebra::{atom::*, integer, prelude::*};
use fastrand::Rng;

fn in_one_thread(body: impl Fn(&EmulatedThread) + Sync) {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        if machine.thread() == 0 {
            body(machine);
        }
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn each_thread_gets_the_reduction_of_its_group() {
    let bit = |thread: i32| [1_u64 << (thread % 64), (thread * thread) as u64];
    let join = |a: [u64; 2], b: [u64; 2]| [a[0] ^ b[0], a[1] + b[1]];
    for threads in [32, 96, 1024] {
        let outcome = Emulator::new(threads).with_shared_bytes(512).with_seed(5).launch((), |machine, ()| {
            let (me, scratch) = (machine.thread(), unsafe { machine.shared(0, layout!(32)) });
            let of_group = |size: i32| (me / size * size..).take(size as usize).map(bit).reduce(join).unwrap();
            assert_eq!(machine.lanes_reduce(int!(1), bit(me), join), of_group(1));
            assert_eq!(machine.lanes_reduce(int!(4), bit(me), join), of_group(4));
            assert_eq!(machine.warp_reduce(bit(me), join), of_group(32));
            assert_eq!(machine.block_reduce(bit(me), scratch, join), of_group(threads));
            assert_eq!(machine.block_reduce([0, 1], scratch, join), [0, threads as u64]);
        });
        assert_eq!(outcome, Ok(()));
    }
}

#[test]
#[should_panic = "elements, and needs one for each warp"]
fn a_short_scratch_is_refused() {
    let _ = Emulator::new(96).with_shared_bytes(512).launch((), |machine, ()| {
        machine.block_reduce(1.0, unsafe { machine.shared(0, layout!(2)) }, f32::max);
    });
}

#[test]
fn approximate_functions_stay_within_the_errors_of_ptx() {
    in_one_thread(|machine| {
        let rng = &mut Rng::with_seed(1);
        for x in (0..20_000).map(|_| f32::from_bits(rng.u32(0x1000_0000..0x7000_0000))) {
            let is_near =
                |found: f32, exact: f64, error: f64| (f64::from(found) - exact).abs() <= exact.abs() * error.exp2();
            let wide = f64::from(x);
            assert!(
                is_near(machine.rsqrt(x), wide.sqrt().recip(), -22.9) && is_near(machine.sqrt(x), wide.sqrt(), -23.0),
                "{x}"
            );
            assert!(
                is_near(machine.recip(-x), -wide.recip(), -23.0) && is_near(machine.log2(x), wide.log2(), -22.0),
                "{x}"
            );
            assert!(is_near(machine.tanh(-x), -wide.tanh(), -11.0), "{x}");
        }
        let subnormal = 1e-40;
        assert_eq!([machine.rsqrt(subnormal), machine.recip(subnormal), -machine.log2(subnormal)], [f32::INFINITY; 3]);
        assert_eq!([machine.sqrt(subnormal), machine.recip(f32::MAX)], [0.0; 2]);
        assert!(
            [machine.sqrt(-1.0), machine.rsqrt(-1.0), machine.log2(-1.0), machine.tanh(f32::NAN)]
                .iter()
                .all(|x| x.is_nan())
        );
    });
}

macro_rules! pairs_round_once {
    ($($name:ident: $T:ident, $exponents:expr;)*) => {$(
        #[test]
        fn $name() {
            in_one_thread(|machine| {
                let rng = &mut Rng::with_seed(2);
                // With these exponents, an `f64` holds each result exactly.
                let mut pair = || [(); 2].map(|()| $T::from_bits(rng.u16($exponents) | rng.u16(..2) << 15));
                for (a, b, c) in (0..5000).map(|_| (pair(), pair(), pair())) {
                    let check = |found: [$T; 2], exact: fn(f64, f64, f64) -> f64| for lane in 0..2 {
                        let (exact, bits) = (exact(a[lane].into(), b[lane].into(), c[lane].into()), found[lane].to_bits());
                        let error = |bits: u16| ($T::from_bits(bits).to_f64() - exact).abs();
                        let is_better = |other| error(other) < error(bits) || error(other) == error(bits) && bits % 2 == 1;
                        assert!(error(bits).is_finite() && !is_better(bits + 1) && !is_better(bits.wrapping_sub(1)), "{exact}");
                        assert!(exact == 0.0 || found[lane].is_sign_negative() == (exact < 0.0));
                    };
                    check(machine.pair_add(a, b), |a, b, _| a + b);
                    check(machine.pair_sub(a, b), |a, b, _| a - b);
                    check(machine.pair_mul(a, b), |a, b, _| a * b);
                    check(machine.pair_mul_add(a, b, c), |a, b, c| a * b + c);
                    check(machine.pair_min(a, b), |a, b, _| a.min(b));
                    check(machine.pair_max(a, b), |a, b, _| a.max(b));
                }
                let (with_nan, ones) = ([$T::NAN, $T::MAX], [$T::ONE; 2]);
                assert_eq!(machine.pair_max(with_nan, ones), [$T::ONE, $T::MAX]);
                assert_eq!(machine.pair_min(ones, with_nan), ones);
                let [nan, too_great] = machine.pair_add(with_nan, with_nan);
                assert!(nan.is_nan() && too_great == $T::INFINITY);
            });
        }
    )*};
}

pairs_round_once! {
    pairs_of_f16_round_once: f16, 0..0x5b00;
    pairs_of_bf16_round_once: bf16, 0x3a00..0x4400;
}

#[test]
fn a_term_too_small_for_an_f64_still_breaks_a_tie() {
    in_one_thread(|machine| {
        let [a, b, tiny] = [17.0, 19.0, 1e-30].map(bf16::from_f32);
        assert_eq!(machine.pair_mul_add([a; 2], [b; 2], [tiny, -tiny]).map(bf16::to_f32), [324.0, 322.0]);
    });
}

#[test]
fn a_tf32_mma_cuts_its_factors_off_unless_they_are_converted() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        let mma = TiledMma::new(f32::MMA, layout!((1, 1, 1)));
        let (mut left, mut right) = (mma.fragment_a(shape!(16, 8)), mma.fragment_b(shape!(8, 8)));
        fill(&mut left, 0.9999);
        fill(&mut right, 1.0);
        let (mut cut, mut rounded) = (mma.fragment_c(shape!(16, 8)), mma.fragment_c(shape!(16, 8)));
        mma.gemm(machine, &left, &right, &mut cut);
        mma.gemm(machine, &machine.convert::<Tf32, _>(&left), &right, &mut rounded);
        assert_eq!((cut[0], rounded[0]), (8.0 - 8.0 / 2048.0, 8.0));
    });
    assert_eq!(outcome, Ok(()));
}

/// `C = A·Aᵀ` for 32 rows, which come through a ring of `stages`. Row `i` of A is row `table[i]` of `rows`.
fn generic_gemm<T: Factor>(
    machine: &impl Machine,
    (rows, table): (RawView<T, impl AnyLayout>, RawView<i32, impl AnyLayout>),
    c: RawViewMut<T::Sum, impl AnyLayout>,
    (stages, vector): (impl StaticInt, impl StaticInt),
    pending: impl StaticInt,
) {
    let (mma, thread) = (TiledMma::new(T::MMA, layout!((2, 2, 1))), machine.thread());
    let loader = ThreadValue::new(Layout::row_major(shape!(32, 4)), Layout::row_major((int!(1), vector)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<T>::new(), loader);
    let tile = (int!(32), integer::product(vector, int!(4)));
    let ring = unsafe { machine.shared::<T, _>(0, Layout::row_major((stages, tile.0, tile.1))) };
    let a = loader.partition_s(rows.gather::<0>(table).local_tile(tile, (0, ..)), thread);
    let (steps, stages) = (a.layout().mode::<3>().size() as i32, ring.layout().mode::<0>().size() as i32);
    let (mut left, mut right, mut sums) = (mma.fragment_a(tile), mma.fragment_b(tile), mma.fragment_c(shape!(32, 32)));
    for step in 1 - stages..steps {
        machine.wait_for(pending);
        machine.sync();
        let next = step + stages - 1;
        if next < steps {
            let mut stage = loader.partition_d(ring.slice((next % stages, .., ..)), thread);
            loader.copy(machine, &a.slice((.., .., .., next)), &mut stage);
        }
        machine.commit();
        if step >= 0 {
            copy(&mma.partition_a(ring.slice((step % stages, .., ..)), thread), &mut left);
            copy(&mma.partition_b(ring.slice((step % stages, .., ..)), thread), &mut right);
            mma.gemm(machine, &left, &right, &mut sums);
        }
    }
    copy(&sums, &mut mma.partition_c(c, thread));
}

fn multiply<T: Factor<Sum: Default + Into<f64>> + From<i8>>(
    shape: (impl StaticInt, impl StaticInt),
    pending: impl StaticInt,
) -> Result<(), Hazard> {
    #[repr(align(16))]
    struct Aligned<T>([T; 7 * 320]);
    let (number, table) = (|at: usize| (at * at % 11) as i8 - 5, [6, 0, 3, 3, 1]);
    let (rows, mut c) = (Aligned(std::array::from_fn(|at| T::from(number(at)))), [T::Sum::default(); 32 * 32]);
    Emulator::new(128).with_shared_bytes(8192).launch(
        (&rows.0, &table, &mut c),
        |machine, (rows, table, c)| unsafe {
            let a = (
                RawView::from_raw(rows, Layout::row_major((7, int!(320)))),
                RawView::from_raw(table, Layout::row_major(5)),
            );
            generic_gemm(machine, a, RawViewMut::from_raw(c, layout!((32, 32))), shape, pending);
        },
    )?;
    let element = |i: usize, step| table.get(i).map_or(0.0, |&row| f64::from(number(row as usize * 320 + step)));
    for (at, found) in c.into_iter().enumerate() {
        assert_eq!(found.into(), (0..320).map(|step| element(at % 32, step) * element(at / 32, step)).sum::<f64>());
    }
    Ok(())
}

#[test]
fn a_gemm_is_generic_over_its_element_and_its_stages() {
    fn with_stages<T: Factor<Sum: Default + Into<f64>> + From<i8>>(stages: impl StaticInt, vector: impl StaticInt) {
        assert_eq!(multiply::<T>((stages, vector), integer::difference(stages, int!(2))), Ok(()));
    }
    with_stages::<f16>(int!(4), int!(8));
    with_stages::<i8>(int!(2), int!(16));
    assert_eq!(multiply::<f16>((int!(4), int!(8)), int!(3)).unwrap_err().kind(), HazardKind::MissingWait);
}

#[test]
fn tf32_keeps_a_nan_only_by_its_upper_bits() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        let converted =
            [0x7f80_0001, 0x7f80_2000, 0xffff_ffff].map(|bits| machine.convert_one::<Tf32>(f32::from_bits(bits)));
        assert_eq!(converted.map(f32::to_bits), [0x7f80_0000, 0x7f80_2000, 0xffff_e000]);
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn exp_sin_and_cos_are_those_of_f64() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        let x = machine.thread() as f32 / 4.0 - 4.0;
        let exact = [f64::exp, f64::sin, f64::cos].map(|function| function(x.into()));
        for (found, exact) in [machine.exp(x), machine.sin(x), machine.cos(x)].into_iter().zip(exact) {
            assert!((f64::from(found) - exact).abs() <= 1e-6 * exact.abs().max(1.0), "{x}: {found}");
        }
    });
    assert_eq!(outcome, Ok(()));
}
