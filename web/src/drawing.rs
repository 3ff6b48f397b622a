//! The picture of one result, as the numbers behind its cells. `page/types.d.ts` has the same types.

use crate::reply::Line;
use cute_algebra::__private::{Answer, Cells, Dealing, Mentions};
use cute_algebra::{Error, Picture};
use serde::{Deserialize, Serialize};

/// The size of an element if neither the user nor the text gives one.
const USUAL_BITS: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    /// With none, the text decides.
    bits: Option<usize>,
    view: String,
    /// The key of the threads to lay over a layout. If it is empty, the text decides.
    threads: String,
    /// The index of each mode after the first two.
    at: Vec<u64>,
    /// The identity of the picture that the page has already.
    drawn: String,
    wants_svg: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Drawing {
    /// All that the grids depend on.
    identity: String,
    /// There are none if the page has them already.
    grids: Option<Vec<Grid>>,
    bits: usize,
    bits_in_text: Option<usize>,
    /// The threads that could be laid over it, and the key of those that are.
    offers: Vec<Offer>,
    threads: Option<String>,
    svg: Option<String>,
}

#[derive(Serialize)]
struct Offer {
    key: String,
    label: String,
    #[serde(skip)]
    dealer: Option<String>,
    #[serde(skip)]
    dealing: Dealing,
}

#[derive(Serialize)]
struct Grid {
    caption: String,
    rows: usize,
    cols: usize,
    further: Vec<(usize, usize)>,
    offsets: Vec<i64>,
    labels: Vec<String>,
    banks: Vec<usize>,
    teams: Vec<Vec<usize>>,
    starts: Vec<usize>,
    holders: Vec<usize>,
    values: Vec<usize>,
}

/// The picture of the result at `chosen`. What it cannot do goes into the `notes`.
pub fn of(
    results: &[Line],
    chosen: usize,
    mut mentions: Mentions,
    choices: &Choices,
    notes: &mut Vec<String>,
) -> Option<Drawing> {
    let (result, answer) = (&results[chosen], results[chosen].answer.as_ref()?);
    for (name, value) in results.iter().filter_map(|own| own.name.as_ref().zip(own.answer.as_ref())) {
        mentions.define(name, value);
    }
    // A name that is printed gives a result with no name.
    let name =
        results[..=chosen].iter().rev().filter(|own| own.text == result.text).find_map(|own| own.name.as_deref());

    let offers = offers(results, answer);
    let is_dealt_in_text = |offer: &&Offer| {
        name.zip(offer.dealer.as_deref()).is_some_and(|(name, dealer)| mentions.deals(name, dealer, &offer.dealing))
    };
    let offer = match &*choices.threads {
        "" => offers.iter().rfind(is_dealt_in_text),
        key => offers.iter().find(|offer| offer.key == key),
    };
    let dealing = offer.map(|offer| &offer.dealing);
    let bits_in_text = dealing.and_then(|own| own.element_bits).or_else(|| mentions.element_bits(result.line, name));
    let bits = choices.bits.or(bits_in_text).unwrap_or(USUAL_BITS);

    let at: Vec<_> = choices.at.iter().map(|&index| usize::try_from(index).unwrap_or(usize::MAX)).collect();
    let dealings: Vec<_> = answer.dealings().iter().chain(dealing).map(ToString::to_string).collect();
    let mut identity = format!("{answer} {dealings:?} {at:?} {bits}");
    let (mut grids, mut svg) = (None, None);
    if identity != choices.drawn || choices.wants_svg {
        let mut cells = answer.cells(&at, dealing);
        if let (Err(error), Some(_)) = (&cells, dealing) {
            // The layout is still drawn, and with it the field that chooses other threads.
            notes.push(format!("No threads: {error}"));
            cells = answer.cells(&at, None);
            identity = format!("without threads: {identity}");
        }
        let cells = noted(cells, "No picture", notes)?;
        if choices.wants_svg {
            svg = noted(as_svg(&cells, (choices.view == "banks").then_some(bits)), "No SVG", notes);
        }
        grids = Some(noted(cells.into_iter().map(|own| Grid::new(own, bits)).collect(), "No picture", notes)?);
    }
    let threads = offer.map(|offer| offer.key.clone());
    Some(Drawing { identity, grids, bits, bits_in_text, offers, threads, svg })
}

fn noted<T>(outcome: Result<T, Error>, heading: &str, notes: &mut Vec<String>) -> Option<T> {
    outcome.map_err(|error| notes.push(format!("{heading}: {error}"))).ok()
}

/// The threads of each result whose tiles cover this answer.
fn offers(results: &[Line], answer: &Answer) -> Vec<Offer> {
    let mut offers = Vec::new();
    for result in results {
        for dealing in result.answer.iter().flat_map(Answer::dealings).filter(|dealing| dealing.fits(answer)) {
            let whose = result.name.clone().unwrap_or_else(|| format!("line {}", result.line));
            let (key, label) = match dealing.part {
                Some(part) => (format!("{}:{part}", result.key), format!("{whose}, {part}")),
                None => (result.key.clone(), whose),
            };
            offers.push(Offer { key, label, dealer: result.name.clone(), dealing });
        }
    }
    offers
}

/// With `bank_bits`, a grid of offsets shows its banks.
fn as_svg(grids: &[Cells], bank_bits: Option<usize>) -> Result<String, Error> {
    let picture = |cells: &Cells| match bank_bits {
        Some(bits) if !cells.offsets.is_empty() => cells.picture_of_banks(bits),
        _ => cells.picture(),
    };
    let pictures = grids.iter().map(picture).collect::<Result<Vec<_>, _>>()?;
    Ok(pictures.into_iter().reduce(Picture::followed_by).map(|whole| whole.svg()).unwrap_or_default())
}

impl Grid {
    fn new(cells: Cells, bits: usize) -> Result<Grid, Error> {
        let (caption, banks) = (cells.heading(), cells.banks(bits)?);
        let Cells { rows, cols, further, offsets, labels, owners, .. } = cells;
        let (teams, starts, holders, values) =
            owners.map(|own| (own.teams, own.starts, own.holders, own.values)).unwrap_or_default();
        Ok(Grid { caption, rows, cols, further, offsets, labels, banks, teams, starts, holders, values })
    }
}
