//! Finding where statements end, in lines of C++, Python or Rust.

use super::comments::{Quotes, is_table_line, is_word, without_comments};
use crate::dynamic::MAX_TEXT;
use crate::notation::{MAX_BRACKETS, Place};
use alloc::{collections::VecDeque, string::String, vec::Vec};

/// In a statement with one of these, `//` never divides. Nor does it in one of several lines that ends in `;`.
const NOT_PYTHON: [&str; 5] = ["::", ">{", "<_", "make_shape", "!("];
/// Nor after one of these words.
const KEYWORDS: [&str; 3] = ["auto", "let", "using"];

/// A statement, or the part of one that is on one line.
pub struct Piece {
    pub start: Place,
    pub text: String,
    /// A `;` follows.
    is_closed: bool,
}

#[derive(Default)]
pub struct Statements {
    lines: usize,
    in_comment: bool,
    waiting: VecDeque<Piece>,
    /// The statement so far, its length, and its open brackets.
    held: Vec<Piece>,
    length: usize,
    open: Vec<char>,
}

/// What is known about the lines to come.
#[derive(Clone, Copy, PartialEq)]
pub enum Ahead {
    /// They may go on with a statement that looks whole, as `.method()` does.
    More,
    /// They may take long, so a whole statement is due.
    Pause,
    End,
}

impl Statements {
    pub fn push(&mut self, line: &str) {
        self.lines += 1;
        let mut start = Place { line: self.lines, column: 1 };
        let is_cut_short = line.len() > MAX_TEXT && !line.trim_start().starts_with('#');
        if is_cut_short {
            return self.waiting.push_back(Piece { start, text: line.into(), is_closed: true });
        }
        let line = line.replace('\u{feff}', "").replace(char::is_whitespace, " ");
        let code = without_comments(&line, &mut self.in_comment);
        if is_table_line(&code) {
            return;
        }
        // MLIR has `;` between the items of a list.
        let (mut quotes, mut in_list) = (Quotes::default(), false);
        let ends_statement = |letter| {
            match letter {
                _ if quotes.cover(letter) => {}
                '[' | ']' => in_list = letter == '[',
                _ => return letter == ';' && !in_list,
            }
            false
        };
        let mut texts = code.split(ends_statement).peekable();
        while let Some(text) = texts.next() {
            let is_closed = texts.peek().is_some();
            if is_closed || !text.trim().is_empty() {
                self.waiting.push_back(Piece { start, text: text.trim_end().into(), is_closed });
            }
            start = start.after(text).after(";");
        }
    }

    /// The next statement, if it is known to be whole.
    pub fn next(&mut self, ahead: Ahead) -> Option<Piece> {
        while let Some(piece) = self.waiting.pop_front() {
            if !self.held.is_empty() && !self.is_open() && !goes_on(&piece.text) {
                self.waiting.push_front(piece);
                return self.take();
            }
            self.count_brackets(&piece.text);
            self.length += piece.text.len() + self.held.last().map_or(0, |last| piece.start.line - last.start.line);
            let must_end = piece.is_closed || self.length > MAX_TEXT || self.open.len() > MAX_BRACKETS;
            self.held.push(piece);
            if must_end {
                return self.take();
            }
        }
        let is_due = ahead == Ahead::End || ahead == Ahead::Pause && !self.is_open();
        if is_due { self.take() } else { None }
    }

    /// Whether the statement so far needs another line.
    pub fn is_open(&self) -> bool {
        let last = self.held.last().map_or("", |piece| &piece.text);
        let last_link = last.rsplit(" o ").next().unwrap_or_default();
        !self.open.is_empty()
            || last.ends_with(['=', '+', '-', '*', '/', '%', '\\', '∘'])
            || last.strip_suffix('o').is_some_and(|before| before.ends_with(' ') && !before.trim_end().ends_with('='))
            // After a stride, `:` ends the heading of a printed tensor.
            || last_link.strip_suffix(':').is_some_and(|before| !before.contains(':'))
    }

    fn count_brackets(&mut self, text: &str) {
        let (mut before, mut quotes) = (' ', Quotes::default());
        for (at, letter) in text.char_indices() {
            match letter {
                _ if quotes.cover(letter) => {}
                '(' | '[' | '{' => self.open.push(letter),
                '<' if (is_word(before) || before == ':') && !text[at + 1..].starts_with(['<', '=']) => {
                    self.open.push(letter)
                }
                '>' if before != '-' => drop(self.open.pop_if(|top| *top == '<')),
                ')' | ']' | '}' => while self.open.pop() == Some('<') {},
                _ => {}
            }
            before = letter;
        }
    }

    fn take(&mut self) -> Option<Piece> {
        // A bracket that is never closed costs only its own line.
        if !self.open.is_empty() && self.held.len() > 1 {
            self.held.drain(1..).rev().for_each(|piece| self.waiting.push_front(piece));
        }
        (self.length, self.open) = (0, Vec::new());
        let mut line = self.held.first()?.start.line;
        if self.held.iter().any(|piece| is_not_python(&piece.text))
            || self.held.len() > 1 && self.held.last()?.is_closed
        {
            for piece in self.held.iter_mut().filter(|piece| !piece.is_closed) {
                piece.text.truncate(piece.text.find("//").unwrap_or(piece.text.len()));
            }
        }
        self.held.drain(..).reduce(|mut whole, piece| {
            whole.text.truncate(whole.text.trim_end_matches('\\').len());
            whole.text.extend(core::iter::repeat_n('\n', (piece.start.line - line).min(MAX_TEXT)));
            line = piece.start.line;
            whole.text += &piece.text;
            whole
        })
    }
}

fn is_not_python(text: &str) -> bool {
    NOT_PYTHON.iter().any(|mark| text.contains(mark)) || text.split(' ').any(|word| KEYWORDS.contains(&word))
}

/// Whether a line can only be the rest of a statement.
fn goes_on(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['=', '∘', '?']) && text.len() > 1 && !text.starts_with("?:")
        || text.starts_with("<<")
        || text.strip_prefix(':').is_some_and(|rest| !rest.starts_with(':'))
        || text.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word))
        || text.strip_prefix("o ").is_some_and(|rest| !rest.trim_start().starts_with('='))
}
