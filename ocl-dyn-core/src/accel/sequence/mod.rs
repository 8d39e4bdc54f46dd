//! Commands that are recorded once and replayed.

mod native;
mod recorder;
mod replay;
mod step;

pub use recorder::Recorder;
pub use replay::Sequence;
