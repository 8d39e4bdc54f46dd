//! What exists only so that code written for `ocl` 0.19 compiles.
//!
//! It is built on the rest of the crate, which calls nothing here and only gives these items their
//! public paths. What our own manual teaches is not here, even where `ocl` has the same name.

mod bounds;
mod buffer_error;
mod constructors;
pub(crate) mod core_paths;
mod devices;
mod dims;
mod event_array;
mod events;
mod map_cmd;
mod mem_map;
mod programs;
mod slices;

pub use buffer_error::BufferCmdError;
pub use dims::{MemLen, WorkDims};
pub use event_array::EventArray;
pub use events::{IntoMarker, IntoRawEventArray};
pub use map_cmd::BufferMapCmd;
pub use mem_map::{MemMap, MemUnmapCmd};

/// Rounding lengths and printing slices.
pub mod util {
    pub use super::slices::{padded_len, print_simple, print_slice, print_val_range};
}
