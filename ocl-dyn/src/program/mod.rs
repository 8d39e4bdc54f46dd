//! Programs: their builder, saved binaries and the cache.

mod build;
mod build_opt;
mod builder;
mod cache;
#[cfg(feature = "checked")]
mod checked;
#[cfg(feature = "checked")]
mod clang;
mod container;
mod from_source;
mod future;
mod handle;
#[cfg(feature = "spirv")]
mod il;
mod likely_types;
mod number;
mod source;

#[cfg(feature = "checked")]
pub(crate) use build::Checking;
pub use build_opt::BuildOpt;
pub use builder::ProgramBuilder;
pub use container::ProgramContainer;
pub use future::BuildFuture;
pub use handle::Program;
#[cfg(feature = "opencl_version_2_1")]
pub use il::SpecValue;
pub use number::Number;
pub use ocl_dyn_core::{IlRoute, KernelParam, KernelParamKind, KernelSignature, TypeDetail};
