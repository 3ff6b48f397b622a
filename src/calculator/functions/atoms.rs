//! The calculator's functions on atoms, tiled MMAs and tiled copies. They call the operations that the types do.

use super::integers::{bits, bytes};
use super::tensors;
use crate::atom::{self, *};
use crate::calculator::answer::{Answer, CopyAtom, Instruction, Kind, Shares, refuse, terms};
use crate::dynamic::call::{apply, build};
use crate::dynamic::{AsTree, DynLayout, DynTerm};
use crate::engine::Num;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::form::Form;
use crate::notation::layout_or_shape;
use crate::symbolic::{Repr, operations as op};
use alloc::{vec, vec::Vec};

pub const NAMES: [&str; 35] = [
    "make_fragment_a",
    "make_fragment_b",
    "make_fragment_c",
    "partition_fragment_a",
    "partition_fragment_b",
    "partition_shape_a",
    "partition_shape_b",
    "partition_shape_c",
    "fragment_a",
    "fragment_b",
    "fragment_c",
    "make_layout_tv",
    "tile_size",
    "ThreadValue",
    "copy_atom",
    "get_slice",
    "layout_c",
    "layout_dst",
    "layout_src",
    "make_tiled_copy",
    "make_tiled_copy_a",
    "make_tiled_copy_b",
    "make_tiled_copy_c",
    "make_tiled_copy_d",
    "make_tiled_copy_s",
    "make_tiled_mma",
    "partition_a",
    "partition_b",
    "partition_c",
    "partition_d",
    "partition_s",
    "retile",
    "shape_mnk",
    "thr_id",
    "tile_shape",
];

macro_rules! mma_forms {
    ($($needs:tt $Name:ident $sm:tt $shape:tt $threads:tt $A:tt $B:tt $C:tt $text:tt $class:tt $a:tt $b:tt $c:tt;)*) => {
        /// Each MMA's shape, threads, and layouts of A, B and C.
        const MMAS: &[(&str, Form)] = &[$((stringify!($Name), <MmaParts<$Name>>::FORM)),*];
    };
}

