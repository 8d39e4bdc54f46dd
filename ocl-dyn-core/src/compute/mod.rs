//! The fifth floor: programs and kernels.

pub(crate) mod kernel;
pub(crate) mod program;

pub use kernel::{
    ArgVal, Kernel, KernelArgInfo, KernelArgInfoResult, KernelGuard, KernelInfo, KernelInfoResult,
    KernelWorkGroupInfo, KernelWorkGroupInfoResult, NdRange, OwnedArg,
};
pub use program::{
    CompilerOptions, IlRoute, KernelParam, KernelParamKind, KernelSignature, Program,
    ProgramBuildInfo, ProgramBuildInfoResult, ProgramInfo, ProgramInfoResult, TypeDetail,
    UnbuiltProgram,
};
