//! Choosing a layout of shared memory, after "Linear Layouts" (Zhou et al., 2025).
//!
//! With powers of two, each bit of a thread's or a value's number is one bit of the index in the tile. An offset's low bits
//! are a vector, its middle ones choose the bank, and its high ones the line of 128 bytes. Lanes that are served together
//! have no conflict if their bits change the middle ones independently, over GF(2).

use super::access::{Access, Pattern};
use super::banks::{BANK_BYTES, BANKS, WIDEST_VECTOR, check_bytes, phase};
use super::integer_leaves;
use crate::dynamic::{DynLayout, DynTerm, Operand};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{vec, vec::Vec};
use core::{fmt, ops::Range};

/// Bits of the index in the tile, by number.
type Bits = Vec<usize>;

/// A layout of the shape `tile` in which neither [`Access`] has a bank conflict. It gives each offset below its size once.
///
/// The vectors of a tiled copy stay whole and aligned. Between two other accesses, the values that both give to one thread
/// do, up to 16 bytes. The answer is a plain layout, or one swizzle over one.
///
/// It refuses extents and strides that are no powers of two, and vectors that no layout serves without a conflict.
///
/// ```
/// # use cute_algebra::{analysis::staging_layout, prelude::*};
/// let (by_rows, by_columns) = (layout!((32, 32) : (32, 1)), layout!((32, 32) : (1, 32)));
/// let staging = staging_layout(shape!(32, 32), 4, (by_rows, by_columns))?;
/// assert_eq!(staging.to_string(), "Sw<5,0,5> o 0 o (32,32):(32,1)");
/// # Ok::<(), cute_algebra::Error>(())
/// ```
pub fn staging_layout<A: Access, B: Access>(
    tile: impl Operand,
    element_bytes: usize,
    (first, second): (A, B),
) -> Result<DynLayout, Error> {
    solve(&DynLayout::column_major(tile)?, element_bytes, [&A::pattern(&first)?, &B::pattern(&second)?])
}

fn refuse<T>(reason: impl fmt::Display) -> Result<T, Error> {
    Err(Error::written(ErrorKind::NotRepresentable, format_args!("staging_layout: {reason}")))
}

#[inline]
fn log2(number: usize) -> usize {
    number.max(1).ilog2() as usize
}

#[inline]
fn without(bits: &[usize], others: &[usize]) -> Bits {
    bits.iter().copied().filter(|bit| !others.contains(bit)).collect()
}

/// An access in bits. One whose stride is 0 is `None`.
struct Side {
    threads: Vec<Option<usize>>,
    values: Bits,
    /// How many of the first values an instruction takes as one vector.
    vector: Option<usize>,
}

impl Side {
    #[inline]
    fn new(pattern: &Pattern, tile: &DynLayout, element_bytes: usize) -> Result<Side, Error> {
        let laid = pattern.over("staging_layout", tile.clone(), element_bytes)?;
        let is_power = |number: i64| number > 0 && (number as u64).is_power_of_two();
        let is_binary = |&(extent, stride): &(i64, i64)| is_power(extent) && (stride == 0 || is_power(stride));
        let no_powers =
            || refuse(format_args!("the extents and strides of {:.200} must be powers of two", pattern.layout));
        if !integer_leaves(&pattern.layout, false)?.is_some_and(|leaves| leaves.iter().all(is_binary)) {
            return no_powers();
        }
        let (mut bits, mut seen) = (Vec::new(), 0);
        for bit in 0..log2(laid.threads) + log2(laid.values) {
            let index = laid.offset((1 << bit) % laid.threads, (1 << bit) / laid.threads)? as usize;
            if index.count_ones() > 1 {
                return no_powers();
            }
            if index & seen != 0 {
                return refuse(format_args!("two modes of {:.200} overlap", pattern.layout));
            }
            seen |= index;
            bits.push((index > 0).then(|| log2(index)));
        }
        let values: Bits = bits.split_off(log2(laid.threads)).into_iter().flatten().collect();
        let vector = pattern.atom.map(|(_, bytes)| log2(bytes / element_bytes).min(values.len()));
        Ok(Side { threads: bits, values, vector })
    }

    /// The bits of the lanes that are served together, if the layout starts with `vector`.
    #[inline]
    fn lanes(&self, vector: &[usize], element_bytes: usize) -> Bits {
        let own = self.vector.unwrap_or_else(|| vector.iter().take_while(|bit| self.values.contains(bit)).count());
        self.threads.iter().take(log2(phase(element_bytes << own))).flatten().copied().collect()
    }
}

