//! Layers: code that sees every OpenCL call, and may change it.
//!
//! [`Trace`], [`Leaks`] and [`Timeline`] are ready to use, from code or through `OCL_DYN_LAYERS`. To
//! write your own, implement [`Layer`]. [`ffi::layer`](crate::ffi::layer) has an example, and the
//! order in which layers see a call.
//!
//! ```standalone_crate
//! use ocl_dyn::layer::{self, Trace};
//!
//! layer::install(Trace::new(std::io::stderr()))?;
//! assert_eq!(ocl_dyn::loading::library()?.layers(), ["trace"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use ocl_dyn_debug_layers::{Leaks, Timeline, Trace};

#[doc(inline)]
pub use crate::ffi::layer::{
    Argument, ArgumentType, Call, Layer, Next, Outcome, Overrides, export_layer, install,
    status_name,
};
