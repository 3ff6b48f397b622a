//! `Const`, what can be asked in a `const`, and typenum's numbers.

use cute_algebra::{Const, ErrorKind, Typenum, constant, prelude::*};
use generic_array::{ArrayLength, GenericArray};
use static_assertions::{assert_eq_size, assert_type_eq_all, const_assert_eq};
use typenum::{N3, P2, U4, U71, U128, U1000, U1024, Unsigned, op};

fn tiled<const M: usize, const N: usize>() -> impl AnyLayout {
    Layout::row_major((Const::<M>, Const::<N>)).zipped_divide(shape!(16, 8))
}

#[test]
fn any_constant_is_an_extent() {
    assert_eq!(Layout::row_major(shape!(1080, 1500)).zipped_divide(shape!(16, 8)), tiled::<1080, 1500>());
    assert_eq!(tiled::<32_000, 128_256>().at(((15, 7), (1999, 16_031))), 32_000 * 128_256 - 1);
    assert_eq!(layout!(Const::<1500> : Const::<3>).to_string(), "_1500:_3");
}

/// It must take no bytes, and be the same function as the one of `Int`s.
fn kept<L: AnyLayout>(layout: L, of_ints: impl AnyLayout) -> L {
    assert!(size_of::<L>() == 0 && layout.offsets().eq(of_ints.offsets()), "{layout} and {of_ints}");
    layout
}

#[test]
fn constants_take_no_bytes_after_a_chain() {
    macro_rules! chain {
        ($a:ident $b:ident; $($operation:ident($($constants:expr)?; $($ints:expr)?))*) => {$(
            let $b = $b.$operation($($ints)?);
            let $a = kept($a.$operation($($constants)?), $b);
        )*};
    }
    fn chain<const M: usize, const N: usize, const T: usize>() -> impl AnyLayout {
        let (constants, ints) = (Layout::row_major((Const::<M>, Const::<N>)), Layout::row_major(shape!(24, 36)));
        chain! {
            constants ints;
            zipped_divide((Const::<T>, int!(6)); shape!(4, 6))
            get(int!(1); int!(1))
            logical_divide(shape!(2, 3); shape!(2, 3))
            get(int!(0); int!(0))
            composition(layout!(Const::<T> : 1); layout!(4 : 1))
            coalesce(;)
            logical_product(layout!(Const::<T>); layout!(4))
            flatten(;)
            downcast(int!(1); int!(1))
        }
        constants
    }
    assert_eq!(chain::<24, 36, 4>().size(), 16);
}

#[test]
fn only_the_dynamic_integers_of_a_mixed_layout_take_bytes() {
    let tiles = Layout::row_major((100, Const::<1500>)).zipped_divide((Const::<12>, int!(8)));
    assert_eq!((tiles.to_string(), size_of_val(&tiles)), ("((_12,_8),(9,_188)):((_1500,_1),(_18000,_8))".into(), 4));
    assert_eq!(size_of_val(&tiles.slice((.., (3, 5)))), 0);
}

#[test]
fn a_constant_must_fit_the_width_of_the_dynamic_integers_beside_it() {
    let shape = (Const::<70_000>, Const::<70_000>);
    assert_eq!(Layout::row_major((2_i64, shape)).at((1, 0)), 4_900_000_000);
    assert_eq!(Layout::try_row_major((2_i32, shape)).unwrap_err().kind(), ErrorKind::Overflow);
}

#[test]
fn a_try_gives_an_error_and_what_follows_it_still_compiles() {
    fn size<const STEP: usize>() -> Result<usize, cute_algebra::Error> {
        let picked = layout!((Const::<4>, 6, 8) : (2, 3, 5)).try_composition(layout!(6 : Const::<STEP>))?;
        Ok(picked.logical_divide(int!(2)).size())
    }
    assert_eq!(size::<4>(), Ok(6));
    let of_ints = layout!((4, 6, 8) : (2, 3, 5)).try_composition(layout!(6 : 3));
    assert_eq!(size::<3>().unwrap_err(), of_ints.unwrap_err());
}

