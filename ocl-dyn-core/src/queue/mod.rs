//! Command queues.

mod create;
mod device;
mod handle;
mod info;
mod lane;
mod marker;

pub use device::DeviceQueue;
pub use handle::CommandQueue;
pub use info::{CommandQueueInfo, CommandQueueInfoResult};
pub(crate) use lane::{Epoch, Lane};
