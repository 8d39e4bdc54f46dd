//! Queues.

mod handle;
mod source;

pub use handle::Queue;
pub use source::QueCtx;

#[cfg(feature = "opencl_version_2_0")]
pub use crate::core::DeviceQueue;
