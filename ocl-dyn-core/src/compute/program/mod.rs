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
mod unbuilt;

pub use handle::Program;
pub use info::{ProgramBuildInfo, ProgramBuildInfoResult, ProgramInfo, ProgramInfoResult};
use lists::{DeviceList, count};
pub use options::CompilerOptions;
pub use provenance::{DeclaredKernel, IlRoute, Provenance};
pub(crate) use signature::image_type;
pub use signature::{KernelParam, KernelParamKind, KernelSignature};
pub use unbuilt::UnbuiltProgram;
