//! Command queues.

mod create;
mod device;
mod handle;
mod info;
mod marker;
mod polling;
mod raw;
mod unfinished;

pub use device::DeviceQueue;
pub use handle::CommandQueue;
pub use info::{CommandQueueInfo, CommandQueueInfoResult};
pub(crate) use polling::{poll, poll_while};
pub(crate) use raw::{Epoch, RawQueue};
pub(crate) use unfinished::is_exiting;
pub use unfinished::note_thread;
