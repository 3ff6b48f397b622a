//! The results of a text, and one picture. `page/types.d.ts` has the same types.

use crate::drawing::{self, Choices, Drawing};
use cute_algebra::__private::{Answer, Language, Mentions, Report, Session};
use serde::{Deserialize, Serialize};

/// More of either would make a browser slow.
const MOST_RESULTS: usize = 500;
const MOST_CHARACTERS: usize = 2000;

#[derive(Deserialize)]
pub struct Question {
    text: String,
    language: String,
    given: String,
    /// The key of the result to draw. If no such result can be drawn, it is the last that can.
    draw: String,
    #[serde(flatten)]
    choices: Choices,
}

#[derive(Default, Serialize)]
pub struct Reply {
    language: &'static str,
    results: Vec<Line>,
    /// The index of the result that is drawn.
    chosen: Option<usize>,
    picture: Option<Drawing>,
    notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Line {
    /// Its line, and after a dot its number there, unless it is the first.
    pub key: String,
    pub line: usize,
    column: usize,
    pub name: Option<String>,
    pub text: String,
    refused: bool,
    drawable: bool,
    #[serde(skip)]
    pub answer: Option<Answer>,
}

pub fn to(question: &Question) -> Reply {
    let (mut session, mut reply) = (Session::new(Language::named(&question.language)), Reply::default());
    for setting in question.given.split(';').filter(|setting| !setting.trim().is_empty()) {
        reply.notes.extend(session.give(setting).err().map(|error| error.to_string()));
    }
    let language = session.language_of(&question.text);
    reply.language = Language::ALL.iter().find(|(_, own)| *own == language).map_or("", |(name, _)| name);

    let mut count = 0;
    let mut keep = |report| {
        count += 1;
        if count <= MOST_RESULTS {
            reply.results.push(Line::new(report, &reply.results));
        }
    };
    if !question.text.trim().is_empty() {
        session.run(&question.text, &mut keep);
    }
    if count > MOST_RESULTS {
        reply.notes.push(format!("The page shows {MOST_RESULTS} results of {count}."));
    }

    let asked = reply.results.iter().position(|result| result.drawable && result.key == question.draw);
    reply.chosen = asked.or_else(|| reply.results.iter().rposition(|result| result.drawable));
    if let Some(chosen) = reply.chosen {
        // A free name may be what gives the type of the elements.
        let mentions = Mentions::new(&format!("{}\n\n{}\n", question.text, question.given), language);
        reply.picture = drawing::of(&reply.results, chosen, mentions, &question.choices, &mut reply.notes);
    }
    reply
}

impl Line {
    fn new(Report { line, column, name, outcome }: Report, earlier: &[Line]) -> Line {
        let key = match earlier.iter().filter(|other| other.line == line).count() {
            0 => line.to_string(),
            before => format!("{line}.{}", before + 1),
        };
        // The page has a panel in the place of the program's option.
        let text =
            outcome.as_ref().map_or_else(|error| error.to_string().replace("`--help`", "Help"), ToString::to_string);
        let (refused, drawable) = (outcome.is_err(), outcome.as_ref().is_ok_and(Answer::has_picture));
        Line { key, line, column, name, text: shortened(text), refused, drawable, answer: outcome.ok() }
    }
}

fn shortened(text: String) -> String {
    let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) else { return text };
    format!("{}… and {} more characters", &text[..end], text[end..].chars().count())
}
