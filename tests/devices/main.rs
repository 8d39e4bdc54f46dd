//! Platforms, devices, contexts and the version gate.

mod capabilities;
mod contexts;
#[path = "../support/errors.rs"]
mod errors;
mod fake;
mod fake_llvmpipe;
mod loading;
mod ocl_surface;
mod process;
mod queries;
mod selection;

use errors::assert_error;
use ocl_dyn::Device;

fn device() -> Device {
    Device::try_default().unwrap()
}
