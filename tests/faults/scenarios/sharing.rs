//! Objects of other code: raw handles, OpenGL and Direct3D. The fake takes any name but 0 for a
//! graphics object.

use std::ptr;

use ocl_dyn::builders::{ContextProperties, ImageDescriptor};
use ocl_dyn::enums::{GlTextureTarget, MemObjectType};
use ocl_dyn::flags::MEM_READ_WRITE;
use ocl_dyn::{Buffer, Event, Image, Kernel, Program, Queue, Result, Sampler};

use super::{holding, kernels};
use crate::step::same;

fn descriptor() -> ImageDescriptor {
    ImageDescriptor::new(MemObjectType::Image2d, 0, 0, 0, 0, 0, 0, None)
}

pub fn raw_handles(queue: &Queue) -> Result<()> {
    let (buffer, kernel) = (step!(holding(queue, &[1, 2])), step!(kernels::add(queue)));
    let sampler = step!(Sampler::with_defaults(&queue.context()));
    let marker = step!(queue.enqueue_marker(None::<()>));
    // SAFETY: each object is live, and is used through only one handle from here on.
    unsafe {
        let queue = step!(Queue::retain_raw(queue.as_ptr()));
        same(
            step!(step!(Buffer::<u32>::retain_raw(buffer.as_ptr(), Some(queue.clone()))).to_vec()),
            [1, 2],
        )?;
        same(step!(Kernel::retain_raw(kernel.as_ptr())).function_name(), "add")?;
        step!(Program::retain_raw(kernel.program()?.as_ptr()));
        step!(Sampler::retain_raw(sampler.as_ptr()));
        // With no `Result`, a failure on either way is an empty event.
        let event = Event::from_raw(marker.into_raw());
        if !event.is_empty() {
            step!(event.wait_for());
        }
    }
    Ok(())
}

pub fn opengl(queue: &Queue) -> Result<()> {
    // SAFETY: the fake has every object, and no OpenGL uses them.
    let (properties, buffer, flat) = unsafe {
        let texture = |target| {
            Image::<u32>::from_gl_texture(queue, MEM_READ_WRITE, descriptor(), target, 0, 7)
        };
        step!(texture(GlTextureTarget::GlTexture3d));
        step!(Image::<u32>::from_gl_renderbuffer(queue, MEM_READ_WRITE, descriptor(), 8));
        (
            ContextProperties::new()
                .platform(queue.device().platform())
                .gl_context(ptr::dangling_mut()),
            step!(Buffer::<u32>::from_gl_buffer(queue, None, 9)),
            step!(texture(GlTextureTarget::GlTexture2d)),
        )
    };
    same(step!(properties.gl_device()), Some(*queue.device()))?;
    same(step!(flat.gl_texture()), (GlTextureTarget::GlTexture2d, 0))?;
    same(step!(buffer.gl_object()).1, 9)?;
    step!(buffer.cmd().gl_acquire().enq());
    step!(buffer.cmd().gl_release().enq());
    Ok(())
}

pub fn direct3d(queue: &Queue) -> Result<()> {
    let resource = ptr::dangling_mut();
    // SAFETY: the fake has every object, and no Direct3D uses them.
    let image = unsafe {
        same(step!(Buffer::<u32>::from_d3d11_buffer(queue, None, resource)).len(), 256)?;
        step!(Image::<u32>::from_d3d11_texture3d(queue, MEM_READ_WRITE, descriptor(), resource, 0));
        step!(Image::<u32>::from_d3d11_texture2d(queue, MEM_READ_WRITE, descriptor(), resource, 0))
    };
    step!(image.cmd().d3d11_acquire().enq());
    step!(image.cmd().d3d11_release().enq());
    same(image.pixel_count(), 256)
}
