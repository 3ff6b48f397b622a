//! Where C++ CuTe or CuTe DSL gives another answer than this crate, this gives theirs, or a note that says so.

use crate::calculator::answer::{Answer, refuse};
use crate::calculator::functions::{self, leaves, pinned, restrided, settled};
use crate::calculator::run::budget::Budget;
use crate::calculator::tensor::{Form, Tensor};
use crate::dynamic::call::apply;
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::symbolic::operations as op;
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// This crate, its notation and PyCuTe.
    Own,
    Cpp,
    Dsl,
}

pub struct Setting {
    pub dialect: Dialect,
    /// Whether CuTe knows some integers of the arguments only at run time.
    pub is_dynamic: bool,
    pub notes: Vec<&'static str>,
}

const UNIT: &str = "CuTe may give an extent of 1 another stride here. The offsets are the same";
const NESTING: &str = "with integers that it knows only at run time, CuTe may merge or nest these modes otherwise. The offsets are the same";
const ORDER: &str = "CuTe puts the strides that it knows only at run time last, so its order of these modes may differ";
const TIES: &str = "CuTe gives tied modes the same stride, so that they overlap. Here they follow each other";
const CARRY: &str =
    "CuTe moves a part of this offset out of the swizzle, which is right only if no bit carries. Here it stays inside";
const SIGNS: &str = "as in CuTe, this slice has strides in place of its swizzle. CuTe may split its modes further. The offsets are the same";
const COSIZE: &str = "this is CuTe's cosize, which leaves out the swizzle and the offset. The layout reaches further";

/// These work out new strides, and CuTe gives 0 to an extent of 1.
const PINNING: &str = "logical_divide zipped_divide tiled_divide flat_divide tile local_tile local_partition logical_product \
    zipped_product tiled_product flat_product blocked_product raked_product complement make_ordered_layout make_layout_like \
    partition_a partition_b partition_c partition_s partition_d retile fragment_c make_fragment_c";
/// What these give depends on the values of the integers, which CuTe must know to simplify.
const SIMPLIFYING: &str = "coalesce filter complement composition compose with_shape right_inverse left_inverse logical_product \
    zipped_product tiled_product flat_product blocked_product raked_product";
const ORDERING: &str =
    "make_layout_like make_fragment_like make_fragment_a make_fragment_b partition_fragment_a partition_fragment_b";

fn has_free_unit(layout: &DynLayout) -> bool {
    pinned(layout).is_ok_and(|own| own != *layout)
}

/// CuTe leaves a swizzled layout as it is if the coordinate is all `_`.
fn keeps_all(source: &Tensor, slice: &Answer) -> bool {
    source.layout.parts().is_some() && slice.layout().is_ok_and(|layout| layout == source.layout)
}

fn has_ties(mut keys: Vec<i64>) -> bool {
    keys.sort_unstable();
    keys.windows(2).any(|pair| pair[0] == pair[1])
}

/// CuTe's `ceil_div`. Modes that the tiler lacks stay, and CuTe DSL divides a whole mode by an integer.
fn ceil_div(shape: &DynTerm, tiler: &DynTerm, dialect: Dialect) -> Result<DynTerm, Error> {
    match (shape.items(), tiler.items()) {
        (Some(modes), Some(parts)) if parts.len() <= modes.len() => {
            let parts = parts.into_iter().chain(core::iter::repeat(1.into()));
            let counts = modes.iter().zip(parts).map(|(mode, part)| ceil_div(mode, &part, dialect));
            DynTerm::new(counts.collect::<Result<Vec<_>, _>>()?)
        }
        (Some(_), None) if dialect == Dialect::Dsl && tiler.as_integer().is_some() => {
            DynTerm::ceil_div(DynLayout::column_major(shape)?.size()?, tiler)
        }
        _ => DynTerm::ceil_div(shape, tiler),
    }
}

