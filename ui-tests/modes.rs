//! Modes that do not exist, and ranks that do not match.
use cute_algebra::prelude::*;

fn main() {
    let n = 3;
    let _ = layout!((2, 3)).mode::<2>(); // twin: <2> => <1>
    let _ = layout!((2, 3)).get(shape!(0, 1)); // twin: 0, 1 => 1, 0
    let _ = layout!((2, 3)).get(n); // twin: get(n) => get(int!(1))
    let _ = layout!((2, 3)).take::<1, 3>(); // twin: 1, 3 => 1, 2
    let _ = layout!((2, 3)).group::<2, 1>(); // twin: 2, 1 => 1, 2
    let _ = layout!((2, 3)).select(shape!(0, -3)); // twin: -3 => -2
    let _ = layout!((2, 3)).replace(int!(2), layout!(4)); // twin: int!(2) => int!(1)
    let _ = layout!((2, 3)).map_mode(int!(2), |mode| mode); // twin: int!(2) => int!(1)
    let _ = layout!((2, 3)).unflatten(shape!(1, (1, 1))); // twin: (1, 1) => (1)
    let _ = layout!((2, 3)).append_to_rank(int!(1), layout!(4)); // twin: int!(1) => int!(3)
    let _ = layout!((2, 3)).prepend_to_rank(int!(1), layout!(4)); // twin: int!(1) => int!(3)
    let _ = layout!(2).append(layout!(4).then(layout!(4))); // twin: .then => .composition
    let _ = layout!(2).prepend(layout!(4).then(layout!(4))); // twin: .then => .composition
    let _ = layout!(((2, 3), 4)).zip(); // twin: , 4) => , (4, 5))
    let _ = layout!((2, 3)).zip_with(layout!(4)); // twin: layout!(4) => layout!((4, 5))
    let _ = layout!((2, 3)).coalesce_by(shape!(1, 1, 1)); // twin: 1, 1, 1 => 1, 1
    let _ = layout!((2, 3)).filter_by(shape!(1, 1, 1)); // twin: 1, 1, 1 => 1, 1
    let _ = Layout::concat((layout!(2), int!(3))); // twin: int!(3) => layout!(3)
}
