//! Devices, and the ways to choose them.

mod handle;
mod specifier;

pub use handle::Device;
pub use ocl_dyn_core::Partition;
pub use specifier::DeviceSpecifier;
pub(crate) use specifier::{at_indices, at_wrapping_indices};
