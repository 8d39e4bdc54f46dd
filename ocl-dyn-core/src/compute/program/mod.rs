//! Programs and the signatures of their kernels.

mod arg_info;
mod binaries;
mod handle;
mod info;
mod link;
mod lists;
mod log;
mod options;
mod provenance;
mod signature;
mod types;
mod unbuilt;

pub use handle::Program;
pub use info::{ProgramBuildInfo, ProgramBuildInfoResult, ProgramInfo, ProgramInfoResult};
use lists::{DeviceList, count};
pub use options::CompilerOptions;
pub use provenance::{DeclaredKernel, IlRoute, Provenance};
pub use signature::{KernelParam, KernelParamKind, KernelSignature, TypeDetail};
pub(crate) use types::is_probe;
pub use unbuilt::UnbuiltProgram;