macro_rules! copy_forms {
    ($($Load:ident $Store:ident $suffix:tt $transposed:tt $registers:tt $rows:tt $held:tt;)*) => {
        /// Each copy's layouts of bytes: the source, the target and the reference.
        const COPIES: &[(&str, Form)] = &[
            $((stringify!($Load), <CopyParts<$Load<u8>>>::FORM), (stringify!($Store), <CopyParts<$Store<u8>>>::FORM),)*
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
type CopyParts<A> = (<A as atom::CopyAtom>::Source, <A as atom::CopyAtom>::Target, <A as atom::CopyAtom>::Reference);

crate::__mma_atoms!(mma_forms);
crate::__matrix_atoms!(copy_forms);

/// The copies in which each thread moves one vector of its own, of 16 bytes unless it is told otherwise.
const VECTOR_COPIES: [&str; 3] = ["SM80_CP_ASYNC_CACHEALWAYS", "SM80_CP_ASYNC_CACHEGLOBAL", "UniversalCopy"];
const MATRICES: [(&str, [usize; 2]); 3] = [("A", [0, 2]), ("B", [1, 2]), ("C", [0, 1])];

/// The name of every atom.
pub fn atom_names() -> impl Iterator<Item = &'static str> {
    MMAS.iter()
        .chain(COPIES)
        .map(|row| row.0)
        .chain(VECTOR_COPIES)
        .chain(["UniversalFMA"])
        .chain(super::hopper::FAMILIES.iter().map(|family| family.name))
}

pub fn is_copy(name: &str) -> bool {
    COPIES.iter().any(|row| row.0 == name) || VECTOR_COPIES.contains(&name)
}

fn parts(table: &[(&str, Form)], name: &str) -> Option<Result<Vec<DynTerm>, Error>> {
    let (_, form) = table.iter().find(|row| row.0 == name)?;
    Some(build("atom", &[], |engine, _| Ok(form.tree(engine, Num::from, &mut &[][..]))).map(items))
}

pub fn items(tuple: DynTerm) -> Vec<DynTerm> {
    tuple.items().unwrap_or_else(|| vec![tuple])
}

fn shares(name: &'static str, pair: DynTerm) -> Result<Shares, Error> {
    Ok(Shares { name, tile: DynTerm::tuple_get(&pair, 0)?, layout: DynTerm::tuple_get(&pair, 1)? })
}

fn instruction(kind: Kind, shares: impl IntoIterator<Item = Result<Shares, Error>>) -> Result<Option<Answer>, Error> {
    Ok(Some(Answer::Instruction(Instruction {
        atom_shape: if let Kind::Mma(shape, _) = &kind { Some(shape.clone()) } else { None },
        kind,
        shares: shares.into_iter().collect::<Result<_, _>>()?,
        thread: None,
    })))
}

/// From its shape, its threads, and its layouts of A, B and C.
pub fn mma_atom(parts: &[DynTerm]) -> Result<Option<Answer>, Error> {
    let of_matrix = |((name, modes), layout): ((_, [usize; 2]), &DynTerm)| {
        Ok(Shares { name, tile: DynTerm::tuple_select(&parts[0], modes)?, layout: layout.clone() })
    };
    instruction(Kind::Mma(parts[0].clone(), parts[1].clone()), MATRICES.into_iter().zip(&parts[2..]).map(of_matrix))
}

/// An atom's layouts and the size of its element, in bytes, or in halves of one where an element is that small.
fn in_units(CopyAtom { bytes, element_bits }: &CopyAtom) -> Result<(Vec<DynTerm>, usize), Error> {
    if *element_bits >= 8 {
        return Ok((bytes.clone(), element_bits / 8));
    }
    let halved = |layout: &DynTerm| Ok(layout_or_shape(layout.clone())?.downcast(2)?.into());
    Ok((bytes.iter().map(halved).collect::<Result<_, Error>>()?, 1))
}

fn copy_atom(bytes: Vec<DynTerm>, element_bits: usize) -> Result<Option<Answer>, Error> {
    let atom = CopyAtom { bytes, element_bits };
    let (units, size) = in_units(&atom)?;
    let side = |name, layout: &DynTerm| -> Result<_, Error> {
        apply::<op::AtomValues, usize>(&[layout, &size])?;
        let layout: DynLayout = apply::<op::Upcast, _>(&[layout, &size])?;
        // A warp's block is drawn in the rows of 16 bytes that shared memory has.
        let row = (128 / element_bits).clamp(1, layout.cosize()?);
        Ok(Shares { name, tile: DynTerm::new([row, layout.cosize()? / row])?, layout: layout.into() })
    };
    let sides = [side("source", &units[0]), side("target", &units[1])];
    instruction(Kind::Copy(atom), sides)
}

fn vector(bytes: usize) -> Result<Vec<DynTerm>, Error> {
    Ok(vec![DynLayout::new([1, bytes], [0, 1])?.into(); 3])
}

fn in_bytes(value: &Answer) -> Result<usize, Error> {
    match bits(value)? {
        bits @ (8 | 16 | 32 | 64 | 128) => Ok(bits as usize / 8),
        bits => refuse(ErrorKind::NotRepresentable, format_args!("copy_atom: {bits} is not 8, 16, 32, 64 or 128 bits")),
    }
}

fn element_bits(value: &Answer) -> Result<usize, Error> {
    match bits(value)? {
        bits @ (4 | 8 | 16 | 32 | 64 | 128) => Ok(bits as usize),
        bits => {
            refuse(ErrorKind::NotRepresentable, format_args!("copy_atom: {bits} is not 4, 8, 16, 32, 64 or 128 bits"))
        }
    }
}

/// `Name::<Element, BYTES>::new()`.
pub fn copy_of_elements(name: &str, template: Vec<Answer>) -> Result<Option<Answer>, Error> {
    let width = template.get(1).map_or(Ok(16), bytes)?;
    let whole = || vector(in_bytes(&Answer::from(8 * width.min(1 << 20) as i64))?);
    copy_atom(parts(COPIES, name).unwrap_or_else(whole)?, element_bits(&template[0])?)
}

fn thread_value(threads: &Answer, values: &Answer) -> Result<Shares, Error> {
    let operands: [&dyn AsTree; 2] = [&threads.layout()?, &values.layout()?];
    Ok(Shares {
        name: "tile",
        tile: apply::<op::ThreadValueTile, _>(&operands)?,
        layout: apply::<op::ThreadValueLayout, _>(&operands)?,
    })
}

fn tiled_copy(atom: &CopyAtom, Shares { tile, layout, .. }: &Shares) -> Result<Option<Answer>, Error> {
    let (bytes, size) = &in_units(atom)?;
    let side = |name, own| shares(name, apply::<op::CopyShares, _>(&[&[tile, layout], &[own, &bytes[2]], size])?);
    let sides = [side("source", &bytes[0])?, side("target", &bytes[1])?];
    instruction(
        Kind::TiledCopy(atom.clone(), items(apply::<op::Retiler, _>(&[layout, &bytes[2], size])?)),
        sides.map(Ok),
    )
}

fn tiled_mma(atom: &Instruction, [shape, threads]: [&DynTerm; 2], tiling: &[DynTerm]) -> Result<Option<Answer>, Error> {
    // CuTe pads both to three modes.
    let arrangement = layout_or_shape(tiling.first().cloned().unwrap_or(1.into()))?;
    let arrangement = arrangement.append_to_rank(arrangement.rank().max(3), DynLayout::new(1, 0)?)?.into();
    let keep = DynTerm::new(..)?;
    let permutation = DynTerm::tuple_append_to_rank(items(tiling.get(1).unwrap_or(&keep).clone()), 3, &keep)?;
    let of_matrix = |(own, (name, modes)): (&Shares, (_, [usize; 2]))| {
        shares(
            name,
            apply::<op::MmaShares, _>(&[&[shape, threads, &own.layout], &[&arrangement, &permutation], &modes])?,
        )
    };
    let shares = atom.shares.iter().zip(MATRICES).map(of_matrix).collect::<Result<_, _>>()?;
    Ok(Some(Answer::Instruction(Instruction { kind: Kind::TiledMma, shares, ..atom.clone() })))
}

/// The shares of the matrix or the side that a function's name ends in.
pub fn shares_for<'i>(own: &'i Instruction, name: &str) -> Option<&'i Shares> {
    let wanted = match name.rsplit('_').next()? {
        "s" | "src" => "source",
        "d" | "dst" => "target",
        letter => letter,
    };
    own.shares.iter().find(|shares| shares.name.eq_ignore_ascii_case(wanted))
}

