//! Platforms, and whether there is any OpenCL to use.

mod availability;
mod extensions;
mod handle;
mod wrapper;

pub use availability::{check_available, is_available};
pub use extensions::Extensions;
pub use handle::Platform;
pub(crate) use wrapper::{forward_getters, show_fields, wraps_core};
