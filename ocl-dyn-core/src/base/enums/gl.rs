//! Codes of objects shared with OpenGL.

use crate::base::ffi::*;

// These belong to OpenGL, so the OpenCL registry does not have them.
const GL_TEXTURE_1D: u32 = 0x0DE0;
const GL_TEXTURE_1D_ARRAY: u32 = 0x8C18;
const GL_TEXTURE_BUFFER: u32 = 0x8C2A;
const GL_TEXTURE_2D: u32 = 0x0DE1;
const GL_TEXTURE_2D_ARRAY: u32 = 0x8C1A;
const GL_TEXTURE_3D: u32 = 0x806F;
const GL_TEXTURE_CUBE_MAP_POSITIVE_X: u32 = 0x8515;
const GL_TEXTURE_CUBE_MAP_NEGATIVE_X: u32 = 0x8516;
const GL_TEXTURE_CUBE_MAP_POSITIVE_Y: u32 = 0x8517;
const GL_TEXTURE_CUBE_MAP_NEGATIVE_Y: u32 = 0x8518;
const GL_TEXTURE_CUBE_MAP_POSITIVE_Z: u32 = 0x8519;
const GL_TEXTURE_CUBE_MAP_NEGATIVE_Z: u32 = 0x851A;
const GL_TEXTURE_RECTANGLE: u32 = 0x84F5;

code_enums! {
    /// The target that an OpenGL texture is bound to.
    pub enum GlTextureTarget: u32 {
        GlTexture1d = GL_TEXTURE_1D,
        GlTexture1dArray = GL_TEXTURE_1D_ARRAY,
        GlTextureBuffer = GL_TEXTURE_BUFFER,
        GlTexture2d = GL_TEXTURE_2D,
        GlTexture2dArray = GL_TEXTURE_2D_ARRAY,
        GlTexture3d = GL_TEXTURE_3D,
        GlTextureCubeMapPositiveX = GL_TEXTURE_CUBE_MAP_POSITIVE_X,
        GlTextureCubeMapNegativeX = GL_TEXTURE_CUBE_MAP_NEGATIVE_X,
        GlTextureCubeMapPositiveY = GL_TEXTURE_CUBE_MAP_POSITIVE_Y,
        GlTextureCubeMapNegativeY = GL_TEXTURE_CUBE_MAP_NEGATIVE_Y,
        GlTextureCubeMapPositiveZ = GL_TEXTURE_CUBE_MAP_POSITIVE_Z,
        GlTextureCubeMapNegativeZ = GL_TEXTURE_CUBE_MAP_NEGATIVE_Z,
        GlTextureRectangle = GL_TEXTURE_RECTANGLE,
    }

    /// The kind of OpenGL object behind a memory object.
    pub enum ClGlObjectType: u32 {
        ClGlObjectBuffer = CL_GL_OBJECT_BUFFER,
        ClGlObjectTexture2D = CL_GL_OBJECT_TEXTURE2D,
        ClGlObjectTexture3D = CL_GL_OBJECT_TEXTURE3D,
        ClGlObjectRenderbuffer = CL_GL_OBJECT_RENDERBUFFER,
        ClGlObjectTexture2DArray = CL_GL_OBJECT_TEXTURE2D_ARRAY,
        ClGlObjectTexture1D = CL_GL_OBJECT_TEXTURE1D,
        ClGlObjectTexture1DArray = CL_GL_OBJECT_TEXTURE1D_ARRAY,
        ClGlObjectTextureBuffer = CL_GL_OBJECT_TEXTURE_BUFFER,
    }
}
