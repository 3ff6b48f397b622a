//! The calculator's functions for Hopper: wgmma atoms, their layouts of shared memory, descriptors and tensor maps.

use super::atoms::{items, mma_atom, shares_for};
use super::integers::bits;
use super::tensors;
use crate::calculator::answer::{Answer, Instruction, Kind, refuse};
use crate::dynamic::call::{apply, build};
use crate::dynamic::{DynLayout, DynTerm};
use crate::engine::Num;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::form::Form;
use crate::sm90::*;
use crate::symbolic::{Repr, operations as op};
use alloc::format;

pub const NAMES: [&str; 16] = [
    "Layout_K_INTER_Atom",
    "Layout_K_SW32_Atom",
    "Layout_K_SW64_Atom",
    "Layout_K_SW128_Atom",
    "Layout_MN_INTER_Atom",
    "Layout_MN_SW32_Atom",
    "Layout_MN_SW64_Atom",
    "Layout_MN_SW128_Atom",
    "descriptors_a",
    "descriptors_b",
    "matrix_descriptor",
    "rs_op_selector",
    "ss_op_selector",
    "ss_smem_selector",
    "tensor_map",
    "tensor_map_coordinates",
];

/// The atoms of one kind, for every N.
pub struct Family {
    /// It has `N` in the place of the number.
    pub name: &'static str,
    k: i64,
    layout_a: Form,
    has_integers: bool,
}

macro_rules! families {
    ($($Shared:ident $Held:ident $k:tt $elements:tt $types:tt $Columns:ident;)*) => {
        pub const FAMILIES: &[Family] = &[$(families!(@one $Shared $k $Columns), families!(@one $Held $k $Columns)),*];
    };
    (@one $Name:ident $k:tt $Columns:ident) => {
        Family {
            name: stringify!($Name),
            k: $k,
            layout_a: <<$Name<8> as WgmmaAtom>::LayoutA>::FORM,
            has_integers: matches!(stringify!($Columns).as_bytes(), b"IntegerColumns"),
        }
    };
}

crate::__wgmma_atoms!(families);

/// The family of an atom that has CuTe's name or ours, and the N in that name.
pub fn wgmma_named(name: &str) -> Option<(&'static Family, Option<i64>)> {
    let (n, rest) = name.strip_prefix("SM90_64x").or_else(|| name.strip_prefix("MMA_64x"))?.split_once('x')?;
    let family = FAMILIES.iter().find(|family| family.name.strip_prefix("SM90_64xNx") == Some(rest))?;
    Some((family, if n == "N" { None } else { Some(n.parse().ok()?) }))
}

impl Family {
    pub fn has(&self, n: i64) -> bool {
        (8..=256).contains(&n) && n % if self.has_integers && n > 24 { 16 } else { 8 } == 0
    }

    pub fn atom(&self, n: i64) -> Result<Option<Answer>, Error> {
        if !self.has(n) {
            let rule = "N is a multiple of 8 up to 256, and for integers above 24 a multiple of 16";
            return refuse(ErrorKind::Limit, format_args!("{} has no N of {n}: {rule}", self.name));
        }
        let (k, eighth) = (self.k, n / 8);
        let a: DynTerm = build("atom", &[], |engine, _| Ok(self.layout_a.tree(engine, Num::from, &mut &[][..])))?;
        let (b, c) =
            (format!("(128,({n},{k})):(0,(1,{n}))"), format!("((4,8,4),(2,2,{eighth})):((128,1,16),(64,8,512))"));
        mma_atom(&items(format!("((64,{n},{k}), 128:1, {a}, {b}, {c})").parse()?))
    }
}

/// The layout of 8 rows that `NAMES` has at this `index`.
pub fn staging_atom(index: usize, bits: i64) -> Result<DynLayout, Error> {
    if !matches!(bits, 4 | 8 | 16 | 32 | 64 | 128) {
        return refuse(ErrorKind::NotRepresentable, format_args!("{}: no element has {bits} bits", NAMES[index]));
    }
    let (moved, row) = (index as i64 % 4, (128 << (index % 4)) / bits);
    let plain = if index < 4 { DynLayout::row_major([8, row]) } else { DynLayout::column_major([row, 8]) }?;
    if moved == 0 { Ok(plain) } else { plain.then(DynTerm::swizzle([moved, 7 - i64::from(bits.ilog2()), 3])?) }
}

