//! Allocating 16 MiB, launching a small kernel on it, waiting, and freeing it.

use std::ptr::{null, null_mut};
use std::time::Duration;

use cl_sys::{CL_MEM_READ_WRITE, cl_mem};
use ocl_dyn::{Buffer, BufferPool, Kernel, Program};

use crate::Result;
use crate::measure::{header, medians, row};
use crate::rig::{Rig, check};

const SOURCE: &str = "kernel void touch(global uint* data) { data[get_global_id(0)] = 1; }";
const LEN: usize = 4 << 20;
const ITEMS: usize = 64;
/// Each contender runs this often in a row, as in a program's loop: freeing leaves some drivers
/// with work that would fall on the next contender.
const REPEATS: usize = 100;

pub fn run(_: &[String]) -> Result {
    let rig = Rig::open()?;
    let program = Program::builder().src(SOURCE).build(&rig.queue.context())?;
    let mut builder = Kernel::builder();
    builder.program(&program).name("touch").queue(rig.queue.clone()).global_work_size(ITEMS);
    let kernel = builder.defer_args().build()?;
    let pool = BufferPool::new(&rig.queue)?;
    let ours = |buffer: Buffer<u32>| -> Result {
        // SAFETY: the buffer has an element for each work-item.
        unsafe { kernel.launch((&buffer,)) }?;
        Ok(rig.queue.finish()?)
    };

    let ocl_program = ocl::Program::builder().src(SOURCE).build(&rig.ocl_queue.context())?;
    let mut builder = ocl::Kernel::builder();
    builder.program(&ocl_program).name("touch").queue(rig.ocl_queue.clone());
    let ocl_kernel = builder.global_work_size(ITEMS).arg(None::<&ocl::Buffer<u32>>).build()?;
    let with_ocl = || -> Result {
        let buffer = ocl::Buffer::<u32>::builder().queue(rig.ocl_queue.clone()).len(LEN).build()?;
        ocl_kernel.set_arg(0, &buffer)?;
        // SAFETY: as above.
        unsafe { ocl_kernel.enq() }?;
        Ok(rig.ocl_queue.finish()?)
    };

    let context = &rig.cl3_context;
    let cl3_program = opencl3::program::Program::create_and_build_from_source(context, SOURCE, "")?;
    let cl3_kernel = opencl3::kernel::Kernel::create(&cl3_program, "touch")?;
    let with_opencl3 = || -> Result {
        // SAFETY: as above, and the argument is a live buffer.
        unsafe {
            let buffer = opencl3::memory::Buffer::<u32>::create(
                context,
                CL_MEM_READ_WRITE,
                LEN,
                null_mut(),
            )?;
            cl3_kernel.set_arg(0, &buffer)?;
            rig.cl3_queue.enqueue_nd_range_kernel(
                cl3_kernel.get(),
                1,
                null(),
                &ITEMS,
                null(),
                &[],
            )?;
            Ok(rig.cl3_queue.finish()?)
        }
    };

    let launch = |mem: cl_mem| -> Result {
        let (queue, kernel, none) = (rig.raw_queue, cl3_kernel.get(), null());
        // SAFETY: as above.
        unsafe {
            check(cl_sys::clSetKernelArg(kernel, 0, size_of_val(&mem), (&raw const mem).cast()))?;
            let (waits, event) = (null(), null_mut());
            check(cl_sys::clEnqueueNDRangeKernel(
                queue, kernel, 1, none, &ITEMS, none, 0, waits, event,
            ))?;
            check(cl_sys::clFinish(queue))
        }
    };
    let new = || rig.raw_buffer(CL_MEM_READ_WRITE, 4 * LEN);
    let kept = new()?;
    let zeroed = |mem: cl_mem| -> Result {
        let (queue, zero, waits, event) = (rig.raw_queue, &0u64, null(), null_mut());
        let zero = std::ptr::from_ref(zero).cast();
        // SAFETY: the pattern's size divides the buffer's.
        check(unsafe {
            cl_sys::clEnqueueFillBuffer(queue, mem, zero, 8, 0, 4 * LEN, 0, waits, event)
        })?;
        launch(mem)
    };

    let cases: [(&str, &dyn Fn() -> Result); 9] = [
        ("raw", &|| launch(new()?.0)),
        ("ocl", &with_ocl),
        ("opencl3", &with_opencl3),
        ("raw, zeroed", &|| zeroed(new()?.0)),
        ("ocl-dyn, zeroed", &|| ours(Buffer::builder().queue(rig.queue.clone()).len(LEN).build()?)),
        ("ocl-dyn pool, zeroed", &|| ours(pool.create_buffer(LEN)?)),
        ("ocl-dyn pool, uninitialized", &|| {
            // SAFETY: nothing reads the buffer.
            ours(unsafe { pool.create_buffer_uninitialized(LEN) }?)
        }),
        ("raw, one buffer kept, zeroed", &|| zeroed(kept.0)),
        ("raw, one buffer kept", &|| launch(kept.0)),
    ];
    let mut loops = cases.map(|(_, case)| move || (0..REPEATS).try_for_each(|_| case()));
    let times = medians(Duration::from_secs(2), loops.each_mut().map(|it| it as _))?;
    header(&["Allocate 16 MiB, launch, wait, free", "µs", "Times as fast as raw"]);
    for ((label, _), time) in cases.iter().zip(times) {
        row(label, &[time / REPEATS as f64, times[0] / time]);
    }
    Ok(())
}
