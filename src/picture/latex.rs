//! A picture as LaTeX.

use super::{Grid, Picture};
use alloc::{format, string::String};

/// In the typewriter font every ASCII character has a glyph, and its code is never a command.
#[inline]
fn plain(text: &str) -> String {
    let escape = |c: char| if "\\{}$&#^_%~".contains(c) { format!("\\symbol{{{}}}", c as u32) } else { c.into() };
    text.chars().map(escape).collect()
}

impl Picture {
    /// A complete LaTeX document that draws the picture with TikZ.
    #[must_use]
    #[inline]
    pub fn latex(&self) -> String {
        let width = self.grids.iter().map(|grid| 2 * grid.widest_line() + 3).fold(10, usize::max);
        let mut latex = format!(
            "\\documentclass[border=2mm]{{standalone}}\n\\usepackage{{tikz}}\n\\begin{{document}}\n\
             \\begin{{tikzpicture}}[x={width}mm, y=-10mm, font=\\ttfamily,\n  \
             cell/.style={{draw, inner sep=0, minimum width={width}mm, minimum height=10mm, align=center}}]\n"
        );
        let mut top = 0;
        for grid in &self.grids {
            latex += &grid.latex(top);
            top += grid.rows + 2;
        }
        latex + "\\end{tikzpicture}\n\\end{document}\n"
    }
}

impl Grid {
    /// The nodes of the grid, with its first row at `top`.
    #[inline]
    fn latex(&self, top: usize) -> String {
        let (caption, above) = (plain(&self.caption), |rows: f64| top as f64 - rows);
        let mut latex = format!("\\node[anchor=west, inner sep=0] at (-0.5,{:.1}) {{{caption}}};\n", above(1.4));
        for col in 0..self.cols {
            latex += &format!("\\node[gray] at ({col},{:.1}) {{{col}}};\n", above(0.8));
        }
        for row in 0..self.rows {
            latex += &format!("\\node[gray, anchor=east] at (-0.5,{}) {{{row}}};\n", top + row);
        }
        for (row, col, cell) in self.cells() {
            let ([red, green, blue], lines, row) = (cell.colour, cell.lines.join("\\\\"), top + row);
            latex += &format!(
                "\\node[cell, fill={{rgb,255:red,{red};green,{green};blue,{blue}}}] at ({col},{row}) {{{lines}}};\n"
            );
        }
        latex
    }
}
