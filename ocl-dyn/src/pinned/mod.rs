//! Host memory that a device reaches at the full speed of its bus.

mod buffer;

pub use buffer::PinnedBuffer;

pub use crate::core::Staging;
