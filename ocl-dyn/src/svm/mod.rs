//! Shared virtual memory, and Intel's unified shared memory.

mod arg;
mod cmd;
mod handle;

pub use cmd::SvmCmd;
pub use handle::Svm;
pub use ocl_dyn_core::SvmKind;
