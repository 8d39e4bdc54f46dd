//! Programs: their builder, saved binaries and the cache.

mod build;
mod build_opt;
mod builder;
mod cache;
mod container;
mod future;
mod handle;
#[cfg(feature = "opencl_version_2_1")]
mod il;
mod includes;
mod source;

pub use build_opt::BuildOpt;
pub use builder::ProgramBuilder;
pub use container::ProgramContainer;
pub use future::BuildFuture;
pub use handle::Program;
#[cfg(feature = "opencl_version_2_1")]
pub use il::SpecValue;
pub use ocl_dyn_core::{IlRoute, KernelParam, KernelParamKind, KernelSignature};
pub(crate) use source::decode;
