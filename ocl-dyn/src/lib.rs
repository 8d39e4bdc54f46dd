//! Safe, high-level OpenCL. One binary starts on any machine, uses OpenCL where there is some, and
//! [says why not](check_available) where there is none.
//!
//! ```
//! use ocl_dyn::ProQue;
//!
//! let source = "kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }";
//! let pro_que = ProQue::builder().src(source).dims(4).build()?;
//! let x = pro_que.buffer_builder().copy_host_slice(&[1f32, 2., 3., 4.]).build()?;
//! let kernel = pro_que.kernel_builder("scale").arg(&x).arg(10f32).build()?;
//!
//! // SAFETY: there is one work-item for each element of `x`.
//! unsafe { kernel.enq()? };
//! assert_eq!(x.to_vec()?, [10., 20., 30., 40.]);
//! # Ok::<(), ocl_dyn::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Run a kernel on one device | [`ProQue`] |
//! | Choose devices | [`Platform`], [`Device`], [`Context`], [`Queue`] |
//! | Build source, SPIR-V or binaries | [`Program`], [`Kernel`] |
//! | Call kernels that `cargo build` has checked | `typed` |
//! | Hold data | [`Buffer`], [`Image`], [`ocl_struct!`], [`prm`] |
//! | Wait or await | [`Event`], [`InFlight`], [`Pipeline`] |
//! | Go faster | [`PinnedBuffer`], [`BufferPool`], [`Sequence`] |
//! | Reach the C API | [`ffi`], and `as_ptr` on each handle |
//!
//! Safe code cannot cause undefined behaviour on the host. A kernel is either checked, and has a safe
//! [`run`](Kernel::run), or its launch is `unsafe`. The driver and its compiler are trusted.
//!
//! # Features
//!
//! A feature says what compiles. What runs is decided by the driver at run time.
//!
//! | Feature | Default | Meaning |
//! |---|---|---|
//! | `dynamic` | yes | Opens OpenCL on first use, so that building needs no SDK. |
//! | `static` | no | Binds at link time instead. |
//! | `opencl_version_1_1` to `_3_1` | `_1_2` | That version's API. SVM and pipes need `_2_0`, and SPIR-V `_2_1`. |
//! | `checked` | yes | Checked kernels. |
//! | `spirv-lowering` | yes | Runs SPIR-V on drivers that take none. |
//! | `half` | no | `half::f16` as an element and an argument. |
//! | `bytemuck` | no | Any `Pod` type as an element and an argument. |
//! | `glam`, `mint` | no | Their vectors convert to and from those of [`prm`]. |
//! | `ndarray` | no | Arrays and views go into and out of buffers. |
//! | `image` | no | Pictures go into and out of images. |
//! | `layers` | no | Tracing, leak checks and timelines in process. |
#![cfg_attr(docsrs, feature(doc_cfg))]

mod buffer;
pub mod builders;
mod context;
pub mod core;
mod device;
mod dims;
pub mod enums;
pub mod error;
mod event;
pub mod flags;
mod future;
mod gl;
mod host;
mod image;
mod kernel;
#[cfg(feature = "layers")]
pub mod layer;
pub mod loading;
mod map;
mod pinned;
#[cfg(feature = "opencl_version_2_0")]
mod pipe;
mod platform;
mod pool;
pub mod prm;
mod pro_que;
mod program;
mod queue;
mod record;
mod sampler;
mod schedule;
mod stream;
#[cfg(feature = "opencl_version_2_0")]
mod svm;
pub mod traits;
#[cfg(feature = "checked")]
pub mod typed;
mod wrapper;

// Last, so that its methods come last in the pages.
mod compat;

#[doc(hidden)]
pub use self::core as ocl_core;
pub use ocl_dyn_core::ffi;
#[cfg(feature = "bytemuck")]
pub use ocl_dyn_core::ocl_pod;
#[cfg(feature = "spirv")]
pub use ocl_dyn_spirv as spirv;

#[doc(no_inline)]
pub use self::core::Error as OclCoreError;
pub use buffer::{Buffer, BufferRect, BufferSlice};
#[doc(hidden)]
pub use compat::BufferCmdError;
pub use compat::MemMap;
pub use compat::{EventArray, util};
pub use context::Context;
use device::DeviceSpecifier;
pub use device::{Device, Partition};
pub use dims::SpatialDims;
#[doc(inline)]
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, EventList};
pub use future::{InFlight, TransferError};
pub use image::Image;
pub use kernel::{Kernel, LocalMem};
pub use map::{ImageReadMap, ImageWriteMap, MapFuture, ReadMap, WriteMap};
pub use ocl_dyn_core::{
    CommandQueueProperties, DeviceType, EventProfile, FaultKind, KernelFault, MapFlags, MemFlags,
    OclPrm, OclScl, OclStruct, OclVec, PoolStats, Staging, ocl_struct,
};
pub use pinned::PinnedBuffer;
#[cfg(feature = "opencl_version_2_0")]
pub use pipe::Pipe;
pub use platform::{Extensions, Platform, check_available, is_available};
pub use pool::BufferPool;
pub use pro_que::ProQue;
#[cfg(feature = "opencl_version_2_1")]
pub use program::SpecValue;
pub use program::{
    BuildFuture, IlRoute, KernelParam, KernelParamKind, KernelSignature, Program, ProgramContainer,
    TypeDetail,
};
#[cfg(feature = "opencl_version_2_0")]
pub use queue::DeviceQueue;
pub use queue::Queue;
pub use record::Sequence;
pub use sampler::Sampler;
pub use stream::{Pipeline, PipelineChunk, PipelineStep};
#[cfg(feature = "opencl_version_2_0")]
pub use svm::{Svm, SvmKind};
