//! A pool, and the leases by which its blocks come back.

use std::fmt;
use std::ptr;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::shortage;
use super::spares::{Block, Spares, class_of};
use crate::base::{Error, MemFlags, OclPrm, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Raw};
use crate::memory::Mem;
use crate::memory::buffer::{Facts, allocate, byte_size, zeroer};
use crate::order::CommandQueue;
use crate::order::enqueue::{Allocation, Leftover, View};

const FLAGS: MemFlags = MemFlags::READ_WRITE;

/// Makes buffers whose memory it keeps when they are dropped, for later ones. Clones share it.
#[derive(Clone)]
pub struct MemPool(Arc<Shared>);

pub(super) struct Shared {
    pub(super) context: Context,
    /// Whether its buffers' owners do not know of it. It then keeps no memory that other code may know.
    is_unseen: bool,
    /// No other lock is taken under this one, and no driver call is made.
    state: Mutex<State>,
}

struct State {
    spares: Spares,
    /// All but the spare blocks and bytes.
    stats: PoolStats,
}

/// What a pool holds and has done. Bytes are those of whole blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// The buffers that reused a block.
    pub hits: u64,
    /// The buffers that needed a new block.
    pub misses: u64,
    /// The times that it freed its spare blocks because a device had run out of memory.
    pub shortages: u64,
    /// The bytes that buffers are using.
    pub used_bytes: usize,
    /// The most that `used_bytes` has been.
    pub peak_used_bytes: usize,
    /// The bytes kept for later buffers.
    pub spare_bytes: usize,
    /// The blocks that those make up.
    pub spare_blocks: usize,
    /// The most that `spare_bytes` may be.
    pub max_spare_bytes: usize,
}

/// A buffer's hold on its block.
struct Lease {
    /// Present until the drop.
    handle: Option<Handle>,
    size: usize,
    allocation: Arc<Allocation>,
    pool: Weak<Shared>,
}

impl MemPool {
    /// An empty pool that keeps up to a quarter of the memory of the context's smallest device.
    pub fn new(context: &Context) -> Result<Self> {
        let memory = context.device_ids().iter().try_fold(u64::MAX, |least, device| {
            device.global_mem_size().map(|memory| least.min(memory))
        })?;
        Ok(Self::keeping(context, usize::try_from(memory / 4).unwrap_or(usize::MAX), false))
    }

    /// A pool for buffers that did not ask for one.
    pub(super) fn unseen(context: &Context, max_spare_bytes: usize) -> Self {
        Self::keeping(context, max_spare_bytes, true)
    }

    fn keeping(context: &Context, max_spare_bytes: usize, is_unseen: bool) -> Self {
        let stats = PoolStats { max_spare_bytes, ..PoolStats::default() };
        let state = Mutex::new(State { spares: Spares::default(), stats });
        let shared = Arc::new(Shared { context: context.clone(), is_unseen, state });
        shortage::register(&shared);
        Self(shared)
    }

    /// Like [`Mem::zeroed`]. It may be used on any queue, and waits for nothing on `queue` that it
    /// would not have waited for anyway.
    pub fn zeroed<T: OclPrm>(&self, queue: &CommandQueue, len: usize) -> Result<Mem> {
        self.lease(queue, byte_size::<T>(len)?, true)
    }

    /// Like [`zeroed`](Self::zeroed), with whatever the memory held.
    ///
    /// # Safety
    /// No element is read before it has been written.
    pub unsafe fn uninitialized<T: OclPrm>(&self, queue: &CommandQueue, len: usize) -> Result<Mem> {
        self.lease(queue, byte_size::<T>(len)?, false)
    }

    /// Frees spare blocks, the oldest first, until at most `keep_bytes` are left. Returns the bytes
    /// freed.
    pub fn trim(&self, keep_bytes: usize) -> usize {
        let freed = self.0.state.lock().spares.shrink_to(keep_bytes);
        freed.iter().map(|block| block.size).sum()
    }

    /// Sets the most bytes that are kept for later buffers, and trims to that.
    pub fn set_max_spare_bytes(&self, bytes: usize) {
        self.0.state.lock().stats.max_spare_bytes = bytes;
        self.trim(bytes);
    }

