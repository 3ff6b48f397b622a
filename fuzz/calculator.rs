//! No expression makes the calculator panic, and a term that it prints reads back.
#![no_main]

use cute_algebra::{__private::calculate, DynTerm};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(term) = calculate(text).and_then(|answer| answer.into_term()) {
        assert_eq!(term.to_string().parse::<DynTerm>().unwrap(), term);
    }
});
