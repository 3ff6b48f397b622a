//! Taking inputs, one after the other.

use super::answer::{Answer, refuse};
use super::read::CONTROL;
use super::read::language::{Language, PYTHON_BLOCKS, Reading, Source};
use super::read::lexer::{Kind, Token, UNENDED, is_word, tokens};
use super::read::parser::{Parser, Role, partners};
use super::read::preprocessor::{Conditions, Preprocessor};
use super::run::budget::Budget;
use super::run::evaluate::{Evaluator, Listing, Memory};
use super::run::names::{Meaning, Names};
use crate::dynamic::MAX_TEXT;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::Place;
use alloc::string::String;

/// A stream is run once so much of it waits, even if its last statement has not ended.
const MOST_WAITING: usize = 16 * MAX_TEXT;

const MOST_FIELDS: usize = 1 << 12;

/// What one statement gave.
pub struct Report {
    /// Where it stands, or where its refusal is. Both count from 1.
    pub line: usize,
    /// See `line`.
    pub column: usize,
    /// The name that it sets. Such a statement prints nothing.
    pub name: Option<String>,
    /// Its value, or its refusal.
    pub outcome: Result<Answer, Error>,
}

impl Report {
    /// The name of a report that sets nothing, and whose text says where CuTe's own answer differs.
    pub const NOTE: &str = "(note)";
}

type Output<'o> = &'o mut dyn FnMut(Report);

/// The names so far, and the lines that have not been run.
#[derive(Default)]
pub struct Session {
    told: Option<Language>,
    /// The language that an earlier part of this input has shown.
    marked: Option<Reading>,
    waiting: String,
    lines_done: usize,
    preprocessor: Preprocessor,
    memory: Memory,
    budget: Budget,
}

/// The first refusal of a text, or else the last value that it prints.
pub fn calculate(text: &str) -> Result<Answer, Error> {
    let mut last = Ok(None);
    Session::default().run(text, &mut |report| {
        if last.is_ok() && report.name.is_none() {
            last = report.outcome.map(Some);
        }
    });
    last?.map_or_else(|| refuse(ErrorKind::Syntax, "the text prints nothing"), Ok)
}

impl Session {
    /// With no `language`, each input shows its own.
    #[must_use]
    pub fn new(language: Option<Language>) -> Session {
        Session { told: language, ..Session::default() }
    }

    /// Prints the assignments in kernels and in functions that are only defined, or with `all` every assignment.
    #[must_use]
    pub fn listing(mut self, all: bool) -> Session {
        self.memory.listing = if all { Listing::All } else { Listing::Definitions };
        self
    }

    /// Takes `NAME=VALUE` for a name that the text uses and does not set: a parameter, a macro, a variable, or a field such as `threadIdx.x`.
    pub fn give(&mut self, setting: &str) -> Result<(), Error> {
        let (name, value) = setting.split_once('=').map_or(("", ""), |(name, value)| (name.trim(), value));
        let is_name = |part: &str| part.chars().all(is_word) && part.starts_with(|letter: char| !letter.is_numeric());
        if !name.split('.').all(is_name) || setting.len() > MAX_TEXT {
            return refuse(ErrorKind::Syntax, format_args!("`{setting:.40}` is not NAME=VALUE"));
        }
        let reading = Reading::of(value);
        let value = evaluate(&tokens(value, Place::START, reading), reading, &self.memory.given);
        let value = value.map_err(|error| {
            Error::written(error.kind(), format_args!("the value of `{name:.40}`: {}", reason(&error)))
        })?;
        self.memory.given.set(&name.into(), Meaning::Constant(value))
    }

    /// The language in which it would read this whole input.
    #[must_use]
    pub fn language_of(&self, text: &str) -> Language {
        self.reading_of(text).language
    }

    fn reading_of(&self, text: &str) -> Reading {
        self.told
            .map(|language| Reading { language, source: Source::Told })
            .or(self.marked)
            .unwrap_or_else(|| Reading::of(text))
    }

    /// Runs a whole input.
    pub fn run(&mut self, text: &str, output: Output<'_>) {
        self.run_before_another(text, output);
        self.finish(output);
    }

    /// The same, but what it only defines waits for the next input to use it.
    pub fn run_before_another(&mut self, text: &str, output: Output<'_>) {
        // In the stored formats, a line may end anywhere.
        let stored = text.parse().map(Answer::Term).or_else(|error| text.parse().map(Answer::Tiled).or(Err(error)));
        let is_stored = stored.is_ok() && self.told.is_none_or(|language| language == Language::Notation);
        if is_stored || text.trim().is_empty() || text.len() > MAX_TEXT {
            self.memory.input.has_asked = true;
            return output(Report { line: 1, column: 1, name: None, outcome: stored });
        }
        self.read(text, output);
        self.end_text(output);
    }

    /// Takes whole lines of a stream. They run at a [`pause`](Self::pause) or at the [end](Self::finish).
    pub fn read(&mut self, lines: &str, output: Output<'_>) {
        // A line that was cut short goes to the lexer whole.
        for line in lines.lines().flat_map(|line| line.split(move |letter| letter == '\r' && line.len() <= MAX_TEXT)) {
            self.waiting.extend([line, "\n"]);
        }
        if self.waiting.len() > MOST_WAITING {
            self.run_waiting(output);
        }
    }

