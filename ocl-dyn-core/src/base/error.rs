//! The crate's error type, and the two helpers that turn a driver's status into it.

use std::ffi::{NulError, c_void};
use std::fmt::{self, Display};

use crate::base::ffi::{self, cl_int};
use crate::base::{KernelFault, Status};

/// The result of a checked call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. The message is one line, except that a failed build adds its log.
#[non_exhaustive]
pub enum Error {
    /// There is no OpenCL library, or no platform or device that fits.
    Unavailable(String),
    /// The library, platform or device lacks what the call needs.
    Unsupported(String),
    /// An argument was refused before the driver saw it.
    InvalidInput(String),
    /// The memory is mapped, and the command or map conflicts with that.
    Mapped(String),
    /// The driver returned an error status.
    Api(ApiError),
    /// The driver reported success, with an answer that cannot be right.
    BadAnswer(String),
    /// A checked kernel was kept from doing something wrong.
    KernelFault(Box<KernelFault>),
    /// A program did not compile or link.
    ProgramBuild(ProgramBuildError),
    /// A file could not be read or written, or a thread could not be started.
    Io(std::io::Error),
    /// A message of the caller's own, made with `From`.
    String(String),
}

/// The class of an error, the same at every level of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no OpenCL library, or no platform or device that fits.
    Unavailable,
    /// The library, platform or device lacks what the call needs.
    Unsupported,
    /// An argument was refused before the driver saw it.
    InvalidInput,
    /// The memory is mapped, and the command or map conflicts with that.
    Mapped,
    /// The device or the host is out of memory or of another resource.
    OutOfMemory,
    /// A command was enqueued, and then it or one that it waited for failed.
    CommandFailed,
    /// A checked kernel was kept from doing something wrong, such as leaving its memory.
    KernelFault,
    /// Any other error status, or an answer that cannot be right.
    Driver,
    /// A program did not compile or link.
    Build,
    /// A file could not be read or written, or a thread could not be started.
    Io,
    /// A message of the caller's own.
    Other,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Unavailable(_) => ErrorKind::Unavailable,
            Self::Unsupported(_) => ErrorKind::Unsupported,
            Self::InvalidInput(_) => ErrorKind::InvalidInput,
            Self::Mapped(_) => ErrorKind::Mapped,
            Self::Api(error) => match error.code {
                ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE
                | ffi::CL_OUT_OF_RESOURCES
                | ffi::CL_OUT_OF_HOST_MEMORY => ErrorKind::OutOfMemory,
                ffi::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => ErrorKind::CommandFailed,
                _ => ErrorKind::Driver,
            },
            Self::BadAnswer(_) => ErrorKind::Driver,
            Self::KernelFault(_) => ErrorKind::KernelFault,
            Self::ProgramBuild(_) => ErrorKind::Build,
            Self::Io(_) => ErrorKind::Io,
            Self::String(_) => ErrorKind::Other,
        }
    }

    /// The driver's status, if this error is one and the specification has a name for it.
    pub fn api_status(&self) -> Option<Status> {
        match self {
            Self::Api(error) => error.status(),
            _ => None,
        }
    }

    /// What a checked kernel did wrong, if that is the error.
    pub fn kernel_fault(&self) -> Option<&KernelFault> {
        if let Self::KernelFault(fault) = self { Some(fault) } else { None }
    }

    /// The error for `call` having returned the status `code`.
    #[cold]
    pub fn api(call: &'static str, code: cl_int) -> Self {
        if code != ffi::CL_DYN_FUNCTION_MISSING {
            return Self::Api(ApiError { call, code, detail: None });
        }
        if let Err(error) = refuse_after_fork() {
            return error;
        }
        match ffi::loading::library() {
            Ok(_) => Self::unsupported(call, "the OpenCL library does not have this function"),
            Err(error) => error.into(),
        }
    }

    /// The error for `what` needing something that is not there.
    #[cold]
    pub fn unsupported(what: impl Display, why: impl Display) -> Self {
        Self::Unsupported(format!("{what} is unsupported: {why}"))
    }

    /// The error for `call` having been given something that it refuses.
    #[cold]
    pub fn invalid(call: impl Display, problem: impl Display) -> Self {
        Self::InvalidInput(format!("{call}: {problem}"))
    }

    /// The error for `call` having succeeded with an impossible answer.
    #[cold]
    pub fn bad_answer(call: impl Display, problem: impl Display) -> Self {
        Self::BadAnswer(format!("{call}: {problem}"))
    }

    /// Adds the values involved, or a remedy, to a driver's status. Other errors are unchanged.
    #[cold]
    pub fn with_detail(mut self, detail: impl Display) -> Self {
        if let Self::Api(error) = &mut self {
            error.detail = Some(match error.detail.take() {
                Some(earlier) => format!("{earlier}; {detail}").into(),
                None => detail.to_string().into(),
            });
        }
        self
    }
}

