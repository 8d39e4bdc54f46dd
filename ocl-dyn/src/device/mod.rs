//! Devices, and the ways to choose them.

mod handle;
mod specifier;

pub use crate::core::Partition;
pub use handle::Device;
pub use specifier::DeviceSpecifier;
