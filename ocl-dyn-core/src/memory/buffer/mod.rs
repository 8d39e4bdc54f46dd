//! Memory objects, and the commands on buffers.

mod access;
mod copy;
mod create;
mod destructor;
mod fill;
mod handle;
mod info;
mod migrate;
mod pattern;
mod rect;
mod siblings;
mod sub_buffer;
mod transfer;

pub(crate) use create::{allocate, byte_size, driver_flags, property_list, zeroer};
pub(crate) use fill::fill_buffer;
pub(crate) use handle::Facts;
pub use handle::{AsMem, Mem};
pub use info::{MemInfo, MemInfoResult};
pub(crate) use pattern::{BEST_PATTERN, MAX_PATTERN, Pattern};
pub use rect::Rect;
