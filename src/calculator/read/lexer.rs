//! From text to tokens. What is no token becomes a fault, which the parser then refuses at its place.

use super::language::{Language, Reading, Slashes};
use super::literals;
use crate::dynamic::MAX_TEXT;
use crate::fault::ErrorKind;
use crate::notation::Place;
use alloc::{format, rc::Rc, vec::Vec};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A sum of scaled bases, such as `1@0`.
    Basis,
    /// Its text is what stands between the quotes.
    Text {
        is_format: bool,
    },
    /// As C++ prints it: the bits of an element, and the address.
    Pointer(usize, u64),
    /// A whole line in the text of tiled-strided layouts.
    Tiled,
    /// An operator, a bracket or other punctuation. Each `>` is one, as it may close a template.
    Mark,
    /// The word after a `#`, at the start of a line of the preprocessor.
    Directive,
    /// Its text is the reason.
    Fault(ErrorKind),
    /// A name that the fault before it may have set.
    Doubtful,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub place: Place,
    pub starts_line: bool,
    /// Whether anything stands between it and the token before.
    pub is_spaced: bool,
}

/// The reason in the fault for a comment or a text that has no end yet.
pub const UNENDED: &str = "this comment or text has no end";
const DIRECTIVES: [&str; 11] =
    ["if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include", "pragma", "error"];
const LONG_MARKS: [&str; 23] = [
    "<<=", "**=", "//=", "::", "..", "==", "!=", "<=", "<<", "&&", "||", "**", "//", "->", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", ":=",
];

impl Token {
    /// Whether it is this word or mark.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark) && *self.text == *text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// 1 if it opens a bracket, and -1 if it closes one.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is_any(&["(", "[", "{"])) - i32::from(self.is_any(&[")", "]", "}"]))
    }

    pub fn ends_operand(&self) -> bool {
        self.kind != Kind::Mark || self.nesting() < 0 || self.is("..")
    }

    /// Another token in the same place.
    pub fn replaced(&self, kind: Kind, text: &str) -> Token {
        Token { kind, text: text.into(), ..*self }
    }
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

/// Whether this is a line of the table that `print_layout` draws below a layout.
fn is_table_line(line: &str) -> bool {
    let is_drawn = line.chars().all(|letter| letter.is_ascii_digit() || is_blank(letter) || "|+-".contains(letter));
    let columns = line.split_whitespace().enumerate();
    let is_heading = || columns.clone().count() > 1 && columns.clone().all(|(index, word)| word.parse() == Ok(index));
    is_drawn
        && (is_heading() || line.trim_end().ends_with('|') && line.matches('|').count() > 1 || line.starts_with("+--"))
}

struct Lexer<'t> {
    rest: &'t str,
    place: Place,
    reading: Reading,
    tokens: Vec<Token>,
    /// The first token of this line.
    line_start: usize,
    depth: usize,
    is_spaced: bool,
}

/// The tokens of a text whose lines end in `\n`.
pub fn tokens(text: &str, place: Place, reading: Reading) -> Vec<Token> {
    let mut lexer = Lexer { rest: text, place, reading, tokens: Vec::new(), line_start: 0, depth: 0, is_spaced: true };
    lexer.start_line();
    while let Some(letter) = lexer.rest.chars().next() {
        lexer.step(letter);
    }
    lexer.tokens
}

