//! Where a driver finds a region's pixels: in an image, or in a buffer with no gaps.

use std::ptr;

use super::region::Shape;
use super::{Image, ImageRegion};
use crate::base::error::create;
use crate::base::ffi::{self, cl_mem};
use crate::base::{MemObjectType, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind};
use crate::device::info::query;
use crate::memory::Mem;
use crate::order::enqueue::{Call, issue};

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

    /// Issues the calls that copy a box of the size of `region` from here to `target`.
    ///
    /// # Safety
    /// Both objects are live, and the box lies inside each. Two images have one format.
    pub(super) unsafe fn copy_to(
        self,
        call: &mut Call<'_>,
        target: Self,
        region: ImageRegion,
    ) -> Result<()> {
        let array = match (self, target) {
            (Self::Image(image, _), Self::Buffer(..))
            | (Self::Buffer(..), Self::Image(image, _))
                if region.image.kind == MemObjectType::Image1dArray
                    && call.context().copies_only_first_layer() =>
            {
                image
            }
            // SAFETY: the caller's promise.
            _ => return unsafe { self.copy_at_once(call, target, region) },
        };
        let width = region.size()[0];
        // SAFETY: the array is live.
        let relay = unsafe { one_layer_like(call.context(), array, width) }?;
        let between = Self::Image(relay.as_ptr(), [0; 3]);
        call.expect_several();
        region.tiles(width).enumerate().try_for_each(|(index, layer)| {
            let [from, to] = [self, target].map(|place| match place {
                Self::Image(image, [x, y, z]) => Self::Image(image, [x, y + index, z]),
                Self::Buffer(buffer, start) => Self::Buffer(buffer, start + index * layer.bytes()),
            });
            // SAFETY: a layer of the box lies inside both objects and fills the relay, which has the
            // array's format and which the driver keeps while a command needs it.
            unsafe {
                from.copy_at_once(call, between, layer)?;
                between.copy_at_once(call, to, layer)
            }
        })
    }

    /// # Safety
    /// As for [`copy_to`](Self::copy_to).
    unsafe fn copy_at_once(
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

/// A 1D image array with one layer of `width` pixels in the format of `array`, for one command.
///
/// # Safety
/// `array` is a live 1D image array of `context`.
unsafe fn one_layer_like(context: &Context, array: cl_mem, width: usize) -> Result<Handle> {
    // SAFETY: the array is live, and `query` passes valid pointers.
    let format: [u8; 8] = query("clGetImageInfo", "the format", |size, value, size_ret| unsafe {
        ffi::clGetImageInfo(array, ffi::CL_IMAGE_FORMAT, size, value, size_ret)
    })?;
    let shape = Shape { kind: MemObjectType::Image1dArray, extent: [width, 1, 1], pixel_bytes: 1 };
    let (descriptor, flags) = (shape.to_raw([0; 2], None), ffi::CL_MEM_READ_WRITE);
    // SAFETY: a format is two 32-bit codes, and a context with an array has this function. The new
    // reference is ours.
    unsafe {
        let format = format.as_ptr().cast::<ffi::cl_image_format>().read_unaligned();
        let raw = create("clCreateImage", |status| {
            ffi::clCreateImage(
                context.as_ptr(),
                flags,
                &format,
                &descriptor,
                ptr::null_mut(),
                status,
            )
        });
        Ok(Handle::adopt(Kind::Mem, raw?, context))
    }
}
