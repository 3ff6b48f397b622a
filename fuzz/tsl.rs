//! Any text is refused, or gives a tiled-strided layout that prints and reads back.
#![no_main]

use cute_algebra::tsl::TiledStrided;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(tiled) = text.parse::<TiledStrided>() else { return };
    assert_eq!(tiled.to_string().parse::<TiledStrided>().unwrap(), tiled);
    let _ = (tiled.canonicalize(), tiled.to_layout(), tiled.to_snaxc(), tiled.is_dense());
});
