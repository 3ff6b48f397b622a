//! Which language a text is in, and so what its `//` means.

use super::lexer::{Kind, Token, is_word, tokens};
use crate::calculator::spellings::element_named;
use crate::notation::Place;

/// A language that the calculator reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// CuTe's notation and printed output, with calls. Where the other three disagree, it refuses.
    Notation,
    /// C++ CuTe.
    Cpp,
    /// CuTe DSL and PyCuTe.
    Python,
    /// This crate.
    Rust,
}

impl Language {
    /// Each, after the name that users give it.
    pub const ALL: [(&str, Language); 4] = [
        ("notation", Language::Notation),
        ("cpp", Language::Cpp),
        ("python", Language::Python),
        ("rust", Language::Rust),
    ];

    /// The one of this name.
    #[must_use]
    pub fn named(name: &str) -> Option<Language> {
        Language::ALL.into_iter().find(|(own, _)| *own == name).map(|(_, language)| language)
    }

    pub(crate) fn has_semicolons(self) -> bool {
        matches!(self, Language::Cpp | Language::Rust)
    }
}

/// The language of one input, and how it came to be known.
#[derive(Clone, Copy, PartialEq)]
pub struct Reading {
    pub language: Language,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The user named it.
    Told,
    /// The text has something that only this language has.
    Marked,
    /// The text could be in another too.
    Guessed,
}

#[derive(PartialEq)]
pub enum Slashes {
    Comment,
    Division,
    Ambiguous,
}

pub const PYTHON_KEYWORDS: [&str; 10] = ["if", "else", "and", "or", "not", "in", "is", "for", "lambda", "await"];
pub const PYTHON_BLOCKS: [&str; 14] = [
    "if", "elif", "else", "for", "while", "def", "class", "with", "try", "except", "finally", "match", "case", "async",
];
const CPP_DECLARATIONS: [&str; 9] =
    ["auto", "using", "constexpr", "typedef", "struct", "namespace", "static", "unsigned", "typename"];

impl Reading {
    /// While the language is looked for, `//` hides the rest of its line.
    const SEARCHING: Reading = Reading { language: Language::Cpp, source: Source::Told };

    pub fn of(text: &str) -> Reading {
        let all = tokens(text, Place::START, Reading::SEARCHING);
        let has = |test: fn(&[Token]) -> bool| (0..all.len()).any(|start| test(&all[start..]));
        let marked = [
            (Language::Rust, marks_rust as fn(&[Token]) -> bool),
            (Language::Cpp, declares_cpp),
            (Language::Python, marks_python),
            (Language::Cpp, hints_at_cpp),
        ];
        if let Some((language, _)) = marked.into_iter().find(|(_, test)| has(*test)) {
            return Reading { language, source: Source::Marked };
        }
        let has_statements = has(|rest| matches!(texts(rest), ["=" | "+=" | "-=" | "*=", ..] | ["print", "(", _]))
            || text.contains("//=");
        let is_python = has_statements && !has(marks_notation);
        Reading { language: if is_python { Language::Python } else { Language::Notation }, source: Source::Guessed }
    }

    /// What `//` means after these tokens of its line, inside so many brackets, with this `rest` of the line after it.
    pub fn slashes(self, line: &[Token], depth: usize, rest: &str) -> Slashes {
        let may_divide = || line.last().is_some_and(Token::ends_operand) && !is_prose(rest);
        let is_assignment =
            || depth == 0 && matches!(line, [name, equals, ..] if name.kind == Kind::Word && equals.is("="));
        // In `if a: b //= 2` the colon is no layout's.
        let is_block = || {
            line.first().is_some_and(|first| first.is_any(&PYTHON_BLOCKS))
                || rest.starts_with('=') && !rest.starts_with("==")
        };
        let follows_layout = || {
            !is_block()
                && line.iter().rposition(|token| token.is(":")).is_some_and(|colon| is_one_operand(&line[colon + 1..]))
        };
        match (self.language, self.source) {
            (Language::Python, Source::Told | Source::Marked) => Slashes::Division,
            (Language::Cpp | Language::Rust, Source::Marked)
                if is_assignment() && may_divide() && !follows_layout() =>
            {
                Slashes::Ambiguous
            }
            (Language::Cpp | Language::Rust, _) => Slashes::Comment,
            _ if may_divide() && !follows_layout() => Slashes::Division,
            _ => Slashes::Comment,
        }
    }
}

fn is_one_operand(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let outermost = tokens.iter().filter(|token| {
        depth += token.nesting();
        depth <= 0
    });
    outermost.count() == 1
}

