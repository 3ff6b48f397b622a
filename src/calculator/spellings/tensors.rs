//! The calls on tensors and pointers. A tensor keeps its start and its element through each.

use super::dialect::{Dialect, Setting};
use super::has;
use crate::calculator::answer::{Answer, Instruction, Kind, refuse};
use crate::calculator::functions::{self, Tma, leaves, pinned, swizzle_of_elements};
use crate::calculator::run::budget::Budget;
use crate::calculator::tensor::{Form, Pointer, Tensor};
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{format, vec, vec::Vec};

pub const NAMES: &str = "E make_ptr data iterator element_type value_type counting_iterator recast_ptr DescriptorIterator \
    make_fragment make_tensor_like make_rmem_tensor_like allocate allocate_tensor get_tensor as_position_independent_swizzle_tensor SmemAllocator size_in_bytes make_tma_atom \
    make_tiled_tma_atom get_tma_tensor tma_partition";
/// These give a view of the same elements.
const SAME_START: &str = "coalesce composition compose filter filter_zeros flat_divide flatten group logical_divide then tile \
    tiled_divide with_shape zipped_divide retile take append prepend";
const SLICING: &str = "local_tile local_partition partition_a partition_b partition_c partition_s partition_d";

/// Zeros, nested like this shape.
fn origin(shape: &DynTerm) -> Result<DynTerm, Error> {
    shape.items().map_or(Ok(0.into()), |modes| DynTerm::new(modes.iter().map(origin).collect::<Result<Vec<_>, _>>()?))
}

fn element_of(value: Option<&Answer>) -> Option<super::Element> {
    if let Some(Answer::Type(element)) = value { Some(*element) } else { None }
}

