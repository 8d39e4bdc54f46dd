//! What the tests of this suite share.

use ocl_dyn::{Buffer, CommandQueueProperties, Context, Device, Queue, Staging};

/// A small ring: four places of 16 KiB.
pub const RING_BYTES: usize = 64 << 10;
/// A ring for each direction.
pub const PINNED_BYTES: usize = 2 * RING_BYTES;
/// Elements `u32` that go round that ring three times, and end inside a chunk.
pub const LEN: usize = 50_001;

/// A queue in a context of its own, with its own settings and user events.
pub fn lone_queue() -> Queue {
    let context = Context::builder().devices(Device::try_default().unwrap()).build().unwrap();
    Queue::new(&context, context.devices()[0], None).unwrap()
}

/// Like [`lone_queue`], in a context that stages all that it can.
pub fn staging_queue() -> Queue {
    let queue = lone_queue();
    queue.context().set_staging(Staging::always().max_threads(3).max_pinned_bytes(PINNED_BYTES));
    queue
}

/// Another queue of the same context.
pub fn beside(queue: &Queue, properties: CommandQueueProperties) -> Queue {
    Queue::new(&queue.context(), queue.device(), Some(properties)).unwrap()
}

pub fn zeros(queue: &Queue, len: usize) -> Buffer<u32> {
    Buffer::builder().queue(queue.clone()).len(len).build().unwrap()
}

/// Elements that differ from each other, and from those of another `seed`.
pub fn numbers(len: usize, seed: u32) -> Vec<u32> {
    (1..=len as u32).map(|index| index.wrapping_mul(0x9e37_79b1) ^ seed).collect()
}

/// The result of `work`, and the bytes that it staged.
pub fn staged<R>(queue: &Queue, work: impl FnOnce() -> R) -> (R, usize) {
    let before = queue.context().staged_bytes();
    (work(), (queue.context().staged_bytes() - before) as usize)
}
