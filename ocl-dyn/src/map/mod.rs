//! Mapped memory, and its guards.

mod future;
mod guard;
mod image;
mod start;

pub use future::MapFuture;
pub use guard::{ReadMap, WriteMap};
pub use image::{ImageReadMap, ImageWriteMap};
pub(crate) use start::elements;
#[cfg(feature = "opencl_version_2_0")]
pub(crate) use start::{forward_maps, map_methods};
