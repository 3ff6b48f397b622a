//! Tells the library whether it is optimised, which no `cfg` of the compiler does. See `src/symbolic/script.rs`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("OPT_LEVEL").is_some_and(|level| level == "0") {
        println!("cargo::rustc-cfg=cute_algebra_unoptimized");
    }
}
