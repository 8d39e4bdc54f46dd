//! Pipes.

mod handle;

pub use handle::Pipe;
