//! Sharing with a real OpenGL, through an EGL context that needs no display.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use ocl_dyn::builders::ImageDescriptor;
use ocl_dyn::core::GlTextureTarget;
use ocl_dyn::enums::MemObjectType;
use ocl_dyn::{Buffer, Context, Device, ErrorKind, Image, Kernel, MemFlags, Program, Queue};
use testkit::{require, skip_on};

use crate::errors::assert_error;

const SOURCE: &str = "
    kernel void paint(global uint* x, write_only image2d_t to) {
        int i = get_global_id(0);
        write_imageui(to, (int2)(i % 8, i / 8), (uint4)(x[i] + 100));
        x[i] *= 3;
    }";
const EGL_PLATFORM_DEVICE: u32 = 0x313f;
const EGL_OPENGL_API: u32 = 0x30a2;
const GL_DYNAMIC_DRAW: u32 = 0x88e8;
const GL_TEXTURE_2D: u32 = 0x0de1;
const GL_R32UI: u32 = 0x8236;
const GL_RED_INTEGER: u32 = 0x8d94;
const GL_UNSIGNED_INT: u32 = 0x1405;
const GL_TEXTURE_MAG_FILTER: u32 = 0x2800;
const GL_TEXTURE_MIN_FILTER: u32 = 0x2801;
const GL_NEAREST: i32 = 0x2600;

type Handle = *mut c_void;

#[test]
fn a_kernel_changes_a_buffer_and_a_texture_of_opengl() {
    skip_on!(Pocl | Intel | Rusticl | Oclgrind: "shares nothing with OpenGL");
    let numbers: [u32; 32] = std::array::from_fn(|at| at as u32);
    let (mut tripled, mut painted) = ([0u32; 32], [0u32; 32]);

    // SAFETY: each function is called with its signature, and with memory of the size that it is told.
    // The OpenGL context is never destroyed, and each API finishes before the other begins.
    unsafe {
        let egl = Box::leak(Box::new(libloading::Library::new("libEGL.so.1").unwrap()));
        let look_up: unsafe extern "system" fn(*const c_char) -> Handle =
            *egl.get(c"eglGetProcAddress").unwrap();
        let address =
            |name: &CStr| Some(look_up(name.as_ptr())).filter(|it| !it.is_null()).unwrap();
        macro_rules! call {
            ($name:literal($($value:expr => $ty:ty),*) $(-> $result:ty)?) => {
                std::mem::transmute::<Handle, unsafe extern "system" fn($($ty),*) $(-> $result)?>(address($name))($($value),*)
            };
        }
        let (mut device, mut count) = (null_mut(), 0);
        call!(c"eglQueryDevicesEXT"(1 => i32, &mut device => &mut Handle, &mut count => &mut i32) -> u32);
        let display = call!(c"eglGetPlatformDisplayEXT"(EGL_PLATFORM_DEVICE => u32, device => Handle, null() => *const i32) -> Handle);
        let none = null_mut();
        assert_eq!(
            call!(c"eglInitialize"(display => Handle, none => Handle, none => Handle) -> u32),
            1
        );
        call!(c"eglBindAPI"(EGL_OPENGL_API => u32) -> u32);
        let gl = call!(c"eglCreateContext"(display => Handle, none => Handle, none => Handle, none => Handle) -> Handle);
        assert_eq!(
            call!(c"eglMakeCurrent"(display => Handle, none => Handle, none => Handle, gl => Handle) -> u32),
            1
        );

        let shares = Device::try_default().unwrap().has_extension("cl_khr_gl_sharing");
        if !shares {
            let refusal = Context::builder().current_gl_context().map(drop);
            assert_error(refusal, ErrorKind::Unavailable, &["no OpenCL device can share"]);
        }
        require!(shares, "OpenGL sharing", Nvidia: "offers none on the H200");

        let (mut buffer, mut texture) = (0, 0);
        call!(c"glCreateBuffers"(1 => i32, &mut buffer => &mut u32));
        call!(c"glNamedBufferData"(buffer => u32, 128 => isize, &numbers => &[u32; 32], GL_DYNAMIC_DRAW => u32));
        call!(c"glCreateTextures"(GL_TEXTURE_2D => u32, 1 => i32, &mut texture => &mut u32));
        call!(c"glTextureStorage2D"(texture => u32, 1 => i32, GL_R32UI => u32, 8 => i32, 4 => i32));
        for filter in [GL_TEXTURE_MAG_FILTER, GL_TEXTURE_MIN_FILTER] {
            call!(c"glTextureParameteri"(texture => u32, filter => u32, GL_NEAREST => i32));
        }
        call!(c"glFinish"());
        paint(buffer, texture).unwrap();
        call!(c"glGetNamedBufferSubData"(buffer => u32, 0 => isize, 128 => isize, &mut tripled => &mut [u32; 32]));
        call!(c"glGetTextureImage"(texture => u32, 0 => i32, GL_RED_INTEGER => u32, GL_UNSIGNED_INT => u32, 128 => i32, &mut painted => &mut [u32; 32]));
    }
    assert_eq!([tripled, painted], [numbers.map(|it| 3 * it), numbers.map(|it| it + 100)]);
}

/// # Safety
/// The current OpenGL context lasts for good. It has these objects of 32 elements, and is not using them.
unsafe fn paint(buffer: u32, texture: u32) -> ocl_dyn::Result<()> {
    let unused = ImageDescriptor::new(MemObjectType::Image2d, 0, 0, 0, 0, 0, 0, None);
    // SAFETY: the caller's promise, and there is one work-item for each element.
    unsafe {
        let context = Context::builder().current_gl_context()?.build()?;
        let queue = Queue::new(&context, context.devices()[0], None)?;
        let buffer = Buffer::<u32>::from_gl_buffer(&queue, None, buffer)?;
        let (flags, target) = (MemFlags::READ_WRITE, GlTextureTarget::GlTexture2d);
        let image = Image::<u32>::from_gl_texture(&queue, flags, unused, target, 0, texture)?;
        let program = Program::builder().src(SOURCE).build(&context)?;
        let mut kernel = Kernel::builder();
        kernel.program(&program).name("paint").queue(queue.clone()).global_work_size(32);
        buffer.cmd().gl_acquire().enq().and(image.cmd().gl_acquire().enq())?;
        kernel.arg(&buffer).arg(&image).build()?.enq()?;
        buffer.cmd().gl_release().enq().and(image.cmd().gl_release().enq())?;
        queue.finish()
    }
}
