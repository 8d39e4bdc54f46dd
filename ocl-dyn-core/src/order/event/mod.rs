//! Events: the outcome of a command, or a signal from the host.

mod alarm;
mod bounds;
mod closure;
mod faults;
mod future;
mod handle;
mod host;
mod info;
mod outcome;
mod poll_schedule;
mod raw;
mod spin;
mod user;
mod watcher;

pub use bounds::{ClNullEventPtr, ClWaitListPtr};
pub use closure::EventCallbackFn;
pub(crate) use closure::Thread;
pub use handle::Event;
pub(crate) use host::Resolved;
pub use info::{EventInfo, EventInfoResult, EventProfile, ProfilingInfo, ProfilingInfoResult};
pub(crate) use outcome::{Progress, query_status};
pub(crate) use raw::has_unset_mirror;
pub(crate) use watcher::tell_ended;
