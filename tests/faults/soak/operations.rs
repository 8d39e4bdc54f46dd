//! What a thread of the soak chooses among. Each gets the queue to use.

use std::env;
use std::sync::LazyLock;

use futures::{StreamExt, TryStreamExt, stream};
use ocl_dyn::enums::ImageChannelDataType;
use ocl_dyn::{
    Buffer, Event, Image, Pipeline, PipelineStep, Queue, Result, Sequence, Svm, SvmKind,
};

use super::worker::{LEN, Worker};
use crate::step::same;

type Operation = fn(&mut Worker<'_>, &Queue) -> Result<()>;

macro_rules! operations {
    ($($operation:ident),* $(,)?) => { &[$((stringify!($operation), $operation)),*] };
}

/// The operations that `SOAK_ONLY` names, or else all.
pub static CHOSEN: LazyLock<Vec<(&str, Operation)>> = LazyLock::new(|| {
    let Ok(names) = env::var("SOAK_ONLY") else { return OPERATIONS.to_vec() };
    let find = |name| OPERATIONS.iter().find(|it| it.0 == name).expect("no operation of that name");
    names.split(',').map(find).copied().collect()
});

const OPERATIONS: &[(&str, Operation)] = operations![
    fill,
    write,
    read,
    write_async,
    read_async,
    publish,
    read_published,
    launch,
    launch_clone,
    checked_launch,
    faulting_launch,
    replace_buffer,
    replace_queue,
    through_image,
    behind_user_event,
    behind_failed_user_event,
    closure,
    marker,
    pipeline,
    map,
    map_async,
    shared_memory,
    sequence,
    pooled,
];

fn fill(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let value = worker.next_value();
    worker.buffer.cmd().queue(queue).fill(value, None).enq()
}

fn write(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let data = [worker.next_value(); LEN];
    worker.buffer.write(&data).queue(queue).enq()
}

fn read(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let mut data = [u32::MAX; LEN];
    worker.buffer.read(&mut data).queue(queue).enq()?;
    worker.check(&data)
}

fn write_async(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let value = worker.next_value();
    let future = worker.buffer.cmd().queue(queue).write_async(worker.lend(value))?;
    worker.await_or_drop(future).map(drop)
}

fn read_async(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let future = worker.buffer.cmd().queue(queue).read_async(worker.lend(u32::MAX))?;
    worker.await_or_drop(future)?.map_or(Ok(()), |read| worker.check(&read.data))
}

fn publish(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    worker.buffer.copy(&worker.common.buffer, None, None).queue(queue).enq()
}

fn read_published(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let mut data = [u32::MAX; LEN];
    worker.common.buffer.read(&mut data).queue(queue).enq()?;
    same(data, [data[0]; LEN])
}

fn launch(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    // SAFETY: each work-item uses its own element.
    let event =
        unsafe { worker.common.kernel.cmd().queue(queue).launch_async((&worker.buffer, 1_u32)) }?;
    worker.value += u32::from(worker.common.kernels_run);
    worker.await_or_drop(event).map(drop)
}

fn launch_clone(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    worker.value += u32::from(worker.common.kernels_run);
    // SAFETY: each work-item uses its own element.
    unsafe { worker.common.kernel.try_clone()?.cmd().queue(queue).launch((&worker.buffer, 1_u32)) }
}

fn checked_launch(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let Some(kernel) = &worker.common.checked else { return launch(worker, queue) };
    worker.value += 1;
    let cmd = kernel.cmd().queue(queue).global_work_size(LEN);
    worker.await_or_drop(cmd.run_with_async((&worker.buffer, 1_u32))?).map(drop)
}

/// Runs past the end of a new buffer. Half of the time the fault is never asked for.
fn faulting_launch(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let Some(kernel) = &worker.common.checked else { return launch(worker, queue) };
    // A queue of its own, since any thread that finishes a shared one could be told instead.
    let own = worker.common.new_queue()?;
    let buffer = Buffer::<u32>::builder().queue(own.clone()).len(LEN).build()?;
    kernel.cmd().queue(&own).global_work_size(LEN + 1).run_with((&buffer, 5_u32))?;
    if worker.below(2) == 0 {
        return Ok(());
    }
    let error = buffer.to_vec().expect_err("a work-item too many");
    same(error.kernel_fault().and_then(|fault| fault.index), Some(LEN as _))?;
    same(buffer.to_vec()?, [5; LEN])
}

/// Moves the contents to a new sub-buffer, and drops the old buffer with that copy pending.
fn replace_buffer(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let whole = Buffer::<u32>::builder().queue(queue.clone()).len(2 * LEN).build()?;
    let part = whole.create_sub_buffer(None, 0, LEN)?;
    worker.buffer.copy(&part, None, None).queue(queue).enq()?;
    worker.buffer = part;
    Ok(())
}

fn replace_queue(worker: &mut Worker<'_>, _: &Queue) -> Result<()> {
    worker.own_queue = worker.common.new_queue()?;
    Ok(())
}

fn through_image(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let builder = Image::<u32>::builder().queue(queue.clone()).dims((8, 8));
    let image = builder.channel_data_type(ImageChannelDataType::UnsignedInt8).build()?;
    worker.buffer.cmd().queue(queue).copy_to_image(&image, [0; 3], [8, 8, 1]).enq()?;
    let future = image.read_async(worker.lend(u32::MAX))?;
    worker.await_or_drop(future)?.map_or(Ok(()), |read| worker.check(&read.data))
}

fn behind_user_event(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let (gate, value) = (Event::user(queue)?, worker.next_value());
    drop(worker.buffer.cmd().queue(queue).ewait(&gate).write_async(worker.lend(value))?);
    Ok(gate.set_complete()?)
}

fn behind_failed_user_event(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    // A queue of its own, since any thread that finishes a shared one could be told instead.
    let own = Queue::new(&queue.context(), queue.device(), None)?;
    let (gate, never) = (Event::user(queue)?, worker.lend(u32::MAX));
    let write = worker.buffer.cmd().queue(&own).ewait(&gate).write_async(never)?;
    drop(gate);
    assert!(write.wait().is_err());
    read(worker, queue)
}

fn closure(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let (mut event, value) = (Event::empty(), worker.next_value());
    worker.buffer.cmd().queue(queue).fill(value, None).enew(&mut event).enq()?;
    let held = (worker.common.token.clone(), worker.buffer.clone());
    event.on_complete(move |outcome| match outcome {
        Ok(()) => drop(held),
        // The token that is left over fails the run.
        Err(_) => std::mem::forget(held),
    })
}

fn marker(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    worker.await_or_drop(queue.enqueue_marker(None::<()>)?).map(drop)
}

fn pipeline(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let pipeline = Pipeline::new([queue], |step: PipelineStep<'_, u32, u32>| {
        let mut event = Event::empty();
        step.input.copy(step.output, None, None).enew(&mut event).enq().map(|()| event)
    })?;
    let results = pipeline.run_async(stream::repeat([worker.value; LEN]).take(2));
    let chunks: Option<Vec<_>> = worker.await_or_drop(results.try_collect())?;
    chunks.iter().flatten().try_for_each(|chunk| worker.check(chunk))
}

