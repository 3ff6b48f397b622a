use crate::composed::offsets;
use crate::model::all_differ;
use crate::random::{Random, Strides};
use crate::{for_cases, parsed};
use cute_algebra::analysis::{bank_conflicts, contiguous_run, is_bijective, is_injective, same_function};
use cute_algebra::{DynLayout, ErrorKind};

fn layout(random: &mut Random) -> DynLayout {
    let (bits, base, shift) = random.swizzle();
    parsed(&match random.0.u32(..4) {
        0 => format!("Sw<{bits},{base},{shift}> o {}", random.layout().replace('-', "")),
        1 => random.layout_within(Strides::Xor, 3, 32),
        _ => random.layout(),
    })
}

#[test]
fn answers_match_the_list_of_offsets() {
    for_cases(|random| {
        let a = layout(random);
        let b = if random.one_in(2) { a.coalesce().unwrap() } else { layout(random) };
        let own = offsets(&a);
        let inside = own.iter().all(|offset| (0..own.len() as i64).contains(offset));
        assert_eq!(is_injective(&a).unwrap(), all_differ(own.clone()), "{a}");
        assert_eq!(is_bijective(&a).unwrap(), inside && all_differ(own.clone()), "{a}");
        assert_eq!(
            contiguous_run(&a).unwrap(),
            own.iter().zip(0..).take_while(|(offset, step)| **offset == own[0] + step).count()
        );
        assert_eq!(same_function(&a, &b).unwrap(), own == offsets(&b), "{a} and {b}");
        true
    });
}

#[test]
fn huge_layouts_are_answered_by_their_strides_or_refused() {
    let matrix = parsed("(1000000,1000000):(1000000,1)");
    assert!(
        is_injective(&matrix).unwrap() && is_bijective(&matrix).unwrap() && same_function(&matrix, &matrix).unwrap()
    );
    assert!(!is_injective(parsed("(1000000,1000000):(1,1)")).unwrap());
    assert_eq!(is_injective(parsed("(2000,2000):(2000,2001)")).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn bank_conflicts_of_known_patterns() {
    let cases = [
        ("32:1", 4, 0),
        ("32:0", 4, 0),
        ("32:2", 4, 1),
        ("32:33", 4, 0),
        ("32:32", 4, 31),
        ("32:1", 1, 0),
        ("32:1", 8, 0),
        ("32:1", 16, 0),
        ("32:8", 16, 28),
        ("Sw<3,0,3> o 32:8", 16, 0),
    ];
    for (layout, bytes, extra) in cases {
        assert_eq!(bank_conflicts(parsed(layout), bytes).unwrap(), extra, "{layout} in {bytes} bytes");
    }
}
