//! Buffers whose memory is reused.

mod handle;

pub use handle::BufferPool;

pub use crate::core::PoolStats;
