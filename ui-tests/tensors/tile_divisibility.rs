//! Tile divisibility: a view that has no mask is divided only by tiles that divide it. `tiles` and `local_tile` mask
//! what sticks out.
use cute_algebra::prelude::*;

fn main() {
    let data = [0; 64];

    let _ = View::new(&data, layout!(12)).zipped_divide(int!(4));
    let _ = View::new(&data, layout!(10)).zipped_divide(int!(4)); // refused: shape-divisibility
}
