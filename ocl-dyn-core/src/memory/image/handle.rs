//! A memory object that is known to be an image.

use std::ops::Deref;

use super::ImageRegion;
use super::region::{Shape, rank};
use crate::base::ImageFormatParseResult;
use crate::base::ffi::{self, cl_mem};
use crate::base::{Error, MemObjectType, Result};
use crate::device::info::{Answer, query};
use crate::memory::Mem;
use crate::order::enqueue::Access;

/// An image: a [`Mem`] with a format and a size in pixels. Clones share it.
#[derive(Clone, Debug)]
pub struct Image {
    pub(super) mem: Mem,
    pub(super) spec: ImageSpec,
}

/// What never changes about an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageSpec {
    pub(super) format: ImageFormatParseResult,
    pub(super) shape: Shape,
}

impl Image {
    /// Shares an image that other code made, by adding a reference.
    ///
    /// # Safety
    /// As for [`Mem::from_raw_copied_ptr`].
    pub unsafe fn from_raw_copied_ptr(raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Self::try_from(&unsafe { Mem::from_raw_copied_ptr(raw) }?)
    }

    /// Its format. Only an image that other code made can have one without a name.
    pub fn format(&self) -> ImageFormatParseResult {
        self.spec.format
    }

    /// Its size in pixels. The layers of an array are its last dimension, and a dimension that its
    /// type does not have is 1.
    pub fn extent(&self) -> [usize; 3] {
        self.spec.shape.extent
    }

    /// The size of one pixel in bytes, which is never 0.
    pub fn pixel_bytes(&self) -> usize {
        self.spec.shape.pixel_bytes
    }

    /// How many elements `T` make a pixel, if that is a whole number.
    pub fn pixel_len<T>(&self, call: &str) -> Result<usize> {
        self.spec.shape.pixel_len::<T>(call)
    }

    /// The `size` pixels at `origin`; without a size, all that follow it. An empty region, or one
    /// that is not inside the image, is an error.
    pub fn region(&self, origin: [usize; 3], size: Option<[usize; 3]>) -> Result<ImageRegion> {
        self.spec.shape.region("an image command", origin, size)
    }

    /// Refuses a region that was checked against an image of another shape.
    pub(crate) fn check_region(&self, call: &str, region: ImageRegion) -> Result<()> {
        if region.image == self.spec.shape {
            return Ok(());
        }
        Err(Error::invalid(call, "the region belongs to another image"))
    }

    /// The access of a command that writes all of `region`.
    pub(crate) fn writing(&self, region: ImageRegion) -> Access<'_> {
        self.view().write(region.bytes())
    }
}

impl Deref for Image {
    type Target = Mem;

    #[inline]
    fn deref(&self) -> &Mem {
        &self.mem
    }
}

impl From<Image> for Mem {
    fn from(image: Image) -> Self {
        image.mem
    }
}

/// The image that a memory object is. The driver is asked only about one that other code made.
impl TryFrom<&Mem> for Image {
    type Error = Error;

    fn try_from(mem: &Mem) -> Result<Self> {
        let spec = mem.image_spec().map_or_else(|| ask_spec(mem), Ok)?;
        Ok(Self { mem: mem.clone(), spec })
    }
}

const CALL: &str = "clGetImageInfo";

/// One answer about `image`, which is one.
pub(super) fn ask<T: Answer>(image: &Mem, what: &str, name: u32) -> Result<T> {
    // SAFETY: the object is live, and `query` passes valid pointers.
    query(CALL, what, |size, value, size_ret| unsafe {
        ffi::clGetImageInfo(image.raw(), name, size, value, size_ret)
    })
}

fn ask_spec(mem: &Mem) -> Result<ImageSpec> {
    let kind = mem.object_type();
    let rank = rank(kind)
        .ok_or_else(|| Error::invalid(CALL, format!("the memory is a {kind:?}, not an image")))?;
    let mut names = [ffi::CL_IMAGE_WIDTH, ffi::CL_IMAGE_HEIGHT, ffi::CL_IMAGE_DEPTH];
    if matches!(kind, MemObjectType::Image1dArray | MemObjectType::Image2dArray) {
        names[rank - 1] = ffi::CL_IMAGE_ARRAY_SIZE;
    }
    let mut extent = [1; 3];
    for (len, &name) in extent.iter_mut().zip(&names[..rank]) {
        *len = ask(mem, "the size", name)?;
    }
    let pixel_bytes = ask(mem, "the size of a pixel", ffi::CL_IMAGE_ELEMENT_SIZE)?;
    let shape = Shape::new("the image", kind, extent, pixel_bytes)
        .map_err(|error| Error::bad_answer(CALL, error))?;
    let format: ImageFormatParseResult = ask(mem, "the format", ffi::CL_IMAGE_FORMAT)?;
    format.iter().try_for_each(|format| format.check_pixel_bytes(pixel_bytes))?;
    Ok(ImageSpec { format, shape })
}

impl Mem {
    /// Whether its pixels are integers that are not normalized, if it is an image of a known format.
    pub(crate) fn has_integer_pixels(&self) -> Option<bool> {
        let data = Image::try_from(self).ok()?.format().ok()?.channel_data_type as u32;
        Some((ffi::CL_SIGNED_INT8..=ffi::CL_UNSIGNED_INT32).contains(&data))
    }
}