impl Setting {
    /// The functions that only tensors and pointers have.
    pub fn of_memory(
        &mut self,
        name: &str,
        template: &[Answer],
        arguments: &[Answer],
        budget: &mut Budget,
    ) -> Result<Option<Answer>, Error> {
        let (tensor, element) = (arguments.first().and_then(Answer::tensor), element_of(template.first()));
        let owning = |layout, element| Tensor { element, ..Tensor::whole(layout) };
        Ok(Some(match (name, arguments, tensor) {
            ("E", [], _) if !template.is_empty() => {
                let axes = template.iter().rev().map(|axis| Ok(format!("@{}", axis.integer()?)));
                Answer::Term(format!("1{}", axes.collect::<Result<Vec<_>, Error>>()?.concat()).parse()?)
            }
            ("smem_ptr_flag_bits", [], _) if template.len() == 1 => {
                Pointer { bits: template[0].clone().into_term()?.to_typed()?, ..Pointer::default() }.into()
            }
            ("make_composed_layout", _, _)
                if matches!([template, arguments].concat()[..], [_, Answer::Pointer(_), _]) =>
            {
                let tensor = functions::chain([template, arguments].concat())?.tensor();
                return Ok(tensor.map(|tensor| Tensor { form: Form::Unplaced, ..tensor }.into()));
            }
            ("make_ptr", [Answer::Type(element), ..], _) => Pointer::to(Some(*element)).into(),
            ("layout_a", [_], Some(tensor)) if tensor.form == Form::Unplaced => {
                return Ok(tensor.pointer()?.swizzle.map(Answer::from));
            }
            ("DescriptorIterator", [], _) => Pointer::default().into(),
            ("same_pointer" | "align", [Answer::Pointer(pointer), ..], _) => {
                element.map_or(Ok(pointer.clone()), |own| pointer.clone().recast(own))?.into()
            }
            ("same_pointer", [_], _) if element.is_some() => Pointer::to(element).into(),
            ("counting_iterator", [_, ..], _) => {
                let start = if let [only] = arguments { only.clone() } else { Answer::tuple(arguments.into())? };
                Pointer { start: Some(start.into_term()?), ..Pointer::to(element) }.into()
            }
            ("recast_ptr", [Answer::Pointer(pointer), rest @ ..], _) => {
                let pointer = element
                    .or(element_of(rest.get(1)))
                    .map_or(Ok(pointer.clone()), |own| pointer.clone().recast(own))?;
                let given = rest.first().and_then(|own| own.clone().into_term().ok()).filter(DynTerm::is_swizzle);
                Pointer {
                    swizzle: if self.dialect == Dialect::Dsl { given } else { pointer.swizzle.clone() },
                    ..pointer
                }
                .into()
            }
            ("data" | "iterator", [_], Some(tensor)) => tensor.pointer()?.into(),
            ("element_type" | "value_type", [whole], tensor) if whole.is_layout() => {
                Answer::Type(tensor.unwrap_or(Tensor::whole(whole.layout()?)).element()?)
            }
            ("make_tensor", [_, ..], _) => {
                let (pointer, rest) = match arguments {
                    [Answer::Pointer(pointer), rest @ ..] => (pointer.clone(), rest),
                    _ => (Pointer::to(element), arguments),
                };
                let layout = match rest {
                    [only] if only.is_layout() => Some(only.clone()),
                    _ => self.call("make_layout", rest.iter().cloned().map(Answer::untyped).collect(), budget)?,
                };
                return layout.map(|layout| Tensor::new(&pointer, &layout).map(Answer::from)).transpose();
            }
            ("make_identity_tensor", [shape], _) => {
                let layout = functions::call("identity", vec![shape.clone().untyped()], budget)?
                    .map(|own| own.layout())
                    .transpose()?;
                return layout
                    .map(|layout| Ok(Tensor { start: origin(&layout.shape())?, ..Tensor::whole(layout) }.into()))
                    .transpose();
            }
            ("make_fragment", [layout, element], _) => {
                let own = if layout.is_layout() { layout.layout()? } else { pinned(&layout.layout()?)? };
                owning(own, element_of(Some(element))).into()
            }
            ("SmemAllocator", [], _) => Answer::Word("an allocator"),
            ("allocate", [Answer::Word("an allocator"), storage @ Answer::Struct(_), ..], _) => storage.clone(),
            ("get_tensor", [Answer::Pointer(pointer), layout, swizzle @ ..], _) if swizzle.len() <= 1 => {
                let swizzle =
                    swizzle.first().map(|own| own.clone().into_term()).transpose()?.filter(DynTerm::is_swizzle);
                Tensor::new(&Pointer { swizzle, ..pointer.clone() }, layout)?.into()
            }
            ("as_position_independent_swizzle_tensor", [_], Some(tensor)) => {
                Tensor { has_pointer_swizzle: false, ..tensor }.into()
            }
            ("allocate_tensor", [_, Answer::Type(element), layout, rest @ ..], _) => {
                let swizzle = rest.get(1).map(|own| own.clone().into_term()).transpose()?.filter(DynTerm::is_swizzle);
                Tensor::new(&Pointer { swizzle, ..Pointer::to(Some(*element)) }, layout)?.into()
            }
            (
                "make_tensor_like" | "make_rmem_tensor_like" | "make_fragment_like",
                [_] | [_, Answer::Type(_)],
                tensor,
            ) if tensor.is_some() || arguments.len() == 2 => {
                let tensor = tensor.map_or_else(|| arguments[0].layout().map(Tensor::whole), Ok)?;
                // CuTe DSL orders a tensor's first mode by its strides too, and a tensor of coordinates by columns.
                let keeps_first =
                    name == "make_fragment_like" && (self.dialect != Dialect::Dsl || arguments[0].tensor().is_none());
                let function = if keeps_first { name } else { "make_layout_like" };
                let source = match leaves(&tensor.layout)?.iter().any(|(_, stride)| stride.is_none()) {
                    true if self.dialect == Dialect::Dsl => pinned(&DynLayout::column_major(&tensor.layout)?)?,
                    _ => self.as_ordered(&tensor)?,
                };
                let Some(layout) = self.call(function, vec![source.into()], budget)? else {
                    return Ok(None);
                };
                owning(layout.layout()?, element.or(element_of(arguments.get(1))).or(tensor.element)).into()
            }
            ("recast" | "recast_tensor", [_, rest @ ..], Some(tensor)) if template.len() + rest.len() == 1 => {
                let Some(new) = element.or(element_of(rest.first())) else { return Ok(None) };
                let layout = tensor.own_layout().recast_by(new.bits, tensor.element()?.bits)?;
                Tensor { form: tensor.form, ..Tensor::new(&tensor.pointer()?.recast(new)?, &layout.into())? }.into()
            }
            ("domain_offset", [coord, whole], None) | ("domain_offset", [whole, coord], Some(_))
                if whole.tensor().is_some() =>
            {
                return whole
                    .tensor()
                    .map(
                        |tensor| Ok(Tensor { form: Form::Part, ..tensor.shifted(&coord.clone().into_term()?)? }.into()),
                    )
                    .transpose();
            }
            ("slice", [whole, coord], _)
                if whole.tensor().is_some() || whole.is_layout() && self.dialect != Dialect::Own =>
            {
                self.slice(whole, coord)?
            }
            ("slice", [coord, whole], _)
                if whole.tensor().is_some() || whole.is_layout() && self.dialect != Dialect::Own =>
            {
                self.slice(whole, coord)?
            }
            ("size_in_bytes", [Answer::Type(element), layout], _) => {
                let bits = self.cosize(&layout.layout()?)?.integer()?.checked_mul(element.bits as i64);
                return Ok(bits.map(|bits| (bits / 8).into()));
            }
            ("make_tma_atom" | "make_tiled_tma_atom", [Answer::Word("a copy by TMA"), global, tile, tiler, ..], _) => {
                let global = global.tensor().map_or_else(|| global.layout().map(Tensor::whole), Ok)?;
                let tile = match (tile.layout()?.parts(), self.dialect) {
                    // CuTe DSL takes this swizzle for one of bytes.
                    (Some((swizzle, _, inner)), Dialect::Dsl) => {
                        inner.then(swizzle_of_elements(&swizzle, global.element()?.bits)?)?
                    }
                    _ => tile.layout()?,
                };
                let tma = Tma::new(&global, &tile, tiler)?;
                let coordinates = tma.tensor(&global.layout.shape())?.into();
                if name == "make_tma_atom" {
                    Answer::Tma(tma)
                } else {
                    Answer::List(vec![Answer::Tma(tma), coordinates])
                }
            }
            ("get_tma_tensor", [Answer::Tma(tma), shape], _) => tma.tensor(&shape.clone().into_term()?)?.into(),
            ("tma_partition", [Answer::Tma(tma), cluster @ .., shared, global], _) => {
                let (Some(shared), Some(global)) = (shared.tensor(), global.tensor()) else { return Ok(None) };
                let [shared, global] = match cluster {
                    [] => tma.partition(&0.into(), &DynLayout::new(1, 0)?, [shared, global])?,
                    [block, cluster] => tma.partition(block, &cluster.layout()?, [shared, global])?,
                    _ => return Ok(None),
                }
                .map(|own| Answer::from(Tensor { form: Form::Part, ..own }));
                Answer::List(if self.dialect == Dialect::Dsl { vec![shared, global] } else { vec![global, shared] })
            }
            _ => return Ok(None),
        }))
    }

