//! Composed layouts: each operation is the outer function after that operation on the inner layout.

use crate::model::{Model, all_differ};
use crate::random::{Random, Strides};
use crate::{for_cases, known, obeys, parsed};
use cute_algebra::{DynLayout, DynTerm};

struct Case {
    text: String,
    inner: String,
    outer: Box<dyn Fn(i64) -> i64>,
}

fn swizzled((bits, base, shift): (i64, i64, i64), offset: i64) -> i64 {
    let (source, target) = if shift < 0 { (base, base - shift) } else { (base + shift, base) };
    (0..bits).fold(offset, |result, bit| result ^ (offset >> (source + bit) & 1) << (target + bit))
}

fn case(random: &mut Random) -> Case {
    let inner = random.layout_within(Strides::Integers, 3, 48).replace('-', "");
    let offset = random.pick(&[0, 0, 0, 4, 5]);
    let (name, outer): (_, Box<dyn Fn(i64) -> i64>) = if random.one_in(3) {
        let outer = random.layout().replace('0', "2");
        let model = Model::of(&outer);
        (outer, Box::new(move |index| model.at(index + offset)[0]))
    } else {
        let swizzle = random.swizzle();
        (
            format!("Sw<{},{},{}>", swizzle.0, swizzle.1, swizzle.2),
            Box::new(move |index| swizzled(swizzle, index + offset)),
        )
    };
    Case { text: format!("{name} o {offset} o {inner}"), inner, outer }
}

pub fn offsets(layout: &DynLayout) -> Vec<i64> {
    (0..layout.size().unwrap()).map(|index| layout.at(index).unwrap() as i64).collect()
}

impl Case {
    fn after(&self, inner: &Model) -> Vec<i64> {
        inner.offsets().into_iter().map(&self.outer).collect()
    }

    fn offsets(&self) -> Vec<i64> {
        self.after(&Model::of(&self.inner))
    }
}

#[test]
fn operations_on_the_domain_go_to_the_inner_layout() {
    for_cases(|random| {
        let (case, tiler, other) =
            (case(random), random.tiler().replace('-', ""), random.small_layout().replace('-', ""));
        let calls: [(&[&str], &[&str]); 7] = [
            (&["coalesce", "filter", "filter_zeros", "flatten", "zip"], &[]),
            (
                &["composition", "logical_divide", "zipped_divide", "tiled_divide", "flat_divide", "tile_unzip"],
                &[&tiler],
            ),
            (&["logical_product", "zipped_product", "tiled_product", "flat_product"], &[&tiler]),
            (&["blocked_product", "raked_product", "append", "prepend", "with_shape", "zip_with"], &[&other]),
            (&["coalesce_by", "filter_by", "get", "select"], &["(0)"]),
            (&["take", "group"], &["0", "1"]),
            (&["tile_to_shape", "tile_to_cover"], &["(24,8)"]),
        ];
        let (names, operands) = random.pick(&calls);
        let name = random.pick(names);
        let plain = known(name, &[&[case.inner.as_str()], operands].concat());
        let whole = known(name, &[&[case.text.as_str()], operands].concat());
        assert_eq!(
            whole.as_ref().map(|whole| offsets(&whole.as_layout().unwrap())),
            plain.map(|plain| case.after(&Model::of(plain)))
        );
        whole.is_some()
    });
}

#[test]
fn a_slice_takes_its_offset_in() {
    for_cases(|random| {
        let case = case(random);
        let (inner, layout) = (Model::of(&case.inner), parsed(&case.text));
        let ([first, second], true) = (inner.modes(), inner.size() > 0) else { return false };
        let column = random.0.i64(0..second.size());
        let wanted: Vec<_> = first.offsets().iter().map(|offset| (case.outer)(offset + second.at(column)[0])).collect();
        let (slice, offset) = layout.slice_and_offset((.., column)).unwrap();
        let (moved, spilled) = layout.domain_offset((0, column)).unwrap();
        assert_eq!((offsets(&slice), offset, spilled), (wanted.clone(), 0, 0), "{layout}");
        assert_eq!(offsets(&moved.mode(0).unwrap()), wanted);
        assert_eq!(layout.complement().ok(), parsed(&case.inner).complement().ok());
        true
    });
}

