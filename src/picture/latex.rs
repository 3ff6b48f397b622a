//! A picture as LaTeX.

use super::Picture;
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
        let width = (2 * self.widest_line() + 3).max(10);
        let mut latex = format!(
            "\\documentclass[border=2mm]{{standalone}}\n\\usepackage{{tikz}}\n\\begin{{document}}\n\
             \\begin{{tikzpicture}}[x={width}mm, y=-10mm, font=\\ttfamily,\n  \
             cell/.style={{draw, inner sep=0, minimum width={width}mm, minimum height=10mm, align=center}}]\n\
             \\node[anchor=west, inner sep=0] at (-0.5,-1.4) {{{}}};\n",
            plain(&self.caption)
        );
        for col in 0..self.cols {
            latex += &format!("\\node[gray] at ({col},-0.8) {{{col}}};\n");
        }
        for row in 0..self.rows {
            latex += &format!("\\node[gray, anchor=east] at (-0.5,{row}) {{{row}}};\n");
        }
        for (row, col, cell) in self.cells() {
            let ([red, green, blue], lines) = (cell.colour, cell.lines.join("\\\\"));
            latex += &format!(
                "\\node[cell, fill={{rgb,255:red,{red};green,{green};blue,{blue}}}] at ({col},{row}) {{{lines}}};\n"
            );
        }
        latex + "\\end{tikzpicture}\n\\end{document}\n"
    }
}