impl Setting {
    /// One of our functions, on layouts and parts.
    pub fn call(
        &mut self,
        name: &str,
        mut arguments: Vec<Answer>,
        budget: &mut Budget,
    ) -> Result<Option<Answer>, Error> {
        if self.dialect == Dialect::Own {
            return functions::call(name, arguments, budget);
        }
        budget.spend(256 * arguments.iter().map(Answer::weight).sum::<usize>())?;
        let layouts: Vec<_> =
            arguments.iter().filter(|own| own.is_layout()).map(Answer::layout).collect::<Result<_, _>>()?;
        let rounds_up = self.dialect == Dialect::Dsl || self.is_dynamic;
        let own = match (name, &mut arguments[..]) {
            ("ceil_div", [Answer::Term(shape), Answer::Term(tiler)]) if layouts.is_empty() => {
                return ceil_div(shape, tiler, self.dialect).map(|counts| Some(counts.into()));
            }
            ("cosize", [whole]) if layouts.iter().any(|layout| layout.parts().is_some()) => {
                return self.cosize(&whole.layout()?).map(Some);
            }
            ("tile_to_shape", [_, _] | [_, _, Answer::Word("LayoutLeft")]) if rounds_up => {
                arguments.truncate(2);
                "tile_to_cover"
            }
            ("tile_to_shape", [_, _, _]) if rounds_up => "tile_to_cover_ordered",
            ("blocked_product" | "raked_product", [block, pattern]) if layouts.len() == 2 => {
                let rank = layouts[0].rank().max(layouts[1].rank());
                for (own, layout) in
                    [block, pattern].into_iter().zip(&layouts).filter(|(_, layout)| layout.rank() < rank)
                {
                    *own = layout.append_to_rank(rank, DynLayout::new(1, 0)?)?.into();
                }
                name
            }
            _ => name,
        };
        self.add_notes(name, &arguments, &layouts)?;
        let is_compact =
            name == "make_layout" && layouts.is_empty() && matches!(arguments[..], [_] | [_, Answer::Word(_)]);
        let keeps_last_mode = name == "complement" && arguments.len() == 1;
        let answer = functions::call(own, arguments, budget)?;
        let Some(result) = answer.as_ref().filter(|answer| answer.is_layout()) else { return Ok(answer) };
        let (mut layout, start) = result.clone().into_part()?;
        if keeps_last_mode {
            layout = layout.coalesce()?;
        }
        if name == "raked_product" && self.dialect == Dialect::Dsl {
            layout = layout.coalesce_by(alloc::vec![1; layout.rank()])?;
        }
        if name == "coalesce" && layout.size() == Ok(1) {
            layout = pinned(&layout)?;
        }
        let is_pinning = is_compact || super::has(PINNING, name);
        if layouts.iter().any(has_free_unit) && (is_pinning || name.contains("tile_to"))
            || self.is_dynamic && is_compact && has_free_unit(&layout)
        {
            self.notes.push(UNIT);
        } else if is_pinning {
            // A dynamic extent of 1 keeps its stride.
            self.notes.extend((self.is_dynamic && has_free_unit(&layout)).then_some(UNIT));
            layout = pinned(&layout)?;
        } else if super::has(SIMPLIFYING, name)
            && name != "coalesce"
            && leaves(&layout)?.iter().any(|(extent, _)| *extent == 1)
        {
            self.notes.push(UNIT);
        }
        Ok(Some(if let Answer::Part(..) = result { Answer::Part(layout, start) } else { layout.into() }))
    }

