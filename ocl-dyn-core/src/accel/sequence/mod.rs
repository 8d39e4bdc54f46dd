//! Commands that are recorded once and replayed.

mod native;
mod recorder;
mod sequence;
mod step;

pub use recorder::Recorder;
pub use sequence::Sequence;
