//! What the bindings from `ocl-dyn-build` are made of.
//!
//! That crate compiles kernels when `cargo build` runs, and writes a method for each. A program
//! gets them with [`include_kernels!`](crate::include_kernels), and each method gives a [`Launch`].

mod arguments;
mod launch;
mod module;

pub use arguments::{AnyBuffer, AnyGroupSize, AnyImage, Arguments, Parameters};
pub use launch::Launch;
pub use module::{Loaded, Module};
#[doc(hidden)]
pub use ocl_dyn_core::device_layout;

/// Includes the bindings that `ocl-dyn-build` wrote under this name: that of the file or folder
/// that the build script gave it, without the extension.
///
/// ```ignore
/// mod kernels {
///     ocl_dyn::include_kernels!("scale");
/// }
/// ```
#[macro_export]
macro_rules! include_kernels {
    ($name:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "call `ocl_dyn_build::compile` from a `build.rs`"),
            "/",
            $name,
            ".rs"
        ));
    };
}
