//! Streaming chunks through a kernel, with transfers that overlap it.

mod chunk;
mod pipeline;
mod shelf;
mod station;

pub use chunk::PipelineChunk;
pub use pipeline::{Pipeline, PipelineStep};
