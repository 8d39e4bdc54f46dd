//! Mapped memory: safe guards, and the `unsafe` map of `ocl`.

mod cmd;
mod future;
mod guard;
mod image;
mod mem_map;
mod start;

pub use cmd::BufferMapCmd;
pub use future::MapFuture;
pub use guard::{ReadMap, WriteMap};
pub use image::{ImageReadMap, ImageWriteMap};
pub use mem_map::{MemMap, MemUnmapCmd};
#[cfg(feature = "opencl_version_2_0")]
pub(crate) use start::{elements, forward_maps, map_methods};
