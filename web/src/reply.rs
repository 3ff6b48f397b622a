//! The results of a text, and one picture. `page/types.d.ts` has the same types.

use cute_algebra::__private::{Answer, Colouring, Language, Report, Session};
use serde::{Deserialize, Serialize};

/// More of either would make a browser slow.
const MOST_RESULTS: usize = 500;
const MOST_CELLS: usize = 8192;

#[derive(Deserialize)]
pub struct Question {
    text: String,
    language: String,
    given: String,
    bytes: usize,
    view: String,
    /// The index of the result to draw. With none, it is the last that can be drawn.
    chosen: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct Reply {
    language: &'static str,
    results: Vec<Line>,
    chosen: Option<usize>,
    picture: Option<Drawing>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Line {
    line: usize,
    column: usize,
    name: Option<String>,
    text: String,
    refused: bool,
    drawable: bool,
}

#[derive(Serialize)]
struct Drawing {
    svg: String,
    grids: Vec<Grid>,
}

#[derive(Serialize)]
struct Grid {
    rows: usize,
    cols: usize,
    offsets: Vec<isize>,
    banks: Vec<usize>,
    owners: Vec<Vec<(usize, usize)>>,
}

pub fn to(question: &Question) -> Reply {
    let (mut session, mut reply) = (Session::new(Language::named(&question.language)), Reply::default());
    for setting in question.given.split(';').filter(|setting| !setting.trim().is_empty()) {
        reply.notes.extend(session.give(setting).err().map(|error| error.to_string()));
    }
    let language = session.language_of(&question.text);
    reply.language = Language::ALL.iter().find(|(_, own)| *own == language).map_or("", |(name, _)| name);

    let (mut answers, mut count) = (Vec::new(), 0);
    let mut keep = |Report { line, column, name, outcome }| {
        count += 1;
        if count <= MOST_RESULTS {
            let text = outcome.as_ref().map_or_else(ToString::to_string, ToString::to_string);
            let drawable = outcome.as_ref().is_ok_and(Answer::has_picture);
            reply.results.push(Line { line, column, name, text, refused: outcome.is_err(), drawable });
            answers.push(outcome.ok().filter(|_| drawable));
        }
    };
    if !question.text.trim().is_empty() {
        session.run(&question.text, &mut keep);
    }
    if count > MOST_RESULTS {
        reply.notes.push(format!("The page shows {MOST_RESULTS} results of {count}."));
    }

    let can_draw = |index: &usize| answers.get(*index).is_some_and(Option::is_some);
    reply.chosen = question.chosen.filter(can_draw).or_else(|| (0..answers.len()).rfind(can_draw));
    if let Some(answer) = reply.chosen.and_then(|index| answers[index].as_ref()) {
        match draw(answer, answers.iter().flatten().rfind(|own| own.is_access()), question) {
            Ok(picture) => reply.picture = Some(picture),
            Err(error) => reply.notes.push(format!("No picture: {error}")),
        }
    }
    reply
}

fn draw(answer: &Answer, access: Option<&Answer>, question: &Question) -> Result<Drawing, Box<dyn std::error::Error>> {
    let cells = answer.cells(question.bytes, access)?;
    let count: usize = cells.iter().map(|grid| grid.rows * grid.cols).sum();
    if count > MOST_CELLS {
        return Err(format!("it has {count} cells, and the page draws {MOST_CELLS}. Take a tile of it.").into());
    }
    let colouring =
        if question.view == "banks" && answer.is_layout() { Colouring::Banks(question.bytes) } else { Colouring::Own };
    let grids = cells.into_iter().map(|own| Grid {
        rows: own.rows,
        cols: own.cols,
        offsets: own.offsets,
        banks: own.banks,
        owners: own.owners,
    });
    Ok(Drawing { svg: answer.clone().picture(colouring)?.svg(), grids: grids.collect() })
}
