//! What the program chooses before first use.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Dispatch;

#[derive(Default)]
pub(crate) struct Setup {
    pub names: Option<Vec<OsString>>,
    pub table: Option<Dispatch>,
    #[cfg(feature = "layers")]
    pub layers: Vec<crate::layer::Named>,
}

/// `None` once loading has begun.
static SETUP: Mutex<Option<Setup>> = Mutex::new(Some(Setup {
    names: None,
    table: None,
    #[cfg(feature = "layers")]
    layers: Vec::new(),
}));

/// Why a library, table or layer was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// OpenCL has been used already.
    AlreadyLoaded,
    /// The `static` feature fixed the library at link time.
    Linked,
}

// By hand, so that this crate need not wait for a procedural macro to be built.
impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AlreadyLoaded => {
                "OpenCL is already loaded: choose libraries, tables and layers before the first call"
            }
            Self::Linked => {
                "a library cannot be named: the `static` feature bound OpenCL at link time"
            }
        })
    }
}

impl std::error::Error for SetupError {}

/// Names the libraries to try, in order, in place of `OCL_DYN_LIBRARY` and the usual ones.
///
/// Each is a loader, a driver, an `.icd` file or a folder of them. The first that works is used. If
/// none does, loading fails: there is no fallback.
///
/// ```standalone_crate
/// use ocl_dyn_sys::loading;
///
/// // SAFETY: there is no such library, so nothing runs.
/// if unsafe { loading::set_library(["libAbsent.so"]) }.is_ok() {
///     assert_eq!(loading::library().unwrap_err().attempts()[0].name(), "libAbsent.so");
/// }
/// ```
///
/// # Safety
///
/// Opening a library runs its code. Each must be harmless to open, and one that has OpenCL's
/// symbols must implement OpenCL.
pub unsafe fn set_library<I>(names: I) -> Result<(), SetupError>
where
    I: IntoIterator<Item: AsRef<OsStr>>,
{
    if cfg!(feature = "static") {
        return Err(SetupError::Linked);
    }
    let names = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    configure(|setup| (setup.names, setup.table) = (Some(names), None))
}

/// Sends every call to `table`, so that no library is opened. Layers still apply.
///
/// ```standalone_crate
/// use ocl_dyn_sys::*;
///
/// extern "system" fn no_platform(_: cl_uint, _: *mut cl_platform_id, _: *mut cl_uint) -> cl_int {
///     CL_PLATFORM_NOT_FOUND_KHR
/// }
///
/// let mut table = Dispatch::EMPTY;
/// table.clGetPlatformIDs = Some(no_platform);
/// // SAFETY: a loader with no driver gives the same answer.
/// unsafe { loading::set_table(table) }?;
/// assert!(!loading::has_platform());
/// # Ok::<(), loading::SetupError>(())
/// ```
///
/// # Safety
///
/// The functions of the table must implement OpenCL, for the rest of the process.
pub unsafe fn set_table(table: Dispatch) -> Result<(), SetupError> {
    configure(|setup| setup.table = Some(table))
}

pub(crate) fn configure(change: impl FnOnce(&mut Setup)) -> Result<(), SetupError> {
    // A refused `change` is dropped after the guard: it may own a layer, whose code then runs.
    let mut guard = lock();
    let setup = guard.as_mut().ok_or(SetupError::AlreadyLoaded)?;
    change(setup);
    Ok(())
}

pub(super) fn take() -> Setup {
    lock().take().unwrap_or_default()
}

fn lock() -> MutexGuard<'static, Option<Setup>> {
    SETUP.lock().unwrap_or_else(PoisonError::into_inner)
}
