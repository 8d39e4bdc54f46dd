//! The error type.

use crate::core;
use crate::core::Status;
pub use crate::dims::UnspecifiedDimensionsError;
pub use ocl_dyn_core::ErrorKind;

/// The result of a fallible call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
///
/// The message is one line, except that a failed build adds its log. Match on [`kind`](Error::kind) to tell one
/// class of failure from another.
///
/// ```
/// use ocl_dyn::{ErrorKind, ProQue};
///
/// let error = ProQue::builder().src("kernel void broken() { oops; }").build().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Build);
/// assert!(error.build_log().unwrap().contains("oops"));
/// ```
///
/// A few methods give [`core::Error`], as they do in `ocl`; `Event::is_complete` is one. `?` turns
/// that into this type, and an error type of your own needs `From` for both.
#[non_exhaustive]
pub enum Error {
    /// A failure of a checked OpenCL call, or of the checks before it.
    OclCore(core::Error),
    /// A SPIR-V module is damaged, is not for OpenCL, or cannot be lowered or checked.
    #[cfg(feature = "spirv")]
    Spirv(ocl_dyn_spirv::Error),
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::OclCore(error) => error.kind(),
            #[cfg(feature = "spirv")]
            Self::Spirv(error) => match error {
                ocl_dyn_spirv::Error::Unsupported { .. }
                | ocl_dyn_spirv::Error::Uncheckable { .. }
                | ocl_dyn_spirv::Error::NoClang { .. } => ErrorKind::Unsupported,
                ocl_dyn_spirv::Error::Link { .. } | ocl_dyn_spirv::Error::Compile { .. } => {
                    ErrorKind::Build
                }
                _ => ErrorKind::InvalidInput,
            },
        }
    }

    /// The driver's status, if this error is one and the specification has a name for it.
    pub fn api_status(&self) -> Option<Status> {
        match self {
            Self::OclCore(error) => error.api_status(),
            #[cfg(feature = "spirv")]
            Self::Spirv(_) => None,
        }
    }

    /// The compiler's or linker's log, if a program did not build.
    pub fn build_log(&self) -> Option<&str> {
        match self {
            Self::OclCore(core::Error::ProgramBuild(core::ProgramBuildError::BuildLog(log))) => {
                Some(log)
            }
            #[cfg(feature = "spirv")]
            Self::Spirv(ocl_dyn_spirv::Error::Compile { log, .. }) => Some(log),
            _ => None,
        }
    }

    /// What a checked kernel did wrong, if that is the error.
    pub fn kernel_fault(&self) -> Option<&crate::KernelFault> {
        match self {
            Self::OclCore(error) => error.kernel_fault(),
            #[cfg(feature = "spirv")]
            Self::Spirv(_) => None,
        }
    }

    /// The error for `call` having been given something that it refuses.
    #[cold]
    pub(crate) fn invalid(call: impl std::fmt::Display, problem: impl std::fmt::Display) -> Self {
        core::Error::invalid(call, problem).into()
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OclCore(error) => error.fmt(f),
            #[cfg(feature = "spirv")]
            Self::Spirv(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::OclCore(error) => error.source(),
            #[cfg(feature = "spirv")]
            Self::Spirv(_) => None,
        }
    }
}

#[cfg(feature = "spirv")]
impl From<ocl_dyn_spirv::Error> for Error {
    fn from(error: ocl_dyn_spirv::Error) -> Self {
        Self::Spirv(error)
    }
}

impl From<core::Error> for Error {
    fn from(error: core::Error) -> Self {
        Self::OclCore(error)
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
