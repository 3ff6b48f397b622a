//! A picture as SVG.

use super::{Grid, Picture, digits};
use alloc::{format, string::String};

/// In pixels, for a monospaced font of size 13.
const CHARACTER: usize = 8;
const LINE: usize = 14;
const CELL: usize = 34;
const PADDING: usize = 8;

#[inline]
fn text(x: usize, y: usize, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<text x=\"{x}\" y=\"{y}\"{attributes}>{content}</text>\n")
}

impl Picture {
    /// A complete SVG image.
    #[must_use]
    #[inline]
    pub fn svg(&self) -> String {
        let (mut body, mut width, mut height) = (String::new(), 0, 0);
        self.grids.iter().for_each(|grid| body += &grid.svg(&mut width, &mut height));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" font-size=\"13\" text-anchor=\"middle\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{body}</svg>\n"
        )
    }
}

impl Grid {
    /// The grid below an image of this size, which grows to hold it.
    #[inline]
    fn svg(&self, width: &mut usize, height: &mut usize) -> String {
        let cell_width = (self.widest_line() * CHARACTER + PADDING).max(CELL);
        let (left, top) = (digits(self.rows) * CHARACTER + 2 * PADDING, *height + 2 * LINE + 2 * PADDING + 4);
        let mut svg = text(PADDING, *height + PADDING + LINE - 2, " text-anchor=\"start\"", &self.caption);
        let own = (left + self.cols * cell_width).max(self.caption.chars().count() * CHARACTER + PADDING) + PADDING;
        (*width, *height) = (own.max(*width), top + self.rows * CELL + PADDING);
        let (across, down) = (|col| left + col * cell_width, |row| top + row * CELL);
        // Text stands on its baseline, a little below the middle.
        let middle = |row| down(row) + CELL / 2 + 4;
        for col in 0..self.cols {
            svg += &text(across(col) + cell_width / 2, top - 6, " fill=\"#666\"", &format!("{col}"));
        }
        for row in 0..self.rows {
            svg += &text(left - 6, middle(row), " fill=\"#666\" text-anchor=\"end\"", &format!("{row}"));
        }
        for (row, col, cell) in self.cells() {
            let (x, y, [red, green, blue]) = (across(col), down(row), cell.colour);
            svg += &format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{cell_width}\" height=\"{CELL}\" fill=\"#{red:02x}{green:02x}{blue:02x}\" \
                 stroke=\"#444\"/>\n"
            );
            for (index, line) in cell.lines.iter().enumerate() {
                svg +=
                    &text(x + cell_width / 2, middle(row) + index * LINE - (cell.lines.len() - 1) * LINE / 2, "", line);
            }
        }
        svg
    }
}