/// The atom for these types of C, A and B.
pub fn select_wgmma(types: [&Answer; 3], has_a_in_registers: bool, n: i64) -> Result<Option<Answer>, Error> {
    let [Answer::Type(c), Answer::Type(a), Answer::Type(b)] = types else { return Ok(None) };
    let wanted = format!("_{}{}{}_{}S", c.name, a.name, b.name, if has_a_in_registers { 'R' } else { 'S' });
    FAMILIES.iter().find(|family| family.name.contains(&wanted)).map_or(Ok(None), |family| family.atom(n))
}

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    match (wgmma_named(name), arguments) {
        (Some((family, None)), [n]) => return family.atom(n.integer()?),
        // Which mode is contiguous, and a factor's sign, change no layout.
        (Some((family, Some(n))), tags) if tags.iter().all(|tag| matches!(tag, Answer::Word(_))) => {
            return family.atom(n);
        }
        _ => {}
    }
    if let (Some(index), [element]) = (NAMES[..8].iter().position(|own| *own == name), arguments) {
        return Ok(Some(staging_atom(index, bits(element)?)?.into()));
    }
    Ok(Some(match (name, arguments) {
        ("ss_op_selector" | "rs_op_selector", [a, b, c, tile, tags @ ..])
            if tags.iter().all(|tag| matches!(tag, Answer::Word(_))) =>
        {
            let tile = tile.layout()?;
            let [m, n] = [tile.mode(0)?.size()?, tile.mode(1)?.size()?];
            // These are the N that CuTe has unless a macro asks for more.
            let n = [256, 192, 128, 96, 64, 32, 16, 8]
                .into_iter()
                .find(|own| n % own == 0)
                .filter(|_| m % 64 == 0 && tile.rank() == 3);
            return n.map_or(Ok(None), |n| select_wgmma([c, a, b], name.starts_with('r'), n as i64));
        }
        ("ss_smem_selector", [Answer::Word(major @ ("K" | "MN")), element, rows, depth]) => {
            let (first, along) = if *major == "K" { (0, depth) } else { (4, rows) };
            let (bits, along) = (bits(element)?, along.layout()?.mode(0)?.size()? as i64);
            let widest = (0..4).rfind(|swizzled| along.saturating_mul(bits) % (128 << swizzled) == 0);
            return widest.map(|swizzled| staging_atom(first + swizzled, bits).map(Answer::from)).transpose();
        }
        ("matrix_descriptor", [tile, element]) => {
            Answer::Term(apply::<op::TileDescriptor, _>(&[&tile.layout()?, &bits(element)?])?)
        }
        ("tensor_map" | "tensor_map_coordinates", [global, tile, element, blocks @ ..]) if blocks.len() <= 1 => {
            let moves = [bits(element)?, blocks.first().map_or(Ok(1), Answer::integer)?, 0];
            let operands: [&dyn crate::dynamic::AsTree; 3] = [&global.layout()?, &tile.layout()?, &moves];
            Answer::Term(match name {
                "tensor_map" => apply::<op::MapFields, _>(&operands)?,
                _ => apply::<op::MapCoordinates, _>(&operands)?,
            })
        }
        ("descriptors_a" | "descriptors_b", [Answer::Instruction(mma), staged, thread]) => {
            return descriptors(name, mma, staged, thread);
        }
        _ => return Ok(None),
    }))
}

fn descriptors(name: &str, mma: &Instruction, staged: &Answer, thread: &Answer) -> Result<Option<Answer>, Error> {
    let (Kind::TiledMma, Some(shares)) = (&mma.kind, shares_for(mma, name)) else { return Ok(None) };
    // B's first values are one instruction's `(N, k)`, and k is always 32 bytes.
    let of_b: DynLayout = Answer::Term(mma.shares[1].layout.clone()).layout()?;
    if of_b.mode(0)?.size()? % 128 != 0 || of_b.at([1, 0])? != 0 {
        return refuse(ErrorKind::RankMismatch, format_args!("{name}: only a wgmma takes descriptors"));
    }
    let bits = 256 / of_b.get([1, 0, 1])?.size()?;
    let parts = items(apply::<op::FactorDescriptors, _>(&[&staged.layout()?, &[&shares.tile, &shares.layout], &bits])?);
    let by_thread = DynLayout::concat(&parts[..2])?;
    let coord = apply::<op::ShareSlice, _>(&[&DynLayout::column_major(&by_thread)?, &thread.integer()?])?;
    tensors::part(&by_thread, &0.into(), &coord).map(Some)
}
