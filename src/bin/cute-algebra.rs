//! A calculator for CuTe's layout algebra.

use clap::{Args, Parser};
use cute_algebra::__private::{MAX_TEXT, atom_names, calculate, function_names};
use cute_algebra::{DynTerm, Error};
use rustyline::{DefaultEditor, error::ReadlineError};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;

/// A calculator for CuTe's layout algebra.
#[derive(Parser)]
#[command(version, after_help = examples(), max_term_width = 100)]
struct Options {
    /// What to evaluate. Without any, it reads one expression a line from standard input
    #[arg(value_name = "EXPRESSION", allow_negative_numbers = true)]
    expressions: Vec<String>,

    #[command(flatten)]
    format: Format,

    /// Draw a thread-value layout over a tile of this shape, such as '(16,8)', coloured by thread
    #[arg(long, value_name = "SHAPE")]
    tile: Option<DynTerm>,

    /// The text above a picture, in place of the layout
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
}

#[derive(Args)]
#[group(multiple = false)]
struct Format {
    /// Draw the result as a text table
    #[arg(long)]
    table: bool,

    /// Draw the result as SVG
    #[arg(long)]
    svg: bool,

    /// Draw the result as a LaTeX document
    #[arg(long)]
    latex: bool,
}

fn examples() -> String {
    format!(
        "Examples:
  cute-algebra 'composition((6,2):(8,2), (4,3):(3,1))'
  cute-algebra --table 'Sw<3,0,3> o 0 o (8,8):(8,1)'
  cute-algebra --svg --tile '(4,8)' '((2,4),(2,2)):((8,1),(4,16))' > threads.svg

Functions: {}

Atoms: {}",
        function_names().join(", "),
        atom_names().collect::<Vec<_>>().join(", ")
    )
}

impl Options {
    fn render(&self, expression: &str) -> Result<String, Error> {
        let (answer, Format { table, svg, latex }) = (calculate(expression)?, &self.format);
        if !(*table || *svg || *latex || self.tile.is_some() || self.caption.is_some()) {
            return Ok(format!("{answer}\n"));
        }
        let mut picture = answer.picture(self.tile.as_ref())?;
        if let Some(caption) = &self.caption {
            picture = picture.with_caption(caption);
        }
        Ok(match (svg, latex) {
            (true, _) => picture.svg(),
            (_, true) => picture.latex(),
            _ => picture.text(),
        })
    }

    /// Prints the result or the refusal, and says whether it was a result.
    fn evaluate(&self, expression: &str) -> io::Result<bool> {
        match self.render(expression) {
            Ok(text) => io::stdout().write_all(text.as_bytes()).map(|()| true),
            Err(error) => writeln!(io::stderr(), "error: {error}").map(|()| false),
        }
    }

    /// Like `evaluate`, but passes over blank lines and comments.
    fn evaluate_line(&self, line: &str) -> io::Result<bool> {
        let content = line.trim_start_matches('\u{feff}').trim_start();
        if (content.is_empty() && line.len() <= MAX_TEXT) || content.starts_with('#') && !content.starts_with("#tsl") {
            return Ok(true);
        }
        self.evaluate(line.trim_end_matches(['\r', '\n']))
    }

    fn read_lines(&self) -> io::Result<bool> {
        let (mut input, mut line, mut all_fine) = (io::stdin().lock(), Vec::new(), true);
        // Enough of an overlong line is kept for the parser to refuse it, and the rest is never stored.
        while input.by_ref().take(MAX_TEXT as u64 + 3).read_until(b'\n', &mut line)? > 0 {
            let text = String::from_utf8_lossy(&line);
            // A lone carriage return ends a line too. A text that was cut short goes to the parser whole.
            for part in text.split(|letter| letter == '\r' && line.len() <= MAX_TEXT) {
                all_fine &= self.evaluate_line(part)?;
            }
            if line.len() > MAX_TEXT && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            line.clear();
        }
        Ok(all_fine)
    }

    fn converse(&self) -> io::Result<bool> {
        let mut editor = DefaultEditor::new().map_err(io::Error::other)?;
        loop {
            match editor.readline("> ") {
                Ok(text) => {
                    editor.add_history_entry(&text).map_err(io::Error::other)?;
                    // Pasted lines arrive together.
                    text.lines().try_for_each(|line| self.evaluate_line(line).map(drop))?;
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(true),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    fn run(&self) -> io::Result<bool> {
        match &self.expressions[..] {
            [] if io::stdin().is_terminal() => self.converse(),
            [] => self.read_lines(),
            given => given.iter().try_fold(true, |all_fine, expression| Ok(self.evaluate(expression)? && all_fine)),
        }
    }
}

fn main() -> ExitCode {
    match Options::parse().run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "error: io: {error}").unwrap_or_default();
            ExitCode::FAILURE
        }
    }
}
