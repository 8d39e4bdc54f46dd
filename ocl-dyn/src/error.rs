//! The error type.

use crate::core;
pub use crate::core::ErrorKind;
use crate::core::Status;
pub use crate::dims::UnspecifiedDimensionsError;

/// The result of a fallible call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
///
/// The message is one line, except that a failed build adds its log. Match on [`kind`](Error::kind) to tell one
/// class of failure from another.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A failure of a checked OpenCL call, or of the checks before it.
    #[error(transparent)]
    OclCore(#[from] core::Error),
    /// A SPIR-V module is damaged, is not for OpenCL, or cannot be lowered for the device.
    #[cfg(feature = "opencl_version_2_1")]
    #[error(transparent)]
    Spirv(#[from] ocl_dyn_spirv::Error),
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::OclCore(error) => error.kind(),
            #[cfg(feature = "opencl_version_2_1")]
            Self::Spirv(error) => match error {
                ocl_dyn_spirv::Error::Unsupported { .. } => ErrorKind::Unsupported,
                ocl_dyn_spirv::Error::Link { .. } => ErrorKind::Build,
                _ => ErrorKind::InvalidInput,
            },
        }
    }

    /// The driver's status, if this error is one and the specification has a name for it.
    pub fn api_status(&self) -> Option<Status> {
        match self {
            Self::OclCore(error) => error.api_status(),
            #[cfg(feature = "opencl_version_2_1")]
            Self::Spirv(_) => None,
        }
    }

    /// The error for `call` having been given something that it refuses.
    #[cold]
    pub(crate) fn invalid(call: impl std::fmt::Display, problem: impl std::fmt::Display) -> Self {
        core::Error::invalid(call, problem).into()
    }
}

/// Shows the message, since this is what `unwrap` and a `main` that returns an error print.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

macro_rules! from_through_core {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(source: $source) -> Self {
                Self::OclCore(source.into())
            }
        }
    )*};
}
from_through_core!(&str, String, std::io::Error, std::ffi::NulError);

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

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