impl<'t> Lexer<'t> {
    fn line(&self) -> &'t str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn skip(&mut self, bytes: usize) {
        let (skipped, rest) = self.rest.split_at(bytes);
        (self.place, self.rest, self.is_spaced) = (self.place.after(skipped), rest, true);
    }

    fn push(&mut self, kind: Kind, text: &str, bytes: usize) {
        let starts_line = self.tokens.len() == self.line_start;
        let token = Token { kind, text: text.into(), place: self.place, starts_line, is_spaced: self.is_spaced };
        self.depth = self.depth.saturating_add_signed(token.nesting() as isize);
        self.tokens.push(token);
        self.skip(bytes);
        self.is_spaced = false;
    }

    fn take(&mut self, kind: Kind, bytes: usize) {
        self.push(kind, &self.rest[..bytes], bytes);
    }

    fn fault(&mut self, reason: &str, bytes: usize) {
        self.push(Kind::Fault(ErrorKind::Syntax), reason, bytes);
    }

    /// Deals with the lines that are one thing as a whole.
    fn start_line(&mut self) {
        let whole = self.line();
        let line = whole.trim_start_matches(is_blank);
        self.line_start = self.tokens.len();
        self.skip(whole.len() - line.len());
        let directive = line
            .strip_prefix('#')
            .map(|rest| rest.trim_start().split(|letter| !is_word(letter)).next().unwrap_or_default());
        // With a space, `# if` and `# define` more often start a comment.
        let is_meant = |word: &&str| {
            line[1..].starts_with(word)
                || self.reading.source != super::language::Source::Told
                || self.tokens.iter().rev().take(4096).any(|token| token.kind == Kind::Directive)
        };
        if whole.len() > MAX_TEXT && !line.starts_with('#') {
            self.push(Kind::Fault(ErrorKind::Limit), &format!("the text is longer than {MAX_TEXT} bytes"), line.len());
            let head = line.split_once('=').map_or("", |(head, _)| head);
            head.split(|letter| !is_word(letter)).take(64).for_each(|name| self.push(Kind::Doubtful, name, 0));
        } else if self.depth == 0 && is_table_line(line) {
            self.skip(line.len());
        } else if line.contains("->")
            && (line.starts_with("#tsl") || line.starts_with('[') && !line.contains(['"', '&', '=']))
        {
            self.take(Kind::Tiled, line.len());
        } else if let Some(word) = directive
            .filter(|word| self.reading.language == Language::Cpp && DIRECTIVES.contains(word))
            .filter(is_meant)
        {
            self.push(Kind::Directive, word, line.find(word).unwrap_or(0) + word.len());
        }
    }

    fn step(&mut self, letter: char) {
        let (rest, language) = (self.rest, self.reading.language);
        if letter == '\n' {
            self.skip(1);
            self.start_line();
        } else if is_blank(letter) {
            self.skip(letter.len_utf8());
        } else if letter == '\\' && self.line().trim_end() == "\\" {
            self.skip((self.line().len() + 1).min(rest.len()));
        } else if letter == '#' && !(language == Language::Rust && rest.starts_with("#[cfg")) {
            self.skip(self.line().len());
        } else if letter == '#' {
            // The statement after it then has no start of its own.
            self.fault(
                "a statement under `cfg` may or may not run",
                (self.line().find(']').unwrap_or(0) + 1).min(rest.len()),
            );
            self.skip(self.rest.len() - self.rest.trim_start().len());
        } else if rest.starts_with("/*") {
            self.block_comment();
        } else if rest.starts_with("//") {
            self.slashes();
        } else if let Some((kind, text, bytes)) =
            literals::quoted(rest, language).or_else(|| literals::numeric(rest, self.tokens.last()))
        {
            self.push(kind, text, bytes);
        } else if is_word(letter) {
            // An attribute of `self` is a name like any other.
            let start = if language == Language::Python && rest.starts_with("self.") { 5 } else { 0 };
            self.take(Kind::Word, start + rest[start..].find(|letter| !is_word(letter)).unwrap_or(rest.len() - start));
        } else if let Some(mark) = LONG_MARKS
            .iter()
            .chain(if language == Language::Cpp { &["++", "--"][..] } else { &[] })
            .find(|mark| rest.starts_with(**mark))
        {
            self.take(Kind::Mark, mark.len());
        } else {
            match letter {
                '\u{2212}' => self.push(Kind::Mark, "-", letter.len_utf8()),
                '∘' => self.push(Kind::Word, "o", letter.len_utf8()),
                _ => self.take(Kind::Mark, letter.len_utf8()),
            }
        }
    }

    fn slashes(&mut self) {
        match self.reading.slashes(
            &self.tokens[self.line_start.max(self.tokens.len().saturating_sub(256))..],
            self.depth,
            &self.line()[2..self.line().char_indices().nth(256).map_or(self.line().len(), |(at, _)| at)],
        ) {
            Slashes::Division => self.take(Kind::Mark, if self.rest.starts_with("//=") { 3 } else { 2 }),
            Slashes::Ambiguous => self.fault(
                "this `//` may divide or start a comment: name the language, or end the statement with `;`",
                self.line().len(),
            ),
            Slashes::Comment => {
                // In C++ a backslash at its end carries a comment on.
                while self.reading.language == Language::Cpp
                    && self.line().trim_end().ends_with('\\')
                    && self.line().len() < self.rest.len()
                {
                    self.skip(self.line().len() + 1);
                }
                self.skip(self.line().len());
            }
        }
    }

    fn block_comment(&mut self) {
        let (bytes, mut at, mut depth) = (self.rest.as_bytes(), 2, 1);
        while depth > 0 && at < bytes.len() {
            let opens = self.reading.language == Language::Rust && bytes[at..].starts_with(b"/*");
            let closes = bytes[at..].starts_with(b"*/");
            depth += i32::from(opens) - i32::from(closes);
            at += 1 + usize::from(opens || closes);
        }
        if depth > 0 { self.fault(UNENDED, at) } else { self.skip(at) }
    }
}
