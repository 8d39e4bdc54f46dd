//! Buffers and their commands.

use std::sync::mpsc;

use ocl_dyn::enums::MemInfo;
use ocl_dyn::flags::MemMigrationFlags;
use ocl_dyn::{Buffer, CommandQueueProperties, Event, Queue, Result};

use super::{another_queue_in, holding, zeros};
use crate::step::same;

pub fn transfers(queue: &Queue) -> Result<()> {
    let (first, second, third) =
        (step!(zeros(queue, 4)), step!(zeros(queue, 4)), step!(zeros(queue, 4)));
    step!(first.write(&[1, 2]).offset(1).enq());
    step!(second.write(&[5; 4]).enq());
    step!(first.copy(&second, Some(1), Some(3)).enq());
    step!(third.cmd().fill(9, Some(1)).enq());
    step!(second.cmd().migrate(MemMigrationFlags::empty()).enq());
    same(step!(second.to_vec()), [5, 0, 1, 2])?;
    same(step!(third.to_vec()), [9, 0, 0, 0])?;
    same(step!(first.mem_info(MemInfo::Size)).to_string(), "16")?;
    step!(queue.flush());
    step!(queue.finish());
    Ok(())
}

pub fn boxes_and_parts(queue: &Queue) -> Result<()> {
    let (square, other) = (step!(zeros(queue, 4)), step!(holding(queue, &[8; 4])));
    let (column, mut read) = ([1, 2, 1], [0; 2]);
    step!(square.write(&[1, 2]).rect([1, 0, 0], [0; 3], column, 8, 0, 0, 0).enq());
    step!(square.copy(&other, None, None).rect([1, 0, 0], [0; 3], column, 8, 0, 8, 0).enq());
    step!(other.read(&mut read).rect([0; 3], [0; 3], column, 8, 0, 0, 0).enq());
    same(read, [1, 2])?;

    let start = step!(square.sub_buffer_alignment()) / 4;
    let whole = step!(zeros(queue, start + 2));
    let part = step!(whole.create_sub_buffer(None, start, 2));
    step!(part.cmd().fill(3, None).enq());
    drop(part);
    same(&step!(whole.to_vec())[start - 1..], [0, 3, 3])
}

pub fn several_queues(queue: &Queue) -> Result<()> {
    let (context, any_order) = (queue.context(), CommandQueueProperties::new().out_of_order());
    let second = step!(another_queue_in(&context));
    let third = step!(Queue::new(&context, queue.device(), Some(any_order)));
    let (source, target, mut event) =
        (step!(zeros(queue, 3)), step!(zeros(&third, 3)), Event::empty());
    step!(source.cmd().fill(1, Some(2)).enq());
    step!(source.write(&[2]).queue(&second).enew(&mut event).enq());
    step!(source.copy(&target, None, None).queue(&third).ewait(&event).enq());
    step!(source.cmd().fill(4, None).enq());
    same(step!(target.to_vec()), [2, 1, 0])?;

    // SAFETY: the one command on this handle blocks, and nothing else uses its buffer.
    let unordered = unsafe { second.without_ordering() };
    let untouched = step!(zeros(&unordered, 2));
    same(step!(untouched.to_vec()), [0; 2])
}

pub fn host_memory(queue: &Queue) -> Result<()> {
    static DATA: [u32; 2] = [6, 7];
    // SAFETY: the data lives for ever, and no command writes it.
    let builder = || unsafe { Buffer::builder().queue(queue.clone()).use_host_slice(&DATA) };
    let (buffer, (sender, receiver)) = (step!(builder().build()), mpsc::channel());
    step!({
        let sender = sender.clone();
        buffer.on_destroy(move || _ = sender.send(()))
    });
    same(step!(buffer.to_vec()), DATA)?;
    drop((buffer, sender));
    same(receiver.recv(), Ok(()))
}
