//! The launcher with no GPU.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "the emulator checks each kernel")]

use cute_algebra::{atom::*, prelude::*};
use cute_algebra_launch::{Error, ErrorKind, Launcher};

cute_algebra::kernel! {
    /// Turns each row round, and adds a number to it.
    #[threads(64)]
    #[grid(rows)]
    #[shared(unused: u8 = layout!(1), staged: i32 = layout!(64))]
    fn reverse(
        machine,
        added: &[i16] = layout!(rows),
        data: &mut [i32] = layout!((rows, 64) : (pitch, 1)),
        rows: i32,
        pitch: i32,
        has_barrier: bool,
    ) {
        let (row, me) = (machine.block().0, machine.thread());
        let _ = unused;
        staged.write(me, data.read((row, me)));
        if has_barrier {
            machine.sync();
        }
        data.write((row, me), staged.read(63 - me) + i32::from(added.read(row)));
    }

    #[threads(32)]
    #[grid(1)]
    #[shared(staged: f32 = layout!(words : step))]
    fn hoard(_machine, words: i32, step: i32) {
        let _ = staged;
    }
}

fn run(data: &mut [i32], rows: i32, pitch: i32, has_barrier: bool) -> Result<(), Error> {
    unsafe { Launcher::emulator().with_seed(7).launch(reverse(&[100_i16, 200], data, rows, pitch, has_barrier)) }
}

#[test]
fn a_kernel_gets_its_tensors_and_numbers() {
    let mut data: Vec<_> = (0..134).collect();
    run(&mut data, 2, 70, true).unwrap();
    assert!(data.into_iter().eq((100..164).rev().chain(64..70).chain((270..334).rev())));
}

