//! Making unknown what a statement that did not run may have set.

use super::evaluate::Evaluator;
use super::names::Meaning;
use crate::calculator::answer::Answer;
use crate::calculator::read::effects::Effects;
use crate::calculator::read::lexer::Token;
use crate::calculator::spellings;
use alloc::{collections::BTreeSet, rc::Rc, vec::Vec};

/// The functions of the standard libraries that replace a value of any type.
const REPLACERS: [&str; 4] = ["swap", "tie", "exchange", "clone_from"];
const MOST_ESCAPED: usize = 1000;

impl Evaluator<'_> {
    /// Whether a function of the text by this name may change what it is given.
    fn may_change_arguments(&self, name: &str) -> bool {
        match self.meaning(name) {
            Some(Meaning::Constant(Answer::Function(function))) => function.takes_references(),
            Some(Meaning::Unknown(_)) => true,
            _ => false,
        }
    }

    pub(super) fn effects_of(&self, tokens: &[Token]) -> Effects {
        let is_function = |name: &str| {
            (spellings::is_known(name) || spellings::only_reads(name) || self.meaning(name).is_some())
                && !self.may_change_arguments(name)
        };
        Effects::of(tokens, self.language(), &is_function)
    }

    /// From now on, whatever does not run may set these.
    pub(super) fn let_escape(&mut self, names: impl IntoIterator<Item = Rc<str>>) {
        let escaped = if self.frame.calls > 0 { &mut self.frame.escaped } else { &mut self.memory.escaped };
        escaped.extend(names.into_iter().take(MOST_ESCAPED.saturating_sub(escaped.len())));
    }

    /// For a part of the statement at hand that has no value. Only the functions that it calls can have set anything.
    pub(super) fn doubt_calls(&mut self) -> Result<(), crate::error::Error> {
        let tokens = self.frame.statement.clone();
        self.budget.spend(4000 + 256 * tokens.len())?;
        let effects = Effects { declared: Vec::new(), assigned: Vec::new(), ..self.effects_of(&tokens) };
        self.apply(effects, &tokens, &self.perhaps_set());
        Ok(())
    }

    pub(super) fn perhaps_set(&self) -> Meaning {
        Meaning::Unknown(alloc::format!("line {} may set it", self.at.line).into())
    }

    /// Gives this meaning to each name that these tokens may set. It says whether one of them had a value.
    pub(super) fn doubt(&mut self, tokens: &[Token], unknown: &Meaning) -> bool {
        self.apply(self.effects_of(tokens), tokens, unknown)
    }

    /// Two names of Python may share one list.
    pub(super) fn doubt_lists(&mut self) {
        self.replace(&self.perhaps_set(), &|_, value, _| matches!(value, Answer::List(_)));
    }

    fn apply(&mut self, mut effects: Effects, tokens: &[Token], unknown: &Meaning) -> bool {
        let mut has_lost = false;
        self.frame.has_refused = true;
        if !(self.frame.is_struct || self.is_in_template) {
            self.let_escape(core::mem::take(&mut effects.escaped));
            has_lost = self.doubt_variables(&effects, tokens, unknown);
        }
        for name in effects.declared.iter().filter(|name| !name.is_empty()) {
            let owner = if name.starts_with("self.") { &mut self.memory.names } else { self.scope() };
            has_lost |= owner.get(name).is_some_and(|meaning| meaning.value().is_some());
            // With no room the name is gone, which makes it unknown too.
            owner.set(name, unknown.clone()).unwrap_or_default();
        }
        has_lost
    }

    fn doubt_variables(&mut self, effects: &Effects, tokens: &[Token], unknown: &Meaning) -> bool {
        let value_of = |name: &str| self.meaning(name).and_then(Meaning::value);
        // An unknown function is taken to change only integers and tuples, unless the text defines it or it replaces values.
        let changes_all = tokens.windows(2).any(|pair| {
            let is_own = self.may_change_arguments(&pair[0].text) && !effects.declared.contains(&pair[0].text);
            pair[1].is_any(&["(", "<"]) && (pair[0].is_any(&REPLACERS) || is_own && !is_indexed(effects, &pair[0].text))
        });
        let is_memory = |names: &&Vec<Rc<str>>| {
            matches!(value_of(&names[0]), Some(Answer::Tensor(_) | Answer::Part(..) | Answer::Pointer(_)))
        };
        let stored = effects.stored.iter().filter(|names| !is_memory(names)).flatten();
        let (attributes, mut prefix) = (self.attributes_set_by(&effects.methods), effects.prefix);
        if attributes.is_none() {
            prefix = prefix.or(Some("self."));
        }
        let assigned: BTreeSet<_> =
            effects.assigned.iter().chain(stored).cloned().chain(attributes.into_iter().flatten()).collect();
        let passed: BTreeSet<_> = effects.passed.iter().collect();
        let (everywhere, outermost) = match self.frame.calls {
            0 => (self.memory.escaped.clone(), BTreeSet::new()),
            _ => (self.frame.escaped.clone(), self.memory.escaped.clone()),
        };
        let has_list = !(everywhere.is_empty() && outermost.is_empty())
            || tokens.iter().any(|token| matches!(value_of(&token.text), Some(Answer::List(_) | Answer::Function(_))));
        self.replace(unknown, &|name, value, is_outermost| {
            let is_plain = || !value.is_layout() && (value.integer().is_ok() || value.clone().into_items().is_ok());
            passed.contains(name) && (changes_all || is_plain())
                || everywhere.contains(name)
                || is_outermost && outermost.contains(name)
                || prefix.is_some_and(|prefix| name.starts_with(prefix))
                || assigned.contains(name)
                || has_list && matches!(value, Answer::List(_))
        })
    }

    /// Replaces each variable that passes the test, which is told whether it is outside all scopes.
    fn replace(&mut self, unknown: &Meaning, test: &dyn Fn(&Rc<str>, &Answer, bool) -> bool) -> bool {
        let mut has_lost = false;
        for (depth, names) in [&mut self.memory.names].into_iter().chain(&mut self.scopes).enumerate() {
            let is_lost = |(name, meaning): &(&Rc<str>, &Meaning)| matches!(meaning, Meaning::Variable(value) if test(name, value, depth == 0));
            let lost: Vec<_> = names.all().filter(is_lost).map(|(name, _)| name.clone()).collect();
            has_lost |= !lost.is_empty();
            lost.iter().for_each(|name| names.set(name, unknown.clone()).unwrap_or_default());
        }
        has_lost
    }

    /// The attributes of `self` that these methods set, or `None` if they may set any.
    fn attributes_set_by(&self, methods: &[Rc<str>]) -> Option<Vec<Rc<str>>> {
        let (mut waiting, mut seen, mut attributes) = (methods.to_vec(), BTreeSet::new(), Vec::new());
        while let Some(name) = waiting.pop() {
            match self.meaning(&name)?.value()? {
                _ if !seen.insert(name.clone()) => {}
                Answer::Function(function) => {
                    let [own, called] = function.reach_into_self()?;
                    attributes.extend_from_slice(own);
                    waiting.extend_from_slice(called);
                }
                _ => {}
            }
        }
        Some(attributes)
    }
}

/// Whether the statement stores to an element of this name, which is then no function of the text.
fn is_indexed(effects: &Effects, name: &str) -> bool {
    effects.stored.iter().any(|names| *names[0] == *name)
}
