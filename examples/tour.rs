//! The main job of the crate: tile a matrix whose size is known only at run time.

use cute_algebra::prelude::*;

fn main() {
    // A literal is static and prints with an underscore. A variable is dynamic.
    let (rows, cols) = (1000, 700);
    let matrix = layout!((rows, cols) : (cols, 1));
    println!("matrix     {matrix}, {} bytes", size_of_val(&matrix));

    let tiled = matrix.zipped_divide(shape!(128, 64));
    let (tile, start) = tiled.slice_and_offset(((.., ..), (2, 3)));
    println!("tiled      {tiled}");
    println!("tile (2,3) {tile}, from offset {start}");
    assert_eq!(start + tile.at((5, 7)), matrix.at((2 * 128 + 5, 3 * 64 + 7)));

    // On static layouts the compiler does all the work.
    let composed = layout!((6, 2) : (8, 2)).composition(layout!((4, 3) : (3, 1)));
    println!("composed   {composed}, {} bytes", size_of_val(&composed));

    // Without `try_`, this line would not compile.
    let refused = layout!((4, 6, 8) : (2, 3, 5)).try_composition(layout!(6 : 3));
    println!("refused    {}", refused.unwrap_err());

    // Tensors mask the tiles that stick out.
    let data = vec![1_u32; 1000 * 700];
    let tiles = View::new(&data, matrix).tiles(shape!(128, 64));
    let (count, full) = (tiles.len(), tiles.clone().filter(|tile| tile.is_full()).count());
    let elements: u32 = tiles.map(|tile| tile.sum()).sum();
    println!("tensor     {count} tiles, {full} of them full, {elements} elements in all");
}
