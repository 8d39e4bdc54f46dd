//! The loaded library, and what can be asked of it.

use std::fmt;

use super::Attempt;
use crate::*;

/// The OpenCL library of this process. It is never unloaded.
///
/// It displays as its name, its layers and its table.
///
/// ```
/// use ocl_dyn_sys::{Function, loading};
///
/// if let Ok(library) = loading::library() {
///     println!("{} has the functions of {:?}", library.name(), library.version());
///     assert!(library.has(Function::clGetPlatformIDs));
///     assert!(!library.has_extension("cl_no_such_extension"));
/// }
/// ```
#[derive(Debug)]
pub struct Library {
    name: String,
    source: Source,
    table: Dispatch,
    /// The table that calls enter: that of the layers, if there are any.
    pub(crate) entry: Dispatch,
    pub(crate) layers: Vec<String>,
    pub(super) attempts: Vec<Attempt>,
}

/// Where the functions come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The symbols of a library that was opened at run time, usually a loader.
    Opened,
    /// Symbols that were in the process already.
    Process,
    /// Drivers, called through their ICD tables with no loader.
    Drivers,
    /// The library that the `static` feature linked.
    Linked,
    /// The table given to [`set_table`](super::set_table).
    Table,
}

impl Library {
    pub(super) fn new(name: String, source: Source, mut table: Dispatch) -> Self {
        table.clGetGLContextInfoKHR.get_or_insert(extensions::gl_context_info);
        Self { name, source, table, entry: table, layers: Vec::new(), attempts: Vec::new() }
    }

    /// Its path where the system gives one, else the name that opened it. With no loader, those of
    /// the drivers, separated by commas.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the functions come from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Whether the library has the function. A loader has functions that an older driver behind it
    /// lacks, so check the platform's version too. Extension functions belong to a platform, not to
    /// the library: ask [`ExtensionFunctions::has`].
    pub fn has(&self, function: Function) -> bool {
        self.table.has(function)
    }

    /// Whether any platform or device lists the extension.
    pub fn has_extension(&self, name: &str) -> bool {
        // SAFETY: the handles come from this library, and `info` passes each buffer with its size.
        self.platforms().into_iter().any(|platform| unsafe {
            let devices = || {
                info::handles(|n, ids, count| {
                    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, n, ids, count)
                })
            };
            info::lists(name, |n, text, size| {
                clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, n, text, size)
            }) || devices().into_iter().flatten().any(|device| {
                info::lists(name, |n, text, size| {
                    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, n, text, size)
                })
            })
        })
    }

    /// The highest version whose core functions are all there, as major and minor numbers.
    pub fn version(&self) -> Option<(u16, u16)> {
        self.table.version()
    }

    /// Its functions. A call made through this table is not seen by [`Self::layers`].
    pub fn table(&self) -> &Dispatch {
        &self.table
    }

    /// The names of the layers installed in this process, from the driver outwards. Those that a
    /// loader takes from `OPENCL_LAYERS` are not among them.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    pub(super) fn platforms(&self) -> Vec<cl_platform_id> {
        // SAFETY: `info` passes an array with its length.
        info::handles(|n, ids, count| unsafe { clGetPlatformIDs(n, ids, count) })
            .unwrap_or_default()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Opened => "opened at run time",
            Self::Process => "already in the process",
            Self::Drivers => "with no loader",
            Self::Linked => "bound at link time",
            Self::Table => "no library",
        })
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({})", self.name, self.source)?;
        if !self.layers.is_empty() {
            writeln!(f, "Layers: {}", self.layers.join(", "))?;
        }
        self.table.fmt(f)
    }
}