#[test]
fn a_const_gives_what_a_method_does() {
    macro_rules! compare {
        ($($Layout:ty),*) => {$({
            const LAYOUT: $Layout = <$Layout>::STATIC;
            const TABLE: [isize; constant::size(LAYOUT)] = constant::offsets(LAYOUT);
            assert!(LAYOUT.offsets().eq(TABLE), "{LAYOUT}");
            assert_eq!(const { constant::cosize(LAYOUT) }, LAYOUT.cosize());
            assert_eq!(const { constant::at(LAYOUT, (2_usize, 3_u32)) }, LAYOUT.at((2, 3)));
            assert_eq!(const { constant::at(LAYOUT, (int!(1), Const::<5>)) }, LAYOUT.at((1, 5)));
            assert!((0..2 * TABLE.len()).all(|index| constant::at(LAYOUT, index) == LAYOUT.at(index)), "{LAYOUT}");
        })*};
    }
    type Swizzled<const SHIFT: isize> = ComposedLayout<Swizzle<2, 1, SHIFT>, Int<3>, layout_type!((8, 8) : (8, 1))>;
    type Outer = layout_type!((4, 16) : (1, 10));
    type Inner = layout_type!((3, 6) : (2, 7));
    compare!(
        layout_type!((3, (2, 1, 4)) : (-2, (1, 9, 6))),
        layout_type!((4, 4) : (^5, ^9)),
        layout_type!((64, 64) : (65, 1)),
        Swizzled<3>,
        Swizzled<-2>,
        ComposedLayout<Outer, Int<1>, Inner>,
        ZippedDivide<RowMajor<(Const<10>, Const<15>)>, shape_type!(4, Const<6>)>
    );
}

type Padded = layout_type!((8, 8) : (9, 1));
const_assert_eq!(constant::at(Padded::STATIC, 9), 10);
assert_eq_size!([u8; constant::cosize(Padded::STATIC)], GenericArray<u8, Typenum<Cosize<Padded>>>);
assert_type_eq_all!(Typenum<Cosize<Padded>>, U71);
assert_type_eq_all!(Typenum<int_type!(1_024_000)>, op!(U1024 * U1000));
assert_type_eq_all!(Coalesce<ColumnMajor<(U128, U4)>>, layout_type!(512 : 1));

#[test]
fn typenums_numbers_are_static_integers() {
    let layout = Layout::new((U4::new(), P2::new()), (N3::new(), <op!(U1024 * U1000)>::new()));
    assert_eq!(layout.to_string(), "(_4,_2):(_-3,_1024000)");
    assert_eq!((<U128 as StaticInt>::VALUE, <Typenum<P2>>::USIZE), (128, 2));
    assert_eq!(Fragment::new(layout!({ U4::new() }), 7).as_slice(), [7; 4]);
}

#[test]
fn arrays_are_views() {
    fn doubled<N: ArrayLength>(mut array: GenericArray<i32, N>) -> i32 {
        ViewMut::from(&mut array).map_inplace(|value| *value *= 2);
        View::from(&array).sum()
    }
    fn transposed<T: Copy + Default, const M: usize, const N: usize>(rows: &[[T; N]; M]) -> [[T; M]; N] {
        let mut columns = [[T::default(); M]; N];
        copy(&View::from(rows).select(shape!(1, 0)), &mut ViewMut::from(&mut columns));
        columns
    }
    assert_eq!(doubled(GenericArray::from([1, 2, 3])), 12);
    assert_eq!(transposed(&[[1, 2, 3], [4, 5, 6]]), [[1, 4], [2, 5], [3, 6]]);
    assert_eq!((View::from(&[0.5; 1500]).sum(), View::from(&[[1; 1500]; 3]).sum()), (750.0, 4500));
}

#[test]
fn a_fragment_is_an_array() {
    let mut fragment = Fragment::<i32, layout_type!((2, 2) : (2, 1))>::from(GenericArray::from([1, 2, 3, 4]));
    AsMut::<[i32; 4]>::as_mut(&mut fragment)[1] = 20;
    let lent: &GenericArray<i32, U4> = fragment.as_ref();
    assert_eq!((lent.as_ptr(), fragment[(0, 1)]), (fragment.as_ptr(), 20));
    assert_eq!(GenericArray::<_, U4>::from(fragment), GenericArray::from(<[i32; 4]>::from(fragment)));
}
