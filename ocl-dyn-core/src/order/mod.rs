//! The third floor: queues, events, and the one path by which every command reaches a driver.

pub(crate) mod argument;
pub(crate) mod enqueue;
pub(crate) mod event;
pub(crate) mod failure;
pub(crate) mod held;
pub(crate) mod hooks;
pub(crate) mod queue;
pub(crate) mod reports;

pub use enqueue::Submission;
pub use event::{
    ClNullEventPtr, ClWaitListPtr, Event, EventCallbackFn, EventInfo, EventInfoResult,
    EventProfile, ProfilingInfo, ProfilingInfoResult,
};
pub use queue::{CommandQueue, CommandQueueInfo, CommandQueueInfoResult, DeviceQueue};