    fn slice(&mut self, whole: &Answer, coord: &Answer) -> Result<Answer, Error> {
        match self.apply(whole.clone(), vec![coord.clone()])? {
            slice if slice.is_layout() => Ok(slice),
            _ => Ok(whole.layout()?.slice(coord.clone().into_term()?)?.into()),
        }
    }

    /// One of our functions, on arguments among which there may be a tensor.
    pub fn on_tensors(
        &mut self,
        name: &str,
        mut arguments: Vec<Answer>,
        budget: &mut Budget,
    ) -> Result<Option<Answer>, Error> {
        let place = arguments.iter().position(Answer::is_layout);
        let source = place.and_then(|place| arguments[place].tensor());
        let is_atom = self.dialect == Dialect::Cpp && name.starts_with("Layout_") && name.contains("_SW");
        if let ([Answer::Instruction(mma), tensor], true) =
            (&arguments[..], self.dialect != Dialect::Own && name.contains("fragment_"))
            && let Some(fragment) = self.factor(name, mma, tensor, budget)?
        {
            return Ok(Some(Tensor::whole(fragment).into()));
        }
        // CuTe DSL does not flatten beneath a swizzle.
        if let (Dialect::Dsl, "flatten", [layout]) = (self.dialect, name, &arguments[..])
            && layout.layout().is_ok_and(|layout| layout.parts().is_some())
            && !source.as_ref().is_some_and(|tensor| tensor.has_pointer_swizzle)
        {
            return Ok(arguments.pop());
        }
        let element = element_of(arguments.first());
        let slices = has(SLICING, name);
        if name != "tuple" {
            for argument in &mut arguments {
                *argument = match argument.tensor() {
                    Some(tensor) if slices => Answer::Part(tensor.layout, tensor.start),
                    Some(tensor) if name == "get" => tensor.plain(),
                    Some(tensor) => tensor.layout.into(),
                    None => continue,
                };
            }
        }
        let (dealer, whole) =
            (arguments.first().filter(|_| slices).cloned(), place.map(|place| arguments[place].clone()));
        let Some(answer) = self.call(name, arguments, budget)? else { return Ok(None) };
        Ok(Some(match source {
            _ if !answer.is_layout() => answer,
            _ if is_atom => {
                Tensor { form: Form::Unplaced, has_pointer_swizzle: true, element, ..Tensor::whole(answer.layout()?) }
                    .into()
            }
            source if slices => {
                let source =
                    source.map_or_else(|| whole.as_ref().unwrap_or(&answer).layout().map(Tensor::whole), Ok)?;
                let mut part = self.part_of(&source, answer)?;
                if let (Some(Answer::Instruction(dealer)), Some(_), None) =
                    (dealer, source.layout.parts(), part.layout.parts())
                {
                    part.thread_strides = self.thread_strides(name, dealer, &source, budget)?;
                }
                part.into()
            }
            Some(source)
                if has(SAME_START, name)
                    || source.form == Form::Unplaced
                        && (name.contains("tile_to") || name.ends_with("_product") || name == "select") =>
            {
                Tensor { layout: answer.layout()?, ..source }.into()
            }
            _ if name.contains("fragment") && self.dialect != Dialect::Own && name != "make_fragment_like" => {
                Tensor::whole(answer.layout()?).into()
            }
            _ => answer,
        }))
    }

