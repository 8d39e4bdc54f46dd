//! Safe, high-level OpenCL.
#![allow(unused_imports, dead_code)]

mod buffer;
pub mod builders;
mod context;
mod device;
mod dims;
pub mod enums;
pub mod error;
mod event;
pub mod flags;
mod future;
mod gl;
mod image;
mod kernel;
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

pub use ocl_dyn_core as core;
#[doc(hidden)]
pub use ocl_dyn_core as ocl_core;
#[cfg(feature = "layers")]
pub use ocl_dyn_core::ffi::layer;
pub use ocl_dyn_core::{ffi, util};
#[cfg(feature = "opencl_version_2_1")]
pub use ocl_dyn_spirv as spirv;

pub use crate::core::Error as OclCoreError;
pub use crate::core::{
    CommandQueueProperties, DeviceType, MapFlags, MemFlags, OclPrm, OclScl, OclStruct, OclVec,
    Profile, ocl_struct,
};
pub use buffer::Buffer;
pub use context::*;
pub use device::*;
pub use dims::SpatialDims;
pub use error::{BufferCmdError, Error, ErrorKind, Result};
pub use event::{Event, EventArray, EventList};
pub use future::*;
pub use image::Image;
pub use kernel::{Kernel, LocalMem};
pub use map::{ImageReadMap, ImageWriteMap, MapFuture, MemMap, ReadMap, WriteMap};
pub use pinned::*;
#[cfg(feature = "opencl_version_2_0")]
pub use pipe::Pipe;
pub use platform::*;
pub use pool::*;
pub use pro_que::ProQue;
pub use program::*;
#[cfg(feature = "opencl_version_2_0")]
pub use queue::DeviceQueue;
pub use queue::Queue;
pub use record::Sequence;
pub use sampler::Sampler;
pub use stream::*;
#[cfg(feature = "opencl_version_2_0")]
pub use svm::{Svm, SvmKind};