    /// What it holds now, and has done so far.
    pub fn stats(&self) -> PoolStats {
        let State { spares, stats } = &*self.0.state.lock();
        PoolStats { spare_bytes: spares.bytes(), spare_blocks: spares.count(), ..*stats }
    }

    fn lease(&self, queue: &CommandQueue, bytes: usize, zeroed: bool) -> Result<Mem> {
        let context = &self.0.context;
        if queue.as_context() != context {
            return Err(Error::invalid("a pool", "the queue is of another context"));
        }
        let spare = self.0.reuse(queue, self.0.class_of(bytes));
        let is_hit = spare.is_some();
        let block = spare.map_or_else(|| self.0.allocate(bytes), Ok)?;
        // SAFETY: the lease owns the block for as long as the buffer lives.
        let handle = unsafe { block.handle.lend() };

        let view =
            View::new(context, bytes, zeroed.then(|| zeroer(Raw(handle.as_ptr()), FLAGS, bytes)));
        let (allocation, pool) = (view.inherit(block.leftover), Arc::downgrade(&self.0));
        let lease = Lease { handle: Some(block.handle), size: block.size, allocation, pool };
        let stats = &mut self.0.state.lock().stats;
        *if is_hit { &mut stats.hits } else { &mut stats.misses } += 1;
        stats.used_bytes += lease.size;
        stats.peak_used_bytes = stats.peak_used_bytes.max(stats.used_bytes);
        Ok(Mem::leased(handle, Facts::buffer(FLAGS), view, Box::new(lease)))
    }
}

impl Shared {
    /// The size of the block for a buffer. Other code takes an ordinary buffer's length from the driver.
    fn class_of(&self, bytes: usize) -> usize {
        if self.is_unseen { bytes } else { class_of(bytes) }
    }

    /// A block whose pending commands neither delay nor fail the next ones on `queue`.
    fn reuse(&self, queue: &CommandQueue, size: usize) -> Option<Block> {
        let mut state = self.state.lock();
        let ready =
            state.spares.take_recent(size, |block| block.leftover.precedes(queue.raw_queue()));
        if ready.is_some() {
            return ready;
        }
        let old = state.spares.take_old(size);
        drop(state);
        let mut idle = None;
        for mut block in old {
            match idle.is_none() && matches!(block.leftover.has_ended(), Ok(true)) {
                true => idle = Some(block),
                false => self.keep(block, 0),
            }
        }
        idle
    }

    fn allocate(&self, bytes: usize) -> Result<Block> {
        let of_size = |size| {
            // SAFETY: there is no host memory and no property.
            unsafe { allocate::<u8>(&self.context, &[], FLAGS, size, ptr::null_mut()) }
        };
        // The device may have room for the buffer, and not for its whole class.
        let (handle, size) = match of_size(self.class_of(bytes)) {
            Err(_) if self.class_of(bytes) != bytes => of_size(bytes)?,
            made => made?,
        };
        Ok(Block { handle, size, leftover: Leftover::default() })
    }

    /// Keeps `block` if it may, and notes that `used` bytes are used no more.
    fn keep(&self, block: Block, used: usize) {
        let mut state = self.state.lock();
        state.stats.used_bytes -= used;
        let limit = state.stats.max_spare_bytes;
        let freed = if block.size > limit || block.size != self.class_of(block.size) {
            vec![block]
        } else {
            state.spares.put(block);
            state.spares.shrink_to(limit)
        };
        drop(state);
        drop(freed);
    }

    pub(super) fn surrender(&self) -> Vec<Block> {
        let State { spares, stats } = &mut *self.state.lock();
        stats.shortages += u64::from(spares.count() != 0);
        spares.shrink_to(0)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let (Some(pool), Some(handle)) = (self.pool.upgrade(), self.handle.take()) else { return };
        let is_exposed = self.allocation.is_exposed() || pool.context.is_exposed();
        match Leftover::of(&self.allocation).filter(|_| !(pool.is_unseen && is_exposed)) {
            Some(leftover) => pool.keep(Block { handle, size: self.size, leftover }, self.size),
            None => pool.state.lock().stats.used_bytes -= self.size,
        }
    }
}

impl fmt::Debug for MemPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemPool").field(&self.stats()).finish()
    }
}
