//! Where a driver finds a region's pixels: in an image, or in a buffer with no gaps.

use super::{Image, ImageRegion};
use crate::enqueue::{Call, issue};
use crate::ffi::cl_mem;
use crate::{Mem, MemObjectType, Result};

/// A memory object, and the start of some pixels in it.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// In pixels.
    Image(cl_mem, [usize; 3]),
    /// In bytes.
    Buffer(cl_mem, usize),
}

impl Image {
    /// The place of `region`, which is this image's.
    pub(super) fn place(&self, region: ImageRegion) -> Place {
        let is_linear = self.object_type() == MemObjectType::Image1dBuffer;
        match self.parent().filter(|_| is_linear && self.context().mishandles_buffer_images()) {
            Some(buffer) => Place::in_buffer(buffer, region.origin()[0] * self.pixel_bytes()),
            None => Place::Image(self.raw(), *region.origin()),
        }
    }
}

impl Place {
    /// The place of the byte `start` of `buffer`.
    pub(super) fn in_buffer(buffer: &Mem, start: usize) -> Self {
        match buffer.parent().filter(|_| buffer.context().copies_images_only_with_whole_buffers()) {
            Some(whole) => {
                let offset = buffer.view().range().start - whole.view().range().start;
                Self::Buffer(whole.raw(), offset + start)
            }
            None => Self::Buffer(buffer.raw(), start),
        }
    }

    /// The place of `tile`, given that this is the place of the `region` that it is part of. A
    /// region in a buffer is one row.
    pub(super) fn of_tile(self, region: ImageRegion, tile: ImageRegion) -> Self {
        match self {
            Self::Image(image, _) => Self::Image(image, *tile.origin()),
            Self::Buffer(buffer, start) => Self::Buffer(
                buffer,
                start + (tile.origin()[0] - region.origin()[0]) * tile.image.pixel_bytes,
            ),
        }
    }

    /// Issues the call that copies a box of the size of `region` from here to `target`.
    ///
    /// # Safety
    /// Both objects are live, and the box lies inside each. Two images have one format.
    pub(super) unsafe fn copy_to(
        self,
        call: &mut Call<'_>,
        target: Self,
        region: ImageRegion,
    ) -> Result<()> {
        let size = region.size().as_ptr();
        // SAFETY: the caller's promise.
        unsafe {
            match (self, target) {
                (Self::Image(source, from), Self::Image(target, to)) => {
                    issue!(
                        call,
                        clEnqueueCopyImage(source, target, from.as_ptr(), to.as_ptr(), size)
                    )
                }
                (Self::Image(source, from), Self::Buffer(target, to)) => {
                    issue!(
                        call,
                        clEnqueueCopyImageToBuffer(source, target, from.as_ptr(), size, to)
                    )
                }
                (Self::Buffer(source, from), Self::Image(target, to)) => {
                    issue!(
                        call,
                        clEnqueueCopyBufferToImage(source, target, from, to.as_ptr(), size)
                    )
                }
                (Self::Buffer(source, from), Self::Buffer(target, to)) => {
                    issue!(call, clEnqueueCopyBuffer(source, target, from, to, region.bytes()))
                }
            }
        }
    }
}
