//! What a known divisor says of a result. `symbolic/divisor.rs` has the same rules for types.
//!
//! A *multiple* is a dynamic integer that is a positive multiple of a static divisor, which is so also a lower bound. With
//! `k` a multiple of 8, `k % 4` is a static 0, `k / 2` is a multiple of 4, and `k.min(6)` is a static 6.

use super::Num;

/// The operations on two numbers that know of divisors. Comparisons give 1 or 0.
#[derive(Clone, Copy)]
pub enum Operation {
    Plus,
    Times,
    Quotient,
    Remainder,
    Ceiling,
    Least,
    Greatest,
    Less,
    Equal,
    /// One of the two, chosen at run time.
    Choice,
}

/// What the compiler knows of an operand.
#[derive(Clone, Copy)]
enum Fact {
    /// A static number that is not negative.
    Is(u128),
    MultipleOf(u128),
    Nothing,
}

fn fact(number: Num) -> Fact {
    match u128::try_from(number.value()) {
        _ if number.is_multiple() => Fact::MultipleOf(number.divisor().value() as u128),
        Ok(value) if number.is_static() => Fact::Is(value),
        _ => Fact::Nothing,
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// `divisor` if it has an [`Int`](crate::Int), else its greatest power of two that has one.
fn named(divisor: u128) -> u32 {
    let has_name = divisor <= 1024 || (divisor < 1 << 31 && divisor >> divisor.trailing_zeros() < 64);
    (if has_name { divisor } else { gcd(divisor, 1 << 30) }) as u32
}

/// `plain` is the result of `a` and `b` with no regard to divisors. This adds what those say.
#[cold]
pub fn refine(operation: Operation, a: Num, b: Num, plain: Num) -> Num {
    use {Fact::*, Operation::*};
    let known = |value: u128| Num::from(value as i64);
    let multiple = |divisor: u128| plain.with_divisor(named(divisor));
    match (operation, fact(a), fact(b)) {
        (_, Nothing, _) | (_, _, Nothing) => plain,
        (Choice, Is(0), _) | (Choice, _, Is(0)) => plain,

        (Quotient | Ceiling, MultipleOf(d), Is(s)) if d % s.max(1) == 0 => multiple(d / s.max(1)),
        (Remainder, MultipleOf(d), Is(s)) if d % s.max(1) == 0 => known(0),
        (Quotient, Is(s), MultipleOf(d)) if s < d => known(0),
        (Remainder, Is(s), MultipleOf(d)) if s < d => known(s),
        (Ceiling, Is(s), MultipleOf(d)) if s <= d => known(s.min(1)),
        (Least, Is(s), MultipleOf(d)) | (Least, MultipleOf(d), Is(s)) if s <= d => known(s),
        (Greatest, Is(s), MultipleOf(d)) | (Greatest, MultipleOf(d), Is(s)) if s <= d => multiple(d),
        (Less, Is(s), MultipleOf(d)) if s < d => known(1),
        (Less, MultipleOf(d), Is(s)) if s <= d => known(0),
        (Equal, Is(s), MultipleOf(d)) | (Equal, MultipleOf(d), Is(s)) if s == 0 || s % d != 0 => known(0),

        (Plus | Least | Greatest | Choice, Is(x) | MultipleOf(x), Is(y) | MultipleOf(y)) => multiple(gcd(x, y)),
        (Times, Is(x) | MultipleOf(x), Is(y) | MultipleOf(y)) => multiple(x * y),
        (Ceiling, ..) => multiple(1),
        (Quotient | Remainder | Less | Equal, ..) => plain,
    }
}
