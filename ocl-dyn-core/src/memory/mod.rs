//! The fourth floor: buffers, images, samplers, pipes and shared memory, and the commands on them.

pub(crate) mod buffer;
pub(crate) mod gl;
pub(crate) mod image;
pub(crate) mod map;
pub(crate) mod pipe;
pub(crate) mod sampler;
pub(crate) mod svm;
pub(crate) mod transfer;

pub use buffer::{AsMem, Mem, MemInfo, MemInfoResult, Rect};
pub use gl::Handover;
pub use image::{Image, ImageDescriptor, ImageInfo, ImageInfoResult, ImageRegion};
pub use map::{MapMode, Mapping, PendingMap};
pub use pipe::{Pipe, PipeInfo, PipeInfoResult};
pub use sampler::{Sampler, SamplerInfo, SamplerInfoResult};
pub use svm::{Svm, SvmKind};
