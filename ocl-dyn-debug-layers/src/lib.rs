//! The layers that come with ocl-dyn: [`Trace`], [`Leaks`] and [`Timeline`].
//!
//! With its `layers` feature, `ocl-dyn` has them in its `layer` module. A program on `ocl-dyn-sys`
//! alone depends on this crate, and gives a layer to [`install`](ocl_dyn_sys::layer::install).
//!
//! Any program that links this crate also gets the layers that [`OCL_DYN_LAYERS`](from_env) names.
//! Rust links a crate only if the code names it, so a program that needs nothing else writes:
//!
//! ```
//! use ocl_dyn_debug_layers as _;
//! ```

mod leaks;
mod lock;
mod select;
mod sink;
mod thread;
mod timeline;
mod trace;

pub use leaks::Leaks;
pub use select::from_env;
pub use timeline::Timeline;
pub use trace::Trace;
