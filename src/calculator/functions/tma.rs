//! CuTe's atoms of TMA, their tensors of coordinates, and how they deal a tile out to instructions.

use super::strides::{pinned, restrided};
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::tensor::Tensor;
use crate::dynamic::call::apply;
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::symbolic::operations as op;
use alloc::vec::Vec;

#[derive(Clone)]
pub struct Tma {
    /// For each mode of the global tensor, its step in the instruction's coordinates.
    pub axes: Vec<DynTerm>,
    /// The elements that one instruction moves.
    pub values: usize,
}

impl Tma {
    /// The tile's swizzle counts elements.
    pub fn new(global: &Tensor, tile: &DynLayout, tiler: &Answer) -> Result<Tma, Error> {
        let sizes = |layout: &DynLayout| apply::<op::ModeSizes, DynTerm>(&[&DynLayout::column_major(layout)?]);
        if global.layout.depth() != 1 || sizes(&tiler.layout()?)? != sizes(tile)? {
            return refuse(
                ErrorKind::NotRepresentable,
                "a TMA atom is read only for a flat tensor and a tiler of the tile's shape",
            );
        }
        // A mode of extent 1 may have any stride, and TMA takes only multiples of 16 bytes.
        let layout = restrided(&global.layout, &mut |extent, stride| if extent == 1 { 128.into() } else { stride })?;
        let moves = [global.element()?.bits as i64, 1, 0];
        let fields: DynTerm = apply::<op::MapFields, _>(&[&layout, tile, &moves])?;
        let coordinates: DynLayout = apply::<op::MapCoordinates, _>(&[&layout, tile, &moves])?;
        let values = DynLayout::column_major(DynTerm::tuple_get(fields, 2)?)?.size()?;
        Ok(Tma { axes: coordinates.stride()?.items().unwrap_or_default(), values })
    }

    pub fn tensor(&self, shape: &DynTerm) -> Result<Tensor, Error> {
        let origin = DynTerm::new(alloc::vec![0; self.axes.len()])?;
        Ok(Tensor::whole(DynLayout::new(shape, &self.axes[..])?).starting_at(origin))
    }

    /// The parts of the shared and of the global tensor, each as `((one instruction, instructions), ...)`.
    pub fn partition(&self, block: &Answer, cluster: &DynLayout, tensors: [Tensor; 2]) -> Result<[Tensor; 2], Error> {
        let plain = |layout: &DynLayout| layout.parts().map_or_else(|| layout.clone(), |parts| parts.2);
        let tile = plain(&tensors[0].layout).mode(0)?;
        let by_address = tile.right_inverse()?;
        if by_address.size()? != tile.size()? || tile.size()? % self.values.max(1) != 0 {
            return refuse(
                ErrorKind::NotRepresentable,
                "tma_partition: mode 0 of the shared tensor must be a dense tile of whole boxes",
            );
        }
        let by_instruction = by_address.logical_divide(self.values)?;
        let first =
            cluster.at(block.clone().into_term()?)?.saturating_mul((self.values / cluster.cosize()?.max(1)) as isize);
        let [shared, global] = tensors.map(|tensor| -> Result<Tensor, Error> {
            let whole = plain(&tensor.layout);
            let dealt = whole.mode(0)?.composition(&by_instruction)?.coalesce_by([1, 1])?;
            let layout = pinned(&whole.replace(0, dealt)?)?;
            let layout = match tensor.layout.parts() {
                Some((swizzle, offset, _)) => DynLayout::composed(swizzle, offset, layout)?,
                None => layout,
            };
            Tensor { layout, ..tensor }.shifted(&(first as i64).into())
        });
        Ok([shared?, global?])
    }
}
