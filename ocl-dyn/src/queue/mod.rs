//! Queues.

#[cfg(feature = "opencl_version_2_0")]
mod device;
mod handle;
mod source;

pub use handle::Queue;
pub use source::QueCtx;
pub(crate) use source::context_of;

#[cfg(feature = "opencl_version_2_0")]
pub use device::DeviceQueue;
