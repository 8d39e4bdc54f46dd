//! Making images.

use std::ffi::c_void;
use std::ptr;

use super::region::Shape;
use super::{Image, ImageDescriptor, ImageSpec, fill, handle};
use crate::base::MemObjectType::{Buffer, Image1dBuffer, Image2d};
use crate::base::error::create;
use crate::base::ffi::{self, Function, cl_image_desc};
use crate::base::{
    Error, ImageChannelOrder, ImageFormat, MemFlags, OclPrm, OpenclVersion, Result, Status,
};
use crate::device::Context;
use crate::device::handle::{Handle, Kind};
use crate::device::info::check_since;
use crate::memory::Mem;
use crate::memory::buffer::{Facts, driver_flags, property_list};
use crate::order::hooks::SpareMemory;

const CALL: &str = "clCreateImage";

impl Image {
    /// An image that holds a copy of `data`, or shares the memory that the descriptor names, or
    /// else reads as zeros. A pixel must be a whole number of elements `T`.
    pub fn new<T: OclPrm>(
        context: &Context,
        flags: MemFlags,
        format: ImageFormat,
        descriptor: &ImageDescriptor,
        data: Option<&[T]>,
    ) -> Result<Self> {
        let flags = if data.is_some() { flags | MemFlags::COPY_HOST_PTR } else { flags };
        let request = Request { context, properties: &[], flags, format, descriptor };
        // SAFETY: `USE_HOST_PTR` is refused without data and beside `COPY_HOST_PTR`, so the driver
        // only reads `data`, and only during the call.
        unsafe { request.make(data.map(|data| ptr::from_ref(data).cast_mut()), data.is_none()) }
    }

    /// An image made as `clCreateImage` would, or `clCreateImageWithProperties` if there
    /// are `properties` (pairs of name and value, without the final 0).
    ///
    /// # Safety
    /// As for [`Mem::with_host_ptr`]. The length of `host` is checked.
    pub unsafe fn with_host_ptr<T: OclPrm>(
        context: &Context,
        properties: &[(u64, u64)],
        flags: MemFlags,
        format: ImageFormat,
        descriptor: &ImageDescriptor,
        host: Option<*mut [T]>,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Request { context, properties, flags, format, descriptor }.make(host, false) }
    }
}

struct Request<'a> {
    context: &'a Context,
    properties: &'a [(u64, u64)],
    flags: MemFlags,
    format: ImageFormat,
    descriptor: &'a ImageDescriptor,
}

