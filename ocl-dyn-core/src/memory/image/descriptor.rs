//! What an image to be created looks like.

use std::ptr;

use super::region::{PixelLayout, Shape, rank};
use crate::base::MemObjectType::{self, *};
use crate::base::{Error, Result, ffi};
use crate::memory::Mem;

/// The type and size of an image. Sizes are in pixels and pitches in bytes; a size that the type
/// does not have is 0 or 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageDescriptor {
    /// The type of image.
    pub image_type: MemObjectType,
    /// The width.
    pub image_width: usize,
    /// The height of a 2D image, a 2D array or a 3D image.
    pub image_height: usize,
    /// The depth of a 3D image.
    pub image_depth: usize,
    /// The number of layers of an array.
    pub image_array_size: usize,
    /// The distance between rows in the host memory or buffer given; 0 for no gaps.
    pub image_row_pitch: usize,
    /// The distance between slices or layers in the host memory given; 0 for no gaps.
    pub image_slice_pitch: usize,
    /// The buffer or image whose memory the new image shares.
    pub buffer: Option<Mem>,
}

impl ImageDescriptor {
    /// A descriptor with these fields.
    #[allow(clippy::too_many_arguments)]
    pub fn new(
        image_type: MemObjectType,
        width: usize,
        height: usize,
        depth: usize,
        array_size: usize,
        row_pitch: usize,
        slc_pitch: usize,
        buffer: Option<Mem>,
    ) -> Self {
        Self {
            image_type,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: array_size,
            image_row_pitch: row_pitch,
            image_slice_pitch: slc_pitch,
            buffer,
        }
    }

    /// The C form. It borrows the handle of [`buffer`](Self::buffer).
    pub fn to_raw(&self) -> ffi::cl_image_desc {
        ffi::cl_image_desc {
            image_type: self.image_type.code(),
            image_width: self.image_width,
            image_height: self.image_height,
            image_depth: self.image_depth,
            image_array_size: self.image_array_size,
            image_row_pitch: self.image_row_pitch,
            image_slice_pitch: self.image_slice_pitch,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: self.buffer.as_ref().map_or(ptr::null_mut(), Mem::as_ptr),
        }
    }

    pub(super) fn pitches(&self) -> [usize; 2] {
        [self.image_row_pitch, self.image_slice_pitch]
    }

    /// The shape described. The layers of an array may also be given as its last dimension.
    pub(super) fn shape(&self, call: &str, pixel_bytes: usize) -> Result<Shape> {
        let (kind, layers) = (self.image_type, self.image_array_size);
        let mut extent = [self.image_width, self.image_height, self.image_depth];
        let rank = rank(kind).unwrap_or(3);
        extent[rank..].iter_mut().for_each(|unused| *unused = (*unused).max(1));
        let last = &mut extent[rank - 1];
        match (matches!(kind, Image1dArray | Image2dArray), layers) {
            (_, 0) | (false, 1) => {}
            (true, _) if *last <= 1 || *last == layers => *last = layers,
            _ => {
                return Err(Error::invalid(
                    call,
                    format!("a {kind:?} of {extent:?} pixels is no array of {layers}"),
                ));
            }
        }
        Shape::new(call, kind, extent, pixel_bytes)
    }

    /// Where the pixels lie in the `available` bytes of host memory or buffer that the image is made
    /// from.
    pub(super) fn layout(&self, call: &str, shape: Shape, available: usize) -> Result<PixelLayout> {
        let layout = shape.whole().layout(call, self.image_row_pitch, self.image_slice_pitch)?;
        let (row, slice, pixel) = (layout.row_pitch, layout.slice_pitch, shape.pixel_bytes);
        if row % pixel != 0 || slice % row != 0 {
            let rule = "each must be a multiple of the one before";
            return Err(Error::invalid(
                call,
                format!("pixel size {pixel}, row pitch {row}, slice pitch {slice}: {rule}"),
            ));
        }
        layout.check_room(call, layout.padded, available)?;
        Ok(layout)
    }
}

impl Shape {
    /// The C descriptor of an image of this shape, with every size that it does not use 0.
    pub(super) fn to_raw(
        self,
        [row, slice]: [usize; 2],
        parent: Option<&Mem>,
    ) -> ffi::cl_image_desc {
        let [width, second, third] = self.extent;
        let [height, depth, layers] = match self.kind {
            Image1dArray => [0, 0, second],
            Image2d => [second, 0, 0],
            Image2dArray => [second, 0, third],
            Image3d => [second, third, 0],
            _ => [0; 3],
        };

        let unshared =
            ImageDescriptor::new(self.kind, width, height, depth, layers, row, slice, None);
        ffi::cl_image_desc { buffer: parent.map_or(ptr::null_mut(), Mem::raw), ..unshared.to_raw() }
    }
}
