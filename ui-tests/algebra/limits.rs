//! A static integer is at most 2^40. A typed layout has at most 16 items in a tuple, 64 leaves and depth 8.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);
    let sixteen = layout!((1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1));

    let _ = layout!((1048576, 1048576) : (0, 0)).size();
    if wrong { let _ = layout!((1048576, 2097152) : (0, 0)).size(); } // refused: overflow
    let _ = layout!(2 : 1099511627776).composition(layout!(2 : 1));
    if wrong { let _ = layout!(2 : 1099511627776).composition(layout!(2 : 2)); } // refused: overflow
    let _ = layout!(((((((((2)))))))) : ((((((((1)))))))));
    if wrong { let _ = layout!((((((((((2))))))))) : (((((((((1)))))))))); } // refused: limit
    let _ = Layout::concat((sixteen, sixteen, sixteen, sixteen,));
    if wrong { let _ = Layout::concat((sixteen, sixteen, sixteen, sixteen, layout!(1))); } // refused: limit
    let _ = sixteen.take::<0, 15>().append(layout!(1));
    if wrong { let _ = sixteen.append(layout!(1)); } // refused: limit
    unroll(int!(1024), |_| ());
    if wrong { unroll(int!(1025), |_| ()); } // refused: limit
    let _ = Swizzle::<3, 34, 3>::new();
    if wrong { let _ = Swizzle::<3, 35, 3>::new(); } // refused: limit
}
