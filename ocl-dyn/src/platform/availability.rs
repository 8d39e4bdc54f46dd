//! Whether this machine has OpenCL that a program can use.

use crate::{Device, Result};

/// Whether there is an OpenCL library, a driver, and a [default device](Device::try_default).
///
/// [`check_available`] says why not.
pub fn is_available() -> bool {
    check_available().is_ok()
}

/// Succeeds if there is a device to use. Otherwise the error says what is missing: the library
/// (with each name tried), a driver, a device, or the device that an environment variable names.
///
/// ```
/// match ocl_dyn::check_available() {
///     Ok(()) => println!("computing with OpenCL"),
///     Err(why) => println!("computing on the host: {why}"),
/// }
/// ```
pub fn check_available() -> Result<()> {
    Device::try_default().map(drop)
}
