//! Codes of memory objects, image formats and samplers.

use crate::base::ffi::*;

code_enums! {
    /// The kind of a memory object.
    #[non_exhaustive]
    pub enum MemObjectType: u32 {
        Buffer = CL_MEM_OBJECT_BUFFER,
        Image2d = CL_MEM_OBJECT_IMAGE2D,
        Image3d = CL_MEM_OBJECT_IMAGE3D,
        Image2dArray = CL_MEM_OBJECT_IMAGE2D_ARRAY,
        Image1d = CL_MEM_OBJECT_IMAGE1D,
        Image1dArray = CL_MEM_OBJECT_IMAGE1D_ARRAY,
        Image1dBuffer = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        Pipe = CL_MEM_OBJECT_PIPE,
    }

    /// The channels of a pixel, in their order in memory.
    #[non_exhaustive]
    pub enum ImageChannelOrder: u32 {
        R = CL_R,
        A = CL_A,
        Rg = CL_RG,
        Ra = CL_RA,
        Rgb = CL_RGB,
        Rgba = CL_RGBA,
        Bgra = CL_BGRA,
        Argb = CL_ARGB,
        Intensity = CL_INTENSITY,
        Luminance = CL_LUMINANCE,
        Rx = CL_Rx,
        Rgx = CL_RGx,
        Rgbx = CL_RGBx,
        Depth = CL_DEPTH,
        DepthStencil = CL_DEPTH_STENCIL,
        Srgb = CL_sRGB,
        Srgbx = CL_sRGBx,
        Srgba = CL_sRGBA,
        Sbgra = CL_sBGRA,
        Abgr = CL_ABGR,
    }

    /// How the channels of a pixel are stored.
    #[non_exhaustive]
    pub enum ImageChannelDataType: u32 {
        SnormInt8 = CL_SNORM_INT8,
        SnormInt16 = CL_SNORM_INT16,
        UnormInt8 = CL_UNORM_INT8,
        UnormInt16 = CL_UNORM_INT16,
        UnormShort565 = CL_UNORM_SHORT_565,
        UnormShort555 = CL_UNORM_SHORT_555,
        UnormInt101010 = CL_UNORM_INT_101010,
        SignedInt8 = CL_SIGNED_INT8,
        SignedInt16 = CL_SIGNED_INT16,
        SignedInt32 = CL_SIGNED_INT32,
        UnsignedInt8 = CL_UNSIGNED_INT8,
        UnsignedInt16 = CL_UNSIGNED_INT16,
        UnsignedInt32 = CL_UNSIGNED_INT32,
        HalfFloat = CL_HALF_FLOAT,
        Float = CL_FLOAT,
        UnormInt24 = CL_UNORM_INT24,
        UnormInt101010_2 = CL_UNORM_INT_101010_2,
    }

    /// What a sampler does with a coordinate outside the image.
    pub enum AddressingMode: u32 {
        None = CL_ADDRESS_NONE,
        ClampToEdge = CL_ADDRESS_CLAMP_TO_EDGE,
        Clamp = CL_ADDRESS_CLAMP,
        Repeat = CL_ADDRESS_REPEAT,
        MirroredRepeat = CL_ADDRESS_MIRRORED_REPEAT,
    }

    /// How a sampler reads between pixel centres.
    pub enum FilterMode: u32 {
        Nearest = CL_FILTER_NEAREST,
        Linear = CL_FILTER_LINEAR,
    }
}

/// Another name for [`ImageChannelDataType`].
pub type ChannelType = ImageChannelDataType;