    /// The next lines may take long. This runs those that wait, unless the last could still go on.
    pub fn pause(&mut self, output: Output<'_>) {
        let reading = self.reading_of(&self.waiting);
        let last_line = self.waiting.trim_end().rsplit('\n').next().unwrap_or_default();
        let all = tokens(last_line, Place::START, reading);
        let lacks_semicolon = all.iter().any(|token| token.is("=")) && !all.iter().any(|token| token.is(";"));
        // An `else` may follow a branch.
        let may_go_on =
            all.last().is_some_and(|last| last.is("}")) || all.first().is_some_and(|first| first.is_any(&CONTROL));
        if !(self.is_open()
            || reading.language.has_semicolons() && (lacks_semicolon || may_go_on && self.waiting.contains("if")))
        {
            self.run_waiting(output);
        }
    }

    /// Whether the lines that wait need another.
    #[must_use]
    pub fn is_open(&self) -> bool {
        let reading = self.reading_of(&self.waiting);
        let all = tokens(&self.waiting, Place::START, reading);
        let count = |test: &dyn Fn(&Token) -> bool| all.iter().filter(|token| test(token)).count();
        let directives =
            |start: &'static str| count(&|token| token.kind == Kind::Directive && token.text.starts_with(start));
        let Some(last) = all.last() else { return false };
        let starts = all.iter().filter(|token| token.starts_line);
        let in_block = starts
            .clone()
            .rfind(|token| token.place.column <= all[0].place.column)
            .is_some_and(|first| first.is_any(&PYTHON_BLOCKS) || first.is("@"));
        partners(&all).iter().flatten().count() < count(&|token| token.nesting() > 0)
            || last.is_any(&["=", "+", "-", "*", "/", "%", "o", "<", "?"])
            || last.is(",") && (reading.language.has_semicolons() || count(&|token| token.is("<")) > count(&|token| token.is(">")))
            // After a stride, `:` ends the heading of a printed tensor.
            || last.is(":") && count(&|token| token.is(":")) == 1
            || last.is(">") && starts.clone().next_back().is_some_and(|first| first.is("template"))
            || *last.text == *UNENDED
            || self.waiting.trim_end().ends_with('\\')
            || directives("if") > directives("endif")
            || in_block && !reading.language.has_semicolons()
    }

    /// Ends the input, and shows what it has only defined. The names stay.
    pub fn finish(&mut self, output: Output<'_>) {
        self.end_text(output);
        Evaluator::new(self.reading_of(""), &mut self.memory, &mut self.budget, output).show_definitions();
        self.memory.input = Default::default();
    }

    fn end_text(&mut self, output: Output<'_>) {
        self.run_waiting(output);
        if let Some(place @ Place { line, column }) = self.preprocessor.finish() {
            let outcome =
                refuse(ErrorKind::Syntax, format_args!("{place}: this condition has no `#endif`, and hides the rest"));
            output(Report { line, column, name: None, outcome });
        }
        (self.marked, self.lines_done) = (None, 0);
    }

    fn run_waiting(&mut self, output: Output<'_>) {
        let text = core::mem::take(&mut self.waiting);
        let reading = self.reading_of(&text);
        self.marked = Some(reading).filter(|reading| reading.source == Source::Marked);
        let all = tokens(&text, Place { line: self.lines_done + 1, column: 1 }, reading);
        self.lines_done += text.matches('\n').count();
        self.memory.uses_dsl |= all.iter().any(|token| token.is_any(&["cute", "cutlass"]));
        let is_set =
            |own: &&[Token]| own[0].is(".") && own[2].text.ends_with('=') && !own[2].is_any(&["==", "!=", "<="]);
        let room = MOST_FIELDS.saturating_sub(self.memory.set_fields.len());
        self.memory.set_fields.extend(all.windows(3).filter(is_set).map(|own| own[1].text.clone()).take(room));
        let all = self.preprocessor.run(&all, &mut &self.memory.given);
        let role = |name: &str| match self.memory.names.get(name).or_else(|| self.memory.given.get(name)) {
            Some(Meaning::Constant(Answer::Template(_))) => Role::Template,
            Some(Meaning::Constant(Answer::Function(_))) => Role::Template,
            Some(_) => Role::Variable,
            None if has_template(&self.memory.names, name) => Role::Template,
            None => Role::None,
        };
        let statements = Parser::new(&all, reading, &role).statements(false);
        self.budget.refill();
        Evaluator::new(reading, &mut self.memory, &mut self.budget, output).run_all(&statements);
    }
}

/// Whether one of these namespaces or structs has a template of this name.
fn has_template(names: &Names, name: &str) -> bool {
    names.all().any(|(_, meaning)| match meaning.value() {
        Some(Answer::Struct(members)) => {
            matches!(members.get(name), Some(Meaning::Constant(Answer::Template(_)))) || has_template(members, name)
        }
        _ => false,
    })
}

/// An error's text without its kind.
fn reason(error: &Error) -> String {
    alloc::format!("{error}").split_once(": ").map_or_else(String::new, |(_, reason)| reason.into())
}

/// The value of one expression that has no names but the given ones.
fn evaluate(tokens: &[Token], reading: Reading, given: &Names) -> Result<Answer, Error> {
    let expression = Parser::new(tokens, reading, &|_| Role::None).whole_expression().map_err(|(error, _)| *error)?;
    let (mut memory, mut budget) = (Memory { given: given.clone(), ..Memory::default() }, Budget::default());
    budget.refill();
    Evaluator::new(reading, &mut memory, &mut budget, &mut drop).value(&expression)
}

impl Conditions for &Names {
    fn is_given(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn holds(&mut self, condition: &[Token]) -> Result<bool, Error> {
        Ok(evaluate(condition, Reading { language: Language::Cpp, source: Source::Told }, self)?.integer()? != 0)
    }
}
