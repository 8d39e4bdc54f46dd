//! Pipes.

mod handle;

pub use handle::{Pipe, PipeInfo, PipeInfoResult};
