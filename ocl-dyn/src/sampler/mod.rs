//! Samplers.

mod arg;
mod handle;

pub use handle::Sampler;