// These are written out, so that this crate need not wait for a procedural macro to compile.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable(message)
            | Self::Unsupported(message)
            | Self::InvalidInput(message)
            | Self::Mapped(message)
            | Self::BadAnswer(message)
            | Self::String(message) => f.write_str(message),
            Self::Api(error) => error.fmt(f),
            Self::KernelFault(fault) => fault.fmt(f),
            Self::ProgramBuild(error) => error.fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io(error) = self { error.source() } else { None }
    }
}

/// Shows the message, since this is what `unwrap` and a `main` that returns an error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl From<&ffi::loading::LoadError> for Error {
    fn from(error: &ffi::loading::LoadError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<ProgramBuildError> for Error {
    fn from(error: ProgramBuildError) -> Self {
        Self::ProgramBuild(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::String(message.to_owned())
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::String(message)
    }
}

impl From<NulError> for Error {
    fn from(error: NulError) -> Self {
        Self::InvalidInput(format!(
            "text for the driver has a NUL at byte {}",
            error.nul_position()
        ))
    }
}

/// An error status from the driver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApiError {
    call: &'static str,
    code: cl_int,
    detail: Option<Box<str>>,
}

impl ApiError {
    /// The C function that failed.
    pub fn call(&self) -> &'static str {
        self.call
    }

    /// The status as the driver gave it.
    pub fn code(&self) -> i32 {
        self.code
    }

    /// The status by name, or `None` for a vendor's own code.
    pub fn status(&self) -> Option<Status> {
        Status::from_code(self.code)
    }
}

impl Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status() {
            Some(status) => write!(f, "{} failed with {status:?} ({})", self.call, self.code)?,
            None => write!(f, "{} failed with status {}", self.call, self.code)?,
        }
        self.detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
    }
}

impl std::error::Error for ApiError {}

/// Why a program did not compile or link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProgramBuildError {
    /// The compiler or linker refused the program, with this log.
    BuildLog(String),
}

impl Display for ProgramBuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::BuildLog(log) = self;
        write!(f, "the program did not build:\n{log}")
    }
}

impl std::error::Error for ProgramBuildError {}

/// Turns the status that `call` returned into a result.
#[inline(always)]
pub(crate) fn check(call: &'static str, code: cl_int) -> Result<()> {
    if code == ffi::CL_SUCCESS { Ok(()) } else { Err(Error::api(call, code)) }
}

/// Refuses to go on in a child process, which has none of the threads of the driver or of the library.
#[inline]
pub(crate) fn refuse_after_fork() -> Result<()> {
    const MESSAGE: &str = "OpenCL cannot be used in a process that was forked after its first use; \
        fork earlier, or start a new program";
    if ffi::loading::is_forked() { Err(Error::Unavailable(MESSAGE.into())) } else { Ok(()) }
}

/// Makes a call that returns a pointer and writes its status through the argument. The pointer is never null.
pub(crate) fn create(
    call: &'static str,
    make: impl FnOnce(*mut cl_int) -> *mut c_void,
) -> Result<*mut c_void> {
    let mut code = ffi::CL_SUCCESS;
    let raw = make(&mut code);
    check(call, code)?;
    if raw.is_null() {
        return Err(Error::bad_answer(call, "the driver reported success and returned null"));
    }
    Ok(raw)
}
