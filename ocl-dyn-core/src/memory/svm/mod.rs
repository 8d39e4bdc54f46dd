//! Shared virtual memory, and Intel's unified shared memory.

mod api;
mod arg;
mod block;
mod fill;
mod handle;
mod kind;
mod map;
mod spares;
mod transfer;

pub use handle::Svm;
pub use kind::SvmKind;
