//! Any text is refused, or gives a term that prints, reads back and comes apart.
#![no_main]

use cute_algebra::DynTerm;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(term) = text.parse::<DynTerm>() else { return };
    assert_eq!(term.to_string().parse::<DynTerm>().unwrap(), term);
    let _ = (term.items(), term.as_layout().map(|layout| (layout.parts(), layout.shape(), layout.stride(), layout.flatten())));
});
