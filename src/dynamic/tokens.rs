//! A tree in one allocation.

use super::AsTree;
use crate::engine::{Checked, Engine, Layout, Marks, Notation, Num, Tree, ZERO, leaf};
use crate::fault::{ErrorKind, Fault};
use alloc::{sync::Arc, vec::Vec};
use core::fmt::{self, Write};
use core::hash::{Hash, Hasher};

/// The most integers in a run-time layout's shape, or in any other run-time term.
pub const MAX_LEAVES: i64 = 1024;
/// The deepest nesting of a run-time term.
pub const MAX_DEPTH: i64 = 32;
/// The most nodes of any kind, which bounds coordinate strides and empty tuples.
pub const MAX_TOKENS: usize = 16 * MAX_LEAVES as usize;
/// The most components at one level of a coordinate stride.
pub const MAX_AXES: i64 = MAX_LEAVES;
/// The most bytes of text that is read, and so of any term as it is printed.
pub const MAX_TEXT: usize = 1 << 16;
/// No token prints longer than this: 20 characters of an integer, then five for each index of a basis.
const LONGEST_TOKEN: usize = 24 + 5 * MAX_DEPTH as usize;

/// The tokens of `Sw<B,M,S> o OFFSET o`.
const SWIZZLE_TOKENS: usize = 6;

/// A user's own outer function. Two are equal if they are the same allocation.
#[derive(Clone)]
pub struct OwnFunction(pub Arc<dyn Fn(i64) -> i64 + Send + Sync>);

/// A node of a tree, in prefix order. Strides have no trailing zeros, so equal terms have equal tokens.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Token {
    Keep,
    Int(i64),
    Xor(i64),
    Tuple(usize, AsSum),
    /// Then `Modes` or a leaf.
    Layout,
    Modes(usize),
    /// An extent; its stride follows.
    Extent(i64),
    /// Then three integers.
    Swizzle,
    /// Then the outer function, the offset and the inner layout.
    Composed,
    /// The next of the functions.
    Function,
}

/// Whether a tuple prints as a sum of bases. It is the same value either way.
#[derive(Clone, Copy, Eq)]
struct AsSum(bool);

impl PartialEq for AsSum {
    #[inline]
    fn eq(&self, _: &AsSum) -> bool {
        true
    }
}

impl Hash for AsSum {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Takes as much text as the parser would.
struct BytesLeft(usize);

impl Write for BytesLeft {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.checked_sub(text.len()).map(|left| self.0 = left).ok_or(fmt::Error)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tokens {
    tokens: Vec<Token>,
    functions: Vec<OwnFunction>,
}

impl Tokens {
    /// `find` gives the owner of a function in `tree`.
    #[inline]
    pub fn of(tree: Tree<'_>, find: &dyn Fn(*const ()) -> Option<OwnFunction>) -> Checked<Tokens> {
        let stored = Tokens { tokens: Vec::with_capacity(16), functions: Vec::new() };
        let mut writer = Writer { stored, find, leaves: 0 };
        writer.tree(tree, 0)?;
        writer.check_limits()?;
        let may_be_long = writer.stored.len() * LONGEST_TOKEN > MAX_TEXT;
        if may_be_long && write!(BytesLeft(MAX_TEXT), "{}", Notation(tree, Marks::Hidden)).is_err() {
            return Err(Fault::new(
                ErrorKind::Limit,
                "its text would be past the limit of {} bytes",
                MAX_TEXT as i64,
                0,
            ));
        }
        Ok(writer.stored)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    #[inline]
    pub fn function(function: OwnFunction) -> Tokens {
        Tokens { tokens: [Token::Function].into(), functions: [function].into() }
    }

    #[inline]
    pub fn integer(value: i64) -> Tokens {
        Tokens { tokens: [Token::Int(value)].into(), functions: Vec::new() }
    }

    #[inline]
    pub fn tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        Reader { engine, tokens: self.tokens.iter(), functions: self.functions.iter() }.tree()
    }

    #[inline]
    pub fn find(&self, address: *const ()) -> Option<OwnFunction> {
        self.functions.iter().find(|function| function.address() == address).cloned()
    }

    #[inline]
    pub fn is_layout(&self) -> bool {
        matches!(self.tokens[0], Token::Layout | Token::Composed)
    }

    #[inline]
    pub fn has_function(&self) -> bool {
        !self.functions.is_empty()
    }

    /// The extent and the stride of each leaf, if this is a plain layout with integer strides.
    #[inline]
    pub fn leaves(&self) -> Option<impl Iterator<Item = (usize, isize)>> {
        self.leaves_under(0)
    }

