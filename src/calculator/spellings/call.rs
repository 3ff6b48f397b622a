//! From a call as some language writes it, with its template, keywords or receiver, to one of our functions.

use super::keywords::in_order;
use super::{IDLE_MEMBERS, SYNONYMS, Setting, WORDS, cast, dsl, element_named, find, has, type_of};
use crate::calculator::answer::Answer;
use crate::calculator::functions;
use crate::calculator::read::language::Language;
use crate::calculator::run::{Integer, budget::Budget, integers::Width};
use crate::calculator::tensor::Tensor;
use crate::error::Error;
use alloc::{format, vec::Vec};

/// In `size<1,0>(x)` and `size(x, mode=[1,0])`, these take a path to a mode.
const ON_A_MODE: [&str; 7] = ["size", "cosize", "rank", "depth", "shape", "stride", "layout"];

pub struct Call<'t> {
    pub language: Language,
    /// What stands before a method.
    pub receiver: Option<Answer>,
    pub template: Vec<Answer>,
    /// Each with its keyword.
    pub arguments: Vec<(Option<&'t str>, Answer)>,
    /// It is `Type::new`.
    pub is_rust: bool,
    /// It is `cute.name`.
    pub is_dsl: bool,
}

impl Call<'_> {
    pub fn new(language: Language) -> Self {
        Call { language, receiver: None, template: Vec::new(), arguments: Vec::new(), is_rust: false, is_dsl: false }
    }

    /// `None` if the function does not take these arguments.
    pub fn make(self, written: &str, setting: &mut Setting, budget: &mut Budget) -> Result<Option<Answer>, Error> {
        let Call { language, receiver, template, arguments, is_rust, is_dsl } = self;
        budget.spend(2000)?;
        let written = written.strip_prefix("try_").unwrap_or(written);
        let name = match written {
            "make_tiled_copy" if is_dsl => "tiled_copy_of",
            "TiledCopy" if template.len() == 3 => "tiled_copy_of",
            _ => find(SYNONYMS, written).unwrap_or(written),
        };
        let (is_method, has_keywords) = (receiver.is_some(), arguments.iter().any(|(keyword, _)| keyword.is_some()));
        let arguments = in_order(name, receiver.map(|own| (None, own)).into_iter().chain(arguments))?;
        let call = Ordered {
            language,
            written,
            name,
            template,
            arguments,
            is_method,
            is_rust,
            is_dsl: is_dsl || has_keywords,
        };
        if let Some(answer) = setting.of_memory(name, &call.template, &call.arguments, budget)? {
            return Ok(Some(answer));
        }
        if let Some(answer) = call.of_the_language()? {
            return Ok(Some(answer));
        }
        // No other function has these names.
        if has(super::tensors::NAMES, name) || name == "same_pointer" {
            return Ok(None);
        }
        let width = call.width();
        match (call.of_cute(setting, budget)?, width) {
            (Some(answer), Some(width)) if answer.number().is_ok() => {
                Ok(Some(Answer::Number(answer.number()?.converted(width, language)?)))
            }
            (answer, _) => Ok(answer),
        }
    }
}

/// A call whose keywords have been put in their places.
struct Ordered<'n> {
    language: Language,
    written: &'n str,
    name: &'n str,
    template: Vec<Answer>,
    arguments: Vec<Answer>,
    is_method: bool,
    is_rust: bool,
    is_dsl: bool,
}

