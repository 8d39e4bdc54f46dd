//! Kernels, their arguments and their launches.

use futures::executor::block_on;

use ocl_dyn::enums::{KernelArgInfo, KernelWorkGroupInfo};
use ocl_dyn::{ErrorKind, Kernel, LocalMem, ProQue, Queue, Result, Sampler, Sequence, SpatialDims};

use super::programs::SOURCE;
use super::{images, zeros};
use crate::step::same;

/// The kernel `add` of [`SOURCE`] for 8 work-items, with no argument set.
pub fn add(queue: &Queue) -> Result<Kernel> {
    let program = ocl_dyn::Program::builder().src(SOURCE).build(&queue.context())?;
    Kernel::builder()
        .program(&program)
        .name("add")
        .queue(queue.clone())
        .global_work_size(8)
        .defer_args()
        .build()
}

pub fn launches(queue: &Queue) -> Result<()> {
    let pro_que = step!(ProQue::builder().context(queue.context()).src(SOURCE).dims(2).build());
    let (first, second) = (step!(pro_que.create_buffer::<u32>()), step!(zeros(queue, 2)));
    let kernel = step!(pro_que.kernel_builder("add").arg(&first).arg(1_u32).build());
    drop(first);
    let twin = step!(kernel.try_clone());
    // SAFETY: the kernel does nothing, and the native one writes one of two elements.
    unsafe {
        step!(kernel.enq());
        step!(kernel.launch((&second, 2_u32)));
        step!(twin.cmd().queue(queue).enq_async().and_then(block_on));
        step!(queue.enqueue_native_kernel(&[&second], None::<()>, |it| {
            it[0].cast::<u32>().write_unaligned(5)
        }));
    }
    same(step!(second.to_vec()), [5, 0])
}

pub fn checked_arguments(queue: &Queue) -> Result<()> {
    let source = "kernel void blur(image2d_t image, sampler_t how, local int* room, float by) {}";
    let pro_que = step!(ProQue::builder().context(queue.context()).src(source).dims(2).build());
    let kernel = step!(pro_que.kernel_builder("blur").defer_args().build());
    let image = step!(images::builder(queue).dims((2, 2)).build());
    let sampler = step!(Sampler::with_defaults(&queue.context()));
    step!(kernel.set_arg("image", &image));
    step!(kernel.set_arg("how", &sampler));
    step!(kernel.set_arg("room", LocalMem::<i32>::new(4)));
    step!(kernel.set_arg("by", 1.5_f32));
    same(
        kernel.set_arg("by", 1.5_f64).map_err(|error| error.kind()),
        Err(ErrorKind::InvalidInput),
    )?;
    same(step!(kernel.arg_info(3, KernelArgInfo::Name)).to_string(), "by")?;
    drop((image, sampler));
    // SAFETY: the kernel does nothing.
    step!(unsafe { kernel.enq() });
    Ok(())
}

pub fn suggested_size(queue: &Queue) -> Result<()> {
    let (kernel, buffer) = (step!(add(queue)), step!(zeros(queue, 8)));
    step!(kernel.set_arg(0, &buffer));
    step!(kernel.set_arg(1, 1_u32));
    same(step!(kernel.suggested_local_work_size()), SpatialDims::One(4))
}

pub fn work_sizes(queue: &Queue) -> Result<()> {
    let (kernel, device) = (step!(add(queue)), queue.device());
    same(step!(kernel.sub_group_count(device, &[64])), 2)?;
    same(step!(kernel.wg_info(device, KernelWorkGroupInfo::LocalMemSize)).to_string(), "0")
}

pub fn sequences(queue: &Queue) -> Result<()> {
    let (kernel, source, target) =
        (step!(add(queue)), step!(zeros(queue, 8)), step!(zeros(queue, 8)));
    step!(kernel.set_arg(0, &source));
    step!(kernel.set_arg(1, 1_u32));
    let record = || {
        let mut steps = Sequence::builder(queue);
        source.cmd().fill(3, Some(1)).record(&mut steps)?;
        kernel.cmd().record(&mut steps)?;
        source.copy(&target, None, Some(2)).record(&mut steps)?;
        steps.build()
    };
    let sequence = step!(record());
    drop((kernel, source));
    for _ in 0..2 {
        // SAFETY: the kernel does nothing.
        step!(unsafe { sequence.enq() });
    }
    drop(sequence);
    same(step!(target.to_vec()), [3, 0, 0, 0, 0, 0, 0, 0])
}
