//! The error of a command that owns memory.

use std::fmt;

use crate::{Error, ErrorKind};

/// Why an async transfer failed, with the memory that it was given.
///
/// `?` turns it into an [`Error`], and drops the memory.
pub struct TransferError<T> {
    error: Error,
    memory: Option<T>,
}

impl<T> TransferError<T> {
    pub(crate) fn new(error: impl Into<Error>, memory: Option<T>) -> Self {
        Self { error: error.into(), memory }
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.error.kind()
    }

    /// The error, without the memory.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// The error and the memory. After a failed read, the contents are unspecified.
    ///
    /// There is no memory only if the driver would not say whether the command has ended. It is
    /// then dropped when the driver does.
    pub fn into_parts(self) -> (Error, Option<T>) {
        (self.error, self.memory)
    }
}

impl<T> From<TransferError<T>> for Error {
    fn from(failure: TransferError<T>) -> Self {
        failure.error
    }
}

impl<T> fmt::Debug for TransferError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<T> fmt::Display for TransferError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<T> std::error::Error for TransferError<T> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.error.source()
    }
}
