//! Modes that do not exist, and ranks that do not match.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!((2, 3)).mode::<2>(); } // twin: <2> => <1>
    if run { let _ = layout!((2, 3)).get(shape!(0, 1)); } // twin: 0, 1 => 1, 0
    if run { let _ = layout!((2, 3)).get(1); } // twin: get(1) => get(int!(1))
    if run { let _ = layout!((2, 3)).take::<1, 3>(); } // twin: 1, 3 => 1, 2
    if run { let _ = layout!((2, 3)).group::<2, 1>(); } // twin: 2, 1 => 1, 2
    if run { let _ = layout!((2, 3)).select(shape!(0, -3)); } // twin: -3 => -2
    if run { let _ = layout!((2, 3)).replace(int!(2), layout!(4)); } // twin: int!(2) => int!(1)
    if run { let _ = layout!((2, 3)).map_mode(int!(2), |mode| mode); } // twin: int!(2) => int!(1)
    if run { let _ = layout!((2, 3)).unflatten(shape!(1, (1, 1))); } // twin: (1, 1) => (1)
    if run { let _ = layout!((2, 3)).append_to_rank(int!(1), layout!(4)); } // twin: int!(1) => int!(3)
    if run { let _ = layout!((2, 3)).prepend_to_rank(int!(1), layout!(4)); } // twin: int!(1) => int!(3)
    if run { let _ = layout!(2).append(layout!(4).then(layout!(4))); } // twin: .then => .composition
    if run { let _ = layout!(2).prepend(layout!(4).then(layout!(4))); } // twin: .then => .composition
    if run { let _ = layout!(((2, 3), 4)).zip(); } // twin: , 4) => , (4, 5))
    if run { let _ = layout!((2, 3)).zip_with(layout!(4)); } // twin: layout!(4) => layout!((4, 5))
    if run { let _ = layout!((2, 3)).coalesce_by(shape!(1, 1, 1)); } // twin: 1, 1, 1 => 1, 1
    if run { let _ = layout!((2, 3)).filter_by(shape!(1, 1, 1)); } // twin: 1, 1, 1 => 1, 1
    if run { let _ = Layout::concat((layout!(2), int!(3))); } // twin: int!(3) => layout!(3)
}
