//! The types of elements and of integers.

use super::has;
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::read::language::Language;
use crate::calculator::run::integers::{Integer, Width};
use crate::error::Error;
use crate::fault::ErrorKind;

#[derive(Clone, Copy)]
pub struct Element {
    /// As the names of CuTe's atoms have it. Types that C++ tells apart have different ones.
    pub name: &'static str,
    pub bits: usize,
    /// Only an integer has one.
    pub width: Option<Width>,
}

/// Our name, the bits, and the spellings. The names of integers start with `S` or `U`. A `+` joins the words of C++.
const ELEMENTS: &[(&str, usize, &str)] = &[
    ("Boolean", 1, "Boolean"),
    ("S4", 4, "int4b_t Int4 i4"),
    ("U4", 4, "uint4b_t u4"),
    ("E2M1", 4, "float_e2m1_t Float4E2M1FN f4E2M1FN"),
    ("bool", 8, "bool"),
    ("char", 8, "char"),
    ("S8", 8, "int8_t signed+char Int8 i8"),
    ("U8", 8, "uint8_t unsigned+char Uint8 u8"),
    ("E4M3", 8, "float_e4m3_t Float8E4M3FN f8E4M3FN E4M3"),
    ("E5M2", 8, "float_e5m2_t Float8E5M2 f8E5M2 E5M2"),
    ("I4x2", 8, "I4x2"),
    ("u4x2", 8, "U4x2"),
    ("E2M1x2", 8, "E2M1x2"),
    ("F16", 16, "half_t Float16 f16"),
    ("half", 16, "half __half"),
    ("BF16", 16, "bfloat16_t BFloat16 bf16"),
    ("nv_bfloat16", 16, "__nv_bfloat16"),
    ("S16", 16, "int16_t short short+int Int16 i16"),
    ("U16", 16, "uint16_t unsigned+short Uint16 u16"),
    ("F32", 32, "float Float32 f32"),
    ("TF32", 32, "tfloat32_t TFloat32 tf32"),
    ("S32", 32, "int signed signed+int int32_t Int32 i32"),
    ("U32", 32, "unsigned unsigned+int uint32_t Uint32 u32"),
    ("F64", 64, "double Float64 f64"),
    ("float2", 64, "float2"),
    ("S64", 64, "int64_t long long+int Int64 i64 isize"),
    ("SLL", 64, "long+long long+long+int"),
    ("U64", 64, "uint64_t size_t unsigned+long Uint64 u64 usize"),
    ("ULL", 64, "unsigned+long+long"),
    ("S128", 128, "Int128 i128"),
    ("U128", 128, "uint128_t Uint128 u128"),
    ("float4", 128, "float4"),
    ("int4", 128, "int4"),
    ("uint4", 128, "uint4"),
    ("uint256_t", 256, "uint256_t"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    ELEMENTS.iter().map(|row| row.2)
}

pub fn element_named(spelling: &str) -> Option<Element> {
    let &(name, bits, _) = ELEMENTS.iter().find(|row| has(row.2, spelling))?;
    let width = Width { bits: bits as u32, is_signed: name.starts_with('S') };
    let width =
        if name == "bool" { Some(Width::BOOL) } else { (name.starts_with(['S', 'U']) && bits <= 64).then_some(width) };
    Some(Element { name, bits, width })
}

/// A cast that would change the value is refused, but for one to `bool`.
pub fn cast(value: Answer, target: &Answer, language: Language) -> Result<Answer, Error> {
    match target {
        Answer::Type(Element { width: Some(width), .. }) => {
            value.number()?.converted(*width, language).map(Answer::Number)
        }
        _ => refuse(ErrorKind::NotRepresentable, "only a cast to an integer of up to 64 bits is read"),
    }
}

/// What C++ deduces from this argument. Anything but an integer is its own type here.
pub fn type_of(value: &Answer) -> Option<Answer> {
    let Answer::Number(Integer { width: Some(width), .. }) = value else { return Some(value.clone()) };
    let name = alloc::format!("{}{}", if width.is_signed { 'i' } else { 'u' }, width.bits);
    element_named(if *width == Width::BOOL { "bool" } else { &name }).map(Answer::Type)
}
