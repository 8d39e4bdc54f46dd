//! Devices: their queries, capabilities, partitions and timers.

#[macro_use]
mod rows;

mod capabilities;
mod dot_product;
mod id;
mod info;
mod partition;
mod requirements;
mod timer;

pub use dot_product::{DotProductAcceleration, DotProductCapabilities};
pub use id::DeviceId;
pub use info::{DeviceInfo, DeviceInfoResult};
pub use partition::Partition;
pub use timer::Timestamps;
