//! The calculator's functions on atoms, tiled MMAs and tiled copies. They call the operations that the types do.

use super::{Answer, answer, term};
use crate::atom::*;
use crate::dynamic::call::{apply, build};
use crate::dynamic::{DynLayout, DynTerm};
use crate::engine::Num;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::form::Form;
use crate::notation::Syntax;
use crate::picture::Picture;
use crate::symbolic::{Repr, operations as op};
use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

pub const NAMES: [&str; 17] = [
    "copy_atom",
    "layout_c",
    "layout_dst",
    "layout_src",
    "make_tiled_copy",
    "make_tiled_copy_a",
    "make_tiled_copy_b",
    "make_tiled_copy_c",
    "make_tiled_mma",
    "partition_a",
    "partition_b",
    "partition_c",
    "partition_d",
    "partition_s",
    "retile",
    "shape_mnk",
    "thr_id",
];

macro_rules! mma_forms {
    ($($needs:tt $Name:ident $sm:tt $shape:tt $threads:tt $A:tt $B:tt $C:tt $text:tt $class:tt $a:tt $b:tt $c:tt;)*) => {
        /// Each MMA's shape, threads, and layouts of A, B and C, and the bytes of their elements.
        const MMAS: &[(&str, Form, [usize; 3])] = &[$((stringify!($Name), <MmaParts<$Name>>::FORM, sizes::<$Name>())),*];
    };
}

macro_rules! copy_forms {
    ($($Load:ident $Store:ident $suffix:tt $transposed:tt $registers:tt $rows:tt $held:tt;)*) => {
        /// Each copy's layouts of bytes: the source, the target and the reference.
        const COPIES: &[(&str, Form)] = &[
            $((stringify!($Load), <CopyParts<$Load<u8>>>::FORM), (stringify!($Store), <CopyParts<$Store<u8>>>::FORM),)*
            ("SM80_CP_ASYNC_CACHEGLOBAL", <CopyParts<SM80_CP_ASYNC_CACHEGLOBAL<u8>>>::FORM),
            ("SM80_CP_ASYNC_CACHEALWAYS", <CopyParts<SM80_CP_ASYNC_CACHEALWAYS<u8>>>::FORM),
        ];
    };
}

type MmaParts<A> = (
    <A as MmaAtom>::Shape,
    <A as MmaAtom>::Threads,
    <A as MmaAtom>::LayoutA,
    <A as MmaAtom>::LayoutB,
    <A as MmaAtom>::LayoutC,
);
type CopyParts<A> = (<A as CopyAtom>::Source, <A as CopyAtom>::Target, <A as CopyAtom>::Reference);

const fn sizes<Atom: MmaAtom>() -> [usize; 3] {
    [size_of::<Atom::A>(), size_of::<Atom::B>(), size_of::<Atom::C>()]
}

crate::__mma_atoms!(mma_forms);
crate::__matrix_atoms!(copy_forms);

/// The name of every atom.
pub fn atom_names() -> impl Iterator<Item = &'static str> {
    MMAS.iter().map(|row| row.0).chain(COPIES.iter().map(|row| row.0))
}

/// A tile, and the layout from `(thread, value)` to the index in it.
#[derive(Clone)]
pub struct Shares {
    pub name: &'static str,
    pub tile: DynTerm,
    pub layout: DynTerm,
    pub element_bytes: usize,
}

/// An atom, or a tiling of one.
#[derive(Clone)]
pub struct Instruction {
    kind: Kind,
    /// Of A, B and C, or of the source and the target.
    pub shares: Vec<Shares>,
}

#[derive(Clone)]
enum Kind {
    /// With its shape and its threads.
    Mma(DynTerm, DynTerm),
    TiledMma,
    /// With its layouts of bytes.
    Copy(Vec<DynTerm>),
    /// With its retiler.
    TiledCopy(Vec<DynTerm>),
}

fn refuse<T>(kind: ErrorKind, text: impl fmt::Display) -> Result<T, Error> {
    Err(Error::written(kind, text))
}

fn parts(form: &Form) -> Result<Vec<DynTerm>, Error> {
    items(build("atom", &[], |engine, _| Ok(form.tree(engine, Num::from, &mut &[][..])))?)
}

fn items(tuple: DynTerm) -> Result<Vec<DynTerm>, Error> {
    Ok(tuple.items().unwrap_or_else(|| vec![tuple]))
}

const MATRICES: [(&str, [usize; 2]); 3] = [("A", [0, 2]), ("B", [1, 2]), ("C", [0, 1])];

impl Shares {
    fn of(name: &'static str, pair: DynTerm, element_bytes: usize) -> Result<Shares, Error> {
        Ok(Shares { name, tile: DynTerm::tuple_get(&pair, 0)?, layout: DynTerm::tuple_get(&pair, 1)?, element_bytes })
    }

