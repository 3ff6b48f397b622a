//! A name or a value, and the calls, members and indices that follow it.

use super::budget::Budget;
use super::evaluate::Evaluator;
use super::free_names::LONGEST_NAME;
use super::functions::NOTHING;
use super::names::Meaning;
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::functions;
use crate::calculator::read::language::Language;
use crate::calculator::read::syntax::{Argument, Expression, Name, Path, Step};
use crate::calculator::spellings::{self, Call, Dialect, Setting};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{vec, vec::Vec};

/// The integers that these take choose a place, and go into no layout.
const TAKE_PLACES: [&str; 8] =
    ["make_coord", "get_slice", "get_thread_slice", "local_partition", "crd2idx", "max", "min", "decltype"];

impl Evaluator<'_> {
    /// What a name of the text means before these steps. `size = 8` does not hide the function `size`.
    fn variable(&mut self, name: &Name, steps: &[Step]) -> Result<Option<Answer>, Error> {
        self.at = name.place;
        let meaning = self.meaning(&name.text).filter(|_| name.path == Path::None);
        let is_called = |value: &Answer| match steps {
            _ if matches!(value, Answer::Template(_) | Answer::Function(_)) || !spellings::is_known(&name.text) => {
                false
            }
            [Step::Template(_), ..] => true,
            [Step::Call(arguments), ..] => {
                !arguments.is_empty() && !value.is_layout() && !matches!(value, Answer::Type(_))
            }
            _ => false,
        };
        let Some(meaning) = meaning.filter(|meaning| !meaning.value().is_some_and(is_called)).cloned() else {
            return Ok(None);
        };
        self.is_dynamic |= self.memory.dynamic.contains(&name.text);
        self.known(name, meaning).map(Some)
    }

    pub(super) fn steps<'s>(&mut self, head: &'s Expression, mut steps: &'s [Step]) -> Result<Answer, Error> {
        let field = match (head, steps) {
            (Expression::Name(owner), [Step::Member(_), ..]) => self.free_field(owner, &mut steps)?,
            (Expression::Name(name), [Step::Call(fields), rest @ ..]) if *name.text == *"SimpleNamespace" => {
                steps = rest;
                Some(self.bundle(fields)?)
            }
            _ => None,
        };
        let mut value = match (field, head, steps) {
            (Some(value), ..) => value,
            (_, Expression::Name(name), [Step::Call(arguments), rest @ ..]) if spellings::launches(name).is_some() => {
                steps = rest;
                self.launch(name, arguments)?
            }
            (_, Expression::Name(name), _) => match self.variable(name, steps)? {
                Some(value) => value,
                None => self.call(name, None, &mut steps)?,
            },
            (_, Expression::Text(token), [Step::Member(method), ..]) => self.text(token, *method.text == *"parse")?,
            _ => self.value(head)?,
        };
        loop {
            if let Answer::Template(template) = &value {
                let arguments = match steps {
                    [Step::Template(arguments), ..] => &arguments[..],
                    [] => return Ok(value),
                    _ => &[],
                };
                steps = &steps[usize::from(matches!(steps[0], Step::Template(_)))..];
                let arguments = self.values(arguments.iter().map(|argument| &argument.value))?;
                value = self.instantiate(template, arguments)?;
            }
            let Some(step) = steps.split_off_first() else { return Ok(value) };
            self.budget.spend_on(&value)?;
            value = self.step(value, step, &mut steps)?;
        }
    }

    fn step<'s>(&mut self, value: Answer, step: &'s Step, rest: &mut &'s [Step]) -> Result<Answer, Error> {
        match (step, value) {
            (Step::Member(name), Answer::Struct(members)) => {
                self.at = name.place;
                match members.get(&name.text) {
                    Some(meaning) => self.known(name, meaning.clone()),
                    None => self.refuse_here(format_args!("there is no member `{:.LONGEST_NAME$}`", name.text)),
                }
            }
            (Step::Template(arguments), Answer::Function(function)) => self.with_template(&function, arguments),
            (Step::Call(arguments), Answer::Function(function)) => self.call_function(&function, arguments),
            // CuTe DSL's launch says nothing of the kernel's layouts.
            (Step::Member(name), nothing @ Answer::Word(NOTHING)) if *name.text == *"launch" => {
                rest.split_off_first();
                Ok(nothing)
            }
            (Step::Member(name), Answer::List(_)) if self.language() == Language::Python || *name.text == *"append" => {
                self.at = name.place;
                self.refuse_here("the methods of a list are not read")
            }
            (Step::Member(name), value) => self.call(name, Some(value), rest),
            (Step::Index(index), tensor @ (Answer::Part(..) | Answer::Tensor(_))) => {
                let index = self.place(|this| this.value(index))?;
                self.as_cute(|setting, _| setting.apply(tensor, vec![index]))
            }
            (Step::Index(index), value) => self.index(value, index),
            (Step::Slice(bounds), value) => self.slice(value, bounds),
            (Step::Cast(target), value) => {
                let target = self.value(target)?;
                spellings::cast(value, &target, self.language())
            }
            (Step::Call(arguments) | Step::Braces(arguments), target @ Answer::Type(_)) if arguments.len() == 1 => {
                spellings::cast(self.value(&arguments[0].value)?, &target, self.language())
            }
            (Step::Call(arguments) | Step::Braces(arguments), value) if arguments.is_empty() => Ok(value),
            (Step::Call(arguments), value) if arguments.iter().all(|argument| argument.keyword.is_none()) => {
                let coord = self.place(|this| this.values(arguments.iter().map(|argument| &argument.value)))?;
                self.as_cute(|setting, _| setting.apply(value, coord))
            }
            (_, value) => self.refuse_here(format_args!("`{value:.60}` takes no such arguments")),
        }
    }

    /// The integers of a coordinate go into no layout, so it does not matter when CuTe knows them.
    fn place<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_dynamic = self.is_dynamic;
        let coord = work(self);
        self.is_dynamic = was_dynamic;
        coord
    }

    /// Does a call as the CuTe of this language does, and passes on its notes.
    fn as_cute<T>(&mut self, work: impl FnOnce(&mut Setting, &mut Budget) -> Result<T, Error>) -> Result<T, Error> {
        let dialect = match self.language() {
            Language::Cpp => Dialect::Cpp,
            Language::Python if self.memory.uses_dsl => Dialect::Dsl,
            _ => Dialect::Own,
        };
        let mut setting = Setting { dialect, is_dynamic: self.is_dynamic, notes: Vec::new() };
        let result = work(&mut setting, self.budget)?;
        setting.notes.into_iter().for_each(|note| self.note(note));
        Ok(result)
    }

    fn index(&mut self, whole: Answer, index: &Expression) -> Result<Answer, Error> {
        let index = self.operand(index)?;
        match (index.integer(), whole.is_layout()) {
            (Ok(index), false) => {
                let mut items = whole.into_items()?;
                let place =
                    if index < 0 && !self.language().has_semicolons() { index + items.len() as i64 } else { index };
                if !(0..items.len() as i64).contains(&place) {
                    return refuse(
                        ErrorKind::IndexOutOfRange,
                        format_args!("a tuple of {} has no item {index}", items.len()),
                    );
                }
                Ok(items.swap_remove(place as usize))
            }
            // CuTe DSL indexes a tensor so, and a whole tensor is its layout here.
            (Err(_), true) if self.language() == Language::Python => {
                self.as_cute(|setting, _| setting.apply(Answer::Part(whole.layout()?, 0.into()), vec![index]))
            }
            _ => functions::item(whole, index.into_term()?),
        }
    }

    fn slice(&mut self, whole: Answer, bounds: &[Option<Expression>; 3]) -> Result<Answer, Error> {
        let mut bound = |index: usize| bounds[index].as_ref().map(|bound| self.operand(bound)?.integer()).transpose();
        let (start, stop, step) = (bound(0)?, bound(1)?, bound(2)?.unwrap_or(1));
        let (is_list, mut items) = (matches!(whole, Answer::List(_)), whole.into_items()?);
        let len = items.len() as i64;
        if step == 0 {
            return self.refuse_here("a slice cannot have a step of 0");
        }
        // A slice that goes down is one that goes up in the reversed items.
        let place = |bound: i64| {
            let from_start = if bound < 0 { bound + len } else { bound }.clamp(-1, len);
            (if step < 0 { len - 1 - from_start } else { from_start }).clamp(0, len) as usize
        };
        if step < 0 {
            items.reverse();
        }
        let chosen = items.into_iter().take(stop.map_or(len as usize, place)).skip(start.map_or(0, place));
        let items = chosen.step_by(usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX)).collect();
        if is_list { Ok(Answer::List(items)) } else { Answer::tuple(items) }
    }

    /// Calls `name` with the template and the arguments that follow it, if any do.
    fn call<'s>(
        &mut self,
        mut name: &'s Name,
        receiver: Option<Answer>,
        steps: &mut &'s [Step],
    ) -> Result<Answer, Error> {
        self.at = name.place;
        if let [Step::Member(member), rest @ ..] = steps
            && let Some(tag) = spellings::tag(&name.text, &member.text)
        {
            *steps = rest;
            return Ok(tag);
        }
        if !spellings::is_known(&name.text) {
            // An attribute that nothing has set is a free name.
            if self.frame.is_function && name.text.starts_with("self.") && !matches!(steps, [Step::Call(_), ..]) {
                return self.known(name, Meaning::Lacking(name.text.clone()));
            }
            return self.unknown(&name.text);
        }
        let mut call = Call { receiver, is_dsl: name.path == Path::Dsl, ..Call::new(self.language()) };
        if let [Step::Template(items), rest @ ..] = steps {
            *steps = rest;
            // Only the chosen type need be one that is read.
            if let (true, [condition, first, second]) = (name.text.starts_with("conditional"), &items[..]) {
                let chosen = if self.holds(&condition.value)? { first } else { second };
                if matches!(rest, [Step::Member(member), ..] if *name.text == *"conditional" && *member.text == *"type")
                {
                    *steps = &rest[1..];
                }
                return self.value(&chosen.value);
            }
            for Argument { value, .. } in items {
                call.template.push(if let Expression::Text(token) = value {
                    self.text(token, true)?
                } else {
                    self.value(value)?
                });
            }
        }
        match steps {
            [Step::Member(member), rest @ ..] if ["new", "from_raw"].contains(&&*member.text) => {
                (call.is_rust, *steps) = (true, rest)
            }
            [Step::Member(function), rest @ ..]
                if spellings::TYPES.contains(&&*name.text) && call.template.is_empty() =>
            {
                (name, *steps) = (function, rest)
            }
            _ => {}
        }
        // In CuTe DSL, `t.layout(3)` is the value of a field at 3.
        let is_field = call.receiver.is_some()
            && self.language() == Language::Python
            && ["layout", "inner", "outer"].contains(&&*name.text);
        if !is_field && let [Step::Call(arguments) | Step::Braces(arguments), rest @ ..] = steps {
            *steps = rest;
            for (index, Argument { keyword, value }) in arguments.iter().enumerate() {
                let values = if (&*name.text, index) == ("Layout", 1) {
                    vec![self.stride(value)?.into()]
                } else {
                    self.values([value])?
                };
                call.arguments.extend(values.into_iter().map(|value| (keyword.as_deref(), value)));
            }
        }
        self.at = name.place;
        let count = call.arguments.len() + usize::from(call.receiver.is_some());
        let takes_place = TAKE_PLACES.contains(&&*name.text) || spellings::element_named(&name.text).is_some();
        self.is_dynamic |= !takes_place && call.arguments.iter().any(|(_, argument)| argument.is_dynamic());
        match self.as_cute(|setting, budget| call.make(&name.text, setting, budget))? {
            Some(answer) => Ok(answer),
            None if !spellings::is_known(&name.text) => self.unknown(&name.text),
            None => self.refuse_here(format_args!("`{}` does not take these {count} arguments", name.text)),
        }
    }
}
