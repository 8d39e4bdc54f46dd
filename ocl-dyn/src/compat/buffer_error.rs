//! The names that `ocl` has for mistakes in a buffer command.

use crate::{Error, core};

/// Mistakes in a buffer command, for code that reports its own with these names.
///
/// The library's errors are told apart by their [`kind`](Error::kind), and never hold one of these.
#[derive(Debug, thiserror::Error)]
pub enum BufferCmdError {
    /// A map was given a box.
    #[error("a box of a buffer cannot be mapped")]
    RectUnavailable,
    /// There is no queue.
    #[error("the command has no queue")]
    NoQueue,
    /// The memory is mapped.
    #[error("the buffer is mapped")]
    AlreadyMapped,
    /// The memory cannot be mapped.
    #[error("the buffer cannot be mapped")]
    MapUnavailable,
    /// Any other failure.
    #[error(transparent)]
    Ocl(#[from] core::Error),
}

impl From<BufferCmdError> for Error {
    fn from(error: BufferCmdError) -> Self {
        match error {
            BufferCmdError::Ocl(error) => error.into(),
            BufferCmdError::AlreadyMapped => core::Error::Mapped(error.to_string()).into(),
            _ => Self::invalid("BufferCmd", error),
        }
    }
}
