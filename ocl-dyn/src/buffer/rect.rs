//! A box of elements with named parts.

use super::BufferCmd;
use crate::{OclPrm, SpatialDims};

/// A box of elements, and where it lies in a buffer and on the other side of a read, write or copy.
///
/// Each side is seen as an array of one to three dimensions, in which the first index varies
/// fastest. All numbers count elements. A side with nothing set is exactly the box.
///
/// ```
/// use ocl_dyn::{BufferRect, ProQue};
///
/// let pro_que = ProQue::builder().src("kernel void unused(int x) {}").build()?;
/// let grid = pro_que.buffer_builder::<u8>().len(4 * 3).build()?;
///
/// let corner = BufferRect::new((2, 2)).buffer_dims((4, 3)).buffer_origin((2, 1));
/// grid.write(&[1, 2, 3, 4]).region(corner).enq()?;
/// assert_eq!(grid.to_vec()?, [0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "it only describes a box"]
pub struct BufferRect {
    size: [usize; 3],
    buffer: Side,
    other: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Side {
    dims: [usize; 3],
    origin: [usize; 3],
}

fn lens(dims: impl Into<SpatialDims>) -> [usize; 3] {
    dims.into().to_lens().unwrap_or_default()
}

fn position(origin: impl Into<SpatialDims>) -> [usize; 3] {
    origin.into().to_offset().unwrap_or_default()
}

impl BufferRect {
    /// A box of this width, height and depth.
    pub fn new(size: impl Into<SpatialDims>) -> Self {
        let size = lens(size);
        let side = Side { dims: size, origin: [0; 3] };
        Self { size, buffer: side, other: side }
    }

    /// Sets the dimensions of the array in the buffer that the command is on.
    pub fn buffer_dims(mut self, dims: impl Into<SpatialDims>) -> Self {
        self.buffer.dims = lens(dims);
        self
    }

    /// Sets where the box begins in that array.
    pub fn buffer_origin(mut self, origin: impl Into<SpatialDims>) -> Self {
        self.buffer.origin = position(origin);
        self
    }

    /// Sets the dimensions of the array in the host's slice, or in the target of a copy.
    pub fn other_dims(mut self, dims: impl Into<SpatialDims>) -> Self {
        self.other.dims = lens(dims);
        self
    }

    /// Sets where the box begins in that array.
    pub fn other_origin(mut self, origin: impl Into<SpatialDims>) -> Self {
        self.other.origin = position(origin);
        self
    }
}

impl Side {
    fn holds(self, size: [usize; 3]) -> bool {
        (0..3).all(|axis| {
            self.origin[axis].checked_add(size[axis]).is_some_and(|end| end <= self.dims[axis])
        })
    }

    /// The bytes from one row of elements `T` to the next, and from one slice to the next.
    fn pitches<T>(self) -> (usize, usize) {
        let row = self.dims[0].saturating_mul(size_of::<T>());
        (row, row.saturating_mul(self.dims[1]))
    }
}

impl<T: OclPrm> BufferCmd<'_, T> {
    /// Reads, writes or copies a box.
    pub fn region(mut self, rect: BufferRect) -> Self {
        let BufferRect { size, buffer, other } = rect;
        if !buffer.holds(size) {
            self.misuse = Some("its region at `buffer_origin` does not fit in `buffer_dims`");
        } else if !other.holds(size) {
            self.misuse = Some("its region at `other_origin` does not fit in `other_dims`");
        }
        let (here, there) = (buffer.pitches::<T>(), other.pitches::<T>());
        self.rect(buffer.origin, other.origin, size, here.0, here.1, there.0, there.1)
    }
}
