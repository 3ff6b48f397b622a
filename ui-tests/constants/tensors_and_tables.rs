//! What else constants decide at compile time, and where a `Const` or a dynamic integer will not do.
use cute_algebra::{Const, constant, prelude::*};

fn kernel<const SMALL: usize, const LARGE: usize>(rows: i32) {
    let (small, mut large) = ([0; SMALL], [0; LARGE]);

    let _ = View::from(&large)[Const::<SMALL>];
    let _ = View::from(&small)[Const::<LARGE>]; // refused: index-out-of-range
    copy(&View::from(&[1; LARGE]), &mut ViewMut::from(&mut large));
    copy(&View::from(&small), &mut ViewMut::from(&mut large)); // refused: size-mismatch
    let _ = View::from(&small).reshape(shape!(2, 2));
    let _ = View::from(&small).reshape(shape!(5, 3)); // refused: size-mismatch
    let _ = ViewMut::new(&mut large, layout!((2, 2) : (1, Const::<SMALL>)));
    let _ = ViewMut::new(&mut large, layout!((Const::<LARGE>, 2) : (1, Const::<SMALL>))); // refused: non-injective
    let _ = layout!((Const::<SMALL>, Const::<0x10_0000_0000>)).size();
    let _ = layout!((Const::<LARGE>, Const::<0x10_0000_0000>)).size(); // refused: overflow

    // A fragment's length is a type.
    let _ = Fragment::new(layout!(4), 0);
    let _ = Fragment::new(layout!(Const::<SMALL>), 0); // refused: not-static
    let _ = Fragment::<i32, layout_type!(4)>::from(small);
    let _ = Fragment::<i32, layout_type!(4)>::from(large); // refused: size-mismatch

    let _ = constant::size(layout!(Const::<SMALL> : 1));
    let _ = constant::size(layout!(rows : 1)); // refused: not-static
    let _: [isize; SMALL] = constant::offsets(layout!(4 : 2));
    let _: [isize; LARGE] = constant::offsets(layout!(4 : 2)); // refused: size-mismatch
}

fn main() {
    kernel::<4, 100>(3);
}
