//! The packed versions, with and without a name, that OpenCL 3.0 queries answer with.

use std::fmt;

/// A `cl_version`, unpacked. Later versions compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct NumericVersion {
    /// The first number.
    pub major: u16,
    /// The second number.
    pub minor: u16,
    /// The third number.
    pub patch: u16,
}

impl NumericVersion {
    /// The version `major.minor.patch`.
    pub const fn new(major: u16, minor: u16, patch: u16) -> Self {
        Self { major, minor, patch }
    }

    /// From 10, 10 and 12 bits.
    pub(crate) fn unpack(bits: u32) -> Self {
        Self::new((bits >> 22) as u16, (bits >> 12) as u16 & 0x3FF, bits as u16 & 0xFFF)
    }
}

impl fmt::Display for NumericVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

impl fmt::Debug for NumericVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An extension, language, feature or built-in kernel, with its version.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NameVersion {
    /// Its name, such as `cl_khr_fp64` or `SPIR-V`.
    pub name: String,
    /// Its version.
    pub version: NumericVersion,
}

impl fmt::Display for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

impl fmt::Debug for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
