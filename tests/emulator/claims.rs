//! Tensors and launches that do not fit their memory.

use crate::is_reported;
use cute_algebra::atom::HazardKind::{InvalidLaunch, Misaligned, OutOfBounds};
use cute_algebra::{atom::*, prelude::*};

#[test]
fn a_view_must_end_inside_its_buffer() {
    for wrong_one in 0..3 {
        is_reported(&[OutOfBounds], &["from_raw"], |seed, is_wrong| {
            let (bytes, mut floats, mut pairs) = (vec![0_u8; 10], [0.0_f32; 10], vec![[0_u16; 2]; 12]);
            let len = |which| 10 + i32::from(is_wrong && which == wrong_one);
            Emulator::new(32).with_seed(seed).launch((&bytes, &mut floats, &mut pairs[..10]), |_, (a, b, c)| unsafe {
                let _ = RawView::from_raw(a, layout!({ len(0) }));
                let _ = RawViewMut::from_raw(b.add(9), layout!({ len(1) } : -1));
                let _ = RawViewMut::from_raw(c.add(5), layout!({ len(2) - 5 }));
            })
        });
    }
}

#[test]
fn the_report_names_the_buffer_and_the_bytes() {
    let hazard = Emulator::new(32).run(&mut [0.0_f32; 12], |_, data| {
        let _ = unsafe { RawViewMut::from_raw(data, layout!((3, 4) : (5, 1))) };
    });
    let first = "out-of-bounds: block (0,0,0): the view (_3,_4):(_5,_1) takes bytes 0..56 of buffer 0, which has 48";
    assert_eq!(hazard.unwrap_err().to_string().lines().next(), Some(first));
}

#[test]
fn other_views_that_cannot_be_right() {
    let view_of = |wrong: fn(*const u32)| {
        move |seed, is_wrong| {
            Emulator::new(32).with_seed(seed).launch(&[0_u32; 8][2..], |_, data| match is_wrong {
                true => wrong(data),
                false => _ = unsafe { RawView::from_raw(data, layout!(6)) },
            })
        }
    };
    // It starts before the buffer, may write what is read-only, has a size that overflows, or has a negative extent.
    let outside: [fn(*const u32); 4] = [
        |data| _ = unsafe { RawView::from_raw(data.wrapping_sub(1), layout!(4)) },
        |data| _ = unsafe { RawViewMut::from_raw(data.cast_mut(), layout!(4)) },
        |data| _ = unsafe { RawView::from_raw(data, Layout::new((1 << 20, 1 << 20), (0, 0))) },
        |data| _ = unsafe { RawView::from_raw(data, Layout::new(-1, 1)) },
    ];
    outside.into_iter().for_each(|wrong| is_reported(&[OutOfBounds], &["from_raw"], view_of(wrong)));
    is_reported(
        &[Misaligned],
        &["from_raw"],
        view_of(|data| _ = unsafe { RawView::from_raw(data.byte_add(2), layout!(2)) }),
    );
}

#[test]
fn a_view_of_an_empty_vector_is_reported_and_not_read() {
    is_reported(&[OutOfBounds], &["from_raw"], |seed, is_wrong| {
        Emulator::new(32).with_seed(seed).launch(&Vec::<f32>::new(), |_, data| {
            let _ = unsafe { RawView::from_raw(data, layout!({ i32::from(is_wrong) })) };
        })
    });
}

#[test]
fn a_swizzled_tensor_takes_only_the_bytes_that_it_reaches() {
    let layout = layout!((5, 32) : (32, 1)).then(Swizzle::<3, 3, 3>::new());
    assert!(View::try_new(&[0_u16; 160], layout).is_ok());
    is_reported(&[OutOfBounds], &["machine.shared"], |seed, is_wrong| {
        Emulator::new(32).with_shared_bytes(320 - usize::from(is_wrong)).with_seed(seed).launch((), |machine, ()| {
            let _ = unsafe { machine.shared::<u16, _>(0, layout) };
        })
    });
    is_reported(&[OutOfBounds], &["from_raw"], |seed, is_wrong| {
        Emulator::new(32).with_seed(seed).launch(&[0_u16; 160][usize::from(is_wrong)..], |_, data| {
            let _ = unsafe { RawView::from_raw(data, layout) };
        })
    });
}

#[test]
fn a_launch_that_no_gpu_takes_is_refused_before_it_starts() {
    let launch = Emulator::new(32);
    let refused = [
        (launch.with_grid((0, 1, 1)), "the grid (0,1,1) has no blocks"),
        (launch.with_grid((1, -3, 1)), "the grid (1,-3,1) has no blocks"),
        (launch.with_grid((1, 1, 65_536)), "the grid (1,1,65536) is past CUDA's limit"),
        (launch.with_grid((i32::MAX, 65_535, 65_535)), "the grid (2147483647,65535,65535) is past the emulator's"),
        (
            launch.with_shared_bytes(232_449),
            "it has 232449 bytes of shared memory, and the largest GPU gives a block at most 232448",
        ),
        (launch.with_shared_bytes(1 << 30), "it has 1073741824 bytes of shared memory"),
    ];
    for (launch, words) in refused {
        let hazard = launch.launch((), |_, ()| panic!("it has started")).unwrap_err();
        assert!(hazard.kind() == InvalidLaunch && hazard.to_string().starts_with(&format!("invalid-launch: {words}")));
    }
    assert_eq!(launch.with_shared_bytes(232_448).launch((), |_, ()| ()), Ok(()));
}

/// The test starts itself again, with too little address space for 1024 stacks.
#[test]
#[cfg(target_os = "linux")]
fn threads_that_cannot_start_are_a_refusal() {
    if std::env::var_os("HAS_LITTLE_MEMORY").is_some() {
        let hazard = Emulator::new(1024).launch((), |machine, ()| machine.sync()).unwrap_err();
        assert!(hazard.to_string().starts_with("invalid-launch: the host cannot start 1024 threads"), "{hazard}");
        return;
    }
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "ulimit -v 1000000 && exec \"$0\" threads_that_cannot_start"])
        .arg(std::env::current_exe().unwrap());
    let output = limited.env("HAS_LITTLE_MEMORY", "1").env("MALLOC_ARENA_MAX", "1").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
}
