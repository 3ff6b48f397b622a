//! What the calculator knows of a tensor and of a pointer. It has no data.

use super::answer::{Answer, refuse};
use super::functions::{swizzle_fields, swizzle_of_elements};
use super::spellings::Element;
use crate::dynamic::call::apply;
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::symbolic::operations as op;
use alloc::{rc::Rc, vec::Vec};

#[derive(Clone)]
pub struct Tensor {
    /// With any swizzle of the pointer, as one of elements.
    pub layout: DynLayout,
    pub start: DynTerm,
    pub element: Option<Element>,
    pub form: Form,
    /// Whether CuTe keeps the swizzle in the pointer, and so out of the layout.
    pub has_pointer_swizzle: bool,
    /// The magnitudes of the strides that a swizzle has made to depend on the thread.
    pub thread_strides: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// It starts at 0, and prints as its layout.
    Whole,
    Part,
    /// A GMMA layout of C++. Its swizzle counts bytes, and waits for a pointer.
    Unplaced,
}

#[derive(Clone, Default)]
pub struct Pointer {
    /// Those of an element, or 0.
    pub bits: usize,
    pub address: u64,
    /// It acts on the bytes of the address.
    pub swizzle: Option<DynTerm>,
    pub element: Option<Element>,
    /// Only an iterator that counts, or a pointer that came from a tensor, has one.
    pub start: Option<DynTerm>,
}

pub fn is_zero(term: &DynTerm) -> bool {
    term.items().map_or(term.as_integer() == Some(0), |items| items.iter().all(is_zero))
}

impl Tensor {
    pub fn whole(layout: DynLayout) -> Tensor {
        let (start, thread_strides) = (0.into(), Vec::new());
        Tensor { layout, start, element: None, form: Form::Whole, has_pointer_swizzle: false, thread_strides }
    }

    pub fn starting_at(self, start: DynTerm) -> Tensor {
        Tensor { form: if is_zero(&start) { self.form } else { Form::Part }, start, ..self }
    }

    /// The tensor of this layout at this pointer.
    pub fn new(pointer: &Pointer, layout: &Answer) -> Result<Tensor, Error> {
        let is_unplaced = matches!(layout, Answer::Tensor(own) if own.form == Form::Unplaced);
        let (mut layout, start) = (layout.layout()?, pointer.start.clone().unwrap_or(0.into()));
        if let Some(swizzle) = &pointer.swizzle {
            layout = layout.then(swizzle_of_elements(swizzle, pointer.bits)?)?;
        }
        let has_pointer_swizzle = is_unplaced || pointer.swizzle.is_some();
        let tensor = Tensor { element: pointer.element, has_pointer_swizzle, ..Tensor::whole(layout) };
        Ok(match tensor.layout.parts().filter(|_| has_pointer_swizzle) {
            // The pointer's swizzle acts on its start too.
            Some((swizzle, offset, inner)) => {
                let offset: DynTerm = apply::<op::Add, _>(&[&offset, &start])?;
                Tensor { layout: DynLayout::composed(swizzle, offset, inner)?, ..tensor }
            }
            None => tensor.starting_at(start),
        })
    }

    /// The same elements from this coordinate on, which may lie outside.
    pub fn shifted(self, coord: &DynTerm) -> Result<Tensor, Error> {
        if self.layout.parts().is_some() {
            return Ok(Tensor { layout: self.layout.domain_offset(coord)?.0, ..self });
        }
        let start = apply::<op::Add, _>(&[&self.layout.value_at(coord)?, &self.start])?;
        Ok(self.starting_at(start))
    }

    /// As the user sees it.
    pub fn plain(&self) -> Answer {
        match self.form {
            Form::Part => Answer::Part(self.layout.clone(), self.start.clone()),
            Form::Whole | Form::Unplaced => self.layout.clone().into(),
        }
    }

    /// What CuTe's `layout()` gives.
    pub fn own_layout(&self) -> DynLayout {
        self.layout.parts().filter(|_| self.has_pointer_swizzle).map_or_else(|| self.layout.clone(), |parts| parts.2)
    }

    pub fn element(&self) -> Result<Element, Error> {
        let advice =
            "this tensor's element is unknown: give its pointer a type, or write `tensor<ptr<f16, gmem> o LAYOUT>`";
        self.element.map_or_else(|| refuse(ErrorKind::Syntax, advice), Ok)
    }

    pub fn pointer(&self) -> Result<Pointer, Error> {
        let pointer = Pointer::to(self.element);
        let Some((swizzle, offset, _)) = self.layout.parts().filter(|_| self.has_pointer_swizzle) else {
            return Ok(Pointer { start: Some(self.start.clone()), ..pointer });
        };
        let [bits, base, shift] = swizzle_fields(&swizzle).unwrap_or_default();
        let swizzle = DynTerm::swizzle([bits, base + i64::from(self.element()?.bits.ilog2()) - 3, shift])?;
        Ok(Pointer { start: Some(offset), swizzle: Some(swizzle), ..pointer })
    }
}

impl Pointer {
    pub fn to(element: Option<Element>) -> Pointer {
        Pointer { bits: element.map_or(0, |element| element.bits), element, ..Pointer::default() }
    }

    pub fn moved(self, step: i64) -> Result<Pointer, Error> {
        let start = self.start.as_ref().map(|start| apply::<op::Add, DynTerm>(&[start, &step])).transpose()?;
        Ok(Pointer { start, ..self })
    }

    /// The same address, for other elements.
    pub fn recast(self, element: Element) -> Result<Pointer, Error> {
        let start = match self
            .start
            .as_ref()
            .map(|start| start.as_integer().and_then(|start| start.checked_mul(self.bits as i64)))
        {
            _ if self.start.as_ref().is_none_or(is_zero) => self.start,
            Some(Some(bits)) if bits != 0 && bits % element.bits as i64 == 0 => {
                Some((bits / element.bits as i64).into())
            }
            _ => {
                return refuse(
                    ErrorKind::NotRepresentable,
                    "this pointer's start is not known to be a whole number of the new elements",
                );
            }
        };
        Ok(Pointer { start, swizzle: self.swizzle, ..Pointer::to(Some(element)) })
    }
}

impl Answer {
    pub(super) fn tensor(&self) -> Option<Tensor> {
        match self {
            Answer::Tensor(tensor) => Some(Tensor::clone(tensor)),
            Answer::Part(layout, start) => {
                Some(Tensor { start: start.clone(), form: Form::Part, ..Tensor::whole(layout.clone()) })
            }
            _ => None,
        }
    }

    pub(super) fn pointer(&self) -> Result<Pointer, Error> {
        match self {
            Answer::Pointer(pointer) => Ok(pointer.clone()),
            _ => refuse(ErrorKind::RankMismatch, format_args!("{} is no pointer", self.description())),
        }
    }
}

impl From<Tensor> for Answer {
    fn from(tensor: Tensor) -> Answer {
        Answer::Tensor(Rc::new(tensor))
    }
}

impl From<Pointer> for Answer {
    fn from(pointer: Pointer) -> Answer {
        Answer::Pointer(pointer)
    }
}
