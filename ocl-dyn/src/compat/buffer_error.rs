//! The names that `ocl` has for mistakes in a buffer command.

use std::fmt;

use crate::{Error, core};

/// Mistakes in a buffer command, for code that reports its own with these names.
///
/// The library's errors are told apart by their [`kind`](Error::kind), and never hold one of these.
#[derive(Debug)]
pub enum BufferCmdError {
    /// A map was given a box.
    RectUnavailable,
    /// There is no queue.
    NoQueue,
    /// The memory is mapped.
    AlreadyMapped,
    /// The memory cannot be mapped.
    MapUnavailable,
    /// Any other failure.
    Ocl(core::Error),
}

impl fmt::Display for BufferCmdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RectUnavailable => "a box of a buffer cannot be mapped",
            Self::NoQueue => "the command has no queue",
            Self::AlreadyMapped => "the buffer is mapped",
            Self::MapUnavailable => "the buffer cannot be mapped",
            Self::Ocl(error) => return error.fmt(f),
        })
    }
}

impl std::error::Error for BufferCmdError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Ocl(error) = self { error.source() } else { None }
    }
}

impl From<core::Error> for BufferCmdError {
    fn from(error: core::Error) -> Self {
        Self::Ocl(error)
    }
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
