//! Static overflow, and the limits that are checked when the program is built.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    let sixteen = layout!((1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1));
    if run { let _ = layout!((1048576, 2097152) : (0, 0)).size(); } // twin: 2097152 => 1048576
    if run { let _ = layout!(2 : 1099511627776).composition(layout!(2 : 2)); } // twin: 2 : 2 => 2 : 1
    if run { let _ = layout!((((((((((2))))))))) : (((((((((1)))))))))); } // twin: (((((((((2))))))))) : (((((((((1))))))))) => ((((((((2)))))))) : ((((((((1))))))))
    if run { let _ = Layout::concat((sixteen, sixteen, sixteen, sixteen, layout!(1))); } // twin: , layout!(1) => ,
    if run { let _ = sixteen.append(layout!(1)); } // twin: sixteen => sixteen.take::<0, 15>()
    if run { unroll(int!(1025), |_| ()); } // twin: 1025 => 1024
}
