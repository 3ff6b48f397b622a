//! A calculator for CuTe's layout algebra.

use anstream::adapter::strip_str;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use cute_algebra::__private::{Answer, Colouring, Language, MAX_TEXT, Report, Session, atom_names, function_names};
use cute_algebra::{DynTerm, Error};
use rustyline::{DefaultEditor, error::ReadlineError};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::process::ExitCode;

/// A calculator for CuTe's layout algebra.
#[derive(Parser)]
#[command(version, after_help = examples(), max_term_width = 100)]
struct Options {
    /// What to evaluate, as C++ CuTe, CuTe DSL or Rust writes or prints it. Without any, it reads standard input
    #[arg(value_name = "EXPRESSION", allow_negative_numbers = true)]
    expressions: Vec<String>,

    /// Read the input by the rules of this language, and not by those that it shows
    #[arg(long, value_parser = PossibleValuesParser::new(Language::ALL.map(|(name, _)| name)).try_map(|name| Language::named(&name).ok_or("")))]
    language: Option<Language>,

    /// Give a value to a name that the input does not set, such as a parameter or threadIdx.x
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,

    /// Print the value of every assignment too
    #[arg(long, conflicts_with_all = ["table", "svg", "latex", "tile", "banks", "caption"])]
    all: bool,

    #[command(flatten)]
    format: Format,

    /// Draw a thread-value layout over a tile of this shape, such as '(16,8)', coloured by thread
    #[arg(long, value_name = "SHAPE")]
    tile: Option<DynTerm>,

    /// Draw the shared-memory bank of each element, which has this many bytes
    #[arg(long, value_name = "BYTES", conflicts_with = "tile")]
    banks: Option<usize>,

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
  cute-algebra 'auto a = make_layout(make_shape(4, 8), LayoutRight{{}}); a(2, 3)'
  cute-algebra --set kHeadDim=64 < traits.h
  cute-algebra --table 'Sw<3,0,3> o 0 o (8,8):(8,1)'
  cute-algebra --svg --tile '(4,8)' '((2,4),(2,2)):((8,1),(4,16))' > threads.svg

Functions: {}

Atoms: {}",
        function_names().join(", "),
        atom_names().collect::<Vec<_>>().join(", ")
    )
}

impl Options {
    fn draws(&self) -> bool {
        let Format { table, svg, latex } = self.format;
        table || svg || latex || self.tile.is_some() || self.banks.is_some() || self.caption.is_some()
    }

    fn render(&self, answer: Answer) -> Result<String, Error> {
        let Format { svg, latex, .. } = &self.format;
        let colouring = self.tile.as_ref().map(Colouring::Threads).or(self.banks.map(Colouring::Banks));
        if !self.draws() {
            return Ok(format!("{answer}\n"));
        }
        let mut picture = answer.picture(colouring.unwrap_or(Colouring::Own))?;
        if let Some(caption) = &self.caption {
            picture = picture.with_caption(caption);
        }
        Ok(match (svg, latex) {
            (true, _) => picture.svg(),
            (_, true) => picture.latex(),
            _ => picture.text(),
        })
    }
}

/// A refusal of the algebra has no place of its own.
fn with_line(error: &Error, line: usize) -> String {
    let text = error.to_string();
    if line == 1 || text.contains("column ") {
        format!("error: {text}\n")
    } else {
        format!("error: {text} (line {line})\n")
    }
}

struct Calculator {
    options: Options,
    session: Session,
    all_fine: bool,
}

impl Calculator {
    /// Does a step of the session, and prints its results and refusals.
    fn print<T>(&mut self, step: impl FnOnce(&mut Session, &mut dyn FnMut(Report)) -> T) -> io::Result<T> {
        let mut written = Ok(());
        let result = step(&mut self.session, &mut |Report { line, name, outcome, .. }| {
            if let (Ok(()), Some(Report::NOTE), Ok(note)) = (&written, name.as_deref(), &outcome) {
                written = writeln!(io::stderr(), "note: line {line}: {note}");
            } else if written.is_ok() && name.is_none() {
                written = match outcome.and_then(|answer| self.options.render(answer)) {
                    Ok(text) => io::stdout().write_all(text.as_bytes()),
                    Err(error) => {
                        self.all_fine = false;
                        io::stderr().write_all(with_line(&error, line).as_bytes())
                    }
                };
            }
        });
        written.map(|()| result)
    }

    fn read_lines(&mut self) -> io::Result<()> {
        let (mut input, mut line) = (BufReader::with_capacity(16 * MAX_TEXT, io::stdin().lock()), Vec::new());
        // Enough of an overlong line is kept for the parser to refuse it, and the rest is never stored.
        while input.by_ref().take(MAX_TEXT as u64 + 3).read_until(b'\n', &mut line)? > 0 {
            let text = String::from_utf8_lossy(&line);
            // A program's log may be coloured.
            let text = if line.len() > MAX_TEXT { text } else { strip_str(&text).to_string().into() };
            self.print(|session, output| session.read(&text, output))?;
            if line.len() > MAX_TEXT && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            // The writer may be waiting for the answer.
            if input.buffer().is_empty() {
                self.print(Session::pause)?;
            }
            line.clear();
        }
        self.print(Session::finish)
    }

    fn converse(&mut self) -> io::Result<()> {
        let (mut editor, mut is_open) = (DefaultEditor::new().map_err(io::Error::other)?, false);
        loop {
            // Pasted lines arrive together. An empty line or Ctrl-C ends a statement that is still open.
            let text = match editor.readline(if is_open { ". " } else { "> " }) {
                Ok(text) => text,
                Err(ReadlineError::Interrupted) => String::new(),
                Err(ReadlineError::Eof) => break,
                Err(error) => return Err(io::Error::other(error)),
            };
            editor.add_history_entry(&text).map_err(io::Error::other)?;
            self.print(|session, output| session.read(&text, output))?;
            is_open = self.session.is_open() && !text.is_empty();
            if !is_open {
                self.print(Session::finish)?;
            }
        }
        self.all_fine = true;
        Ok(())
    }

    fn run(mut self) -> io::Result<bool> {
        for setting in &self.options.set {
            if let Err(error) = self.session.give(setting) {
                return writeln!(io::stderr(), "error: {error}").map(|()| false);
            }
        }
        match &std::mem::take(&mut self.options.expressions)[..] {
            [] if io::stdin().is_terminal() => self.converse()?,
            [] => self.read_lines()?,
            given => {
                given
                    .iter()
                    .try_for_each(|text| self.print(|session, output| session.run_before_another(text, output)))?;
                self.print(Session::finish)?;
            }
        }
        Ok(self.all_fine)
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let session = Session::new(options.language);
    let session = if options.draws() { session } else { session.listing(options.all) };
    match (Calculator { session, options, all_fine: true }).run() {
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