/// The bits that must come lowest in the offset.
#[inline]
fn vector_of([first, second]: &[Side; 2], element_bytes: usize) -> Result<Bits, Error> {
    if first.vector.or(second.vector).is_none() {
        let shared = first.values.iter().copied().filter(|bit| second.values.contains(bit));
        return Ok(shared.take(log2(WIDEST_VECTOR / element_bytes)).collect());
    }
    let [a, b] = [first, second].map(|side| &side.values[..side.vector.unwrap_or(0)]);
    match (a.starts_with(b), b.starts_with(a)) {
        (true, _) => Ok(a.into()),
        (_, true) => Ok(b.into()),
        _ => refuse("the vectors of the two copies run different ways: narrow one, or use an atom that transposes"),
    }
}

/// All bits, with `vector` first, then the rest of the mode that has `lead`, then the other modes.
#[inline]
fn natural_order(tile: &DynLayout, vector: &[usize], lead: usize) -> Result<Bits, Error> {
    let (mut modes, mut end) = (Vec::new(), 0);
    for mode in 0..tile.rank() {
        let start = end;
        end += log2(tile.mode(mode)?.size()?);
        modes.push(start..end);
    }
    modes.sort_by_key(|bits| !bits.contains(&lead));
    Ok([vector, &without(&modes.into_iter().flatten().collect::<Bits>(), vector)].concat())
}

/// Whether the lanes, by their bits' places in the offset, reach different banks.
#[inline]
fn spreads(places: &[usize], [bits, base, shift]: [usize; 3], banks: &Range<usize>) -> bool {
    let mut basis = Vec::<u64>::new();
    places.iter().all(|place| {
        let swizzled = 1 << place ^ (1 << place >> shift & ((1 << bits) - 1) << base);
        let in_banks = (swizzled % (1 << banks.end)) >> banks.start;
        let rest = basis.iter().fold(in_banks, |rest: u64, other| rest.min(rest ^ other));
        basis.push(rest);
        rest != 0
    })
}

/// The least swizzle that cures this order of the bits. That finds the layouts that people write.
#[inline]
fn least_swizzle(order: &[usize], lanes: &[Bits; 2], banks: &Range<usize>) -> Option<[usize; 3]> {
    let places =
        lanes.each_ref().map(|own| (0..order.len()).filter(|&place| own.contains(&order[place])).collect::<Bits>());
    let bases = (0..=banks.len()).flat_map(|bits| (banks.start..=banks.end - bits).map(move |base| (bits, base)));
    let mut swizzles =
        bases.flat_map(|(bits, base)| (bits..=order.len() - base - bits).map(move |shift| [bits, base, shift]));
    swizzles.find(|&swizzle| places.iter().all(|own| spreads(own, swizzle, banks)))
}

/// Puts the second's lanes in the bank bits, and as many of the first's as fit. Each of the others comes just above, and is
/// XORed into a bank bit that is none of the first's.
#[inline]
fn rearranged(order: &[usize], [first, second]: &[Bits; 2], banks: &Range<usize>) -> (Bits, [usize; 3]) {
    let lanes = [without(second, first), without(second, &without(second, first)), without(first, second)].concat();
    let order = [&order[..banks.start], &lanes, &without(&order[banks.start..], &lanes)].concat();
    (order, [lanes.len().saturating_sub(banks.len()), banks.start, banks.len()])
}

#[inline]
fn solve(tile: &DynLayout, element_bytes: usize, [first, second]: [&Pattern; 2]) -> Result<DynLayout, Error> {
    check_bytes("staging_layout", element_bytes)?;
    if !tile.size()?.is_power_of_two() {
        return refuse(format_args!(
            "the extents of {:.200} must be powers of two: `tile_to_shape` adds stages later",
            tile.shape()
        ));
    }
    let sides = [Side::new(first, tile, element_bytes)?, Side::new(second, tile, element_bytes)?];
    let vector = vector_of(&sides, element_bytes)?;
    let lead = vector.iter().chain(sides[0].threads.iter().flatten()).next().copied().unwrap_or(0);
    let order = natural_order(tile, &vector, lead)?;
    let bits_below = |bytes: usize| log2(bytes / element_bytes).max(vector.len()).min(order.len());
    let banks = bits_below(BANK_BYTES)..bits_below(BANKS * BANK_BYTES);
    let lanes = sides.map(|side| without(&side.lanes(&vector, element_bytes), &order[..banks.start]));
    if lanes.iter().any(|own| own.len() > banks.len()) {
        let bytes = element_bytes << vector.len();
        return refuse(format_args!(
            "while vectors of {bytes} bytes stay whole, the narrower access has a conflict in every layout"
        ));
    }
    let (order, [bits, base, shift]) = match least_swizzle(&order, &lanes, &banks) {
        Some(swizzle) => (order, swizzle),
        None => rearranged(&order, &lanes, &banks),
    };
    let mut strides = vec![0_i64; order.len()];
    order.iter().enumerate().for_each(|(place, &bit)| strides[bit] = 1 << place);
    let plain = DynLayout::new(vec![2; order.len()], strides)?.coalesce()?.with_shape(tile.shape())?;
    if bits == 0 { Ok(plain) } else { plain.then(DynTerm::swizzle([bits, base, shift].map(|field| field as i64))?) }
}
