//! The untyped handles that this crate's types wrap and dereference to, with the queries, codes and
//! values that they use.
//!
//! Most programs need nothing from here. Its methods give [`core::Error`](Error), which `?` turns
//! into [`ocl_dyn::Error`](crate::Error).

#[cfg(feature = "opencl_version_2_0")]
pub use ocl_dyn_core::Svm;
#[doc(no_inline)]
pub use ocl_dyn_core::ffi;
pub use ocl_dyn_core::{
    ApiError, AsMem, ClContextPtr, ClDeviceIdPtr, ClNullEventPtr, ClPlatformIdPtr, ClVersions,
    ClWaitListPtr, CommandQueue, Context, CreateContextCallbackFn, DataType, DeviceId,
    DotProductAcceleration, DotProductCapabilities, Error, Event, EventCallbackFn,
    ImageFormatParseError, ImageFormatParseResult, Kernel, KernelGuard, Mem, MemPool, NameVersion,
    NdRange, NumericVersion, OclNum, OpenclVersion, PlatformId, Program, ProgramBuildError, Result,
    Sampler, ScalarType, Submission, Timestamps, UserDataPtr, default_device_type,
    default_platform, default_platform_idx,
};

#[doc(hidden)]
pub use crate::compat::core_paths::*;

// The commands, which only this crate's builders call.
#[cfg(feature = "spirv")]
pub(crate) use ocl_dyn_core::internal::if_offered;
pub(crate) use ocl_dyn_core::internal::{
    ContextInternals, DeclaredKernel, KernelChecks, ProgramInternals, Provenance, device_info_rows,
    no_device_error, platform_info_rows, set_provenance,
};
pub(crate) use ocl_dyn_core::{
    CompilerOptions, ErrorCallback, ErrorKind, EventProfile, Handover, IlRoute, Image, ImageRegion,
    KernelParam, KernelParamKind, KernelSignature, MapMode, Mapping, OwnedArg, PendingMap,
    PinnedMem, Recorder, Rect, Sequence, StreamWay, UnbuiltProgram, default_device,
    default_devices, find_device,
};
#[cfg(feature = "opencl_version_2_0")]
pub(crate) use ocl_dyn_core::{DeviceQueue, Pipe};
