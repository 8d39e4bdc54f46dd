//! A slice of page-locked host memory.

use std::ops::{Deref, DerefMut};

use crate::core::PinnedMem;
use crate::host::holds_slice;
use crate::{OclPrm, Queue, Result};

/// A slice of page-locked host memory, which reads and writes take like any other.
///
/// A device with memory of its own transfers it at the speed of the bus, with no copy on the host,
/// and an async transfer of it overlaps with the host and with kernels. It is slow to allocate and
/// cannot be swapped out, so keep a little of it and reuse that.
///
/// ```
/// use ocl_dyn::{Buffer, Context, PinnedBuffer, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<f32>::builder().queue(queue.clone()).len(1024).build()?;
///
/// let mut host = PinnedBuffer::new(&queue, 1024)?;
/// host[7] = 1.5;
/// buffer.write(&host).enq()?;
///
/// host.fill(0.0);
/// let host = buffer.read_async(host)?.wait()?;
/// assert_eq!(host[7], 1.5);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Debug)]
pub struct PinnedBuffer<T: OclPrm>(PinnedMem<T>);

impl<T: OclPrm> PinnedBuffer<T> {
    /// `len` zeroed elements, for transfers in the context of `queue`. The length cannot be 0.
    pub fn new(queue: &Queue, len: usize) -> Result<Self> {
        Ok(Self(PinnedMem::new(queue.as_context(), queue.device_id(), len)?))
    }

    /// Like [`new`](Self::new), with a copy of `data`.
    pub fn from_slice(queue: &Queue, data: &[T]) -> Result<Self> {
        let mut pinned = Self::new(queue, data.len())?;
        pinned.copy_from_slice(data);
        Ok(pinned)
    }
}

impl<T: OclPrm> Deref for PinnedBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: OclPrm> DerefMut for PinnedBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

holds_slice!(mut PinnedBuffer);
