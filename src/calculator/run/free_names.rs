//! The names and the fields that have no value, and what the user is told of them.

use super::evaluate::Evaluator;
use super::integers::Width;
use super::names::{Meaning, Names};
use crate::calculator::answer::Answer;
use crate::calculator::read::language::Language;
use crate::calculator::read::syntax::{Argument, Name, Step};
use crate::calculator::spellings;
use crate::error::Error;
use alloc::{format, string::String, vec::Vec};

/// Of a longer name, only this much is compared with the known ones.
pub const LONGEST_NAME: usize = 40;
/// CUDA's own variables.
const BUILT_IN: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];

impl Evaluator<'_> {
    pub(super) fn known(&mut self, name: &Name, meaning: Meaning) -> Result<Answer, Error> {
        let reason = match meaning {
            Meaning::Constant(value) | Meaning::Variable(value) => return Ok(value),
            Meaning::Unknown(reason) => reason,
            Meaning::Lacking(free) if free == name.text => {
                self.lacked = Some(free);
                "give it a value".into()
            }
            Meaning::Lacking(free) => format!("give `{:.LONGEST_NAME$}` a value", self.lacked.insert(free)).into(),
        };
        self.refuse_here(format_args!("`{:.LONGEST_NAME$}` is unknown: {reason}", name.text))
    }

    /// A field that has no value here, such as `threadIdx.x` or `params.rows`, is a free name of its own.
    pub(super) fn free_field(&mut self, owner: &Name, steps: &mut &[Step]) -> Result<Option<Answer>, Error> {
        let (meaning, is_built_in) = (self.meaning(&owner.text), BUILT_IN.contains(&&*owner.text));
        let (value, mut path) = (meaning.and_then(Meaning::value), String::from(&*owner.text));
        let fields =
            steps.iter().take(4).map_while(|step| if let Step::Member(field) = step { Some(field) } else { None });
        for (count, field) in fields.clone().enumerate() {
            path = path + "." + &field.text;
            let is_open = value.is_none_or(|value| value.is_layout() && !spellings::is_known(&field.text));
            if let Some(given) = self.memory.given.get(&path).and_then(Meaning::value).filter(|_| is_open) {
                *steps = &steps[count + 1..];
                let unsigned = || given.number()?.converted(Width::UNSIGNED, Language::Cpp).map(Answer::Number);
                return Ok(Some(if is_built_in { unsigned()? } else { given.clone() }));
            }
        }
        let is_lacking = matches!(meaning, Some(Meaning::Lacking(free)) if *free == owner.text);
        let is_free =
            |field: &&Name| is_built_in && meaning.is_none() || is_lacking && !spellings::is_known(&field.text);
        let Some(field) = fields.clone().next().filter(is_free) else { return Ok(None) };
        let name = Name { text: format!("{}.{}", owner.text, field.text).into(), ..owner.clone() };
        self.at = owner.place;
        self.known(&name, Meaning::Lacking(name.text.clone())).map(Some)
    }

    /// Python's `SimpleNamespace`, in which kernels hand on their tensors.
    pub(super) fn bundle(&mut self, fields: &[Argument]) -> Result<Answer, Error> {
        let mut members = Names::default();
        for Argument { keyword, value } in fields {
            let Some(name) = keyword else {
                return self.refuse_here("a `SimpleNamespace` is read only by keywords");
            };
            self.lacked = None;
            let meaning = match self.optional(value)? {
                _ if self.memory.set_fields.contains(name) => Meaning::Unknown("the text sets such a field".into()),
                Ok(Answer::List(_)) => Meaning::Unknown("a list may change".into()),
                Ok(value) => Meaning::Constant(value),
                Err(error) => self.refused_meaning(&error),
            };
            members.set(name, meaning)?;
        }
        Ok(Answer::Struct(members.into()))
    }

    pub(super) fn unknown(&mut self, name: &str) -> Result<Answer, Error> {
        let short = |name: &str| name.chars().take(LONGEST_NAME).flat_map(char::to_lowercase).collect::<String>();
        let typed = short(name);
        let furthest = typed.len().div_ceil(4).min(typed.len().saturating_sub(2));
        let own = self.scopes.iter().chain([&self.memory.names]).flat_map(|names| names.all()).map(|(name, _)| &**name);
        let is_alike = |known: &&str| known.len().min(LONGEST_NAME).abs_diff(typed.len()) <= furthest && furthest > 0;
        let candidates: Vec<_> = own.chain(spellings::all_names().iter().copied()).filter(is_alike).collect();
        self.budget.spend(4000 + candidates.len() * typed.len() * typed.len())?;
        let nearest = candidates
            .into_iter()
            .map(|known| (strsim::osa_distance(&typed, &short(known)), known))
            .min_by_key(|(distance, _)| *distance);
        let advice = match nearest.filter(|(distance, _)| *distance <= furthest) {
            _ if BUILT_IN.contains(&name) || spellings::is_place_in_grid(name) => {
                "it is known only at run time, so give a value to the name that it sets".into()
            }
            Some((_, known)) => format!("did you mean `{known:.LONGEST_NAME$}`?"),
            None => "give it a value first, or see `--help` for the functions".into(),
        };
        self.refuse_here(format_args!("`{name:.LONGEST_NAME$}` is unknown: {advice}"))
    }
}
