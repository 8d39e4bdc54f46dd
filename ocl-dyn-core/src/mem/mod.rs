//! Memory objects, and the commands on buffers.

mod copy;
mod create;
mod destructor;
mod fill;
mod handle;
mod info;
mod migrate;
mod rect;
mod siblings;
mod sub_buffer;
mod transfer;

pub(crate) use create::{allocate, byte_size, driver_flags, zeroer};
pub(crate) use fill::{Pattern, fill_buffer};
pub(crate) use handle::Facts;
pub use handle::{AsMem, Mem};
pub use info::{MemInfo, MemInfoResult};
pub use rect::Rect;
