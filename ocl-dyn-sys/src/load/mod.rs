//! Finding and opening the library.

use std::sync::OnceLock;

use crate::{Dispatch, Function, calls};

/// The OpenCL library of this process.
#[derive(Debug)]
pub struct Library {
    table: Dispatch,
}

impl Library {
    /// Whether the library has the function.
    pub fn has(&self, function: Function) -> bool {
        self.table.has(function)
    }

    pub(crate) fn entry(&self) -> &Dispatch {
        &self.table
    }
}

/// Why there is no library.
#[derive(Clone, Debug, thiserror::Error)]
#[error("no OpenCL library could be loaded: {0}")]
pub struct LoadError(String);

/// The library, which the first call loads.
pub fn library() -> Result<&'static Library, &'static LoadError> {
    static LIBRARY: OnceLock<Result<Library, LoadError>> = OnceLock::new();
    LIBRARY.get_or_init(load).as_ref()
}

fn load() -> Result<Library, LoadError> {
    let name = std::env::var_os("OCL_DYN_LIBRARY").unwrap_or_else(|| "libOpenCL.so.1".into());
    // SAFETY: the OpenCL library is trusted.
    let library =
        unsafe { libloading::Library::new(&name) }.map_err(|e| LoadError(e.to_string()))?;
    let library = Box::leak(Box::new(library));
    let table = Dispatch::collect(|function| {
        // SAFETY: the symbol is read as a plain address.
        let symbol = unsafe { library.get::<*mut crate::c_void>(function.c_name()) };
        symbol
            .ok()
            .filter(|_| function.is_symbol())
            .map(|symbol| *symbol)
            .unwrap_or_default()
    });
    calls::activate(&table);
    Ok(Library { table })
}
