//! Platforms, and whether there is any OpenCL to use.

mod availability;
mod extensions;
mod handle;

pub use availability::{check_available, is_available};
pub use extensions::Extensions;
pub use handle::Platform;
