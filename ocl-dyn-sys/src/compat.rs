//! Names that `cl-sys` has and the registry does not.

use crate::*;

macro_rules! aliases {
    ($($name:ident = $ty:ty;)*) => {$(
        #[doc = concat!("The name in `cl-sys` of `", stringify!($ty), "`.")]
        pub type $name = $ty;
    )*};
}

aliases! {
    size_t = usize;
    cl_d3d11_device_set = cl_d3d11_device_set_khr;
    cl_d3d11_device_source = cl_d3d11_device_source_khr;
    cl_id3d11_buffer = *mut c_void;
    cl_id3d11_texture2d = *mut c_void;
    cl_id3d11_texture3d = *mut c_void;
    clCreateFromD3D11Buffer_fn = clCreateFromD3D11BufferKHR_fn;
    clCreateFromD3D11Texture2D_fn = clCreateFromD3D11Texture2DKHR_fn;
    clCreateFromD3D11Texture3D_fn = clCreateFromD3D11Texture3DKHR_fn;
    clEnqueueAcquireD3D11Objects_fn = clEnqueueAcquireD3D11ObjectsKHR_fn;
    clEnqueueReleaseD3D11Objects_fn = clEnqueueReleaseD3D11ObjectsKHR_fn;
    clGetDeviceIDsFromD3D11_fn = clGetDeviceIDsFromD3D11KHR_fn;
}

macro_rules! constants {
    ($($doc:literal $ty:ty { $($name:ident = $value:literal;)* })*) => {$($(
        #[doc = $doc]
        pub const $name: $ty = $value;
    )*)*};
}

constants! {
    "The context property that holds a CGL share group, on macOS." cl_context_properties {
        CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE = 0x1000_0000;
    }
    "Says that the functions of `cl_khr_gl_sharing` are declared." cl_int {
        CL_KHR_GL_SHARING = 1;
    }
    "Says that the functions of this version are declared." cl_bool {
        CL_VERSION_1_0 = 1;
        CL_VERSION_1_1 = 1;
        CL_VERSION_1_2 = 1;
        CL_VERSION_2_0 = 1;
        CL_VERSION_2_1 = 1;
        CL_VERSION_2_2 = 1;
        CL_VERSION_3_0 = 1;
        CL_VERSION_3_1 = 1;
    }
    "An OpenGL texture target." cl_int {
        GL_TEXTURE_1D = 0x0DE0;
        GL_TEXTURE_1D_ARRAY = 0x8C18;
        GL_TEXTURE_2D = 0x0DE1;
        GL_TEXTURE_2D_ARRAY = 0x8C1A;
        GL_TEXTURE_3D = 0x806F;
        GL_TEXTURE_BUFFER = 0x8C2A;
        GL_TEXTURE_CUBE_MAP_NEGATIVE_X = 0x8516;
        GL_TEXTURE_CUBE_MAP_NEGATIVE_Y = 0x8518;
        GL_TEXTURE_CUBE_MAP_NEGATIVE_Z = 0x851A;
        GL_TEXTURE_CUBE_MAP_POSITIVE_X = 0x8515;
        GL_TEXTURE_CUBE_MAP_POSITIVE_Y = 0x8517;
        GL_TEXTURE_CUBE_MAP_POSITIVE_Z = 0x8519;
        GL_TEXTURE_RECTANGLE = 0x84F5;
    }
}
