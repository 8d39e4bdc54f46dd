//! Compiles OpenCL kernels when `cargo build` runs, and writes a safe, typed method for each.
//!
//! In `build.rs`:
//!
//! ```no_run
//! ocl_dyn_build::compile("src/scale.cl");
//! ```
//!
//! In the program, for `kernel void scale(global float* x, float by)`:
//!
//! ```ignore
//! mod kernels {
//!     ocl_dyn::include_kernels!("scale");
//! }
//!
//! let kernels = kernels::Kernels::new(&queue)?;
//! kernels.scale(x.len(), kernels::ScaleArgs { x: &x, by: 10.0 }).run()?;
//! ```
//!
//! OpenCL C needs clang at build time. The program needs only a driver. [`Builder`] takes macros,
//! folders and the target.
#![forbid(unsafe_code)]

mod bindings;
mod builder;
mod cargo;
mod emit;
mod error;
mod interface;
mod read;

pub use bindings::Bindings;
pub use builder::Builder;
pub use error::{Error, Result};

/// Writes the bindings of a `.cl` or `.spv` file, or of all the `.cl` files in a folder, from a build
/// script. This is `Builder::new(path).compile()`.
pub fn compile(path: impl Into<std::path::PathBuf>) {
    Builder::new(path).compile();
}
