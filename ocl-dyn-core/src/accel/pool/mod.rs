//! Device memory that is kept for the next buffer instead of being freed.

mod handle;
mod shortage;
mod small;
mod spares;

pub use handle::{MemPool, PoolStats};
