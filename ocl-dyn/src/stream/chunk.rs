//! The result of one chunk.

use std::ops::{Deref, DerefMut};
use std::sync::Weak;
use std::{fmt, mem};

use super::host_pool::{Block, HostPool};
use crate::OclPrm;
use crate::host::holds_slice;

/// What a [`Pipeline`](super::Pipeline) made of one chunk: a slice, in the memory that it was
/// downloaded to.
///
/// Dropping it lets the pipeline use that memory again, so a loop that does so allocates no more.
/// It may also be kept for any time.
pub struct PipelineChunk<T: OclPrm> {
    block: Block<T>,
    home: Weak<HostPool<T>>,
}

impl<T: OclPrm> PipelineChunk<T> {
    pub(super) fn new(block: Block<T>, home: Weak<HostPool<T>>) -> Self {
        Self { block, home }
    }

    /// The elements. They are copied only out of pinned memory.
    pub fn into_vec(mut self) -> Vec<T> {
        self.block.take_vec()
    }
}

impl<T: OclPrm> Deref for PipelineChunk<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.block.as_ref()
    }
}

impl<T: OclPrm> DerefMut for PipelineChunk<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.block.as_mut()
    }
}

holds_slice!(mut PipelineChunk);

impl<T: OclPrm> Drop for PipelineChunk<T> {
    fn drop(&mut self) {
        if let Some(pool) = self.home.upgrade() {
            pool.put_back(mem::replace(&mut self.block, Block::empty()));
        }
    }
}

impl<T: OclPrm> fmt::Debug for PipelineChunk<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
