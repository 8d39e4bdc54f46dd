//! The host memory that results are read into, and its reuse.

use parking_lot::Mutex;

use crate::{OclPrm, Result, host};

/// How many blocks are kept when the caller drops many results at once.
const MOST_SPARE: usize = 16;

/// The spare blocks of one queue.
#[derive(Default)]
pub(super) struct HostPool<T>(Mutex<Vec<Vec<T>>>);

impl<T: OclPrm> HostPool<T> {
    /// A block of `len` elements, whose values are left from its last use.
    pub(super) fn take(&self, len: usize) -> Result<Vec<T>> {
        let spare = self.0.lock().pop().filter(|block| block.capacity() >= len);
        let Some(mut block) = spare else { return host::allocate("Pipeline", len) };
        block.resize(len, T::default());
        Ok(block)
    }

    pub(super) fn put_back(&self, block: Vec<T>) {
        let mut spare = self.0.lock();
        if spare.len() < MOST_SPARE && !block.is_empty() {
            spare.push(block);
        }
    }
}
