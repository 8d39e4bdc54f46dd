//! Buffers and images that are Direct3D 11 resources.

use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::OnceLock;

use super::ownership::share;
use crate::base::ffi::{self, ExtensionFunctions, Function};
use crate::base::{Error, MemFlags, Result};
use crate::device::Context;
use crate::memory::{Image, Mem};

/// The functions of `cl_nv_d3d11_sharing`, in the fields of their twins from Khronos.
#[derive(Default)]
struct NvidiaFunctions(OnceLock<ExtensionFunctions>);

/// The Direct3D 11 `function`, which `field` picks, as the context's driver has it.
pub(super) fn find<F>(
    context: &Context,
    function: Function,
    field: fn(&ExtensionFunctions) -> Option<F>,
) -> Result<F> {
    let functions = if context.has_extension("cl_nv_d3d11_sharing") {
        let look_up = |name: &CStr| {
            let stem =
                name.to_str().ok().filter(|name| name.contains("D3D11"))?.strip_suffix("KHR")?;
            context.platform_id().extension_address(&CString::new(format!("{stem}NV")).ok()?).ok()
        };
        // SAFETY: each function of NVIDIA's extension has the signature of its twin.
        let load = || unsafe {
            ExtensionFunctions::from_lookup(|name| look_up(name).unwrap_or(ptr::null_mut()))
        };
        context.slot::<NvidiaFunctions>().0.get_or_init(load)
    } else {
        context.require(function)?;
        context.extension_functions()
    };
    field(functions)
        .ok_or_else(|| Error::unsupported(function.name(), "the driver gives no address for it"))
}

impl Mem {
    /// The `ID3D11Buffer` at `buffer`, with its size and contents.
    ///
    /// # Safety
    /// `buffer` is a live resource of the Direct3D device that the context was made with. The rest
    /// is as for [`from_gl_buffer`](Self::from_gl_buffer), with Direct3D for OpenGL.
    pub unsafe fn from_d3d11_buffer(
        context: &Context,
        flags: MemFlags,
        buffer: ffi::cl_id3d11_buffer,
    ) -> Result<Self> {
        let function = Function::clCreateFromD3D11BufferKHR;
        let create = find(context, function, |it| it.clCreateFromD3D11BufferKHR)?;
        // SAFETY: this is the context's own function, and the rest is the caller's promise.
        unsafe {
            share(context, function, flags, |context, flags, status| {
                create(context, flags, buffer, status)
            })
        }
    }
}

macro_rules! textures {
    ($($method:ident($Resource:ident, $interface:literal) = $function:ident;)+) => {$(
        #[doc = concat!("One subresource of the `", $interface, "` at `texture`, with its size, format and contents.")]
        ///
        /// # Safety
        /// As for [`Mem::from_d3d11_buffer`].
        pub unsafe fn $method(context: &Context, flags: MemFlags, texture: ffi::$Resource, subresource: u32) -> Result<Self> {
            let create = find(context, Function::$function, |it| it.$function)?;
            // SAFETY: this is the context's own function, and the rest is the caller's promise.
            Self::try_from(&unsafe {
                share(context, Function::$function, flags, |context, flags, status| {
                    create(context, flags, texture, subresource, status)
                })
            }?)
        }
    )+};
}

impl Image {
    textures! {
        from_d3d11_texture2d(cl_id3d11_texture2d, "ID3D11Texture2D") = clCreateFromD3D11Texture2DKHR;
        from_d3d11_texture3d(cl_id3d11_texture3d, "ID3D11Texture3D") = clCreateFromD3D11Texture3DKHR;
    }
}