impl Request<'_> {
    /// # Safety
    /// As for [`Image::with_host_ptr`], apart from the contents if `zeroed`.
    unsafe fn make<T>(&self, host: Option<*mut [T]>, zeroed: bool) -> Result<Image> {
        let Self { context, flags, format, .. } = *self;
        format.check(CALL)?;
        let shape = self.descriptor.shape(CALL, format.pixel_bytes())?;
        shape.pixel_len::<T>(CALL)?;
        context.require_shape(CALL, shape)?;
        let (pitches, size) =
            self.storage(shape, host.map(|host| host.len().saturating_mul(size_of::<T>())))?;
        context.check_object_size(CALL, size)?;

        // A pixel of four 32-bit channels is loaded as one vector.
        if let (Some(host), 16) = (host, format.pixel_bytes())
            && flags.contains(MemFlags::USE_HOST_PTR)
        {
            context.check_host_alignment(CALL, 16, || Ok(host.addr()))?;
        }

        let parent = self.descriptor.buffer.as_ref();
        let written =
            host.filter(|_| self.properties.is_empty() && context.loads_by_writing(flags, size));
        let own_flags = if written.is_some() { flags - MemFlags::COPY_HOST_PTR } else { flags };
        let packed;
        let (pitches, host) = match host.map(<*mut [T]>::cast::<c_void>) {
            _ if written.is_some() => ([0; 2], ptr::null_mut()),
            Some(host) if pitches != [0; 2] && context.ignores_host_pitches() => {
                if flags.contains(MemFlags::USE_HOST_PTR) {
                    return Err(Error::unsupported(
                        "host memory with gaps",
                        "this driver can only copy it",
                    ));
                }
                // SAFETY: `storage` has checked that `host` holds this layout.
                packed =
                    unsafe { self.descriptor.layout(CALL, shape, usize::MAX)?.pack(host.cast()) };
                ([0; 2], packed.as_ptr().cast_mut().cast())
            }
            host => (pitches, host.unwrap_or(ptr::null_mut())),
        };
        // SAFETY: `storage` has checked that `host` or the parent holds every row.
        let allocate = || unsafe {
            Request { flags: own_flags, ..*self }.allocate(&shape.to_raw(pitches, parent), host)
        };
        let handle =
            self.context.allocate_or_retry(allocate).map_err(|error| self.explain(error, shape))?;

        let spec = ImageSpec { format: Ok(format), shape };
        let facts = Facts { kind: shape.kind, flags, image: Some(spec) };
        let mem = match parent {
            Some(parent) => parent.child(handle, facts, 0..size),
            None => {
                let zeroer = zeroed.then(|| fill::zeroer(&handle, format, shape));
                Mem::root(handle, facts, size, zeroer)
            }
        };
        format.check_pixel_bytes(handle::ask(
            &mem,
            "the size of a pixel",
            ffi::CL_IMAGE_ELEMENT_SIZE,
        )?)?;
        let image = Image { mem, spec };
        if let Some(host) = written {
            // SAFETY: `storage` has checked that `host` holds this layout.
            unsafe { image.load(self.descriptor.layout(CALL, shape, usize::MAX)?, host.cast()) }?;
        }
        Ok(image)
    }

    /// The pitches to give the driver, and the bytes of storage that the image covers.
    fn storage(&self, shape: Shape, host_bytes: Option<usize>) -> Result<([usize; 2], usize)> {
        let Self { flags, descriptor, .. } = *self;
        let (by_pointer, packed) =
            (MemFlags::USE_HOST_PTR | MemFlags::COPY_HOST_PTR, shape.whole().bytes());
        let problem = match (host_bytes, &descriptor.buffer) {
            _ if host_bytes.is_some() != flags.intersects(by_pointer) => {
                format!("{flags:?}: host data and one of {by_pointer:?} go together")
            }
            (Some(_), Some(_)) => "an image cannot have both host data and a buffer".into(),
            (None, Some(parent)) => return self.view_of(parent, shape),
            _ if shape.kind == Image1dBuffer => {
                "an Image1dBuffer needs a buffer: give it with buffer_sync".into()
            }
            (Some(bytes), None) => {
                return Ok((descriptor.layout(CALL, shape, bytes)?.driver_pitches(), packed));
            }
            // Properties can name external memory, which has pitches.
            _ if descriptor.pitches() == [0; 2] || !self.properties.is_empty() => {
                return Ok((descriptor.pitches(), packed));
            }
            _ => "a pitch describes host data or a buffer, and there is neither".into(),
        };
        Err(Error::invalid(CALL, problem))
    }

    /// [`storage`](Self::storage) for an image in the memory of `parent`.
    fn view_of(&self, parent: &Mem, shape: Shape) -> Result<([usize; 2], usize)> {
        let Self { context, descriptor, .. } = *self;
        if parent.context() != context {
            return Err(Error::invalid(CALL, "the image and its buffer are of different contexts"));
        }
        match (parent.object_type(), shape.kind) {
            (Buffer, Image1dBuffer) => {
                Ok(([0; 2], descriptor.layout(CALL, shape, parent.size())?.span()))
            }
            (Buffer, Image2d) => {
                let alignment = context.row_alignment()?.saturating_mul(shape.pixel_bytes);
                let layout = descriptor.layout(CALL, shape, parent.size())?;
                let row = layout.row_pitch;
                if row.is_multiple_of(alignment) {
                    return Ok(([row, 0], layout.padded));
                }
                Err(Error::invalid(
                    CALL,
                    format!("the row pitch is {row}, and must be a multiple of {alignment} bytes"),
                ))
            }
            (Image2d, Image2d) => {
                const WHAT: &str = "an image made from an image";
                check_since(WHAT, OpenclVersion::V2_0, None, context.effective_version())?;
                let own = Image::try_from(parent)?.spec.shape;
                if own != shape {
                    return Err(Error::invalid(CALL, format!("{shape} cannot be a view of {own}")));
                }
                if context.lacks_image_views() {
                    return Err(Error::unsupported(
                        WHAT,
                        "this driver makes none; copy the pixels",
                    ));
                }
                Ok(([0; 2], parent.size()))
            }
            (parent, kind) => {
                Err(Error::invalid(CALL, format!("{kind:?} cannot use the memory of a {parent:?}")))
            }
        }
    }

    /// # Safety
    /// The context's devices have images of the type in `raw`. `host` is null or as the flags
    /// need it, and handles among the properties are valid.
    unsafe fn allocate(&self, raw: &cl_image_desc, host: *mut c_void) -> Result<Handle> {
        let (context, format) = (self.context.as_ptr(), &self.format.to_raw());
        let flags = driver_flags(CALL, self.context, self.flags)?;
        let cl_image_desc { image_width: width, image_height: height, image_depth: depth, .. } =
            *raw;
        let (row, slice) = (raw.image_row_pitch, raw.image_slice_pitch);
        // SAFETY: the context is live and has the function that is called, a list ends in 0, and the
        // rest is the caller's promise. The new image's reference is ours.
        unsafe {
            let image = if !self.properties.is_empty() {
                self.context.require(Function::clCreateImageWithProperties)?;
                let list = property_list(self.properties);
                create("clCreateImageWithProperties", |status| {
                    ffi::clCreateImageWithProperties(
                        context,
                        list.as_ptr(),
                        flags,
                        format,
                        raw,
                        host,
                        status,
                    )
                })
            } else if self.context.supports(Function::clCreateImage) {
                create(CALL, |status| ffi::clCreateImage(context, flags, format, raw, host, status))
            } else if raw.image_type == ffi::CL_MEM_OBJECT_IMAGE2D && raw.buffer.is_null() {
                create("clCreateImage2D", |status| {
                    ffi::clCreateImage2D(context, flags, format, width, height, row, host, status)
                })
            } else if depth > 1 {
                create("clCreateImage3D", |status| {
                    ffi::clCreateImage3D(
                        context, flags, format, width, height, depth, row, slice, host, status,
                    )
                })
            } else {
                Err(Error::unsupported(
                    "this image",
                    "before OpenCL 1.2 an image is 2D, or 3D and at least 2 deep",
                ))
            };
            Ok(Handle::adopt(Kind::Mem, image?, self.context))
        }
    }

    #[cold]
    fn explain(&self, error: Error, shape: Shape) -> Error {
        let flags = if self.flags.is_empty() { MemFlags::READ_WRITE } else { self.flags };
        let error = error.with_detail(format_args!("{shape} in {} with {flags:?}", self.format));
        // Drivers have several codes for this. PoCL's is `CL_INVALID_OPERATION`.
        let formats = self.context.supported_image_formats(flags, shape.kind);
        let is_unlisted =
            formats.is_ok_and(|all| !all.iter().flatten().any(|&it| it == self.format));
        let is_blamed = matches!(
            error.api_status(),
            Some(
                Status::CL_IMAGE_FORMAT_NOT_SUPPORTED | Status::CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
            )
        );
        if !is_unlisted && !is_blamed {
            return error;
        }
        let remedy = match self.format.channel_order {
            ImageChannelOrder::Rgb | ImageChannelOrder::Rgbx => {
                "add a fourth channel and use Rgba, or see"
            }
            _ => "see",
        };
        error.with_detail(format_args!(
            "the device lacks this format; {remedy} Image::supported_formats"
        ))
    }
}
