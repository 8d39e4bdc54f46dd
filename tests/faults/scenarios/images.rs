//! Images, samplers and pipes.

use ocl_dyn::builders::ImageBuilder;
use ocl_dyn::enums::{ImageChannelDataType, ImageInfo, MemObjectType};
use ocl_dyn::{Image, MemFlags, Pipe, Queue, Result, Sampler};

use super::{holding, zeros};
use crate::step::same;

/// For an image whose pixel is one `u32`.
pub fn builder<'a>(queue: &Queue) -> ImageBuilder<'a, u32> {
    Image::builder().queue(queue.clone()).channel_data_type(ImageChannelDataType::UnsignedInt8)
}

pub fn transfers(queue: &Queue) -> Result<()> {
    let context = queue.context();
    let formats = step!(Image::<u8>::supported_formats(
        &context,
        MemFlags::READ_WRITE,
        MemObjectType::Image2d
    ));
    same(formats.is_empty(), false)?;
    same(step!(step!(Sampler::with_defaults(&context)).normalized_coords()), false)?;

    let (flat, solid) =
        (step!(builder(queue).dims((2, 2)).build()), step!(builder(queue).dims((2, 1, 2)).build()));
    step!(flat.write(&[1]).region((1, 1)).enq());
    step!(flat.cmd().fill(2).origin((0, 1)).region((1, 1)).enq());
    step!(flat.cmd().fill_color([3_u32; 4]).origin((1, 1)).enq());
    same(step!(flat.to_vec()), [1, 0, 2, 0x0303_0303])?;

    let buffer = step!(zeros(queue, 4));
    step!(flat.cmd().region((2, 1)).copy(&solid, [0, 0, 1]).enq());
    step!(solid.cmd().copy_to_buffer(&buffer, 0).enq());
    step!(buffer.cmd().copy_to_image(&flat, [0; 3], [2, 2, 1]).enq());
    same(step!(flat.info(ImageInfo::Width)).to_string(), "2")?;
    same(step!(flat.to_vec()), [0, 0, 1, 0])
}

pub fn views_and_pipes(queue: &Queue) -> Result<()> {
    let buffer = step!(holding(queue, &[1, 2]));
    let view = step!(builder(queue).dims(2).buffer_sync(buffer.as_core().clone()).build());
    drop(buffer);
    same(step!(view.to_vec()), [1, 2])?;
    same(step!(step!(Pipe::<u32>::new(&queue.context(), 8)).max_packets()), 8)?;

    if queue.context().supports(ocl_dyn::ffi::Function::clCreateImageWithProperties) {
        // SAFETY: a name of 0 ends the list, and nothing reads the new memory.
        unsafe {
            step!(builder(queue).dims(2).property(0, 0).build());
            step!(
                ocl_dyn::Buffer::<u8>::builder().queue(queue.clone()).len(2).property(0, 0).build()
            );
        }
    }
    Ok(())
}
