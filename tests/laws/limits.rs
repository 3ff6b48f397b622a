//! The table of limits in `docs/errors.md`: each row at its limit, and just past it. `ui-tests/` has the rows that the
//! compiler decides.

#[cfg(feature = "__calculator")]
use cute_algebra::__private::calculate;
use cute_algebra::analysis::is_injective;
use cute_algebra::tensor::DynView;
use cute_algebra::{DynLayout, DynTerm, Error, ErrorKind, Picture};

#[track_caller]
fn holds<T>(limit: usize, attempt: impl Fn(usize) -> Result<T, Error>) {
    assert_eq!(
        [limit, limit + 1].map(|number| attempt(number).err().map(|error| error.kind())),
        [None, Some(ErrorKind::Limit)]
    );
}

fn layout(text: String) -> Result<DynLayout, Error> {
    text.parse()
}

#[test]
fn of_run_time_layouts() {
    holds(1024, |leaves| layout(format!("({})", "1,".repeat(leaves))));
    holds(32, |depth| layout(format!("{}1{}", "(".repeat(depth), ")".repeat(depth))));
    assert!(layout("2:1@1023".into()).is_ok());
    assert!(layout("2:1@1024".into()).unwrap_err().to_string().contains("an index from 0 to 1023"));
}

#[test]
fn of_text() {
    holds(65_536, |bytes| format!("4{}", " ".repeat(bytes - 1)).parse::<DynTerm>());
}

#[test]
fn of_views_pictures_and_analyses() {
    holds(i32::MAX as usize, |offset| DynView::try_new(&[(); 1 << 32], layout(format!("Sw<0,0,0> o 2:{offset}"))?));
    holds(65_536, |cells| Picture::new(layout(format!("{cells}:1"))?));
    // 2²⁰ + 1 is 17 times 61,681.
    holds(1 << 20, |size| is_injective(layout(format!("({0},{1}):({1},{0})", 16 + size % 2, size / (16 + size % 2)))?));
}

#[cfg(feature = "__calculator")]
#[test]
fn of_the_calculator() {
    holds(64, |brackets| calculate(&format!("{}1{}", "size(".repeat(brackets), ")".repeat(brackets))));
    holds(1000, |names| calculate(&((0..names).map(|name| format!("n{name} = 1\n")).collect::<String>() + "n0")));
}
