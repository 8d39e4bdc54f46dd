//! Safe, high-level OpenCL.
#![allow(unused_imports, dead_code)]

mod buffer;
mod context;
mod device;
pub mod error;
mod event;
mod future;
mod gl;
mod image;
mod kernel;
pub mod loading;
mod map;
mod pinned;
mod pipe;
mod platform;
mod pool;
mod pro_que;
mod program;
mod queue;
mod record;
mod sampler;
mod stream;
mod svm;

pub use ocl_dyn_core as core;
pub use ocl_dyn_core::ffi;
#[cfg(feature = "layers")]
pub use ocl_dyn_core::ffi::layer;

pub use crate::core::Error as OclCoreError;
pub use buffer::*;
pub use context::*;
pub use device::*;
pub use error::{Error, ErrorKind, Result};
pub use event::*;
pub use future::*;
pub use gl::*;
pub use image::*;
pub use kernel::*;
pub use map::*;
pub use pinned::*;
pub use pipe::*;
pub use platform::*;
pub use pool::*;
pub use pro_que::*;
pub use program::*;
pub use queue::*;
pub use record::*;
pub use sampler::*;
pub use stream::*;
pub use svm::*;
