//! A picture as a text table.

use super::{Grid, Picture, digits};
use alloc::{format, string::String, vec::Vec};

impl Picture {
    /// A table for a terminal.
    #[must_use]
    #[inline]
    pub fn text(&self) -> String {
        self.grids.iter().map(Grid::text).collect::<Vec<_>>().join("\n")
    }
}

impl Grid {
    #[inline]
    fn text(&self) -> String {
        let width = self.cells.iter().map(|cell| cell.lines.join(" ").len()).fold(digits(self.cols), usize::max);
        let margin = digits(self.rows);
        let numbers: String = (0..self.cols).map(|col| format!("  {col:>width$} ")).collect();
        let rule = format!("{:margin$} {}+\n", "", format!("+-{}-", "-".repeat(width)).repeat(self.cols));
        let mut table = format!("{}\n{:margin$} {}\n{rule}", self.caption, "", numbers.trim_end());
        for (row, col, cell) in self.cells() {
            let start = if col == 0 { format!("{row:>margin$} |") } else { String::new() };
            table += &format!("{start} {:>width$} |", cell.lines.join(" "));
            if col + 1 == self.cols {
                table += &format!("\n{rule}");
            }
        }
        table
    }
}
