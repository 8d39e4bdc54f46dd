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

/// The major and minor version that `OCL_DYN_MAX_VERSION` holds the driver to, if any.
pub fn held_version() -> Option<(u32, u32)> {
    parse_version(&env::var("OCL_DYN_MAX_VERSION").ok()?)
}

pub(crate) fn parse_version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.trim().split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}