    /// The same for what is inside so many swizzles.
    #[inline]
    pub fn leaves_under(&self, swizzles: usize) -> Option<impl Iterator<Item = (usize, isize)>> {
        let tokens = &self.tokens[swizzles * SWIZZLE_TOKENS..];
        let is_strided =
            |token: &Token| matches!(token, Token::Layout | Token::Modes(_) | Token::Extent(_) | Token::Int(_));
        let leaves = tokens.windows(2).filter_map(|pair| match *pair {
            [Token::Extent(extent), Token::Int(stride)] => Some((extent as usize, stride as isize)),
            _ => None,
        });
        tokens.iter().all(is_strided).then_some(leaves)
    }

    /// The bits, base and shift of each swizzle that this layout starts with, and the offset that goes into it.
    #[inline]
    pub fn swizzles(&self) -> impl Iterator<Item = [i64; 4]> {
        use Token::{Composed, Int, Swizzle};
        self.tokens.chunks(SWIZZLE_TOKENS).map_while(|tokens| match *tokens {
            [Composed, Swizzle, Int(bits), Int(base), Int(shift), Int(offset)] => Some([bits, base, shift, offset]),
            _ => None,
        })
    }

    /// The offset, wrapped, if this is a flat layout with integer strides and `coord` an index inside each mode.
    #[inline]
    pub fn flat_offset(&self, coord: &impl AsTree) -> Option<isize> {
        let ([Token::Layout, Token::Modes(rank), rest @ ..], mut offset) = (&self.tokens[..], 0_i64) else {
            return None;
        };
        let (mut leaves, mut count) = (rest.chunks_exact(2), 0);
        AsTree::try_each_integer(coord, &mut |index| {
            let &[Token::Extent(extent), Token::Int(stride)] = leaves.next()? else { return None };
            (count, offset) = (count + 1, offset.wrapping_add(index.wrapping_mul(stride)));
            (0..extent).contains(&index).then_some(())
        })?;
        (count == *rank).then_some(offset as isize)
    }

    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        if let Token::Int(value) = self.tokens[0] { Some(value) } else { None }
    }
}

struct Writer<'f> {
    stored: Tokens,
    find: &'f dyn Fn(*const ()) -> Option<OwnFunction>,
    leaves: i64,
}

#[inline]
fn deeper(depth: i64) -> Checked<i64> {
    if depth < MAX_DEPTH {
        Ok(depth + 1)
    } else {
        Err(Fault::new(ErrorKind::Limit, "the nesting is past the limit of depth {}", MAX_DEPTH, 0))
    }
}

/// Whether a vector has no zeros that a sum of bases would leave out.
#[inline]
fn is_trimmed(component: Tree<'_>) -> bool {
    let (Tree::Tuple(items) | Tree::Vector(items)) = component else { return component.is_num() };
    !items.is_empty() && !items.last().is_zero() && items.into_iter().all(is_trimmed)
}

#[inline]
fn value(number: Num) -> Checked<i64> {
    if number.overflowed() { Err(Fault::OVERFLOW) } else { Ok(number.value()) }
}

