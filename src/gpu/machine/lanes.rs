//! Which element each lane of a warp holds, for the emulator.
//!
//! The formulas are those of the PTX ISA's sections on the fragments of `mma`, and on `ldmatrix`. They share nothing with
//! the atoms' layouts, so a kernel comes out right in the emulator only if both are.

use crate::layout::AnyLayout;

pub const WARP: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Matrix {
    A,
    B,
    C,
}

/// Which of a warp's products, then the row and the column in `(m, k)`, `(n, k)` or `(m, n)`.
pub type Place = [usize; 3];

/// Every shape but `m8n8k4` of f16. A register holds `packed` factors.
#[inline]
pub fn in_one_product(matrix: Matrix, packed: usize, lane: usize, value: usize) -> Place {
    let (group, member, register) = (lane >> 2, lane % 4, value / packed);
    let along_k = member * packed + value % packed;
    match matrix {
        Matrix::A => [0, group + 8 * (register % 2), along_k + 4 * packed * (register / 2)],
        Matrix::B => [0, group, along_k + 4 * packed * register],
        Matrix::C => [0, group + 8 * (value / 2), 2 * member + value % 2],
    }
}

/// `m8n8k4` of f16, in which each pair of quads has a product. `instruction` says how A and B lie, and what C is.
#[inline]
pub fn in_four_products(matrix: Matrix, instruction: &str, lane: usize, value: usize) -> Place {
    let (product, upper) = ((lane >> 2) % 4, lane / 16 * 4);
    let has_a_row = match matrix {
        Matrix::A => instruction.contains("k4.row"),
        Matrix::B => instruction.contains("col.f"),
        Matrix::C => instruction.ends_with("f16"),
    };
    match matrix {
        _ if has_a_row => [product, lane % 4 + upper, value],
        Matrix::C => [product, (lane & 1) + (value & 2) + upper, (value & 4) + (lane & 2) + (value & 1)],
        _ => [product, value + upper, lane % 4],
    }
}

/// The lane whose row has a byte of a lane's registers, and the byte in that row. Eight lanes give each matrix's rows.
#[inline]
pub fn row_of_register(transposed: bool, lane: usize, byte: usize) -> (usize, usize) {
    let (matrix, half) = (byte / 4, byte / 2 % 2);
    let (row, column) = (lane / 4, 2 * (lane % 4) + half);
    let (row, column) = if transposed { (column, row) } else { (row, column) };
    (8 * matrix + row, 2 * column + byte % 2)
}

/// The opposite of [`row_of_register`], for the rows of so many matrices.
#[inline]
pub fn register_of_row(transposed: bool, matrices: usize, lane: usize, byte: usize) -> Option<(usize, usize)> {
    let (matrix, row, column) = (lane / 8, lane % 8, byte / 2);
    let (row, column) = if transposed { (column, row) } else { (row, column) };
    (matrix < matrices).then_some((4 * row + column / 2, 4 * matrix + 2 * (column % 2) + byte % 2))
}

/// The lane and the byte that a byte of the target comes from, by an atom's own layouts. Where lanes of the source repeat
/// each other, the first one counts.
pub fn source_by_layouts(source: impl AnyLayout, target: impl AnyLayout, lane: usize, byte: usize) -> (usize, usize) {
    let threads = source.mode::<0>().size();
    let (first, wanted) = (lane / threads * threads, target.at((lane % threads, byte)));
    let index = source.offsets().position(|offset| offset == wanted);
    let index = index.expect("not-representable: copy: the atom's target has a byte that its source lacks");
    (first + index % threads, index / threads)
}
