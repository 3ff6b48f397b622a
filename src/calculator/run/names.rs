//! The names that statements give, and the limits on how many there are.

use crate::calculator::answer::{Answer, refuse};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{collections::BTreeMap, rc::Rc, vec::Vec};

const MAX_NAMES: usize = 1000;
const MAX_WEIGHT: usize = 1 << 19;

#[derive(Clone)]
pub enum Meaning {
    Constant(Answer),
    Variable(Answer),
    /// A statement that may have set it was refused. This says which, or why.
    Unknown(Rc<str>),
    /// It depends on this free name, to which the user has given no value.
    Lacking(Rc<str>),
}

/// The names of the whole text, or of one struct or namespace.
#[derive(Clone, Default)]
pub struct Names {
    /// Each after its place in the order of the text.
    meanings: BTreeMap<Rc<str>, (usize, Meaning)>,
    weight: usize,
    count: usize,
}

impl Meaning {
    pub fn value(&self) -> Option<&Answer> {
        if let Meaning::Constant(value) | Meaning::Variable(value) = self { Some(value) } else { None }
    }

    fn weight(&self, name: &str) -> usize {
        name.len() + self.value().map_or(8, Answer::weight)
    }
}

impl Names {
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.meanings.get(name).map(|(_, meaning)| meaning)
    }

    /// It changes whenever the name is set.
    pub fn stamp_of(&self, name: &str) -> Option<usize> {
        self.meanings.get(name).map(|(place, _)| *place)
    }

    /// It changes whenever any name is set.
    pub fn stamp(&self) -> usize {
        self.count
    }

    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn all(&self) -> impl Iterator<Item = (&Rc<str>, &Meaning)> {
        self.meanings.iter().map(|(name, (_, meaning))| (name, meaning))
    }

    pub fn in_order(&self) -> Vec<(&Rc<str>, &Meaning)> {
        let mut all: Vec<_> = self.meanings.iter().collect();
        all.sort_by_key(|(_, (place, _))| *place);
        all.into_iter().map(|(name, (_, meaning))| (name, meaning)).collect()
    }

    pub fn remove(&mut self, name: &str) {
        self.weight -= self.meanings.remove(name).map_or(0, |(_, meaning)| meaning.weight(name));
    }

    /// Even if there is no room, the old meaning goes.
    pub fn set(&mut self, name: &Rc<str>, meaning: Meaning) -> Result<(), Error> {
        self.remove(name);
        let weight = self.weight + meaning.weight(name);
        if self.meanings.len() >= MAX_NAMES || weight > MAX_WEIGHT {
            return refuse(
                ErrorKind::Limit,
                format_args!("there is room for {MAX_NAMES} names, with {MAX_WEIGHT} integers in all"),
            );
        }
        self.meanings.insert(name.clone(), (self.count, meaning));
        (self.weight, self.count) = (weight, self.count + 1);
        Ok(())
    }
}
