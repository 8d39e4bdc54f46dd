//! Events: the outcome of a command, or a signal from the host.

mod handle;
mod info;
mod outcome;
mod user;

pub use handle::Event;
pub use info::{EventInfo, EventInfoResult, Profile, ProfilingInfo, ProfilingInfoResult};
