//! Events: the outcome of a command, or a signal from the host.

mod bounds;
mod closure;
mod future;
mod handle;
mod info;
mod outcome;
mod poll_schedule;
mod spin;
mod user;
mod watcher;

pub use bounds::{ClNullEventPtr, ClWaitListPtr};
pub use closure::EventCallbackFn;
pub use handle::Event;
pub use info::{EventInfo, EventInfoResult, EventProfile, ProfilingInfo, ProfilingInfoResult};
pub(crate) use outcome::query_status;