impl Ordered<'_> {
    /// The types, constants and built-in functions of C++, Python and Rust.
    fn of_the_language(&self) -> Result<Option<Answer>, Error> {
        let Ordered { language, written, name, .. } = *self;
        let is_python = !language.has_semicolons() && !self.is_method;
        let items =
            |whole: &Answer| whole.clone().into_items()?.iter().map(Answer::number).collect::<Result<Vec<_>, _>>();
        let fold = |whole, start, operator| {
            items(whole)?
                .into_iter()
                .try_fold(Integer::new(start, None), |all, item| all.binary(operator, item, language))
        };
        Ok(Some(match (name, &self.template[..], &self.arguments[..]) {
            ("X" | "Underscore", [], []) => Answer::keep(),
            ("NumThreadsPerWarp", [], []) => 32.into(),
            ("NumThreadsPerWarpGroup", [], []) => 128.into(),
            ("int", [], [value]) if is_python => value.integer()?.into(),
            ("tuple", [], [whole]) if is_python && written == name => Answer::tuple(whole.clone().into_items()?)?,
            ("len", [], [whole]) if !whole.is_layout() => (whole.clone().into_items()?.len() as i64).into(),
            ("sum", [], [whole]) if is_python => Answer::Number(fold(whole, 0, "+")?),
            ("prod", [], [whole]) if is_python => Answer::Number(fold(whole, 1, "*")?),
            ("max" | "min", [], [whole]) if is_python => {
                let values = items(whole)?.into_iter().map(|item| item.value);
                return Ok(if name == "max" { values.max() } else { values.min() }.map(Answer::from));
            }
            ("abs", [], [value]) => {
                Answer::Number(value.number()?.unary(if value.integer()? < 0 { "-" } else { "+" }, language)?)
            }
            ("is_same", [a @ (Answer::Type(_) | Answer::Word(_)), b], []) => {
                Answer::Number(Integer::boolean(a.equals(b)?))
            }
            ("static_cast", [target], [value]) => cast(value.clone(), target, language)?,
            ("decltype", [], [value]) => return Ok(type_of(value)),
            (_, _, [value]) if self.is_method && IDLE_MEMBERS.contains(&name) => value.clone(),
            (_, template, arguments) => match (element_named(name), find(&WORDS, name), template, arguments) {
                (Some(element), _, [], []) => Answer::Type(element),
                (Some(element), _, [], [value]) if !self.is_method => {
                    cast(value.clone(), &Answer::Type(element), language)?
                }
                (_, Some(word), ..) if !self.is_method => Answer::Word(word),
                _ => return Ok(None),
            },
        }))
    }

    /// The type of the result, if it follows from those of the arguments.
    fn width(&self) -> Option<Width> {
        let widths = self.arguments.iter().filter_map(|argument| argument.number().ok()?.width);
        match self.name {
            "sizeof" if self.language.has_semicolons() => element_named("size_t")?.width,
            "max" | "min" | "ceil_div" | "round_up" => {
                widths.filter(|width| *width != Width::BOOL).reduce(Width::common)
            }
            _ => None,
        }
    }

    fn of_cute(self, setting: &mut Setting, budget: &mut Budget) -> Result<Option<Answer>, Error> {
        let Ordered { language, written, name, is_method, is_dsl, .. } = self;
        let [mut template, mut arguments] =
            [self.template, self.arguments].map(|all| all.into_iter().map(Answer::untyped).collect::<Vec<_>>());
        match (name, &template[..], &arguments[..]) {
            ("same", [], [_]) => return Ok(arguments.pop()),
            // A quoted text is read already. The function `parse` is that of tiled-strided layouts.
            ("parse", ..) if is_method => return Ok(arguments.pop()),
            // MLIR's types hold their value, and C++'s `size_v` its operand.
            ("same" | "tensor" | "tile" | "make_swizzle", [_], []) => return Ok(template.pop()),
            // This one is Python's own.
            ("slice", [], [a, b]) if language == Language::Python && a.integer().and(b.integer()).is_ok() => {
                return Ok(None);
            }
            ("tensor", _, [whole]) => {
                let mode = functions::item(whole.layout()?.into(), Answer::List(template).into_term()?)?;
                return Ok(Some(match whole.tensor() {
                    Some(tensor) => Tensor { layout: mode.layout()?, ..tensor }.into(),
                    None => mode,
                }));
            }
            // CuTe DSL counts from the end as Python does.
            ("group", [], [whole, bounds @ ..]) if is_dsl && whole.is_layout() && matches!(bounds.len(), 1 | 2) => {
                let rank = whole.layout()?.rank() as i64;
                arguments.resize(3, rank.into());
                for bound in &mut arguments[1..] {
                    *bound = bound.integer().map(|own| if own < 0 { own + rank } else { own })?.into();
                }
            }
            _ if has(dsl::HELPERS, name) => return dsl::helper(name, &arguments, budget),
            (_, [_], []) if ON_A_MODE.contains(&name) => arguments.append(&mut template),
            ("recast_layout" | "recast", [Answer::Type(_), Answer::Type(_)], [_]) => {
                template.reverse();
                template.append(&mut arguments);
                return functions::call("recast_layout", template, budget);
            }
            // In Rust, an atom's parameter is its element. In C++, it is what one thread moves.
            (_, [_, ..], []) if self.is_rust && functions::is_copy(name) => {
                return functions::copy_of_elements(name, template);
            }
            ("append" | "prepend", [], [_, _, _]) if is_dsl => {
                // C++ has the rank first.
                arguments.rotate_right(1);
            }
            _ if has(dsl::OPERATIONS, name) => return dsl::atom(name, &arguments, budget),
            _ => {}
        }
        if ON_A_MODE.contains(&name) && matches!(arguments[..], [_] | [_, _]) {
            let whole = arguments.remove(0);
            let whole = match whole.tensor() {
                Some(tensor) if setting.dialect != super::Dialect::Own => tensor.own_layout().into(),
                _ => whole.without_offset(),
            };
            let path = arguments
                .pop()
                .or_else(|| (!template.is_empty()).then(|| Answer::List(core::mem::take(&mut template))));
            arguments.push(match path {
                Some(path) => functions::item(whole, path.into_term()?)?,
                None => whole,
            });
        }
        let place = usize::from(is_method);
        arguments.splice(place..place, template);
        // The crate's methods and CuTe DSL have a tuple first, and C++ has it last.
        let is_tuple_first =
            is_method || is_dsl || written == "slice_" || matches!(arguments[..], [_, Answer::List(_)]);
        if is_tuple_first
            && ["get", "select", "slice", "dice"].contains(&name)
            && arguments.len() == 2
            && !arguments[0].is_layout()
        {
            return functions::call(&format!("tuple_{name}"), arguments, budget);
        }
        setting.on_tensors(name, arguments, budget)
    }
}