/// Whether Python could not go on so after a `//`.
fn is_prose(rest: &str) -> bool {
    let rest = rest.split(['#', '"', '\'']).next().unwrap_or_default().trim();
    let is_keyword = |word: &str| word.split(|letter| !is_word(letter)).any(|own| PYTHON_KEYWORDS.contains(&own));
    let are_two_operands = |(first, second): (&str, &str)| {
        first.ends_with(|letter| is_word(letter) || ")]".contains(letter))
            && second.starts_with(is_word)
            && !(is_keyword(first) || is_keyword(second))
    };
    !rest.starts_with(|letter| is_word(letter) || "([{+-~=\\.".contains(letter))
        || rest.contains("->")
        || rest.contains(['?', '$', '`'])
        || rest.strip_suffix('.').is_some_and(|before| !before.ends_with(char::is_numeric))
        || rest.split_whitespace().zip(rest.split_whitespace().skip(1)).any(are_two_operands)
}

/// The first three tokens, where each text in quotes is `"`.
fn texts(rest: &[Token]) -> [&str; 3] {
    [0, 1, 2].map(|index| {
        rest.get(index).map_or("", |token| if let Kind::Text { .. } = token.kind { "\"" } else { &token.text })
    })
}

/// Whether a name follows on the same line, as none does after a name in Python.
fn names_something(rest: &[Token]) -> bool {
    let is_name =
        |token: &Token| token.kind == Kind::Word && !PYTHON_KEYWORDS.contains(&&*token.text) && !token.is("o");
    rest.get(1).is_some_and(|next| !next.starts_line && is_name(next))
}

fn marks_rust(rest: &[Token]) -> bool {
    match texts(rest) {
        ["let", "(", _] => rest[1].is_spaced,
        ["let" | "fn", ..] | ["use", _, "::"] | ["const" | "static", _, ":"] => names_something(rest),
        ["::", "<", _] | ["::", "new", "("] => true,
        [_, "!", "(" | "["] => rest[0].kind == Kind::Word && !rest[1].is_spaced && !rest[0].is("return"),
        _ => false,
    }
}

fn declares_cpp(rest: &[Token]) -> bool {
    match texts(rest) {
        ["template", "<", "class" | "typename" | "int" | "bool"] | ["static_assert", "(", _] => true,
        ["auto", "[", _] => rest[1].is_spaced,
        [first, ..] if CPP_DECLARATIONS.contains(&first) => names_something(rest),
        // A type and a name.
        [first, _, "=" | ";" | "{"] => {
            let is_python = PYTHON_BLOCKS.contains(&first) || PYTHON_KEYWORDS.contains(&first);
            let is_statement = ["import", "del", "global", "assert", "return", "as", "raise", "o"].contains(&first);
            rest[0].kind == Kind::Word && names_something(rest) && !is_python && !is_statement
        }
        ["int" | "void", "main", "("] | ["__global__" | "__device__", ..] => true,
        [first, _, "("] if first == "void" || element_named(first).is_some() => names_something(rest),
        _ => false,
    }
}

fn hints_at_cpp(rest: &[Token]) -> bool {
    let is_qualified = matches!(texts(rest), ["std" | "cute" | "cutlass", "::", _]);
    rest[0].kind == Kind::Directive
        || is_qualified
        || matches!(
            texts(rest),
            [">", "{", _] | ["Int" | "Shape" | "Layout" | "Copy_Atom" | "MMA_Atom" | "TiledMMA", "<", _]
        )
}

fn marks_python(rest: &[Token]) -> bool {
    let starts_line = rest[0].starts_line;
    match texts(rest) {
        ["cute" | "cutlass" | "pycute" | "math", ".", _] => {
            !rest.get(3).is_some_and(|next| next.is("<") && !next.is_spaced) && texts(rest)[2] != "static"
        }
        ["import" | "def" | "from", ..] => starts_line && names_something(rest),
        ["self", ".", _] | ["True" | "False" | "elif" | "lambda", ..] | ["else", ":", _] => true,
        _ => matches!(rest[0].kind, Kind::Text { is_format: true }),
    }
}

fn marks_notation(rest: &[Token]) -> bool {
    match (&rest[0].kind, texts(rest)) {
        (Kind::Basis | Kind::Pointer(..) | Kind::Tiled, _)
        | (_, ["?" | "&&" | "||" | "!" | "..", ..] | ["Sw", "<", _]) => true,
        (Kind::Word, [_, "::", _]) => rest.get(2).is_some_and(|member| member.kind == Kind::Word),
        (Kind::Number, [number, ..]) if number.starts_with('_') => true,
        // A slice and a block's heading have colons too, but rarely between two tuples.
        (_, [")", ":", "("]) => !rest[2].starts_line,
        (Kind::Number, [_, ":", _]) => {
            rest.get(2).is_some_and(|stride| stride.kind == Kind::Number)
                && !rest.get(3).is_some_and(|next| next.is("]") || next.is(":"))
        }
        _ => false,
    }
}
