//! The middle of `ocl-dyn`: one typed handle for each OpenCL object, checked calls, version gates
//! with their fallbacks, and the tracking that orders commands by the memory they use.
//!
//! Depend on `ocl-dyn`, whose module `core` has the part of this crate that is stable. The items
//! that are hidden from these pages, the commands among them, are there for its builders alone, and
//! may change in any release.

mod callback;
mod context;
mod device;
mod elements;
mod enqueue;
mod enums;

pub mod error;
mod event;
mod flags;
mod gl;
mod grace;
mod handle;
mod image;
mod info;
mod kernel;
mod map;
mod mem;

mod pipe;
mod platform;
mod pool;
mod prm;
mod program;
mod queue;
mod quirks;
mod record;
mod releases;
mod sampler;

mod staging;
mod status;
mod svm;
mod version;

pub use ocl_dyn_sys as ffi;

pub use context::{
    ClContextPtr, ClDeviceIdPtr, ClPlatformIdPtr, Context, ContextInfo, ContextInfoResult,
    ContextProperties, ContextPropertyValue, CreateContextCallbackFn, UserDataPtr,
};
pub use device::{
    DeviceId, DeviceInfo, DeviceInfoResult, DotProductAcceleration, DotProductCapabilities,
    Partition, Timestamps,
};
pub use error::{ApiError, Error, ErrorKind, ProgramBuildError, Result};
pub use event::{
    ClNullEventPtr, ClWaitListPtr, Event, EventCallbackFn, EventInfo, EventInfoResult,
    EventProfile, ProfilingInfo, ProfilingInfoResult,
};
pub use image::{
    ImageColor, ImageDescriptor, ImageFormat, ImageFormatParseError, ImageFormatParseResult,
    ImageInfo, ImageInfoResult,
};
pub use kernel::{
    ArgVal, Kernel, KernelArgInfo, KernelArgInfoResult, KernelInfo, KernelInfoResult,
    KernelWorkGroupInfo, KernelWorkGroupInfoResult,
};
pub use mem::{AsMem, Mem, MemInfo, MemInfoResult};
pub use pipe::{PipeInfo, PipeInfoResult};
pub use platform::{
    PlatformId, PlatformInfo, PlatformInfoResult, default_device_type, default_platform,
    default_platform_idx,
};
pub use pool::PoolStats;
pub use prm::{DataType, OclField, OclNum, OclPrm, OclScl, OclStruct, OclVec, ScalarType};
pub use program::{
    IlRoute, KernelParam, KernelParamKind, KernelSignature, Program, ProgramBuildInfo,
    ProgramBuildInfoResult, ProgramInfo, ProgramInfoResult,
};
pub use queue::{CommandQueue, CommandQueueInfo, CommandQueueInfoResult};
pub use sampler::{Sampler, SamplerInfo, SamplerInfoResult};
pub use staging::Staging;
pub use status::Status;
pub use svm::{Svm, SvmKind};
pub use version::{ClVersions, NameVersion, NumericVersion, OpenclVersion};
// Each of these is a table, and all of it is public.
pub use {enums::*, flags::flag_sets::*, prm::vectors::*};

#[doc(hidden)]
pub use self::{
    context::ErrorCallback,
    enqueue::Submission,
    flags::flag_sets,
    gl::Handover,
    image::{Image, ImageRegion},
    info::if_offered,
    kernel::{KernelGuard, NdRange, OwnedArg},
    map::{MapMode, Mapping, PendingMap},
    mem::Rect,
    pipe::Pipe,
    platform::{default_device, default_devices, find_device, no_device_error},
    pool::MemPool,
    prm::{FieldLayout, Typedefs, vectors},
    program::{CompilerOptions, DeclaredKernel, Provenance, UnbuiltProgram},
    queue::DeviceQueue,
    record::{Recorder, Sequence},
    staging::PinnedMem,
};
