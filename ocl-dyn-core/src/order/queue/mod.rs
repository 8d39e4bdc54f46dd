//! Command queues.

mod casualty;
mod create;
mod device;
mod failure;
mod handle;
mod held_up;
mod info;
mod lull;
mod marker;
mod polling;
mod raw;

pub use device::DeviceQueue;
pub(crate) use failure::Tell;
pub use handle::CommandQueue;
pub(crate) use held_up::HeldUp;
pub use info::{CommandQueueInfo, CommandQueueInfoResult};
pub(crate) use polling::poll;
pub(crate) use raw::{Epoch, RawQueue};
