//! The two stored formats: the layout notation and the tiled-strided text.

use crate::composed::offsets;
use crate::model::Model;
use crate::random::Random;
use crate::{for_cases, parsed};
use cute_algebra::tsl::{Level, TiledStrided};
use cute_algebra::{DynLayout, DynTerm, ErrorKind};

#[test]
fn layouts_round_trip() {
    for_cases(|random| {
        let (inner, (bits, base, shift)) = (random.any_layout(), random.swizzle());
        let text = match random.0.u32(..4) {
            0 => format!("Sw<{bits},{base},{shift}> o {} o {inner}", random.0.i64(-4..9)),
            1 => format!("[{} o 1 o {}] o 2@1 o {inner}", random.layout(), random.layout()),
            _ => inner.clone(),
        };
        assert_eq!(Model::of(parsed(&inner)).values(), Model::of(&inner).values());
        assert_eq!(parsed(&parsed(&text).to_string()), parsed(&text));
        true
    });
}

/// Text that a release has read stays readable: add lines here, and change none.
#[test]
fn stored_text_keeps_its_meaning() {
    let cases = [
        ("(_4,_8):(_1,_4)", "(4,8):(1,4)"),
        ("\u{feff} ( 4, 8, ) :\t(1,\r\n 4),\r\n", "(4,8):(1,4)"),
        ("Layout((4, 8), (1, 4))", "(4,8):(1,4)"),
        ("Layout((4, (2, 3)))", "(4,(2,3)):(1,(4,8))"),
        ("(4, 8)", "(4,8):(1,4)"),
        ("(3,):(_-2,)", "(3):(-2)"),
        ("():()", "():()"),
        ("(2,3):(_2@1@0 + 1@1, 0@2)", "(2,3):(2@1@0+1@1,0)"),
        ("(8,8):(^_9,^1)", "(8,8):(^9,^1)"),
        ("Sw<3,3,-3> o _0 o _8:_1", "Sw<3,3,-3> o 0 o 8:1"),
        ("Swizzle(3, 3, 3) o 8:1", "Sw<3,3,3> o 0 o 8:1"),
        ("[4:2 o 1 o 4:1] o 0 o 2:1 o 3 o 2:2", "[4:2 o 1 o 4:1] o 0 o 2:1 o 3 o 2:2"),
    ];
    for (text, printed) in cases {
        assert_eq!(parsed(text).to_string(), printed);
    }
    let tiled: TiledStrided = "#tsl.tsl<[?, 8] -> (32, 1), [2 4,]->(?, -8), offset: ?>".parse().unwrap();
    assert_eq!(tiled.to_string(), "[?, 8] -> (32, 1), [2, 4] -> (?, -8), offset: ?");
}

#[test]
fn wrong_text_is_named_with_its_column() {
    let cases = [
        ("(4,8:(1,4)", "syntax: column 11: expected `,` or `)`, found the end"),
        ("(4 8):(1,4)", "syntax: column 4: expected `,` or `)`, found `8):(1,4)`"),
        ("(4,8):", "syntax: column 7: expected a stride, found the end"),
        ("(4,\n ,8)", "syntax: line 2, column 2: expected an integer, a tuple or a name, found `,8)`"),
        ("4:1 2", "syntax: column 5: expected the end of the text, found `2`"),
        ("4:1@1024", "syntax: column 5: expected an index from 0 to 1023, found `1024`"),
        ("4:99999999999999999999", "overflow: column 3: expected an integer that fits 64 bits, found `999999999999`"),
        ("-4:1", "negative-extent: Layout::new(-4, 1): the extent -4 is negative"),
        ("(4,8):(1)", "rank-mismatch: Layout::new((4,8), (1)): the shape has 2 modes where the stride has 1"),
        ("4:(1,2)", "rank-mismatch: Layout::new(4, (1,2)): shape and stride are not nested alike"),
    ];
    for (text, message) in cases {
        assert_eq!(text.parse::<DynLayout>().unwrap_err().to_string(), message);
    }
}