    fn pair(&self) -> [&DynTerm; 2] {
        [&self.tile, &self.layout]
    }
}

/// The atom of this name. A copy's elements are bytes until `copy_atom` says otherwise.
pub fn named(name: &str) -> Option<Result<Instruction, Error>> {
    let mma = MMAS.iter().find(|row| row.0 == name).map(|(_, form, sizes)| {
        let parts = parts(form)?;
        let of_matrix = |index: usize| {
            let (name, tile) = (MATRICES[index].0, DynTerm::tuple_select(&parts[0], MATRICES[index].1)?);
            Ok(Shares { name, tile, layout: parts[2 + index].clone(), element_bytes: sizes[index] })
        };
        let shares = (0..3).map(of_matrix).collect::<Result<_, Error>>()?;
        Ok(Instruction { kind: Kind::Mma(parts[0].clone(), parts[1].clone()), shares })
    });
    mma.or_else(|| COPIES.iter().find(|row| row.0 == name).map(|(_, form)| copy_atom(parts(form)?, 1)))
}

fn copy_atom(bytes: Vec<DynTerm>, size: usize) -> Result<Instruction, Error> {
    let side = |name, layout: &DynTerm| -> Result<_, Error> {
        apply::<op::AtomValues, usize>(&[layout, &size])?;
        let layout: DynLayout = apply::<op::Upcast, _>(&[layout, &size])?;
        // A warp's block is drawn in the rows of 16 bytes that shared memory has.
        let row = (16 / size).clamp(1, layout.cosize()?);
        Ok(Shares {
            name,
            tile: DynTerm::new([row, layout.cosize()? / row])?,
            layout: layout.into(),
            element_bytes: size,
        })
    };
    Ok(Instruction { shares: vec![side("source", &bytes[0])?, side("target", &bytes[1])?], kind: Kind::Copy(bytes) })
}

fn in_bytes(bits: &DynTerm) -> Result<usize, Error> {
    match bits.as_integer() {
        Some(bits @ (8 | 16 | 32 | 64 | 128)) => Ok(bits as usize / 8),
        _ => {
            refuse(ErrorKind::NotRepresentable, format_args!("copy_atom: {bits:.40} is not 8, 16, 32, 64 or 128 bits"))
        }
    }
}

impl Instruction {
    fn tiled_mma(
        &self,
        arrangement: Option<&DynTerm>,
        permutation: Option<&DynTerm>,
    ) -> Result<Option<Instruction>, Error> {
        let Kind::Mma(shape, threads) = &self.kind else { return Ok(None) };
        // CuTe pads both to three modes.
        let arrangement = crate::notation::layout_or_shape(arrangement.cloned().unwrap_or(1.into()))?;
        let arrangement = arrangement.append_to_rank(arrangement.rank().max(3), DynLayout::new(1, 0)?)?.into();
        let keep = DynTerm::new(..)?;
        let permutation = DynTerm::tuple_append_to_rank(items(permutation.unwrap_or(&keep).clone())?, 3, &keep)?;
        let of_matrix = |(own, (name, modes)): (&Shares, (_, [usize; 2]))| {
            let (atom, tiling) = ([shape, threads, &own.layout], [&arrangement, &permutation]);
            Shares::of(name, apply::<op::MmaShares, _>(&[&atom, &tiling, &modes])?, own.element_bytes)
        };
        let shares = self.shares.iter().zip(MATRICES).map(of_matrix).collect::<Result<_, _>>()?;
        Ok(Some(Instruction { kind: Kind::TiledMma, shares }))
    }

    fn tiled_copy(&self, [tile, layout]: [&DynTerm; 2]) -> Result<Option<Instruction>, Error> {
        let (Kind::Copy(bytes), size) = (&self.kind, self.shares[0].element_bytes) else { return Ok(None) };
        let side = |name, own| {
            Shares::of(name, apply::<op::CopyShares, _>(&[&[tile, layout], &[own, &bytes[2]], &size])?, size)
        };
        let shares = vec![side("source", &bytes[0])?, side("target", &bytes[1])?];
        Ok(Some(Instruction {
            kind: Kind::TiledCopy(items(apply::<op::Retiler, _>(&[layout, &bytes[2], &size])?)?),
            shares,
        }))
    }

    /// The shares of the matrix or the side that a function's name ends in.
    pub fn shares_for(&self, name: &str) -> Option<&Shares> {
        let wanted = match name.rsplit('_').next()? {
            "s" | "src" => "source",
            "d" | "dst" => "target",
            letter => letter,
        };
        self.shares.iter().find(|shares| shares.name.eq_ignore_ascii_case(wanted))
    }

