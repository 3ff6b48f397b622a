//! Between a typed term, taken apart, and the engine's tree.

use super::{Form, Kind};
use crate::engine::{Arena, Checked, Engine, Entry, Layout, Num, Tree, leaf, scratch};
use crate::fault::Fault;

/// Shows the term with this type and these dynamic values to `inspect`.
pub fn with_tree<R>(form: &Form, mut values: &[i64], inspect: impl for<'a> FnOnce(Engine<'a>, Tree<'a>) -> R) -> R {
    let mut memory = scratch();
    let arena = Arena::new(&mut memory);
    let engine = Engine::new(&arena);
    inspect(engine, form.tree(engine, Num::dynamic, &mut values))
}

/// Runs an operation on typed operands, and writes the dynamic values of its `result`.
#[inline]
pub fn by_engine(entry: Entry, operands: &Form, inputs: &[i64], result: &Form, outputs: &mut [i64]) -> Checked<()> {
    // The engine and the types may read an invalid term differently.
    operands.problem().map_or(Ok(()), Err)?;
    with_tree(operands, inputs, |engine, pair| {
        pair.check_extents()?;
        let pair = engine.items(pair);
        let (first, others) = (pair.first(), engine.items(pair.last()));
        let tree = engine.conclude(entry(engine, [first, others.item(0), others.item(1)]))?;
        let mut slots = outputs.iter_mut();
        let matches = result.extract(tree, &mut |value| slots.next().into_iter().for_each(|slot| *slot = value));
        // The engine and the types part ways only where a static value on the way needs more than 64 bits.
        if matches { Ok(()) } else { Err(Fault::OVERFLOW) }
    })
}

impl Form {
    /// The term that has this type and takes its dynamic integers from `values`. `number` says whether they count as
    /// known. A user's function is never called through a tree, so any other stands in for it.
    pub fn tree<'a>(&self, engine: Engine<'a>, number: fn(i64) -> Num, values: &mut &[i64]) -> Tree<'a> {
        match *self {
            Form::Static(value) => Num::from(value).into(),
            Form::Constant(value) => number(value).at_most_constant().into(),
            Form::Keep | Form::Refused(_) => Tree::Keep,
            Form::Dynamic(divisor) => {
                number(values.split_off_first().copied().unwrap_or_default()).with_divisor(divisor).into()
            }
            Form::Function => Tree::Function(&|offset| offset),
            Form::Node(kind, children) => {
                let mut items = engine.list_for(children.len());
                children.iter().for_each(|child| items.push(child.tree(engine, number, values)));
                match kind {
                    Kind::Tuple => items.into(),
                    Kind::Layout => engine.wrap(zip(items.first(), items.last())),
                    Kind::Vector => items.first().as_vector(),
                    Kind::Xor => items.first().num().xor_stride(),
                    Kind::Swizzle => Tree::Swizzle(items.map(Tree::num)),
                    Kind::Composed => Tree::Composed(items),
                }
            }
        }
    }

    /// Hands over the dynamic values of `tree`, and says whether it is a term of this type.
    pub fn extract(&self, tree: Tree<'_>, found: &mut dyn FnMut(i64)) -> bool {
        match (*self, tree) {
            (Form::Static(value) | Form::Constant(value), Tree::Num(number)) => value == number.value(),
            (Form::Dynamic(_), Tree::Num(number)) => {
                found(number.value());
                true
            }
            (Form::Keep, Tree::Keep) => true,
            (Form::Node(Kind::Vector | Kind::Xor, _), _) => self.extract_stride(tree, found),
            (Form::Node(Kind::Tuple, forms), Tree::Tuple(items) | Tree::Vector(items)) => {
                forms.len() == items.as_slice().len()
                    && forms.iter().zip(items).all(|(form, item)| form.extract(item, found))
            }
            (Form::Node(Kind::Layout, [shape, stride]), Tree::Layout(_)) => {
                shape.extract(tree.layout().shape(), found) && stride.extract_strides(tree.layout(), found)
            }
            (Form::Node(Kind::Swizzle, forms), Tree::Swizzle(fields)) => {
                forms.iter().zip(fields).all(|(form, field)| form.extract(field.into(), found))
            }
            (Form::Node(Kind::Composed, [outer, offset, inner]), Tree::Composed(_)) => {
                outer.extract(tree.outer(), found)
                    && offset.extract_stride(tree.offset(), found)
                    && inner.extract(tree.inner(), found)
            }
            _ => false,
        }
    }

    fn extract_strides(&self, layout: Layout<'_>, found: &mut dyn FnMut(i64)) -> bool {
        match layout {
            Layout::Leaf(leaf) => !self.is_tuple() && self.extract_stride(leaf.stride, found),
            Layout::Modes(modes) => {
                (self.is_tuple() && self.children().len() == modes.as_slice().len())
                    && self.children().iter().zip(modes).all(|(form, mode)| form.extract_strides(mode, found))
            }
        }
    }

    /// Zero is a stride of every kind, and a vector may lack trailing zeros.
    fn extract_stride(&self, stride: Tree<'_>, found: &mut dyn FnMut(i64)) -> bool {
        let zero = Tree::from(Num::from(0));
        let stride = if stride.is_zero() { zero } else { stride };
        match *self {
            Form::Node(Kind::Vector, [components]) => components.extract_stride(stride, found),
            Form::Node(Kind::Xor, [mask]) => {
                (stride.is_xor() || stride.is_zero()) && mask.extract(stride.xor_bits().into(), found)
            }
            Form::Node(Kind::Tuple, forms) => {
                let items = if let Tree::Tuple(items) | Tree::Vector(items) = stride { items.as_slice() } else { &[] };
                let padded = items.iter().copied().chain(core::iter::repeat(zero));
                (stride.is_tuple() || stride.is_zero())
                    && items.iter().skip(forms.len()).all(|extra| extra.is_zero())
                    && forms.iter().zip(padded).all(|(form, item)| form.extract_stride(item, found))
            }
            _ => self.extract(stride, found),
        }
    }
}

/// The layout of a shape and its strides, which are known to be nested alike.
fn zip<'a>(shape: Tree<'a>, stride: Tree<'a>) -> Layout<'a> {
    let (Tree::Tuple(extents), Tree::Tuple(strides)) = (shape, stride) else { return leaf(shape.num(), stride).into() };
    let mut modes = extents.sibling();
    extents.zip(strides).for_each(|(extent, stride)| modes.push(zip(extent, stride)));
    Layout::Modes(modes)
}