impl Writer<'_> {
    #[inline]
    fn put(&mut self, token: Token) {
        self.stored.tokens.push(token);
    }

    /// It is asked at each bracket, as shared parts can make a tree far larger than its memory.
    #[inline]
    fn check_limits(&self) -> Checked<()> {
        if self.leaves > MAX_LEAVES {
            return Err(Fault::new(ErrorKind::Limit, "the leaves are past the limit of {}", MAX_LEAVES, 0));
        }
        if self.stored.len() > MAX_TOKENS { Err(Fault::OUT_OF_MEMORY) } else { Ok(()) }
    }

    #[inline]
    fn open(&mut self, bracket: Token, depth: i64) -> Checked<i64> {
        self.put(bracket);
        self.check_limits().and_then(|()| deeper(depth))
    }

    #[inline]
    fn tree(&mut self, tree: Tree<'_>, depth: i64) -> Checked<()> {
        match tree {
            // Any other would read back without its zeros, as a different tuple.
            Tree::Vector(_) if is_trimmed(tree) => self.other_stride(tree, 0, AsSum(true))?,
            Tree::Keep => self.put(Token::Keep),
            Tree::Num(number) => {
                self.leaves += 1;
                self.put(Token::Int(value(number)?));
            }
            Tree::Xor(mask) => self.put(Token::Xor(value(mask)?)),
            Tree::Tuple(items) | Tree::Vector(items) => {
                let depth = self.open(Token::Tuple(items.as_slice().len(), AsSum(false)), depth)?;
                items.into_iter().try_for_each(|item| self.tree(item, depth))?;
            }
            Tree::Layout(_) => {
                self.put(Token::Layout);
                self.layout(&tree.layout(), depth)?;
            }
            Tree::Swizzle(fields) => {
                let (bits, base, shift) = tree.fields();
                Fault::of_swizzle(value(bits)?, value(base)?, value(shift)?).map_or(Ok(()), Err)?;
                self.put(Token::Swizzle);
                fields.into_iter().for_each(|field| self.put(Token::Int(field.value())));
            }
            Tree::Composed(_) => {
                self.put(Token::Composed);
                self.tree(tree.outer(), deeper(depth)?)?;
                self.stride(tree.offset(), depth)?;
                self.tree(tree.inner(), deeper(depth)?)?;
            }
            Tree::Function(function) => {
                let text = "a `FromFn` may borrow, so it cannot be kept: use `DynLayout::then_fn`";
                let owner = (self.find)(core::ptr::from_ref(function).cast());
                self.stored.functions.push(owner.ok_or(Fault::new(ErrorKind::NotRepresentable, text, 0, 0))?);
                self.put(Token::Function);
            }
        }
        Ok(())
    }

    #[inline]
    fn layout(&mut self, layout: &Layout<'_>, depth: i64) -> Checked<()> {
        match layout {
            Layout::Leaf(leaf) => {
                let extent = value(leaf.extent)?;
                if extent < 0 {
                    return Err(Fault::negative_extent(extent));
                }
                self.leaves += 1;
                self.put(Token::Extent(extent));
                self.stride(leaf.stride, 0)
            }
            Layout::Modes(modes) => {
                let depth = self.open(Token::Modes(modes.as_slice().len()), depth)?;
                modes.as_slice().iter().try_for_each(|mode| self.layout(mode, depth))
            }
        }
    }

    #[inline]
    fn stride(&mut self, stride: Tree<'_>, depth: i64) -> Checked<()> {
        if let Tree::Num(number) = stride {
            self.put(Token::Int(value(number)?));
            return Ok(());
        }
        self.other_stride(stride, depth, AsSum(false))
    }

    #[inline]
    fn other_stride(&mut self, stride: Tree<'_>, depth: i64, as_sum: AsSum) -> Checked<()> {
        match stride {
            _ if stride.overflowed() => return Err(Fault::OVERFLOW),
            Tree::Tuple(_) | Tree::Vector(_) | Tree::Xor(_) if stride.is_zero() => self.put(Token::Int(0)),
            Tree::Xor(mask) if mask.value() > 0 => self.put(Token::Xor(mask.value())),
            Tree::Tuple(mut components) | Tree::Vector(mut components) if !components.into_iter().any(Tree::is_xor) => {
                while components.last().is_zero() {
                    components = components.init();
                }
                let axes = components.len().value();
                if axes > MAX_AXES {
                    return Err(Fault::new(ErrorKind::Limit, "{} axes are past the limit of {}", axes, MAX_AXES));
                }
                let depth = self.open(Token::Tuple(axes as usize, as_sum), depth)?;
                components.into_iter().try_for_each(|component| self.stride(component, depth))?;
            }
            _ => return Err(Fault::NO_STRIDE),
        }
        Ok(())
    }
}

struct Reader<'a> {
    engine: Engine<'a>,
    tokens: core::slice::Iter<'a, Token>,
    functions: core::slice::Iter<'a, OwnFunction>,
}

impl<'a> Reader<'a> {
    #[inline]
    fn tree(&mut self) -> Tree<'a> {
        let engine = self.engine;
        match self.tokens.next() {
            Some(&Token::Int(value)) => Num::from(value).into(),
            Some(&Token::Xor(mask)) => Num::from(mask).xor_stride(),
            Some(&Token::Tuple(count, AsSum(as_sum))) => {
                let mut items = engine.list_for(count);
                (0..count).for_each(|_| items.push(self.tree()));
                if as_sum { Tree::Vector(items) } else { items.into() }
            }
            Some(Token::Layout) => engine.wrap(self.layout()),
            Some(Token::Swizzle) => engine.swizzle(self.tree().num(), self.tree().num(), self.tree().num()),
            Some(Token::Composed) => engine.composed(self.tree(), self.tree(), self.tree()),
            Some(Token::Function) => self.functions.next().map_or(Tree::Keep, |function| Tree::Function(&*function.0)),
            _ => Tree::Keep,
        }
    }

    #[inline]
    fn layout(&mut self) -> Layout<'a> {
        match (self.tokens.next(), self.tokens.as_slice()) {
            (Some(&Token::Extent(extent)), &[Token::Int(stride), ..]) => {
                self.tokens.next();
                leaf(extent.into(), Num::from(stride)).into()
            }
            (Some(&Token::Extent(extent)), _) => leaf(extent.into(), self.tree()).into(),
            (Some(&Token::Modes(count)), _) => {
                let mut modes = self.engine.list_for(count);
                (0..count).for_each(|_| modes.push(self.layout()));
                Layout::Modes(modes)
            }
            _ => leaf(ZERO, ZERO).into(),
        }
    }
}

impl OwnFunction {
    #[inline]
    fn address(&self) -> *const () {
        Arc::as_ptr(&self.0).cast()
    }
}

impl PartialEq for OwnFunction {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for OwnFunction {}

impl Hash for OwnFunction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}
