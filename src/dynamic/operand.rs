//! What the methods of run-time layouts take.

use super::tokens::OwnFunction;
use super::{DynLayout, DynTerm};
use crate::engine::{Checked, Engine, Num, Tree};
use crate::symbolic::{Repr, values_of};
use alloc::vec::Vec;

/// An operand of a [`DynLayout`] method. It is sealed.
///
/// It is any typed [`Term`](crate::Term), such as `(4, ..)` or `layout!(4 : 2)`; a [`DynLayout`] or a [`DynTerm`], or a
/// reference to one; or a slice, array or `Vec` of operands, which is a tuple.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an operand of a run-time layout",
    note = "an operand is a typed term, a `DynLayout`, a `DynTerm`, or a slice, array or `Vec` of operands"
)]
pub trait Operand: AsTree {}

#[diagnostic::do_not_recommend]
impl<T: AsTree> Operand for T {}

pub trait AsTree {
    /// Every integer counts as known.
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a>;

    /// Refuses a negative extent in `tree`, which is this operand.
    #[inline]
    fn check(&self, tree: Tree<'_>) -> Checked<()> {
        tree.check_extents()
    }

    /// The owner of the function at this address, if it is inside.
    #[inline]
    fn find_function(&self, _address: *const ()) -> Option<OwnFunction> {
        None
    }

    /// The operand, if its type shows it to be an integer.
    #[inline]
    fn integer(_this: &Self) -> Option<i64>
    where
        Self: Sized,
    {
        None
    }

    /// Visits the items until `visit` fails, or one is not plainly an integer. So does anything but a tuple.
    #[inline]
    fn try_each_integer(_this: &Self, _visit: &mut impl FnMut(i64) -> Option<()>) -> Option<()>
    where
        Self: Sized,
    {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: Repr> AsTree for T {
    #[inline]
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        T::FORM.tree(engine, Num::from, &mut &values_of(*self)[..])
    }

    #[inline]
    fn integer(this: &T) -> Option<i64> {
        const { !T::FORM.is_tuple() && T::FORM.integers().is_some() }.then(|| T::number(*this))
    }

    #[inline]
    fn try_each_integer(this: &T, visit: &mut impl FnMut(i64) -> Option<()>) -> Option<()> {
        if const { T::FORM.is_tuple() && !T::FORM.children().is_empty() } {
            visit(AsTree::integer(&T::first(*this))?)?;
            return AsTree::try_each_integer(&T::tail(*this), visit);
        }
        T::IS_TUPLE.then_some(())
    }
}

macro_rules! stored {
    ($($Stored:ty)*) => {$(
        impl AsTree for $Stored {
            #[inline]
            fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
                self.0.tree(engine)
            }

            #[inline]
            fn check(&self, _: Tree<'_>) -> Checked<()> {
                Ok(())
            }

            #[inline]
            fn find_function(&self, address: *const ()) -> Option<OwnFunction> {
                self.0.find(address)
            }
        }
    )*};
}

stored!(DynLayout &DynLayout DynTerm &DynTerm);

macro_rules! sequences {
    ($([$($generics:tt)*] $Sequence:ty;)*) => {$(
        impl<T: AsTree, $($generics)*> AsTree for $Sequence {
            #[inline]
            fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
                let mut items = engine.list_for(self.len());
                self.iter().for_each(|item| items.push(item.as_tree(engine)));
                items.into()
            }

            #[inline]
            fn find_function(&self, address: *const ()) -> Option<OwnFunction> {
                self.iter().find_map(|item| item.find_function(address))
            }

            #[inline]
            fn try_each_integer(this: &Self, visit: &mut impl FnMut(i64) -> Option<()>) -> Option<()> {
                this.iter().try_for_each(|item| visit(T::integer(item)?))
            }
        }
    )*};
}

sequences! {
    [] &[T];
    [] Vec<T>;
    [] &Vec<T>;
    [const N: usize] [T; N];
    [const N: usize] &[T; N];
}
