//! Kernels, their arguments and their launches.

mod arg;
mod builder;
mod cmd;
mod handle;
mod index;
mod info;
mod run;
mod sizes;
mod tuple;

pub use arg::{ArgValConverter, LocalMem};
pub use builder::KernelBuilder;
pub use cmd::KernelCmd;
pub use handle::Kernel;
pub use index::ArgIdxSpecifier;
pub use tuple::KernelArgs;
