//! Which OpenCL library is used, what was tried, and how to choose another.
//!
//! The library is found on first use. `OCL_DYN_LIBRARY` or [`set_library`] names another.

mod attempt;
mod fork;
mod gl;
mod library;
mod setup;

#[cfg(feature = "static")]
mod linked;
#[cfg(feature = "static")]
use linked as backend;

#[cfg(not(feature = "static"))]
mod icd;
#[cfg_attr(feature = "static", expect(dead_code, unused_imports, reason = "only OpenGL is opened"))]
mod module;
#[cfg(not(feature = "static"))]
mod search;
#[cfg(not(feature = "static"))]
use search as backend;
#[cfg(not(feature = "static"))]
mod system;

use std::path::PathBuf;
use std::sync::OnceLock;

pub use attempt::{Attempt, LoadError, Origin};
pub use fork::{is_forked, threads_are_gone};
pub use gl::{GlHandles, current_gl_context};
pub use library::{Library, Source};
#[cfg(feature = "layers")]
pub(crate) use setup::configure;
pub use setup::{SetupError, set_library, set_table};

use crate::calls;

/// The library, which the first call loads. Every thread gets the same answer, and it never changes.
///
/// ```
/// match ocl_dyn_sys::loading::library() {
///     Ok(library) => println!("{library}"),
///     Err(error) => assert!(!error.attempts().is_empty()),
/// }
/// ```
pub fn library() -> Result<&'static Library, &'static LoadError> {
    static LIBRARY: OnceLock<Result<Library, LoadError>> = OnceLock::new();
    LIBRARY.get_or_init(load).as_ref()
}

/// Whether OpenCL is there: a library, with a driver behind it. The platform may have no device.
pub fn has_platform() -> bool {
    library().is_ok_and(|library| !library.platforms().is_empty())
}

/// Every library and `.icd` file that loading tried, in order, whether or not it succeeded.
pub fn attempts() -> &'static [Attempt] {
    library().map_or_else(LoadError::attempts, |library| &library.attempts)
}

/// Opens each installed driver as a loader would, and says how each fared.
///
/// A loader passes over a broken driver in silence; this gives the reason. It does not change which
/// library is used. With the `static` feature nothing is opened, and the list is empty.
pub fn probe_drivers() -> Vec<Attempt> {
    backend::probe_drivers()
}

/// The `.icd` files and libraries that [`probe_drivers`] would try, in order. None is opened.
///
/// Each can be given to `OCL_DYN_LIBRARY`, to try that driver alone in a child process.
pub fn installed_drivers() -> Vec<PathBuf> {
    backend::installed_drivers()
}

fn load() -> Result<Library, LoadError> {
    let setup = setup::take();
    let library = match setup.table {
        Some(table) => Library::new("a table set by the program".into(), Source::Table, table),
        None => backend::open(setup.names)?,
    };
    #[cfg(feature = "layers")]
    let library = crate::layer::cover(library, setup.layers);
    calls::activate(&library.entry);
    #[cfg(unix)]
    fork::watch();
    #[cfg(windows)]
    module::pin_own();
    Ok(library)
}
