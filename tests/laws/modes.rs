//! The operations that only move modes about, against the same moves on a `Vec`.

use crate::model::{self, Model};
use crate::{for_cases, known, layout_obeys, parsed};
use cute_algebra::DynTerm;

#[test]
fn moves() {
    for_cases(|random| {
        let (text, other) = (random.any_layout(), random.small_layout());
        let (a, b) = (Model::of(&text), Model::of(&other));
        let (modes, rank) = (a.modes(), a.modes().len());
        let (begin, end) = (random.0.usize(0..=rank), random.0.usize(0..=rank + 1));
        let (first, last) = (begin.to_string(), end.to_string());
        let join = |parts: &[&[Model]]| Some(Model::Modes(parts.concat()));
        let (extra, padding) = (std::slice::from_ref(&b), vec![b.clone(); end.saturating_sub(rank)]);
        let padded =
            |parts: &[&[Model]]| if end == rank { Some(a.clone()) } else { join(parts).filter(|_| end > rank) };
        let pair = |(a, b): (&Model, &Model)| Model::Modes(vec![a.clone(), b.clone()]);
        let paired = (rank == b.modes().len()).then(|| Model::Modes(modes.iter().zip(b.modes()).map(pair).collect()));
        let (both, picks, backwards) =
            (format!("({text},{other})"), format!("({last},{first})"), (-1 - begin as i64).to_string());
        let concatenated = known("concat", &[&both]).unwrap().to_string();
        let cases: [(&str, &[&str], Option<Model>); 14] = [
            ("mode", &[&text, &first], modes.get(begin).cloned()),
            ("get", &[&text, &backwards], modes.iter().rev().nth(begin).cloned()),
            ("get", &[&text, &picks], modes.get(end).and_then(|mode| mode.modes().get(begin)).cloned()),
            ("take", &[&text, &first, &last], modes.get(begin..end).and_then(|taken| join(&[taken]))),
            ("select", &[&text, &picks], modes.get(end).zip(modes.get(begin)).map(pair)),
            (
                "group",
                &[&text, &first, &last],
                modes
                    .get(begin..end)
                    .and_then(|inner| join(&[&modes[..begin], &[Model::Modes(inner.into())], &modes[end..]])),
            ),
            ("append", &[&text, &other], join(&[modes, extra])),
            ("prepend", &[&text, &other], join(&[extra, modes])),
            ("append_to_rank", &[&text, &last, &other], padded(&[modes, &padding])),
            ("prepend_to_rank", &[&text, &last, &other], padded(&[&padding, modes])),
            (
                "replace",
                &[&text, &first, &other],
                modes.get(begin).and_then(|_| join(&[&modes[..begin], extra, &modes[begin + 1..]])),
            ),
            ("concat", &[&both], Some(pair((&a, &b)))),
            ("zip_with", &[&text, &other], paired.clone()),
            ("zip", &[&concatenated], paired),
        ];
        cases.into_iter().all(|(name, operands, wanted)| {
            layout_obeys(random, name, operands, |result| Some(result) == wanted.as_ref()) == wanted.is_some()
                || panic!("{name}({}) was refused", operands.join(", "))
        })
    });
}

#[test]
fn unflatten_undoes_flatten() {
    for_cases(|random| {
        let text = random.any_layout();
        let (a, flat) = (Model::of(&text), known("flatten", &[&text]).unwrap().to_string());
        layout_obeys(random, "flatten", &[&text], |result| result.depth() <= 1 && result.leaves() == a.leaves())
            && layout_obeys(random, "unflatten", &[&flat, text.split(':').next().unwrap()], |result| *result == a)
    });
}

#[test]
fn a_slice_and_its_offset_give_the_layout() {
    for_cases(|random| {
        let text = random.layout();
        let (a, layout) = (Model::of(&text), parsed(&text));
        let picks: Vec<_> =
            a.modes().iter().map(|mode| random.one_in(2).then(|| random.0.i64(0..mode.size().max(1)))).collect();
        let items: Vec<_> = picks.iter().map(|pick| pick.map_or("_".to_owned(), |index| index.to_string())).collect();
        let coord: DynTerm = format!("({})", items.join(",")).parse().unwrap();
        let those = |fixed: bool| {
            Model::Modes(
                a.modes()
                    .iter()
                    .zip(&picks)
                    .filter(|pair| pair.1.is_some() == fixed)
                    .map(|pair| pair.0.clone())
                    .collect(),
            )
        };
        let start = a
            .modes()
            .iter()
            .zip(&picks)
            .fold(model::ZERO, |sum, (mode, pick)| model::plus(sum, mode.at(pick.unwrap_or(0))));
        let (slice, offset) = layout.slice_and_offset(&coord).unwrap();
        assert_eq!((Model::of(slice), offset as i64), (those(false), start[0]), "slice({coord}, {text})");
        assert_eq!(layout.domain_offset(&coord).unwrap(), (layout.clone(), offset));
        layout_obeys(random, "dice", &[&text, &coord.to_string()], |result| *result == those(true))
    });
}