/// A thread's part of a tensor.
fn partition(kind: &Kind, shares: &Shares, tensor: &Answer, thread: &DynTerm) -> Result<Option<Answer>, Error> {
    let (tensor, offset) = tensor.clone().into_part()?;
    let operands: [&dyn AsTree; 3] = [&tensor, &shares.tile, &shares.layout];
    apply::<op::CheckShares, usize>(&[&DynLayout::column_major(&tensor)?, &shares.tile, &shares.layout])?;
    let dealt: DynLayout = match kind {
        Kind::TiledMma => apply::<op::MmaPartition, _>(&operands)?,
        Kind::TiledCopy(..) => apply::<op::CopyPartition, _>(&operands)?,
        _ => return Ok(None),
    };
    tensors::part(&dealt, &offset, &apply::<op::ShareSlice, _>(&[&DynLayout::column_major(&dealt)?, thread])?).map(Some)
}

/// This crate's fragments are column-major. CuTe's of A and B have their modes in the order of the tensor's.
fn fragment(name: &str, shares: &Shares, tensor: &Answer) -> Result<Option<Answer>, Error> {
    let (layout, by_thread) = (tensor.layout()?, layout_or_shape(shares.layout.clone())?);
    let column_major = || apply::<op::MmaFragment, DynLayout>(&[&layout.shape(), &shares.tile, &shares.layout]);
    let refused = |reason| refuse(ErrorKind::NotRepresentable, format_args!("{name}: {reason}"));
    let is_described = || {
        Ok::<_, Error>(
            by_thread.mode(0)?.size()? % 128 == 0 && by_thread.at([1, 0])? == 0 && column_major()?.mode(0)?.size()? > 1,
        )
    };
    Ok(Some(match &name[..name.len() - 2] {
        "fragment" => column_major()?.into(),
        "partition_shape" => column_major()?.shape().into(),
        _ if name == "make_fragment_c" => DynLayout::column_major(layout.shape())?.into(),
        _ if layout.parts().is_some() => {
            return refused("for a swizzled tensor, CuTe's order depends on which integers are static");
        }
        "make_fragment" if layout.rank() < 3 => return refused("it takes a thread's part of a tensor"),
        "make_fragment" if layout.mode(0)?.size()? >= 64 => return refused("a wgmma takes descriptors of this matrix"),
        "make_fragment" => layout.fragment_like()?.into(),
        _ if is_described()? => return refused("a wgmma takes descriptors of this matrix"),
        _ => match partition(&Kind::TiledMma, shares, tensor, &0.into())? {
            Some(part) => part.layout()?.fragment_like()?.into(),
            None => return Ok(None),
        },
    }))
}

fn tile_shape(own: &Instruction) -> Result<DynTerm, Error> {
    let sizes = |shares: &Shares| apply::<op::ModeSizes, DynTerm>(&[&DynLayout::from_tiler(&shares.tile)?]);
    let [a, _, c] = &own.shares[..] else { return sizes(&own.shares[0]) };
    DynTerm::tuple_append(sizes(c)?, DynTerm::tuple_get(sizes(a)?, 1)?)
}

