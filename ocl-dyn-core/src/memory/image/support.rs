//! Which images a context's devices can have.

use std::ptr;

use super::region::{Shape, rank};
use crate::base::MemObjectType::{self, *};
use crate::base::error::check;
use crate::base::{Error, MemFlags, OpenclVersion, Result, ffi};
use crate::base::{ImageFormat, ImageFormatParseResult};
use crate::device::info::check_since;
use crate::device::{Context, DeviceId};

/// More formats than there are pairs of codes.
const MAX_FORMATS: u32 = 1 << 16;

impl Context {
    /// The formats that an image of this type can have, when kernels access it as `flags` say.
    ///
    /// A format with a code that has no name here is an `Err` entry with the number. The list is
    /// empty if no device has images.
    pub fn supported_image_formats(
        &self,
        flags: MemFlags,
        kind: MemObjectType,
    ) -> Result<Vec<ImageFormatParseResult>> {
        const CALL: &str = "clGetSupportedImageFormats";
        self.require_image_type(CALL, kind)?;
        if !self.has_images()? {
            return Ok(Vec::new());
        }
        let by_kernels = MemFlags::READ_WRITE
            | MemFlags::READ_ONLY
            | MemFlags::WRITE_ONLY
            | MemFlags::KERNEL_READ_AND_WRITE;
        let flags = Some(flags & by_kernels).filter(|flags| !flags.is_empty()).unwrap_or_default();
        let ask = |room: u32, list: *mut ffi::cl_image_format| {
            let mut count = 0;
            // SAFETY: the context is live, and `list` is null or has room for `room` formats.
            let status = unsafe {
                ffi::clGetSupportedImageFormats(
                    self.as_ptr(),
                    flags.bits(),
                    kind.code(),
                    room,
                    list,
                    &mut count,
                )
            };
            check(CALL, status).map(|()| count)
        };
        let count = match ask(0, ptr::null_mut())? {
            0 => return Ok(Vec::new()),
            count @ ..=MAX_FORMATS => count,
            count => {
                return Err(Error::bad_answer(
                    CALL,
                    format!("the driver announced {count} formats"),
                ));
            }
        };
        let mut list = vec![ImageFormat::new_raw(); count as usize];
        let written = ask(count, list.as_mut_ptr())?;
        list.truncate(written as usize);
        Ok(ImageFormat::list_from_raw(list))
    }

    fn has_images(&self) -> Result<bool> {
        self.device_ids().iter().try_fold(false, |has, device| Ok(has || device.image_support()?))
    }

    /// Refuses `what` if no device has images.
    pub(crate) fn require_images(&self, what: &str) -> Result<()> {
        if self.has_images()? {
            return Ok(());
        }
        Err(Error::unsupported(what, "no device of the context has images"))
    }

    fn require_image_type(&self, call: &str, kind: MemObjectType) -> Result<()> {
        match (rank(kind), kind) {
            (None, _) => Err(Error::invalid(call, format!("{kind:?} is not a type of image"))),
            (_, Image2d | Image3d) => Ok(()),
            _ => check_since(
                "a 1D image or an array of images",
                OpenclVersion::V1_2,
                None,
                self.effective_version(),
            ),
        }
    }

    /// The number of pixels that the rows of a 2D image in a buffer must be a multiple of.
    pub(super) fn row_alignment(&self) -> Result<usize> {
        const EXTENSION: &str = "cl_khr_image2d_from_buffer";
        let (version, mut alignment) = (self.effective_version(), 0);
        // OpenCL 2.x has it without the extension, and 3.0 answers 0 if it does not.
        if version >= OpenclVersion::V2_0
            || (version >= OpenclVersion::V1_2 && self.has_extension(EXTENSION))
        {
            for device in self.device_ids() {
                alignment = alignment.max(device.image_pitch_alignment()? as usize);
            }
        }
        match alignment {
            0 => Err(Error::unsupported(
                "a 2D image in a buffer",
                format!("it needs OpenCL 1.2 and {EXTENSION}"),
            )),
            _ => Ok(alignment),
        }
    }

    /// Refuses a shape that none of the devices can hold.
    pub(super) fn require_shape(&self, call: &str, shape: Shape) -> Result<()> {
        self.require_images("an image")?;
        self.require_image_type(call, shape.kind)?;
        let mut largest = [0; 3];
        for device in self.device_ids() {
            let limits = limits(device, shape.kind)?;
            if (0..3).all(|axis| shape.extent[axis] <= limits[axis]) {
                return Ok(());
            }
            largest = largest.max(limits);
        }

        Err(Error::invalid(call, format!("{shape}: the device takes at most {largest:?}")))
    }
}

fn limits(device: &DeviceId, kind: MemObjectType) -> Result<[usize; 3]> {
    Ok(match kind {
        Image1dBuffer => [device.image_max_buffer_size()?, 1, 1],
        Image1dArray => [device.image2d_max_width()?, device.image_max_array_size()?, 1],
        Image2d => [device.image2d_max_width()?, device.image2d_max_height()?, 1],
        Image2dArray => [
            device.image2d_max_width()?,
            device.image2d_max_height()?,
            device.image_max_array_size()?,
        ],
        Image3d => {
            [device.image3d_max_width()?, device.image3d_max_height()?, device.image3d_max_depth()?]
        }
        _ => [device.image2d_max_width()?, 1, 1],
    })
}