#[test]
fn a_race_names_its_kernel_lines_and_seed_and_leaves_the_buffer_alone() {
    let mut data = [1; 128];
    let error = run(&mut data, 2, 64, false).unwrap_err();
    assert_eq!((error.kind(), data), (ErrorKind::Hazard, [1; 128]));
    let (text, parts) = (error.to_string(), ["kernel `reverse`", "emulator.rs:22", "emulator.rs:26", "seed 7"]);
    assert!(error.hazard().is_some() && parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_buffer_must_suit_its_layout() {
    let cases = [(127, 2, 64, "`data`", "holds its layout"), (192, 3, 64, "`added`", "holds its layout")];
    for (length, rows, pitch, name, cure) in cases.into_iter().chain([(128, 2, 63, "`data`", "the numbers")]) {
        let error = run(&mut vec![0; length], rows, pitch, true).unwrap_err();
        let text = error.to_string();
        assert!(error.kind() == ErrorKind::Buffer && text.contains(name) && text.contains(cure), "{text}");
    }
}

#[test]
fn shared_memory_must_fit_some_gpu() {
    let launch = |words, step| unsafe { Launcher::emulator().launch(hoard(words, step)) }.map_err(|error| error.kind());
    assert_eq!(launch(227 * 256, 1), Ok(()));
    for (words, step) in [(227 * 256 + 1, 1), (i32::MAX, 1), (1 << 20, 1 << 20), (4, -1)] {
        assert_eq!(launch(words, step), Err(ErrorKind::SharedMemory), "{words}:{step}");
    }
}

cute_algebra::kernel! {
    #[threads(32)]
    #[grid(1)]
    fn first_page(_machine, cache: &[u8] = Layout::row_major((2, pages, 65536)).slice((.., 0, ..)), pages: i32) {
        let _ = cache;
    }

    #[threads(32)]
    #[grid(1)]
    fn measure(machine, size: &mut [u64] = layout!(1), rows: i32) {
        if machine.thread() == 0 {
            size.write(0, Layout::row_major((rows, 128_256)).size() as u64);
        }
    }

    #[threads(32)]
    #[grid(1)]
    fn spread(machine, offset: &mut [u64] = layout!(1), index: i32) {
        if machine.thread() == 0 {
            offset.write(0, layout!({ index + 1 } : 1).then(layout!(4 : 1024)).at(index) as u64);
        }
    }
}

#[test]
#[should_panic = "overflow: row_major((2,65537,65536))"]
fn a_stride_that_a_gpu_would_wrap_is_not_launched() {
    let _ = first_page(&[0_u8; 0], 65_537);
}

#[test]
#[should_panic = "2565120000 does not fit the 32 bits"]
fn a_size_that_a_gpu_would_wrap_panics() {
    let mut size = [0];
    unsafe { Launcher::emulator().launch(measure(&mut size, 16_000)) }.unwrap();
    assert_eq!(size, [2_052_096_000]);
    let _ = unsafe { Launcher::emulator().launch(measure(&mut size, 20_000)) };
}

#[test]
#[should_panic = "overflow: at("]
fn so_does_the_offset_of_a_composed_layout() {
    let mut offset = [0];
    unsafe { Launcher::emulator().launch(spread(&mut offset, 2_000_000)) }.unwrap();
    assert_eq!(offset, [2_048_000_000]);
    let _ = unsafe { Launcher::emulator().launch(spread(&mut offset, 3_000_000)) };
}

cute_algebra::kernel! {
    #[threads(32)]
    #[grid(1)]
    fn needs_sixteen(machine, #[aligned(4)] words: &[u32] = layout!(4)) {
        let reader = TiledCopy::new(UniversalCopy::<u32, 16>::new(), ThreadValue::new(layout!(1), layout!(4)));
        reader.copy(machine, &words, &mut Fragment::new(layout!(4), 0));
    }

    /// The starter's transpose of one tile, with any padding.
    #[threads(32)]
    #[grid(1)]
    #[shared(staged: f32 = layout!((32, 32) : (pitch, 1)))]
    fn turn(machine, to: &mut [f32] = layout!((32, 33)), pitch: i32) {
        fill(&mut staged.slice((.., machine.thread())), 1.0);
        machine.sync();
        (0..32).for_each(|col| to.write((machine.thread(), col), staged.read((machine.thread(), col))));
    }
}

#[test]
fn a_buffer_stays_as_misaligned_as_its_declaration_allows() {
    #[repr(align(16))]
    struct Words([u32; 5]);
    let launch = |start: usize| unsafe { Launcher::emulator().launch(needs_sixteen(&Words([0; 5]).0[start..])) };
    launch(0).unwrap();
    assert_eq!(launch(1).unwrap_err().hazard().unwrap().kind(), HazardKind::Misaligned);
}

#[test]
fn a_profile_has_the_names_of_the_declaration() {
    let profile = |pitch| unsafe { Launcher::emulator().profile(turn(&mut [0.0; 2000], pitch)) }.unwrap();
    assert_eq!((profile(33).bank_conflicts(), profile(32).bank_conflicts()), (0, 32 * 31));
    let text = profile(32).to_string();
    for part in ["thread 1 at staged[(1, 0)]", "Swizzle::<5, 0, 5>", "no thread wrote 32 elements of to"] {
        assert!(text.contains(part), "{text}");
    }
}

cute_algebra::kernel! {
    /// Each lane gets the sum of the lanes up to it, a vote, whether it is elected, and its bias.
    #[threads(32)]
    #[grid(1)]
    #[min_blocks(2)]
    #[instances(T = [i32, f32], DOUBLES: bool = [false, true], N = [4])]
    #[bound(Lanes)]
    fn lanes<T: Copy + Default, const DOUBLES: bool, const N: usize>(
        machine,
        out: &mut [T] = layout!((32, { cute_algebra::Const::<N> })),
        bias: Option<&[T]> = layout!(32 : { pitch.get() }),
        pitch: cute_algebra::MultipleOrZero<8>,
        factors: [T; 2],
    ) {
        let lane = machine.thread();
        let sum = machine.warp_scan(lane as T, |a, b| a + b) * factors[usize::from(DOUBLES)];
        let values = [sum, machine.ballot(lane < 3 || lane == 8) as T, u8::from(machine.elect()) as T, bias.map_or(T::default(), |bias| bias.read(lane))];
        copy(&View::new(&values, layout!(4)), &mut out.slice((lane, ..)));
        if machine.elect() {
            cute_algebra::debug::print!(machine, "{{lane}} {} has {}% of {}\n", lane - 1, 0.5_f32, u64::MAX);
        }
    }
}

fn run_lanes<T: cute_algebra::tensor::Element + Default, const DOUBLES: bool>(
    bias: Option<&[T]>,
    factors: [T; 2],
) -> [T; 128]
where
    (): Lanes<T, DOUBLES, 4>,
{
    let mut out = [T::default(); 128];
    let call = lanes::<T, DOUBLES, 4, _, _>(&mut out, bias, cute_algebra::MultipleOrZero::new(0), factors);
    unsafe { Launcher::emulator().with_seed(5).launch(call) }.unwrap();
    out
}

#[test]
fn a_family_scans_votes_and_elects() {
    let expected = |factor: i32, bias: i32| {
        (0..128).map(move |at| [factor * at * (at + 1) / 2, 0x107, i32::from(at == 69), bias][at as usize / 32])
    };
    assert!(run_lanes::<_, true>(Some(&[7]), [1, 2]).into_iter().eq(expected(2, 7)));
    assert!(run_lanes::<_, false>(None, [1.0, 2.0_f32]).into_iter().eq(expected(1, 0).map(|value| value as f32)));
}

#[test]
fn a_kernel_prints_as_c_would() {
    let again =
        std::process::Command::new(std::env::current_exe().unwrap()).args(["a_family_scans", "--nocapture"]).output();
    assert!(
        String::from_utf8(again.unwrap().stdout).unwrap().contains("{lane} 4 has 0.500000% of 18446744073709551615\n")
    );
}
