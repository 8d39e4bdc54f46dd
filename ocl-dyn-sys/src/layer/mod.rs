//! Layers: code that sees every OpenCL call, and may change it.
//!
//! A [`Layer`] observes, and through [`Overrides`] it can replace single functions. One layer
//! serves in two ways: [`install`] puts it in this process, and [`export_layer!`] makes a library
//! of it for the `OPENCL_LAYERS` variable of any program. With no layer, calls go straight to the
//! library.
//!
//! ```standalone_crate
//! use ocl_dyn_sys::layer::{self, Call, Layer, Outcome};
//! use std::sync::Mutex;
//!
//! static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());
//!
//! struct Log;
//!
//! impl Layer for Log {
//!     fn after(&self, call: &Call, outcome: &Outcome) {
//!         LOG.lock().unwrap().push(format!("{call} = {outcome}"));
//!     }
//! }
//!
//! layer::install(Log)?;
//! if ocl_dyn_sys::loading::has_platform() {
//!     assert!(LOG.lock().unwrap()[0].starts_with("clGetPlatformIDs(num_entries=0"));
//! }
//! # Ok::<(), ocl_dyn_sys::loading::SetupError>(())
//! ```
//!
//! The layers `trace`, `leaks` and `timeline`, which `OCL_DYN_LAYERS` names, are in the crate
//! `ocl-dyn-debug-layers`.
//!
//! # Order
//!
//! Each layer wraps those that came before it, as with `OPENCL_LAYERS`. From the driver outwards:
//! those of `OPENCL_LAYERS`, those of `OCL_DYN_LAYERS`, then those given to [`install`]. The last
//! sees a call first and its outcome last. Calls that a layer makes itself are seen only by the
//! layers beneath it.

mod call;
mod decode;
mod entry;
#[cfg(windows)]
mod exit_process;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod internal;
mod names;
mod next;
mod overrides;
mod signature;
mod stack;
mod thread;

pub use call::{Argument, Call, Outcome};
pub use names::status_name;
pub use next::Next;
pub use overrides::Overrides;
pub use signature::ArgumentType;
pub(crate) use stack::{Named, cover};

#[doc(inline)]
pub use crate::__export_layer as export_layer;
use crate::loading::{self, SetupError};

/// Sees every call, extension functions included, on the thread that makes it.
///
/// A panic in [`before`](Self::before), [`after`](Self::after) or [`finish`](Self::finish) is
/// reported as usual, and the call goes on. The caller may hold locks, so a layer that calls OpenCL
/// should use the raw functions.
#[allow(unused_variables)]
pub trait Layer: Send + Sync + 'static {
    /// Its name in [`Library::layers`](crate::loading::Library::layers). It is asked for once, when
    /// the layer is installed.
    fn name(&self) -> &str {
        std::any::type_name::<Self>()
    }

    /// Runs before each call.
    fn before(&self, call: &Call) {}

    /// Runs after each call.
    fn after(&self, call: &Call, outcome: &Outcome) {}

    /// The functions that it replaces. A layer that implements [`Overrides`] returns `Some(self)`.
    /// It is asked at every call, and a panic here aborts the process.
    fn overrides(&self) -> Option<&dyn Overrides> {
        None
    }

    /// Runs once, when the process exits or the loader unloads the layer. Some drivers have shut
    /// down by then, so avoid calling OpenCL here. On Windows, `std::process::exit` has ended
    /// all other threads, so do not wait for one, or for a lock that one may hold.
    fn finish(&self) {}
}

/// Adds a layer to this process, around those it already has. Fails once OpenCL has been used.
pub fn install(layer: impl Layer) -> Result<(), SetupError> {
    let layer = Named::new(Box::new(layer));
    loading::configure(|setup| setup.layers.push(layer))
}
