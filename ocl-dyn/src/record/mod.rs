//! Commands that are recorded once and replayed.

mod builder;
mod sequence;

pub use builder::SequenceBuilder;
pub use sequence::{Sequence, SequenceCmd};
