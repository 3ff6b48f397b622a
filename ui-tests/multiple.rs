//! What a divisor decides.
#![allow(unreachable_code)]
use cute_algebra::{Multiple, prelude::*};

fn main() {
    let run = std::hint::black_box(true);
    let (k, data) = (Multiple::<8>::new(16), [0; 64]);
    if run { let _ = Multiple::<0>::new(8); } // twin: <0> => <1>
    if run { let _ = layout!((k, 2)).tiled_divide(shape!(2, 2, 2)); } // twin: 2, 2, 2 => 2, 2
    if run { let _ = View::new(&data, layout!((4, 2))).slice((k, ..)); } // twin: (4, 2) => (32, 2)
    if run { let _ = Fragment::new(layout!(k), 0); } // twin: layout!(k) => layout!(16)
}
