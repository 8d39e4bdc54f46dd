//! Small buffers, whose memory a queue keeps for the next ones where the driver is slow to make it.

use std::sync::OnceLock;

use super::MemPool;
use crate::base::{MemFlags, OclPrm, Result};
use crate::memory::Mem;
use crate::memory::buffer::byte_size;
use crate::order::CommandQueue;

const LARGEST_BYTES: usize = 64 << 10;
const SPARE_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Slot(OnceLock<MemPool>);

impl Mem {
    /// Like [`zeroed`](Self::zeroed), for a buffer that will first be used on `queue`. A small one may
    /// get the memory of one that was dropped.
    pub fn zeroed_for<T: OclPrm>(
        queue: &CommandQueue,
        flags: MemFlags,
        len: usize,
    ) -> Result<Self> {
        let context = queue.as_context();
        let new = || MemPool::unseen(context, SPARE_BYTES);
        let is_small = context.is_slow_to_make_small_buffers()
            && !context.is_exposed()
            && !queue.raw_queue().may_stall()
            && flags == MemFlags::READ_WRITE
            && byte_size::<T>(len)? <= LARGEST_BYTES;
        match is_small.then(|| queue.slot::<Slot>().0.get_or_init(new)) {
            Some(pool) => pool.zeroed::<T>(queue, len),
            None => Self::zeroed::<T>(context, flags, len),
        }
    }
}
