//! The host memory that chunks pass through, and its reuse.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::PipelineChunk;
use crate::core::{PinnedMem, StreamWay};
use crate::{OclPrm, Queue, Result, host};

enum Memory<T: OclPrm> {
    Pinned(PinnedMem<T>),
    Ordinary(Vec<T>),
}

/// Host memory whose first `len` elements are in use.
pub(super) struct Block<T: OclPrm> {
    memory: Memory<T>,
    len: usize,
}

impl<T: OclPrm> Block<T> {
    pub(super) fn empty() -> Self {
        Vec::new().into()
    }

    fn whole(&self) -> &[T] {
        match &self.memory {
            Memory::Pinned(memory) => memory,
            Memory::Ordinary(memory) => memory,
        }
    }

    /// The elements, taken out if that needs no copy.
    pub(super) fn take_vec(&mut self) -> Vec<T> {
        let Memory::Ordinary(memory) = &mut self.memory else { return self.as_ref().to_vec() };
        memory.truncate(std::mem::take(&mut self.len));
        std::mem::take(memory)
    }
}

impl<T: OclPrm> From<Vec<T>> for Block<T> {
    fn from(elements: Vec<T>) -> Self {
        Self { len: elements.len(), memory: Memory::Ordinary(elements) }
    }
}

impl<T: OclPrm> AsRef<[T]> for Block<T> {
    fn as_ref(&self) -> &[T] {
        &self.whole()[..self.len]
    }
}

impl<T: OclPrm> AsMut<[T]> for Block<T> {
    fn as_mut(&mut self) -> &mut [T] {
        match &mut self.memory {
            Memory::Pinned(memory) => &mut memory[..self.len],
            Memory::Ordinary(memory) => &mut memory[..self.len],
        }
    }
}

/// The spare blocks of one queue and one direction.
pub(super) struct HostPool<T: OclPrm> {
    queue: Queue,
    spare: Mutex<Vec<Block<T>>>,
}

impl<T: OclPrm> HostPool<T> {
    /// How many pinned blocks the caller may hold. Further results are copies.
    const MOST_LENT: usize = 4;
    /// How many blocks are kept when the caller drops many results at once.
    const MOST_SPARE: usize = 16;

    pub(super) fn new(queue: &Queue) -> Arc<Self> {
        Arc::new(Self { queue: queue.clone(), spare: Mutex::default() })
    }

    /// A block of `len` elements, whose values are left from its last use.
    pub(super) fn take(&self, len: usize) -> Result<Block<T>> {
        let spare = self.spare.lock().pop();
        if let Some(block) = spare.filter(|block| block.whole().len() >= len) {
            return Ok(Block { len, ..block });
        }
        // Ordinary memory is slower and still right, so it stands in when no more can be pinned.
        let pin = || PinnedMem::new(self.queue.as_context(), self.queue.device_id(), len).ok();
        let pins = self.queue.as_core().stream_way(len.saturating_mul(size_of::<T>()))?
            == StreamWay::Pinned;
        if let Some(memory) = pins.then(pin).flatten() {
            return Ok(Block { memory: Memory::Pinned(memory), len });
        }
        Ok(host::allocate("Pipeline", len)?.into())
    }

    pub(super) fn put_back(&self, block: Block<T>) {
        let mut spare = self.spare.lock();
        if spare.len() < Self::MOST_SPARE && !block.whole().is_empty() {
            spare.push(block);
        }
    }

    /// Makes `block` a result, which comes back here when it is dropped.
    pub(super) fn lend(self: &Arc<Self>, block: Block<T>) -> PipelineChunk<T> {
        if matches!(block.memory, Memory::Pinned(_)) && Arc::weak_count(self) >= Self::MOST_LENT {
            let copy = block.as_ref().to_vec();
            self.put_back(block);
            return PipelineChunk::new(copy.into(), Weak::new());
        }
        PipelineChunk::new(block, Arc::downgrade(self))
    }
}
