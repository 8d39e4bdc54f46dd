//! Shared virtual memory, and Intel's unified shared memory.

mod arg;
mod cmd;
mod handle;

pub use crate::core::SvmKind;
pub use cmd::SvmCmd;
pub use handle::Svm;
