//! Each operation against its law, by brute force on seeded random operands.
//!
//! Every case runs twice: with all integers known, as a `DynLayout` or a static layout has them, and with a random choice
//! of them dynamic or multiples. `CUTE_CASES=1000000 cargo test --release --test laws` runs a million cases of each test.

mod analysis;
mod cases;
mod composed;
mod composition;
mod corners;
mod dynamic;
mod function;
#[cfg(feature = "sm90")]
mod hopper;
mod inverses;
mod limits;
#[path = "../support/model.rs"]
mod model;
mod modes;
mod multiples;
mod notation;
#[path = "../support/random.rs"]
mod random;
mod safety;
mod shapes;
mod stored;
#[path = "../support/text.rs"]
mod text;
mod tiling;
mod tuples;

use cute_algebra::__private::{Marked, call_marked};
use cute_algebra::{DynLayout, DynTerm};
use function::Function;
use model::Model;
use random::Random;

/// Runs `case` with each seed. It says whether the operation accepted, which at least one in twenty must.
fn for_cases(mut case: impl FnMut(&mut Random) -> bool) {
    let accepted = (0..random::cases()).filter(|&seed| case(&mut Random::new(seed))).count() as u64;
    assert!(accepted * 20 >= random::cases(), "only {accepted} cases were accepted");
}

fn parsed(text: &str) -> DynLayout {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The result with all integers known.
fn known(name: &str, operands: &[&str]) -> Option<DynTerm> {
    let marked: Vec<_> = operands.iter().map(|text| Marked(text.parse().unwrap(), 0, 0)).collect();
    call_marked(name, &marked).ok().map(|(result, _)| result)
}

/// Checks `law` on the text of both results. With `same`, the one with dynamic integers must be the same function too.
fn obeys(random: &mut Random, name: &str, operands: &[&str], same: bool, law: impl Fn(&str) -> bool) -> bool {
    let marked: Vec<_> =
        operands.iter().map(|text| Marked(text.parse().unwrap(), random.marks(), random.divisors())).collect();
    let (all_known, mixed) = (known(name, operands), call_marked(name, &marked));
    if let (Some(_), Err(error)) = (&all_known, &mixed) {
        assert!(dynamic::is_due_to_the_type(name, operands, error), "only dynamic integers refuse: {error}");
    }
    let results = [all_known, mixed.ok().map(|(result, _)| result)];
    let results = results.map(|result| result.map(|result| result.to_string()));
    let marks: Vec<_> = marked.iter().map(Marked::to_string).collect();
    let case = || format!("{name}({}) with marks {marks:?} gives {results:?}", operands.join(", "));
    assert!(results.iter().flatten().all(|result| law(result)), "the law fails: {}", case());
    if let ([Some(all_known), Some(mixed)], true) = (&results, same) {
        let values = |text| Function::of(text).values();
        let same_values = || match all_known.contains(" o ") {
            true => values(all_known) == values(mixed),
            false => Model::of(all_known).values() == Model::of(mixed).values(),
        };
        let agree = all_known == mixed || (all_known.contains(':') && same_values());
        assert!(agree, "dynamic integers change the function: {}", case());
    }
    results[0].is_some()
}

/// [`obeys`], for an operation that gives a plain layout.
fn layout_obeys(random: &mut Random, name: &str, operands: &[&str], law: impl Fn(&Model) -> bool) -> bool {
    obeys(random, name, operands, true, |result| law(&Model::of(result)))
}
