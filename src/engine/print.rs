//! CuTe's notation for a tree.

use super::{Layout, Leaf, Num, Tree, ZERO};
use core::fmt::{Display, Formatter, Result};

/// Whether static integers get their underscore.
#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    Shown,
    #[cfg(feature = "alloc")]
    Hidden,
    /// As `Shown`, and a multiple is `24{div=8}`.
    #[cfg(feature = "__marked")]
    Divisors,
}

/// Displays a tree.
pub struct Notation<'a>(pub Tree<'a>, pub Marks);

/// The indices that lead to a component of a vector, innermost first.
struct Path<'p>(usize, Option<&'p Path<'p>>);

struct Printer<'f, 'w> {
    out: &'f mut Formatter<'w>,
    marks: Marks,
}

impl Display for Notation<'_> {
    #[inline]
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        Printer { out, marks: self.1 }.tree(self.0)
    }
}

impl Printer<'_, '_> {
    #[inline]
    fn tree(&mut self, tree: Tree<'_>) -> Result {
        match tree {
            Tree::Keep => self.out.write_str("_"),
            Tree::Num(number) => self.number(number),
            Tree::Xor(mask) => self.out.write_str("^").and_then(|()| self.number(mask)),
            Tree::Tuple(items) => self.tuple(items.as_slice(), &Self::tree),
            Tree::Vector(_) => self.stride(tree),
            Tree::Function(_) => self.out.write_str("fn"),
            Tree::Swizzle(_) => {
                let (bits, base, shift) = tree.fields();
                write!(self.out, "Sw<{},{},{}>", bits.value(), base.value(), shift.value())
            }
            Tree::Layout(_) => {
                self.profile(tree.layout(), &|this, leaf| this.number(leaf.extent))?;
                self.out.write_str(":")?;
                self.profile(tree.layout(), &|this, leaf| this.stride(leaf.stride))
            }
            Tree::Composed(_) => {
                // `o` groups to the right, so only a composed outer function needs brackets.
                let (open, close) = if tree.outer().is_composed() { ("[", "]") } else { ("", "") };
                write!(self.out, "{open}{}{close} o ", Notation(tree.outer(), self.marks))?;
                self.stride(tree.offset())?;
                write!(self.out, " o {}", Notation(tree.inner(), self.marks))
            }
        }
    }

    #[inline]
    fn number(&mut self, number: Num) -> Result {
        #[cfg(feature = "__marked")]
        if self.marks == Marks::Divisors {
            Printer { out: self.out, marks: Marks::Shown }.number(number)?;
            return if number.is_multiple() {
                write!(self.out, "{{div={}}}", number.divisor().value())
            } else {
                Ok(())
            };
        }
        let mark = if self.marks == Marks::Shown && (number.is_static() || number.is_constant()) { "_" } else { "" };
        write!(self.out, "{mark}{}", number.value())
    }

    fn tuple<T: Copy>(&mut self, items: &[T], print: &dyn Fn(&mut Self, T) -> Result) -> Result {
        self.out.write_str("(")?;
        for (index, &item) in items.iter().enumerate() {
            self.out.write_str(if index > 0 { "," } else { "" })?;
            print(self, item)?;
        }
        self.out.write_str(")")
    }

    #[inline]
    fn profile(&mut self, layout: Layout<'_>, print: &dyn Fn(&mut Self, Leaf<'_>) -> Result) -> Result {
        match layout {
            Layout::Leaf(leaf) => print(self, leaf),
            Layout::Modes(modes) => self.tuple(modes.as_slice(), &|this, mode| this.profile(mode, print)),
        }
    }

    #[inline]
    fn stride(&mut self, stride: Tree<'_>) -> Result {
        let mut started = false;
        self.terms(stride, None, &mut started)?;
        if started { Ok(()) } else { self.number(ZERO) }
    }

    /// Prints the components of a vector that are not statically zero, as a sum.
    #[inline]
    fn terms(&mut self, stride: Tree<'_>, mut path: Option<&Path<'_>>, started: &mut bool) -> Result {
        if let Tree::Tuple(components) | Tree::Vector(components) = stride {
            let mut components = components.into_iter().enumerate();
            return components.try_for_each(|(index, item)| self.terms(item, Some(&Path(index, path)), started));
        }
        if stride.num() == ZERO && stride.xor_bits() == ZERO {
            return Ok(());
        }
        self.out.write_str(if core::mem::replace(started, true) { "+" } else { "" })?;
        self.tree(stride)?;
        while let Some(Path(index, outer)) = path {
            write!(self.out, "@{index}")?;
            path = *outer;
        }
        Ok(())
    }
}
