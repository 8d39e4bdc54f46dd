//! Typed OpenCL handles, checked calls and access tracking.
#![allow(unused_imports, dead_code)]

mod callback;
mod context;
mod device;
mod enqueue;
mod enums;
mod error;
mod event;
mod flags;
mod gl;
mod handle;
mod image;
mod info;
mod kernel;
mod map;
mod mem;
mod pipe;
mod platform;
mod prm;
mod program;
mod queue;
mod quirks;
mod record;
mod sampler;
mod staging;
mod status;
mod svm;
mod version;

pub use ocl_dyn_sys as ffi;

pub use context::*;
pub use device::*;
pub use enqueue::Submission;
pub use enums::*;
pub use error::{ApiError, Error, ErrorKind, ProgramBuildError, Result};
pub use event::*;
pub use flags::*;
pub use gl::*;
pub use image::*;
pub use info::*;
pub use kernel::*;
pub use map::*;
pub use mem::*;
pub use pipe::*;
pub use platform::*;
pub use prm::*;
pub use program::*;
pub use queue::*;
pub use record::*;
pub use sampler::*;
pub use staging::*;
pub use status::*;
pub use svm::*;
pub use version::*;