#[test]
fn limits_are_refused() {
    let nested = |depth: usize| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let long = |leaves: usize| format!("({})", "1,".repeat(leaves));
    assert_eq!(parsed(&nested(32)).depth(), 32);
    assert_eq!(parsed(&long(1024)).right_inverse().unwrap().size().unwrap(), 1);
    for text in [nested(33), nested(200_000), long(1025), "Sw<1,0,1> o ".repeat(40) + "2:1"] {
        assert_eq!(text.parse::<DynLayout>().unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn brackets_are_counted_by_the_grammar() {
    for opening in ["(\")\",", "(Sw(1,1,1>,", "(Sw<1,1,1),", "[", "size("] {
        assert_eq!(opening.repeat(5000).parse::<DynTerm>().unwrap_err().kind(), ErrorKind::Limit, "{opening}");
    }
}

#[test]
fn what_can_be_built_reads_back() {
    let deep = |inside: &str| format!("{}{inside}{}", "(".repeat(30), ")".repeat(30));
    let wide = DynLayout::from_tiler([vec![parsed("1:0"); 1023], vec![parsed("4:1")]].concat());
    let layouts = [
        DynLayout::identity([2; 45]),
        DynLayout::identity([1; 170]),
        DynLayout::identity(parsed(&deep("(2,2)"))),
        wide,
    ];
    for layout in layouts.map(Result::unwrap) {
        assert_eq!(parsed(&layout.to_string()), layout);
        assert_eq!(DynLayout::new(layout.shape(), layout.stride().unwrap()).unwrap(), layout);
    }
    let long_stride: Vec<_> = (0..10).map(|axis| format!("{}@{axis}", i64::MAX)).collect();
    let long = parsed(&format!("(1):({})", long_stride.join("+")));
    assert_eq!(long.select([0; 1000]).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn large_parts_neither_panic_nor_pile_up() {
    let (_, offset, _) = parsed("2:1 o 1@1000@0+1@1000@1 o 2:1").parts().unwrap();
    assert_eq!((offset.to_string().as_str(), offset.items().unwrap().len()), ("1@1000@0+1@1000@1", 2));
    assert_eq!("1@581@581@1".parse::<DynTerm>().unwrap().items().unwrap()[1].to_string(), "1@581@581");
    let big = parsed(&format!("(({}))", "1,".repeat(1000)));
    assert_eq!(big.select([0; 1000]).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(format!("({})", "1@1023,".repeat(9000)).parse::<DynTerm>().unwrap_err().kind(), ErrorKind::Limit);
}

/// Valid text with a few characters changed reaches further into the parser than noise does.
#[cfg(feature = "__calculator")]
#[test]
fn damaged_text_never_panics() {
    for_cases(|random| {
        let mut text: Vec<char> =
            format!("composition(Sw<1,0,1> o {}, {})", random.any_layout(), random.tiler()).chars().collect();
        for _ in 0..random.0.u32(..3) {
            let place = random.0.usize(..text.len());
            text[place] = random.pick(&['(', ')', ',', ':', '@', '^', '-', '9', '0', '_', 'o', '[', '"', 'é', ' ']);
        }
        let answer = cute_algebra::__private::calculate(&text.iter().collect::<String>());
        let term = answer.and_then(|answer| answer.into_term());
        term.is_ok_and(|term| term.to_string().parse::<DynTerm>().unwrap() == term)
    });
}

fn tiled(random: &mut Random) -> TiledStrided {
    let mut dimension = |_| {
        (0..random.0.usize(1..3))
            .map(|_| Level::new(random.0.i64(1..4), random.pick(&[0, 1, 1, 2, 3, 4, 6, -2])))
            .collect()
    };
    TiledStrided::new((0..2).map(&mut dimension).collect(), Some(random.0.i64(0..3))).unwrap()
}

#[test]
fn tiled_strided_layouts_round_trip() {
    for_cases(|random| {
        let tiled = tiled(random);
        let (layout, has_zero) =
            (tiled.to_layout().unwrap(), tiled.dimensions().concat().iter().any(|level| level.step == Some(0)));
        assert_eq!(tiled.to_string().parse::<TiledStrided>().unwrap(), tiled);
        assert_eq!(TiledStrided::from_layout(&layout, tiled.offset().unwrap()).unwrap(), tiled);
        assert_eq!(tiled.cute_notation(), layout.to_string());
        assert_eq!(offsets(&tiled.canonicalize().to_layout().unwrap()), offsets(&layout));
        assert_eq!(tiled.to_snaxc().ok(), (!has_zero).then(|| tiled.to_string()));
        // By the definition: nested loops, with the first level of the first dimension outermost.
        let nested = |starts: Vec<i64>, level: &Level| {
            starts
                .iter()
                .flat_map(|start| (0..level.bound.unwrap()).map(move |index| start + index * level.step.unwrap()))
                .collect()
        };
        let values: Vec<_> = tiled.all_values().unwrap().into_iter().map(|value| value as i64).collect();
        assert_eq!(values, tiled.dimensions().concat().iter().fold(vec![0], nested));
        true
    });
}

#[test]
fn run_time_values_fill_the_question_marks_in_order() {
    let open: TiledStrided = "[?, 4] -> (?, 4), [2] -> (?), offset: ?".parse().unwrap();
    assert_eq!(open.to_layout().unwrap_err().kind(), ErrorKind::NotRepresentable);
    assert_eq!(open.with_values(&[3, 32, 1, 7]).unwrap().to_string(), "[3, 4] -> (32, 4), [2] -> (1), offset: 7");
    assert_eq!(open.with_values(&[3]).unwrap_err().kind(), ErrorKind::RankMismatch);
}
