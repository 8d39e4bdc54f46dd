//! Devices, and the ways to choose them.

mod handle;
mod specifier;

pub use handle::Device;
pub use specifier::DeviceSpecifier;
pub use crate::core::Partition;
