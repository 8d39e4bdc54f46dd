//! Streaming chunks through a kernel, with transfers that overlap it.

mod chunk;
mod host_pool;
mod pipeline;
mod transfers;

pub use chunk::PipelineChunk;
pub use pipeline::{Pipeline, PipelineStep};
