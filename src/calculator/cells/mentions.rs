//! What a text says of a layout besides its value: the type of its elements, and the threads that take it.
//!
//! A value keeps neither, so this looks at the words of each statement. A front end shows what it found, and lets its user
//! choose otherwise.

use super::Dealing;
use crate::calculator::answer::Answer;
use crate::calculator::read::language::{Language, Reading, Source};
use crate::calculator::read::lexer::{Kind, Token, tokens};
use crate::calculator::spellings::{Element, all_names, element_named};
use crate::notation::Place;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{string::String, vec::Vec};

/// These take threads and a layout, and look at the threads' side in memory.
const ON_MEMORY: [&str; 3] = ["bank_conflicts", "traffic", "staging_layout"];
/// These take one matrix or side. Rust writes them in lower case.
const PARTITIONS: [(&str, &str); 5] = [
    ("partition_A", "A"),
    ("partition_B", "B"),
    ("partition_C", "C"),
    ("partition_S", "source"),
    ("partition_D", "target"),
];

/// The statements of a text, as words.
pub struct Mentions {
    statements: Vec<Vec<Token>>,
    /// The names that the text has for types.
    aliases: BTreeMap<String, Element>,
}

impl Mentions {
    /// Reads `text` as this `language`.
    #[must_use]
    pub fn new(text: &str, language: Language) -> Mentions {
        let mut statements: Vec<Vec<Token>> = Vec::new();
        let (mut depth, mut has_ended) = (0_usize, true);
        for token in tokens(text, Place::START, Reading { language, source: Source::Told }) {
            let goes_on = statements.last().and_then(|own| own.last()).is_some_and(|last| last.is_any(&["=", ","]));
            if has_ended || token.starts_line && depth == 0 && !goes_on {
                statements.push(Vec::new());
            }
            has_ended = token.is(";");
            // Braces hold whole statements, so only the other brackets join lines.
            let nesting = if token.is_any(&["{", "}"]) { 0 } else { token.nesting() };
            depth = if has_ended { 0 } else { depth.saturating_add_signed(nesting as isize) };
            statements.last_mut().into_iter().for_each(|own| own.push(token.clone()));
        }
        Mentions { statements, aliases: BTreeMap::new() }
    }

    /// Every name of a function, a type or an atom that the calculator knows, in any language.
    pub fn known_names() -> impl Iterator<Item = &'static str> {
        all_names().iter().copied().filter(|name| !name.contains('+'))
    }

    /// Notes that `name` has this `value`, which matters if that is a type.
    pub fn define(&mut self, name: &str, value: &Answer) {
        if let Answer::Type(element) = value {
            self.aliases.insert(name.into(), *element);
        }
    }

    /// Whether one statement gives the layout `name` to the threads of `dealing`, whose answer is called `dealer`.
    #[must_use]
    pub fn deals(&self, name: &str, dealer: &str, dealing: &Dealing) -> bool {
        let takes_it = |token: &Token| {
            let is_partition = |(call, part): &(&str, &str)| {
                token.text.eq_ignore_ascii_case(call) && dealing.part.is_none_or(|own| own == *part)
            };
            dealing.is_in_memory && token.is_any(&ON_MEMORY) || PARTITIONS.iter().any(is_partition)
        };
        // What a partition gives is one thread's share, which is not dealt again.
        let is_share = |statement: &[Token]| {
            let set = statement.iter().position(|token| token.is("=")).map_or(&[][..], |end| &statement[..end]);
            has(set, name) && !has(statement, "staging_layout")
        };
        self.statements
            .iter()
            .any(|own| has(own, name) && has(own, dealer) && own.iter().any(takes_it) && !is_share(own))
    }

    /// The bits of an element of the layout at `line`, which may have a `name`. The statements that speak of it decide, and
    /// otherwise the whole text. There is no answer if they name no size, or several.
    #[must_use]
    pub fn element_bits(&self, line: usize, name: Option<&str>) -> Option<usize> {
        let is_about = |statement: &&Vec<Token>| {
            statement.iter().any(|token| token.place.line == line) || name.is_some_and(|name| has(statement, name))
        };
        let mut sizes: BTreeSet<_> =
            self.statements.iter().filter(is_about).flat_map(|own| self.sizes(own, true)).collect();
        if sizes.is_empty() {
            sizes = self.statements.iter().flat_map(|own| self.sizes(own, false)).collect();
        }
        sizes.first().copied().filter(|_| sizes.len() == 1)
    }

    /// The bits of the types of elements in a statement. Wide integers mostly count things, so they are elements only as
    /// the last argument of a call that `is_about` the layout.
    fn sizes(&self, statement: &[Token], is_about: bool) -> Vec<usize> {
        let size = |(index, token): (usize, &Token)| {
            if let Kind::Pointer(bits, _) = token.kind {
                return Some(bits);
            }
            let is_word = token.kind == Kind::Word;
            let element =
                self.aliases.get(&*token.text).copied().or_else(|| element_named(&token.text).filter(|_| is_word))?;
            let (before, after) = (&statement[..index], &statement[index + 1..]);
            let is_last_argument =
                before.last().is_some_and(|own| !own.is("(")) && after.first().is_some_and(|own| own.is(")"));
            let is_count = element.width.is_some() && element.bits >= 32 && !(is_about && is_last_argument);
            // The widest types stand for a vector of a copy.
            let is_element = element.bits < 128 && element.name != "bool" && !is_count && !is_scalar(before, after);
            is_element.then_some(element.bits)
        };
        statement.iter().enumerate().filter_map(size).collect()
    }
}

fn has(statement: &[Token], word: &str) -> bool {
    statement.iter().any(|token| token.is(word))
}

/// Whether the type between these tokens is that of one number, as in `float scale`, `float(x)` and `scale: Float32`, or
/// is itself being set.
fn is_scalar(mut before: &[Token], after: &[Token]) -> bool {
    while let [rest @ .., _, dot] = before
        && dot.is(".")
    {
        before = rest;
    }
    let is_array = after.get(1).is_some_and(|own| own.is("["));
    let declares = |next: &Token| next.kind == Kind::Word && !next.is("const") && !is_array;
    before.last().is_some_and(|own| own.is(":"))
        || after.first().is_some_and(|next| next.is_any(&["(", "="]) || declares(next))
}
