//! No text makes the calculator panic, and a term that it prints reads back.
#![no_main]

use cute_algebra::__private::{Answer, Session};
use cute_algebra::DynTerm;

libfuzzer_sys::fuzz_target!(|text: &str| {
    Session::default().run(text, &mut |report| {
        if let Ok(term) = report.outcome.and_then(Answer::into_term) {
            assert_eq!(term.to_string().parse::<DynTerm>().unwrap(), term);
        }
    });
});
