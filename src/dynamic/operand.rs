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
}

#[diagnostic::do_not_recommend]
impl<T: Repr> AsTree for T {
    #[inline]
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        T::FORM.tree(engine, Num::from, &mut &values_of(*self)[..])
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
