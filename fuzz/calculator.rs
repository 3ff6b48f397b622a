//! No text makes the calculator panic, and a term that it prints reads back.
#![no_main]

use cute_algebra::__private::{Answer, Session};
use cute_algebra::DynTerm;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = Session::default().listing(false);
    // The parameters of functions that are only defined.
    for setting in ["n=3", "rows=8", "N=4", "T=half_t", "threadIdx.x=1"] {
        session.give(setting).unwrap();
    }
    session.run(text, &mut |report| {
        if let Ok(term) = report.outcome.and_then(Answer::into_term) {
            assert_eq!(term.to_string().parse::<DynTerm>().unwrap(), term);
        }
    });
});
