//! The middle of `ocl-dyn`: one typed handle for each OpenCL object, checked calls, version gates
//! with their fallbacks, and the tracking that orders commands by the memory they use.
//!
//! Programs depend on `ocl-dyn`, which has this crate as its module `core`. Items that are hidden
//! from these pages are there for `ocl-dyn` alone, and may change in any release.

mod callback;
mod context;
mod device;
mod enqueue;
mod enums;
pub mod error;
mod event;
mod flags;
mod gl;
mod handle;
mod image;
mod info;
mod kernel;
mod map;
mod mem;
mod ocl_paths;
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
mod slices;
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
pub use ocl_paths::{types, util};
pub use pipe::*;
pub use platform::*;
pub use pool::*;
pub use prm::*;
pub use program::*;
pub use queue::*;
pub use record::*;
pub use sampler::*;
pub use staging::*;
pub use status::*;
pub use svm::*;
pub use version::*;