    fn add_notes(&mut self, name: &str, arguments: &[Answer], layouts: &[DynLayout]) -> Result<(), Error> {
        let is_nested = layouts.first().is_some_and(|layout| {
            layout.depth() > 1 || arguments.get(1).is_some_and(|tiler| tiler.integer().is_ok() || tiler.is_layout())
        });
        let divides = name.ends_with("_divide") || name == "local_tile";
        if self.is_dynamic && (super::has(SIMPLIFYING, name) || divides && is_nested) {
            self.notes.push(NESTING);
        }
        let keys = match (name, arguments, layouts) {
            ("make_ordered_layout", [_, order], _) | ("tile_to_shape", [_, _, order @ Answer::Term(_)], _) => {
                let order = DynTerm::tuple_flatten([order.clone().into_term()?])?.items().unwrap_or_default();
                order.iter().filter_map(DynTerm::as_integer).collect()
            }
            (_, _, [layout]) if super::has(ORDERING, name) => {
                self.notes.extend(self.is_dynamic.then_some(ORDER));
                leaves(layout)?
                    .into_iter()
                    .filter_map(|(extent, stride)| {
                        stride.filter(|stride| extent > 1 && (*stride != 0 || name != "make_layout_like"))
                    })
                    .collect()
            }
            _ => Vec::new(),
        };
        self.notes.extend(has_ties(keys).then_some(TIES));
        Ok(())
    }

    pub fn cosize(&mut self, layout: &DynLayout) -> Result<Answer, Error> {
        let inner = core::iter::successors(Some(layout.clone()), |own| own.parts().map(|parts| parts.2)).last();
        let cosize = inner.as_ref().unwrap_or(layout).cosize()?;
        self.notes.extend(layout.cosize().is_ok_and(|own| own > cosize).then_some(COSIZE));
        Ok((cosize as i64).into())
    }

    /// The part of `source` that a slice has given.
    pub fn part_of(&mut self, source: &Tensor, part: Answer) -> Result<Tensor, Error> {
        let (layout, start) = part.into_part()?;
        let form = if source.form == Form::Unplaced { Form::Unplaced } else { Form::Part };
        let part = Tensor { layout, start, form, ..source.clone() };
        if self.dialect == Dialect::Own || part.has_pointer_swizzle || part.layout.parts().is_none() {
            return Ok(part);
        }
        let Some((layout, moved)) = settled(&part.layout)? else {
            self.notes.push(CARRY);
            return Ok(part);
        };
        self.notes.extend(layout.parts().is_none().then_some(SIGNS));
        Ok(Tensor { layout, start: apply::<op::Add, _>(&[&part.start, &moved])?, ..part })
    }

    /// `value(coord)`.
    pub fn apply(&mut self, value: Answer, coord: Vec<Answer>) -> Result<Answer, Error> {
        let source = match value.tensor() {
            Some(tensor) => tensor,
            None if self.dialect != Dialect::Own && value.is_layout() => {
                let source = Tensor::whole(value.layout()?);
                return match functions::apply(value, coord)? {
                    slice if slice.is_layout() && keeps_all(&source, &slice) => Ok(slice),
                    slice if slice.is_layout() => Ok(self.part_of(&source, slice)?.layout.into()),
                    offset => Ok(offset),
                };
            }
            None => return functions::apply(value, coord),
        };
        match functions::apply(Answer::Part(source.layout.clone(), source.start.clone()), coord)? {
            part @ Answer::Part(..) if keeps_all(&source, &part) => Ok(source.into()),
            part @ Answer::Part(..) => Ok(self.part_of(&source, part)?.into()),
            offset if source.form == Form::Unplaced => refuse(
                ErrorKind::NotRepresentable,
                format_args!(
                    "C++ applies this layout's swizzle of bytes to an index of elements, which is no offset. In a tensor the element is at {offset}"
                ),
            ),
            offset => Ok(offset),
        }
    }

    /// The layout whose strides are in the order that CuTe sees: those that depend on the thread are last.
    pub fn as_ordered(&mut self, tensor: &Tensor) -> Result<DynLayout, Error> {
        let layout = tensor.layout.parts().map_or_else(|| tensor.layout.clone(), |parts| parts.2);
        let has_signs = leaves(&layout)?.iter().any(|(_, stride)| stride.is_some_and(|stride| stride < 0));
        self.notes.extend((has_signs || !tensor.thread_strides.is_empty()).then_some(ORDER));
        let mut last = 1_i64 << 40;
        restrided(&layout, &mut |_, stride| match stride.as_integer() {
            Some(own) if tensor.thread_strides.contains(&own.saturating_abs()) => {
                last += 1;
                last.into()
            }
            _ => stride,
        })
    }
}
