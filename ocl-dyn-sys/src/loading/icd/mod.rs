//! Doing without a loader: finding drivers and calling them, as `cl_khr_icd` describes.

mod driver;
#[cfg(windows)]
mod registry;
mod route;
mod vendors;

pub(super) use driver::Driver;
pub(super) use route::join;
pub(super) use vendors::{installed_drivers, lists_drivers};
