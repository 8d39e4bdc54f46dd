//! Transfers that first set something up: the first of a context, and those of a pipeline.

use std::ptr::{null, null_mut};

use cl_sys::*;
use ocl_dyn::{Buffer, Context, PinnedBuffer, Pipeline, PipelineStep, Program, Queue};

use crate::Result;
use crate::measure::{header, median, medians, time};
use crate::paths::{BUDGET, SHAPES};
use crate::rig::{Rig, check};

/// The first transfer of a context, which pins memory and starts threads.
pub fn first_write(rig: &Rig) -> Result {
    let ([.., [width, rows]], device) = (SHAPES, rig.queue.device());
    let host = vec![1u8; width * rows];
    let first = |is_raw: bool| {
        let queue = Queue::new(&Context::builder().devices(device).build()?, device, None)?;
        // SAFETY: it is written whole.
        let buffer =
            unsafe { Buffer::<u8>::builder().queue(queue.clone()).len(host.len()).uninitialized() }
                .build()?;
        time(|| {
            if is_raw {
                let (queue, mem, data) = (queue.as_ptr(), buffer.as_ptr(), host.as_ptr().cast());
                // SAFETY: the data is as long as the buffer, and the call blocks.
                check(unsafe {
                    clEnqueueWriteBuffer(
                        queue,
                        mem,
                        CL_TRUE,
                        0,
                        host.len(),
                        data,
                        0,
                        null(),
                        null_mut(),
                    )
                })?;
            } else {
                buffer.write(&host).enq()?;
            }
            Ok(queue.finish()?)
        })
    };
    let pairs =
        (0..5).map(|_| Ok((first(true)?, first(false)?))).collect::<Result<(Vec<_>, Vec<_>)>>()?;
    let [raw, ours] = [pairs.0, pairs.1].map(|times| host.len() as f64 / median(times) / 1e3);
    println!(
        "The first write of a context, 200 MiB: {raw:.1} GB/s raw, {ours:.1} GB/s with ocl-dyn.\n"
    );
    Ok(())
}

/// A stream through a kernel that only copies, with the making of the pipeline.
pub fn pipeline(rig: &Rig) -> Result {
    const SOURCE: &str = "kernel void same(global const uint* a, global uint* b) { b[get_global_id(0)] = a[get_global_id(0)]; }";
    let program = Program::builder().src(SOURCE).build(&rig.queue.context())?;
    let kernel = ocl_dyn::Kernel::builder().program(&program).name("same").defer_args().build()?;
    let source = Vec::from_iter(0..1 << 28);
    header(&[
        "`Pipeline`, 4 GiB in chunks of",
        "GB/s each way",
        "Raw calls on pinned memory, with no copy and no kernel",
    ]);
    for (name, bytes) in [
        ("256 KiB", 1 << 18),
        ("4 MiB", 4 << 20),
        ("10 MiB", 10 << 20),
        ("24 MiB", 24 << 20),
        ("64 MiB", 64 << 20),
    ] {
        let chunks = || (0..4).flat_map(|_| source.chunks(bytes / 4));
        let stream = || {
            // SAFETY: there is one work-item for each element of both buffers.
            let step = |step: PipelineStep<u32, u32>| unsafe {
                step.cmd(&kernel).launch_async((step.input, step.output))
            };
            let mut results = Pipeline::new([&rig.queue], step)?.run(chunks()).zip(chunks());
            results.try_for_each(|(result, chunk)| {
                if result?.last() == chunk.last() {
                    Ok(())
                } else {
                    Err("a chunk came back changed".into())
                }
            })
        };
        let micros = median((0..3).map(|_| time(stream)).collect::<Result<_>>()?);
        let rate = 4.0 * size_of_val(&*source) as f64 / micros / 1e3;
        println!("| {name} | {rate:.1} | {:.1} |", both_ways(rig, bytes)?);
    }
    println!();
    Ok(())
}

/// The GB/s each way of writes and reads of `bytes` that run at once.
fn both_ways(rig: &Rig, bytes: usize) -> Result<f64> {
    let reads = ocl::Queue::new(&rig.ocl_queue.context(), rig.ocl_queue.device(), None)?;
    let side = || {
        Result::Ok((
            rig.raw_buffer(CL_MEM_READ_WRITE, bytes)?,
            PinnedBuffer::<u8>::new(&rig.queue, bytes)?,
        ))
    };
    let ((input, from), (output, mut to), rounds) = (side()?, side()?, (256 << 20) / bytes);
    let (from, to) = (from.as_ptr().cast(), to.as_mut_ptr().cast());
    let mut stream = || {
        // SAFETY: each block is as long as its buffer, and both queues are finished.
        let enqueued = (0..rounds).try_for_each(|_| unsafe {
            check(clEnqueueWriteBuffer(
                rig.raw_queue,
                input.0,
                CL_FALSE,
                0,
                bytes,
                from,
                0,
                null(),
                null_mut(),
            ))?;
            check(clEnqueueReadBuffer(
                reads.as_ptr(),
                output.0,
                CL_FALSE,
                0,
                bytes,
                to,
                0,
                null(),
                null_mut(),
            ))
        });
        rig.finish_theirs().and(Ok(reads.finish()?)).and(enqueued)
    };
    medians(BUDGET / 2, [&mut stream]).map(|[micros]| (rounds * bytes) as f64 / micros / 1e3)
}
