//! Buffers and images that are OpenGL objects.

use super::ownership::share;
use crate::base::GlTextureTarget::{self, *};
use crate::base::error::check;
use crate::base::ffi::{self, Function, cl_GLint, cl_GLuint};
use crate::base::{ClGlObjectType, Error, MemFlags, Result};
use crate::device::Context;
use crate::device::info::query;
use crate::memory::{Image, Mem};

impl Mem {
    /// The OpenGL buffer `name`, with its size and contents.
    ///
    /// # Safety
    /// - The context was made with the OpenGL context that owns the object.
    /// - The object has initialised storage, which OpenGL neither deletes nor redefines while the
    ///   result or its commands live.
    /// - OpenCL uses it only between an acquire and a release, OpenGL only outside them, and each
    ///   has finished its work on it before the other starts.
    /// - It is shared with this context only once at a time.
    pub unsafe fn from_gl_buffer(
        context: &Context,
        flags: MemFlags,
        name: cl_GLuint,
    ) -> Result<Self> {
        let function = Function::clCreateFromGLBuffer;
        context.require(function)?;
        // SAFETY: the context has the function, and the rest is the caller's promise.
        unsafe {
            share(context, function, flags, |context, flags, status| {
                ffi::clCreateFromGLBuffer(context, flags, name, status)
            })
        }
    }

    /// The kind and name of the OpenGL object that it was made from.
    pub fn gl_object(&self) -> Result<(ClGlObjectType, cl_GLuint)> {
        const CALL: &str = "clGetGLObjectInfo";
        self.context().require(Function::clGetGLObjectInfo)?;
        let (mut kind, mut name) = (0, 0);
        // SAFETY: the object is live, its context has the function, and both places are writable.
        check(CALL, unsafe { ffi::clGetGLObjectInfo(self.raw(), &mut kind, &mut name) })?;
        let unknown = || Error::bad_answer(CALL, format!("the unknown object type {kind:#x}"));
        Ok((ClGlObjectType::from_code(kind).ok_or_else(unknown)?, name))
    }
}

impl Image {
    /// One mipmap level of the OpenGL texture `name`, with its size, format and contents.
    ///
    /// # Safety
    /// As for [`Mem::from_gl_buffer`].
    pub unsafe fn from_gl_texture(
        context: &Context,
        flags: MemFlags,
        target: GlTextureTarget,
        level: cl_GLint,
        name: cl_GLuint,
    ) -> Result<Self> {
        type Create =
            unsafe fn(ffi::cl_context, u64, u32, cl_GLint, cl_GLuint, *mut i32) -> ffi::cl_mem;
        let newer = (Function::clCreateFromGLTexture, ffi::clCreateFromGLTexture as Create);
        let (function, create) = match target {
            _ if context.supports(newer.0) => newer,
            GlTexture1d | GlTexture1dArray | GlTextureBuffer | GlTexture2dArray => newer,
            GlTexture3d => {
                (Function::clCreateFromGLTexture3D, ffi::clCreateFromGLTexture3D as Create)
            }
            _ => (Function::clCreateFromGLTexture2D, ffi::clCreateFromGLTexture2D as Create),
        };
        context.require(function)?;
        // SAFETY: the context has the function, and the rest is the caller's promise.
        Self::try_from(&unsafe {
            share(context, function, flags, |context, flags, status| {
                create(context, flags, target.code(), level, name, status)
            })
        }?)
    }

    /// The OpenGL renderbuffer `name`, with its size, format and contents.
    ///
    /// # Safety
    /// As for [`Mem::from_gl_buffer`].
    pub unsafe fn from_gl_renderbuffer(
        context: &Context,
        flags: MemFlags,
        name: cl_GLuint,
    ) -> Result<Self> {
        let function = Function::clCreateFromGLRenderbuffer;
        context.require(function)?;
        // SAFETY: the context has the function, and the rest is the caller's promise.
        Self::try_from(&unsafe {
            share(context, function, flags, |context, flags, status| {
                ffi::clCreateFromGLRenderbuffer(context, flags, name, status)
            })
        }?)
    }

    /// The target and mipmap level of the OpenGL texture that it was made from.
    pub fn gl_texture(&self) -> Result<(GlTextureTarget, cl_GLint)> {
        const CALL: &str = "clGetGLTextureInfo";
        self.context().require(Function::clGetGLTextureInfo)?;
        let ask = |what, name| {
            // SAFETY: the image is live, its context has the function, and `query` passes valid pointers.
            query::<i32>(CALL, what, |size, value, size_ret| unsafe {
                ffi::clGetGLTextureInfo(self.raw(), name, size, value, size_ret)
            })
        };
        let target = ask("the target", ffi::CL_GL_TEXTURE_TARGET)?;
        let unknown = || Error::bad_answer(CALL, format!("the unknown texture target {target:#x}"));
        Ok((
            GlTextureTarget::from_i32(target).ok_or_else(unknown)?,
            ask("the level", ffi::CL_GL_MIPMAP_LEVEL)?,
        ))
    }
}