#[test]
fn a_swizzle_is_its_own_inverse() {
    for_cases(|random| {
        let (bits, base, shift) = random.swizzle();
        let twice = parsed(&format!("Sw<{bits},{base},{shift}> o Sw<{bits},{base},{shift}> o 128:1"));
        offsets(&twice).into_iter().eq(0..128) || panic!("{twice}")
    });
}

#[test]
fn the_bounds_hold() {
    for_cases(|random| {
        let case = case(random);
        let holds = |test: fn(i64, i64) -> bool| {
            let offsets = case.offsets();
            move |bound: &str| offsets.iter().all(|&offset| test(offset, bound.parse().unwrap()))
        };
        if case.text.starts_with("Sw") {
            obeys(random, "cosize", &[&case.text], false, holds(|offset, bound| offset < bound));
        }
        obeys(random, "min_offset", &[&case.text], false, holds(|offset, bound| offset >= bound))
            && obeys(random, "max_offset", &[&case.text], false, holds(|offset, bound| offset <= bound))
    });
}

#[test]
fn inverses() {
    for_cases(|random| {
        let case = case(random);
        let (own, injective) = (case.offsets(), all_differ(case.offsets()));
        let right = obeys(random, "right_inverse", &[&case.text], false, |result| {
            offsets(&parsed(result))
                .into_iter()
                .zip(0..)
                .all(|(index, wanted)| own.get(index as usize) == Some(&wanted))
        });
        let left = obeys(random, "left_inverse", &[&case.text], false, |result| {
            own.iter().enumerate().all(|(index, &offset)| {
                let back = parsed(result).at(offset).unwrap() as usize;
                own.get(back) == Some(&offset) && (!injective || back == index)
            })
        });
        right && left
    });
}

#[test]
fn xor_strides_are_the_same_function() {
    for_cases(|random| {
        let case = case(random);
        obeys(random, "xor_strides", &[&case.text], true, |result| Model::of(result).offsets() == case.offsets())
    });
}

#[test]
fn every_swizzled_power_of_two_layout_has_xor_strides() {
    for_cases(|random| {
        let (bits, base, shift) = random.swizzle();
        let [shape, order] =
            [[1, 2, 4, 8], [0, 1, 2, 3]].map(|choices| DynTerm::new([0; 3].map(|_| random.pick(&choices))).unwrap());
        let layout = parsed(&format!("Sw<{bits},{base},{shift}> o {}", DynLayout::ordered(shape, order).unwrap()));
        offsets(&layout.xor_strides().unwrap()) == offsets(&layout) || panic!("{layout}")
    });
}

/// Part `k` of element `i` is where element `i` was, times the factor, plus `k`.
#[test]
fn casts_keep_each_byte_in_its_place() {
    for_cases(|random| {
        let (case, factor) = (case(random), random.pick(&[2, 4]));
        let inner = Model::of(&case.inner).leaves();
        if inner[0].1[0] != 1 || inner[1..].iter().any(|(_, stride)| stride[0] == 1) {
            return false;
        }
        let split = |offsets: Vec<i64>| {
            offsets.into_iter().flat_map(|offset| offset * factor..(offset + 1) * factor).collect::<Vec<_>>()
        };
        let whole = inner[0].0 % factor == 0 && inner[1..].iter().all(|(_, stride)| stride[0] % factor == 0);
        let operands = [case.text.as_str(), &factor.to_string()];
        obeys(random, "upcast", &operands, false, |result| !whole || split(offsets(&parsed(result))) == case.offsets());
        obeys(random, "downcast", &operands, false, |result| offsets(&parsed(result)) == split(case.offsets()))
    });
}

#[test]
fn a_function_of_ones_own_goes_through_operations() {
    let rows = [5, 3, 9, 0, 7, 1];
    let gather = parsed("(2,3):(3,1)").then_fn(move |row| rows[row as usize] * 10).unwrap();
    assert_eq!(offsets(&gather.slice((1, ..)).unwrap().coalesce().unwrap()), [0, 70, 10]);
    assert_eq!(gather.to_string(), "fn o 0 o (2,3):(3,1)");
    assert_eq!(gather.right_inverse().unwrap_err().kind(), cute_algebra::ErrorKind::NotRepresentable);
}
