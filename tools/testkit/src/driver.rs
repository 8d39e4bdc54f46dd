//! Which driver is under test, as `scripts/with-driver` announces it.

use std::env;

/// The variable that names the driver under test.
pub(crate) const DRIVER_VARIABLE: &str = "TEST_DRIVER";

/// A driver that the suite knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The distribution's PoCL.
    Pocl,
    /// PoCL 7.1.
    Pocl7,
    /// Intel's CPU driver.
    Intel,
    /// Mesa's rusticl on llvmpipe.
    Rusticl,
    /// Oclgrind.
    Oclgrind,
    /// NVIDIA's driver. Set `TEST_DRIVER=nvidia` yourself.
    Nvidia,
    /// Any real driver behind Wine. It is for declaring a skip: [`driver`] names the one behind.
    Wine,
    /// The fake driver.
    Fake,
    /// Whatever is installed: `TEST_DRIVER` is not set.
    Unknown,
}

/// The driver under test.
pub fn driver() -> Driver {
    match env::var(DRIVER_VARIABLE).as_deref() {
        Ok("pocl") => Driver::Pocl,
        Ok("pocl7") => Driver::Pocl7,
        Ok("intel") => Driver::Intel,
        Ok("rusticl") => Driver::Rusticl,
        Ok("oclgrind") => Driver::Oclgrind,
        Ok("nvidia") => Driver::Nvidia,
        Ok("fake") => Driver::Fake,
        Ok("") | Err(_) => Driver::Unknown,
        Ok(other) => panic!("{DRIVER_VARIABLE}={other} is not a known driver"),
    }
}

/// Whether a real driver is reached through Wine, whose `opencl.dll` passes on most of OpenCL 1.2.
pub fn is_wine() -> bool {
    cfg!(windows) && env::var_os("WINEPREFIX").is_some() && driver() != Driver::Fake
}

/// The major and minor version that `OCL_DYN_MAX_VERSION` or Wine holds the driver to, if any.
pub fn held_version() -> Option<(u32, u32)> {
    let held = env::var("OCL_DYN_MAX_VERSION").ok().and_then(|text| parse_version(&text));
    held.or(is_wine().then_some((1, 2)))
}

pub(crate) fn parse_version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.trim().split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}