/// A copy's elements are bytes until `copy_atom` says otherwise.
pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    match (name, arguments) {
        (_, [Answer::Instruction(own), rest @ ..]) => method(name, own, rest),
        ("tile_size", [mode, Answer::Instruction(own)]) => {
            tensors::item(tile_shape(own)?.into(), mode.clone().into_term()?).map(Some)
        }
        ("make_layout_tv", [threads, values]) => {
            let Shares { tile, layout, .. } = thread_value(threads, values)?;
            Ok(Some(DynTerm::new([tile, layout])?.into()))
        }
        ("copy_atom", [Answer::Word("DefaultCopy" | "CopyG2SOp"), element, access]) if access.integer()? != 0 => {
            copy_atom(vector(in_bytes(access)?)?, element_bits(element)?)
        }
        ("copy_atom", [Answer::Word("CopyG2SOp"), ..]) => {
            refuse(ErrorKind::Syntax, "`CopyG2SOp` needs `num_bits_per_copy`")
        }
        ("copy_atom", [Answer::Word("DefaultCopy"), element] | [Answer::Word("DefaultCopy"), element, _]) => {
            copy_atom(vector(in_bytes(element)?)?, element_bits(element)?)
        }
        ("copy_atom", [access, element]) => copy_atom(vector(in_bytes(access)?)?, element_bits(element)?),
        ("ThreadValue", [threads, values]) => Ok(Some(Answer::Shares(thread_value(threads, values)?))),
        ("UniversalFMA", _) => mma_atom(&items("((1,1,1), 1:0, (1,1):(0,0), (1,1):(0,0), (1,1):(0,0))".parse()?)),
        (_, [access, ..]) if VECTOR_COPIES.contains(&name) => copy_atom(vector(in_bytes(access)?)?, 8),
        (_, []) if VECTOR_COPIES.contains(&name) => copy_atom(vector(16)?, 8),
        (_, []) => match (parts(MMAS, name), parts(COPIES, name)) {
            (Some(mma), _) => mma_atom(&mma?),
            (_, Some(copy)) => copy_atom(copy?, 8),
            _ => Ok(None),
        },
        _ => Ok(None),
    }
}

fn method(name: &str, own: &Instruction, rest: &[Answer]) -> Result<Option<Answer>, Error> {
    let term = |value: &Answer| value.clone().into_term();
    Ok(Some(match (name, &own.kind, shares_for(own, name), rest) {
        ("shape_mnk", _, _, []) => return Ok(own.atom_shape.clone().map(Answer::from)),
        ("thr_id", Kind::Mma(_, threads), _, []) => threads.clone().into(),
        ("size", _, _, []) => (layout_or_shape(own.shares[0].layout.clone())?.mode(0)?.size()? as i64).into(),
        ("tile_shape", _, _, []) => tile_shape(own)?.into(),
        ("get_slice", _, _, [thread]) => {
            Answer::Instruction(Instruction { thread: Some(term(thread)?), ..own.clone() })
        }
        ("copy_atom", Kind::Copy(atom), _, [element]) => return copy_atom(atom.bytes.clone(), element_bits(element)?),
        ("make_tiled_mma", Kind::Mma(shape, threads), _, [] | [_] | [_, _]) => {
            return tiled_mma(own, [shape, threads], &terms(rest.into())?);
        }
        ("make_tiled_copy", Kind::Copy(atom), _, [Answer::Shares(shares)]) => return tiled_copy(atom, shares),
        ("make_tiled_copy", Kind::Copy(atom), _, [threads]) => {
            return tiled_copy(atom, &thread_value(threads, &1.into())?);
        }
        ("make_tiled_copy", Kind::Copy(atom), _, [threads, values]) => {
            return tiled_copy(atom, &thread_value(threads, values)?);
        }
        ("tiled_copy_of", Kind::Copy(atom), _, [layout, tile]) => {
            return tiled_copy(atom, &Shares { name: "tile", tile: term(tile)?, layout: layout.layout()?.into() });
        }
        (_, Kind::Copy(atom), _, [Answer::Instruction(mma)]) if name.starts_with("make_tiled_copy_") => {
            return shares_for(mma, name).map_or(Ok(None), |shares| tiled_copy(atom, shares));
        }
        ("retile", Kind::TiledCopy(_, retiler), _, [fragment]) => {
            let operands: [&dyn AsTree; 3] = [&fragment.layout()?, &retiler[0], &retiler[1]];
            apply::<op::CheckRetile, usize>(&operands)?;
            Answer::Term(apply::<op::Retiled, _>(&operands)?)
        }
        (_, Kind::TiledMma, Some(shares), [tensor]) if name.contains("fragment_") || name.contains("_shape_") => {
            return fragment(name, shares, tensor);
        }
        (_, _, Some(shares), []) if name.starts_with("layout") => Answer::Shares(shares.clone()),
        (_, kind, Some(shares), [tensor, thread @ ..]) if name.starts_with("partition") && thread.len() <= 1 => {
            let thread = thread.first().map(term).transpose()?.or_else(|| own.thread.clone());
            return thread.map_or(Ok(None), |thread| partition(kind, shares, tensor, &thread));
        }
        _ => return Ok(None),
    }))
}
