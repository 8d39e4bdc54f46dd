//! A pool of buffers.

use crate::core::{Mem, MemPool};
use crate::{Buffer, OclPrm, PoolStats, Queue, Result, SpatialDims};

/// Makes buffers whose memory it keeps when they are dropped, for later ones. Clones share it.
///
/// They are ordinary [`Buffer`]s. The memory comes back when the last clone, sub-buffer and kernel
/// argument is gone, and is not used again before its pending commands have ended, on any queue.
/// Commands that were enqueued through a raw handle are not known to it, so finish those first.
///
/// When a device runs out of memory for any buffer or image, the pools free what they keep and the call is
/// tried again. Dropping the last clone frees it too.
///
/// ```
/// use ocl_dyn::{BufferPool, Context, Queue};
///
/// let context = Context::builder().build()?;
/// let pool = BufferPool::new(&Queue::new(&context, context.devices()[0], None)?)?;
///
/// drop(pool.create_buffer_from_slice(&[7u32; 1000])?);
/// let again = pool.create_buffer::<f32>(990)?;
/// assert_eq!(again.to_vec()?, [0.0; 990]);
/// assert_eq!((pool.stats().misses, pool.stats().hits), (1, 1));
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BufferPool {
    pool: MemPool,
    queue: Queue,
}

impl BufferPool {
    /// An empty pool whose buffers have `queue` as their default. It keeps up to a quarter of the
    /// device's memory, [unless told otherwise](Self::set_max_spare_bytes).
    pub fn new(queue: &Queue) -> Result<Self> {
        Ok(Self { pool: MemPool::new(queue.as_context())?, queue: queue.clone() })
    }

    /// A handle of the same pool whose buffers have another default queue, of the same context.
    #[must_use = "this handle keeps its own queue"]
    pub fn with_queue(&self, queue: &Queue) -> Self {
        Self { pool: self.pool.clone(), queue: queue.clone() }
    }

    /// A buffer of `len` elements that reads as zeros. As in a new one, they are not written if its
    /// first command is a write, fill or copy of the whole buffer.
    pub fn create_buffer<T: OclPrm>(&self, len: impl Into<SpatialDims>) -> Result<Buffer<T>> {
        self.wrap(self.pool.zeroed::<T>(&self.queue, len.into().to_len())?)
    }

    /// A buffer that holds a copy of `data`, from a blocking write on the pool's queue.
    pub fn create_buffer_from_slice<T: OclPrm>(&self, data: &[T]) -> Result<Buffer<T>> {
        let buffer = self.create_buffer(data.len())?;
        buffer.write(data).enq().map(|()| buffer)
    }

    /// A buffer with whatever its memory held, to save zeroing what a kernel overwrites.
    ///
    /// # Safety
    /// No element is read before it has been written.
    pub unsafe fn create_buffer_uninitialized<T: OclPrm>(
        &self,
        len: impl Into<SpatialDims>,
    ) -> Result<Buffer<T>> {
        // SAFETY: the caller makes the same promise.
        self.wrap(unsafe { self.pool.uninitialized::<T>(&self.queue, len.into().to_len()) }?)
    }

    /// Frees spare memory, the oldest first, until at most `keep_bytes` are left. Returns the bytes
    /// freed.
    pub fn trim(&self, keep_bytes: usize) -> usize {
        self.pool.trim(keep_bytes)
    }

    /// Sets the most bytes that are kept for later buffers, and trims to that. Buffers in use do
    /// not count.
    pub fn set_max_spare_bytes(&self, bytes: usize) {
        self.pool.set_max_spare_bytes(bytes);
    }

    /// What it holds now, and has done so far.
    pub fn stats(&self) -> PoolStats {
        self.pool.stats()
    }

    fn wrap<T: OclPrm>(&self, mem: Mem) -> Result<Buffer<T>> {
        Buffer::from_core(mem, Some(self.queue.clone()))
    }
}
