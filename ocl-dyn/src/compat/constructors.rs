//! Making contexts and memory in one call, with no builder.

use std::ffi::CString;
use std::ptr;

use crate::core::{
    ContextProperties, CreateContextCallbackFn, ImageDescriptor, ImageFormat, UserDataPtr,
};
use crate::queue::QueCtx;
use crate::{Buffer, Context, DeviceSpecifier, Image, MemFlags, OclPrm, Result, SpatialDims};

/// For code written for `ocl`.
impl Context {
    /// Makes a context in one call; the [builder](Self::builder) reads better.
    ///
    /// `notify` is called as [`on_error`](crate::builders::ContextBuilder::on_error) describes, with
    /// the message, no private data, and `user_data`.
    pub fn new(
        properties: Option<ContextProperties>,
        devices: Option<DeviceSpecifier>,
        notify: Option<CreateContextCallbackFn>,
        user_data: Option<UserDataPtr>,
    ) -> Result<Self> {
        let mut builder = Self::builder();
        builder.properties(properties.unwrap_or_default());
        if let Some(devices) = devices {
            builder.devices(devices);
        }
        if let Some(notify) = notify {
            let user_data = user_data.map_or(0, |data| data.expose_provenance());
            builder.on_error(move |message| {
                let message = CString::new(message).unwrap_or_default();
                let user_data = ptr::with_exposed_provenance_mut(user_data);
                notify(message.as_ptr(), ptr::null(), 0, user_data);
            });
        }
        builder.build()
    }
}

/// For code written for `ocl`.
impl<T: OclPrm> Buffer<T> {
    /// Makes a buffer in one call; the [builder](Self::builder) reads better, and is safe.
    ///
    /// # Safety
    /// With `USE_HOST_PTR` among `flags`, as for
    /// [`use_host_slice`](crate::builders::BufferBuilder::use_host_slice).
    pub unsafe fn new<'o, Q: Into<QueCtx<'o>>, D: Into<SpatialDims>>(
        source: Q,
        flags: MemFlags,
        len: D,
        host_slice: Option<&[T]>,
    ) -> Result<Self> {
        let builder = match source.into() {
            QueCtx::Queue(queue) => Self::builder().queue(queue),
            QueCtx::Context(context) => Self::builder().context(context),
        };
        let builder = builder.flags(flags).len(len);
        match host_slice {
            // SAFETY: the caller makes the same promise.
            Some(data) if flags.contains(MemFlags::USE_HOST_PTR) => unsafe {
                builder.use_host_slice(data)
            },
            Some(data) => builder.copy_host_slice(data),
            None => builder,
        }
        .build()
    }
}

/// For code written for `ocl`.
impl<T: OclPrm> Image<T> {
    /// Makes an image in one call; the [builder](Self::builder) reads better, and is safe.
    ///
    /// # Safety
    /// With `USE_HOST_PTR` among `flags`, as for
    /// [`use_host_slice`](crate::builders::ImageBuilder::use_host_slice).
    pub unsafe fn new<'o, Q: Into<QueCtx<'o>>>(
        source: Q,
        flags: MemFlags,
        image_format: ImageFormat,
        image_desc: ImageDescriptor,
        host_data: Option<&[T]>,
    ) -> Result<Self> {
        let source = source.into();
        let context = source.context_cloned();
        let builder = Self::builder()
            .context(&context)
            .flags(flags)
            .image_format(image_format)
            .image_desc(image_desc);
        let builder = match host_data {
            // SAFETY: the caller makes the same promise.
            Some(data) if flags.contains(MemFlags::USE_HOST_PTR) => unsafe {
                builder.use_host_slice(data)
            },
            Some(data) => builder.copy_host_slice(data),
            None => builder,
        };
        let mut image = builder.build()?;
        if let QueCtx::Queue(queue) = source {
            image.set_default_queue(queue);
        }
        Ok(image)
    }
}
