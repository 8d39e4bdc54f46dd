//! Pinned memory, the pool and staged transfers.

use ocl_dyn::{BufferPool, PinnedBuffer, Queue, Result, Staging};

use super::{another_queue_in, zeros};
use crate::step::same;

pub fn pinned(queue: &Queue) -> Result<()> {
    let (buffer, mut target) = (step!(zeros(queue, 2)), step!(PinnedBuffer::new(queue, 2)));
    drop(step!(
        PinnedBuffer::from_slice(queue, &[1, 2]).and_then(|it| Ok(buffer.write_async(it)?))
    ));
    step!(buffer.read(&mut target).enq());
    same(&*target, [1, 2])
}

pub fn pool(queue: &Queue) -> Result<()> {
    let (pool, other) = (step!(BufferPool::new(queue)), step!(another_queue_in(&queue.context())));
    for next in [queue, &other, queue] {
        let buffer = step!(pool.with_queue(next).create_buffer::<u32>(3));
        step!(buffer.write(&[1]).enq());
        same(step!(buffer.to_vec()), [1, 0, 0])?;
        step!(buffer.cmd().fill(7, None).enq());
    }
    let kept = step!(pool.create_buffer_from_slice(&[4_u32, 5]));
    pool.trim(0);
    drop(pool);
    same(step!(kept.to_vec()), [4, 5])
}

pub fn staging(queue: &Queue) -> Result<()> {
    const LEN: usize = 80 << 10;
    queue.context().set_staging(Staging::always().max_threads(2).max_pinned_bytes(256 << 10));
    let (buffer, mut data) = (step!(zeros(queue, LEN + 1)), vec![3; LEN]);
    data[LEN - 1] = 4;
    step!(buffer.write(&data).offset(1).enq());
    let mut read = vec![0; LEN + 1];
    read[0] = 9;
    step!(buffer.read(&mut read).enq());
    same((read[0], read[1..] == data), (0, true))?;
    // After a failure a transfer may go the ordinary way, and one failure stops only one of them.
    same(queue.context().staged_bytes() > 0, true)
}
