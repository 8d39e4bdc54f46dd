//! Device memory that is kept for the next buffer instead of being freed.

mod handle;
mod shortage;
mod spares;

pub(crate) use handle::Lease;
pub use handle::{MemPool, PoolStats};
pub(crate) use shortage::{relieve, retrying};
