//! The top floor: staging, the pool and sequences. Lower floors reach it only through their hooks.

pub(crate) mod pool;
pub(crate) mod sequence;
pub(crate) mod staging;

pub use pool::{MemPool, PoolStats};
pub use sequence::{Recorder, Sequence};
pub use staging::{PinnedMem, Staging, StreamWay};
