//! Making buffers and images from the objects of a graphics API.

use crate::core::{self, GlTextureTarget, ImageDescriptor};
use crate::ffi::{cl_GLint, cl_GLuint, cl_id3d11_buffer, cl_id3d11_texture2d, cl_id3d11_texture3d};
use crate::queue::QueCtx;
use crate::{Buffer, Image, MemFlags, OclPrm, Result};

/// Each row is a method: what it shares, its parameters, and the type of `core` whose function of
/// the same name does the work.
macro_rules! shared {
    ($(
        $what:literal, fn $name:ident($flags:ident: $Flags:ty $(, _: $Unused:ty)?; $($object:ident: $Object:ty),+)
            = $Core:ident;
    )+) => {$(
        #[doc = concat!("Shares ", $what, ".")]
        ///
        /// # Safety
        /// - The context was made with the graphics context or device that owns the object.
        /// - The object has initialised storage, which the graphics API neither deletes nor redefines
        ///   while the result or its commands live.
        /// - OpenCL uses it only between an acquire and a release, the graphics API only outside them,
        ///   and each has finished its work on it before the other starts.
        /// - It is shared with this context only once at a time.
        pub unsafe fn $name<'o, Q: Into<QueCtx<'o>>>(
            source: Q,
            $flags: $Flags,
            $(_image_desc: $Unused,)?
            $($object: $Object),+
        ) -> Result<Self> {
            let source = source.into();
            let (context, flags) = (source.context_cloned(), Option::from($flags).unwrap_or(MemFlags::READ_WRITE));
            // SAFETY: the caller makes the same promise.
            Self::from_core(unsafe { core::$Core::$name(&context, flags, $($object),+) }?, source.into())
        }
    )+};
}

/// Objects of graphics APIs. Their length is the driver's, and their contents are left alone.
/// `flags` say only what kernels may do: `READ_WRITE`, the default, `READ_ONLY` or `WRITE_ONLY`.
impl<T: OclPrm> Buffer<T> {
    shared! {
        "an OpenGL buffer",
        fn from_gl_buffer(flags: Option<MemFlags>; buffer: cl_GLuint) = Mem;
        "an `ID3D11Buffer`",
        fn from_d3d11_buffer(flags: Option<MemFlags>; buffer: cl_id3d11_buffer) = Mem;
    }
}

/// Objects of graphics APIs. Their size and format are the driver's, whatever the descriptor says,
/// and their contents are left alone. `flags` are `READ_WRITE`, `READ_ONLY` or `WRITE_ONLY`.
impl<T: OclPrm> Image<T> {
    shared! {
        "one mipmap level of an OpenGL texture",
        fn from_gl_texture(flags: MemFlags, _: ImageDescriptor;
            target: GlTextureTarget, miplevel: cl_GLint, texture: cl_GLuint) = Image;
        "an OpenGL renderbuffer",
        fn from_gl_renderbuffer(flags: MemFlags, _: ImageDescriptor; renderbuffer: cl_GLuint) = Image;
        "one subresource of an `ID3D11Texture2D`",
        fn from_d3d11_texture2d(flags: MemFlags, _: ImageDescriptor;
            texture: cl_id3d11_texture2d, subresource: u32) = Image;
        "one subresource of an `ID3D11Texture3D`",
        fn from_d3d11_texture3d(flags: MemFlags, _: ImageDescriptor;
            texture: cl_id3d11_texture3d, subresource: u32) = Image;
    }

    /// The target and mipmap level of the OpenGL texture that it was made from.
    pub fn gl_texture(&self) -> Result<(GlTextureTarget, cl_GLint)> {
        Ok(self.as_core_image().gl_texture()?)
    }
}