    /// A thread's part of a tensor, and the offset at which it starts.
    fn partition(&self, shares: &Shares, tensor: &DynTerm, thread: &DynTerm) -> Result<Option<DynTerm>, Error> {
        let tensor = crate::notation::layout_or_shape(tensor.clone())?;
        let operands: [&dyn crate::dynamic::AsTree; 3] = [&tensor, &shares.tile, &shares.layout];
        apply::<op::CheckShares, usize>(&[&DynLayout::column_major(&tensor)?, &shares.tile, &shares.layout])?;
        let dealt: DynLayout = match self.kind {
            Kind::TiledMma => apply::<op::MmaPartition, _>(&operands)?,
            Kind::TiledCopy(_) => apply::<op::CopyPartition, _>(&operands)?,
            _ => return Ok(None),
        };
        let shape = DynLayout::column_major(&dealt)?;
        let coord: DynTerm = apply::<op::ShareSlice, _>(&[&shape, thread])?;
        apply::<op::CheckSlice, usize>(&[&shape, &coord])?;
        let (part, offset) = dealt.slice_and_offset(coord)?;
        DynTerm::new([part.into(), DynTerm::from(offset as i64)]).map(Some)
    }

    /// One grid for each matrix or side.
    pub fn picture(&self) -> Result<Picture, Error> {
        let grid = |Shares { name, tile, layout, .. }: &Shares| {
            Ok(Picture::thread_value(layout, tile)?.with_caption(&format!("{name} {tile}: {layout}")))
        };
        self.shares[1..]
            .iter()
            .try_fold(grid(&self.shares[0])?, |picture, shares| Ok(picture.followed_by(grid(shares)?)))
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> =
            self.shares.iter().map(|own| format!("{} {}: {}", own.name, own.tile, own.layout)).collect();
        f.pad(&parts.join("; "))
    }
}

/// `None` if no such function takes these arguments.
pub fn call(name: &str, arguments: &[Syntax<'_>]) -> Result<Option<Answer>, Error> {
    let lower = name.to_ascii_lowercase();
    let ([first, rest @ ..], true) = (arguments, NAMES.contains(&&*lower) || ["layout_a", "layout_b"].contains(&name))
    else {
        return Ok(None);
    };
    let own = match (&*lower, answer(first)?, rest) {
        (_, Answer::Instruction(own), _) => own,
        ("copy_atom", Answer::Term(access), [element]) => {
            let layout: DynTerm = DynLayout::new([1, in_bytes(&access)?], [0, 1])?.into();
            return copy_atom(vec![layout; 3], in_bytes(&term(element)?)?).map(|own| Some(Answer::Instruction(own)));
        }
        (_, Answer::Term(composed), []) if name == "layout_a" || name == "layout_b" => {
            return super::layouts::call(name, vec![composed]).map(Some);
        }
        _ => return Ok(None),
    };
    if let (Some(matrix), [mma]) = (lower.strip_prefix("make_tiled_copy_"), rest) {
        let Answer::Instruction(mma) = answer(mma)? else { return Ok(None) };
        return Ok(mma
            .shares_for(matrix)
            .map(|shares| own.tiled_copy(shares.pair()))
            .transpose()?
            .flatten()
            .map(Answer::Instruction));
    }
    let rest = crate::notation::all(rest.iter().map(term))?;
    Ok(match (&*lower, &own.kind, own.shares_for(&lower), &rest[..]) {
        ("shape_mnk", Kind::Mma(shape, _), _, []) => Some(Answer::Term(shape.clone())),
        ("thr_id", Kind::Mma(_, threads), _, []) => Some(Answer::Term(threads.clone())),
        ("copy_atom", Kind::Copy(bytes), _, [element]) => {
            Some(Answer::Instruction(copy_atom(bytes.clone(), in_bytes(element)?)?))
        }
        ("make_tiled_mma", _, _, [] | [_] | [_, _]) => {
            own.tiled_mma(rest.first(), rest.get(1))?.map(Answer::Instruction)
        }
        ("make_tiled_copy", _, _, [threads, values]) => {
            let [threads, values] = [threads, values].map(|grid| crate::notation::layout_or_shape(grid.clone()));
            let operands: [&dyn crate::dynamic::AsTree; 2] = [&threads?, &values?];
            let (tile, layout) =
                (apply::<op::ThreadValueTile, _>(&operands)?, apply::<op::ThreadValueLayout, _>(&operands)?);
            own.tiled_copy([&tile, &layout])?.map(Answer::Instruction)
        }
        ("retile", Kind::TiledCopy(retiler), _, [fragment]) => {
            apply::<op::CheckRetile, usize>(&[fragment, &retiler[0], &retiler[1]])?;
            Some(Answer::Term(apply::<op::Retiled, _>(&[fragment, &retiler[0], &retiler[1]])?))
        }
        (_, _, Some(shares), []) if lower.starts_with("layout") => Some(Answer::Term(shares.layout.clone())),
        (_, _, Some(shares), [tensor, thread]) if lower.starts_with("partition") => {
            own.partition(shares, tensor, thread)?.map(Answer::Term)
        }
        _ => None,
    })
}