    /// The magnitudes of the strides in which the parts of the first and of the last thread differ.
    fn thread_strides(
        &mut self,
        name: &str,
        dealer: Instruction,
        source: &Tensor,
        budget: &mut Budget,
    ) -> Result<Vec<i64>, Error> {
        let threads = Answer::Term(dealer.shares[0].layout.clone()).layout()?.mode(0)?.size()? as i64;
        let mut strides = Vec::new();
        for thread in [0, threads - 1] {
            let dealer = Answer::Instruction(Instruction { thread: Some(thread.into()), ..dealer.clone() });
            let Some(part) = functions::call(name, vec![dealer, source.layout.clone().into()], budget)? else {
                continue;
            };
            strides.push(leaves(&self.part_of(source, part)?.layout)?);
        }
        let [first, last] = &strides[..] else { return Ok(Vec::new()) };
        let differing = first.iter().zip(last).filter(|(first, last)| first != last);
        Ok(differing.flat_map(|(first, last)| [first.1, last.1]).flatten().map(i64::saturating_abs).collect())
    }

    /// CuTe's fragment of A or of B, for a swizzled tensor or a wgmma's descriptors.
    fn factor(
        &mut self,
        name: &str,
        mma: &Instruction,
        tensor: &Answer,
        budget: &mut Budget,
    ) -> Result<Option<DynLayout>, Error> {
        let (Kind::TiledMma, Some((verb, matrix @ ("a" | "b")))) = (&mma.kind, name.split_once("_fragment_")) else {
            return Ok(None);
        };
        let part = match verb {
            "make" => Some(tensor.clone()),
            _ => {
                let mma = Instruction { thread: mma.thread.clone().or(Some(0.into())), ..mma.clone() };
                self.on_tensors(&format!("partition_{matrix}"), vec![Answer::Instruction(mma), tensor.clone()], budget)?
            }
        };
        let Some(part) = part.and_then(|part| part.tensor()).filter(|part| part.layout.rank() >= 3) else {
            return Ok(None);
        };
        if part.layout.mode(0)?.size()? < 64 {
            let source = self.as_ordered(&part)?;
            return self.call("make_fragment_like", vec![source.into()], budget)?.map(|own| own.layout()).transpose();
        }
        // A descriptor stands for one instruction's tile, whose k is 32 bytes, and its steps count 16 bytes.
        let Some(k) = mma.atom_shape.as_ref().and_then(|shape| shape.items()?.last()?.as_integer()).filter(|k| *k >= 2)
        else {
            return Ok(None);
        };
        if part.layout.parts().is_some() && !part.has_pointer_swizzle {
            return refuse(
                ErrorKind::NotRepresentable,
                format_args!("{name}: a wgmma takes a tensor whose swizzle is in its pointer"),
            );
        }
        Ok(Some(pinned(&part.own_layout().upcast(k / 2)?.replace(0, DynLayout::new(1, 0)?)?)?))
    }
}
