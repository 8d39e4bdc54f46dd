//! The middle of `ocl-dyn`: one typed handle for each OpenCL object, checked calls, version gates
//! with their fallbacks, and the tracking that orders commands by the memory they use.
//!
//! Depend on `ocl-dyn`, whose module `core` has the part of this crate that is stable. The items
//! that are hidden from these pages, the commands among them, are there for its builders alone, and
//! may change in any release.

mod accel;
mod base;
mod compute;
mod device;
#[doc(hidden)]
pub mod internal;
mod memory;
mod order;

pub use accel::*;
pub use base::*;
pub use compute::*;
pub use device::*;
pub use memory::*;
pub use order::*;
