//! What the lower floors ask of the pool, which is on the top floor and implements this.

use crate::base::{Error, Result};

/// The memory that the pools on a context's devices keep in reserve.
pub(crate) trait SpareMemory {
    /// Frees what could cure `error`, and tells whether there was any. This does not wait, so it
    /// suits a command, with its locks held: some drivers allocate a buffer only for its first one.
    fn free_spare_memory(&self, error: &Error) -> bool;

    /// Runs `allocate`, and once more if it lacked memory and some could be freed.
    fn allocate_or_retry<T>(&self, allocate: impl FnMut() -> Result<T>) -> Result<T>;
}
