//! What the program chooses before first use.

use std::ffi::{OsStr, OsString};

use parking_lot::Mutex;

use crate::Dispatch;

#[derive(Default)]
pub(crate) struct Setup {
    pub names: Option<Vec<OsString>>,
    pub table: Option<Dispatch>,
    #[cfg(feature = "layers")]
    pub layers: Vec<Box<dyn crate::layer::Layer>>,
}

/// `None` once loading has begun.
static SETUP: Mutex<Option<Setup>> = Mutex::new(Some(Setup {
    names: None,
    table: None,
    #[cfg(feature = "layers")]
    layers: Vec::new(),
}));

/// Why a library, table or layer was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// OpenCL has been used already.
    #[error("OpenCL is already loaded: choose libraries, tables and layers before the first call")]
    AlreadyLoaded,
    /// The `static` feature fixed the library at link time.
    #[error("a library cannot be named: the `static` feature bound OpenCL at link time")]
    Linked,
}

/// Names the libraries to try, in order, in place of `OCL_DYN_LIBRARY` and the usual ones.
///
/// Each is a loader, a driver, an `.icd` file or a folder of them. The first that works is used. If
/// none does, loading fails: there is no fallback.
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
/// # Safety
///
/// The functions of the table must implement OpenCL, for the rest of the process.
pub unsafe fn set_table(table: Dispatch) -> Result<(), SetupError> {
    configure(|setup| setup.table = Some(table))
}

pub(crate) fn configure(change: impl FnOnce(&mut Setup)) -> Result<(), SetupError> {
    let mut setup = SETUP.lock();
    match setup.as_mut() {
        Some(setup) => change(setup),
        None => return Err(SetupError::AlreadyLoaded),
    }
    Ok(())
}

pub(super) fn take() -> Setup {
    SETUP.lock().take().unwrap_or_default()
}
