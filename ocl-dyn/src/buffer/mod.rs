//! Buffers, and the commands on them.

#[cfg(feature = "ndarray")]
mod array;
mod builder;
mod cmd;
mod handle;
mod rect;
mod slice;
mod transfer;

pub use builder::BufferBuilder;
pub(crate) use cmd::Shape;
pub use cmd::{BufferCmd, BufferCmdDataShape, BufferCmdKind};
pub use handle::Buffer;
pub use rect::BufferRect;
pub use slice::{BufferSlice, BufferSliceCmd};
pub use transfer::{BufferReadCmd, BufferWriteCmd, ReadDst, WriteSrc};