fn map(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let mut guard = worker.buffer.cmd().queue(queue).map_write(..)?;
    worker.check(&guard)?;
    guard.fill(worker.next_value());
    Ok(())
}

fn map_async(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let future = worker.buffer.cmd().queue(queue).map_read_async(..)?;
    worker.await_or_drop(future)?.map_or(Ok(()), |guard| worker.check(&guard))
}

/// Drops the memory while its commands may be pending. A device without SVM gets a marker.
fn shared_memory(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    if !queue.device().supports_svm() {
        return marker(worker, queue);
    }
    let memory = Svm::new(queue, SvmKind::Coarse, LEN)?;
    memory.cmd().fill(worker.value, None).enq()?;
    let future = memory.read_async(worker.lend(u32::MAX))?;
    drop(memory);
    worker.await_or_drop(future)?.map_or(Ok(()), |read| worker.check(&read.data))
}

fn sequence(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let (mut steps, value) = (Sequence::builder(queue), worker.next_value());
    worker.buffer.cmd().fill(value, None).record(&mut steps)?;
    worker.buffer.copy(&worker.common.buffer, None, None).record(&mut steps)?;
    // SAFETY: it has no launch.
    unsafe { steps.build()?.enq() }
}

/// Gives a buffer back with its commands pending, for any thread to take.
fn pooled(worker: &mut Worker<'_>, queue: &Queue) -> Result<()> {
    let buffer = worker.common.pool.with_queue(queue).create_buffer::<u32>(LEN)?;
    let future = buffer.read_async(worker.lend(u32::MAX))?;
    buffer.cmd().fill(1, None).enq()?;
    drop(buffer);
    worker.await_or_drop(future)?.map_or(Ok(()), |read| same(read.data, [0; LEN]))
}
