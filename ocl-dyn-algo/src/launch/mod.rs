//! From expressions and a kernel's text to a launch.

mod device;
mod kernel;
mod source;

pub(crate) use device::{Device, LANES};
pub use device::{Layout, force_layout, scratch_pool};
pub(crate) use kernel::{Argument, Bounds, Template, template};
pub(crate) use source::Source;
