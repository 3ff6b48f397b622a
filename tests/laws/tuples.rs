//! The operations on tuples, against those on layouts and on a `Vec`.

use crate::model::{self, Model};
use crate::random::fill;
use crate::{for_cases, known, obeys, parsed};

fn integers(text: &str) -> Vec<i64> {
    text.split(['(', ')', ',']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn a_shape_moves_as_its_layout_does() {
    for_cases(|random| {
        let (layout, other) = (random.layout(), random.small_layout());
        let shape_of = |layout: &str| layout.split(':').next().unwrap().to_owned();
        let (index, rank) = (random.0.i64(-3..3).to_string(), random.0.i64(0..5).to_string());
        let path = format!("({index},{})", random.0.i64(-1..2));
        let coord = random.pick(&["(_,0)", "(0,_,0)", "((_,0),_)", "_", "0"]);
        let calls: [(&str, &[&str]); 8] = [
            ("get", &[&path]),
            ("select", &[&path]),
            ("flatten", &[]),
            ("dice", &[coord]),
            ("append", &[&other]),
            ("prepend", &[&other]),
            ("append_to_rank", &[&rank, &other]),
            ("prepend_to_rank", &[&rank, &other]),
        ];
        let sliced = parsed(&layout).slice(coord.parse::<cute_algebra::DynTerm>().unwrap()).ok().map(Into::into);
        let results = calls.map(|(name, rest)| (name, rest, known(name, &[&[layout.as_str()], rest].concat())));
        results.into_iter().chain([("slice", &[coord][..], sliced)]).all(|(name, rest, wanted)| {
            let operands: Vec<_> = [&[layout.as_str()], rest].concat().into_iter().map(shape_of).collect();
            let got = known(&format!("tuple_{name}"), &operands.iter().map(String::as_str).collect::<Vec<_>>());
            let (got, wanted) = (got.map(|got| got.to_string()), wanted.map(|wanted| shape_of(&wanted.to_string())));
            got == wanted || panic!("{name}({operands:?}) gives {got:?}, not {wanted:?}")
        })
    });
}

#[test]
fn arithmetic_goes_leaf_by_leaf() {
    for_cases(|random| {
        let a = random.shape();
        let (nesting, left) = (a.replace(char::is_numeric, "#"), integers(&a));
        let right: Vec<_> = left.iter().map(|extent| extent + random.0.i64(-1..4)).collect();
        let b = fill(&nesting, &right);
        let each = |how: fn(i64, i64) -> i64| {
            fill(&nesting, &left.iter().zip(&right).map(|(&x, &y)| how(x, y)).collect::<Vec<_>>())
        };
        let truth = |holds: bool| u8::from(holds).to_string();
        let sizes: Vec<_> = Model::of(format!("{a}:{a}")).modes().iter().map(Model::size).collect();
        let cases = [
            ("tuple_add", each(|x, y| x + y)),
            ("tuple_sub", each(|x, y| x - y)),
            ("elem_less", truth(left.iter().zip(&right).all(|(x, y)| x < y))),
            ("tuple_equal", truth(left == right)),
        ];
        cases.iter().all(|(name, wanted)| obeys(random, name, &[&a, &b], true, |result| result == wanted))
            && obeys(random, "product_each", &[&a], true, |result| {
                integers(result) == sizes && model::items(result).is_some()
            })
    });
}

#[test]
fn increment_counts() {
    for_cases(|random| {
        let (shape, index) = (random.shape().replace('0', "1"), random.0.i64(0..100));
        let [this, next] =
            [index, index + 1].map(|index| known("idx2crd", &[&index.to_string(), &shape]).unwrap().to_string());
        obeys(random, "increment", &[&this, &shape], true, |result| result == next)
    });
}

#[test]
fn shape_div_is_the_shape_of_every_nth_element() {
    for_cases(|random| {
        let (shape, step) = (random.shape().replace('0', "1"), random.pick(&[1, 2, 3, 4, 6, 8, 12]));
        let (extents, mut below) = (integers(&shape), 1);
        let mut exact = true;
        let wanted: Vec<_> = extents
            .iter()
            .map(|&extent| {
                // How many values this leaf's coordinate takes at the multiples of `step`.
                let count = (0..extent).filter(|digit| digit * below % step == 0).count() as i64;
                below *= extent;
                exact &= below % step == 0 || step % below == 0;
                count
            })
            .collect();
        let accepted =
            obeys(random, "shape_div", &[&shape, &step.to_string()], true, |result| integers(result) == wanted);
        assert_eq!(accepted, exact, "shape_div({shape}, {step})");
        accepted
    });
}
