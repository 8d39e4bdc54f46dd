//! Samplers.

mod handle;

pub use handle::Sampler;
