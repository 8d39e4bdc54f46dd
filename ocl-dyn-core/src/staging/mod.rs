//! Host memory that a device reaches at the full speed of its bus.

mod pinned;

pub use pinned::PinnedMem;
