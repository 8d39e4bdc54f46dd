//! A version of the OpenCL API.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};

/// A version of OpenCL, such as 1.2. Later versions compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OpenclVersion {
    major: u16,
    minor: u16,
}

impl OpenclVersion {
    /// OpenCL 1.0.
    pub const V1_0: Self = Self::new(1, 0);
    /// OpenCL 1.1.
    pub const V1_1: Self = Self::new(1, 1);
    /// OpenCL 1.2.
    pub const V1_2: Self = Self::new(1, 2);
    /// OpenCL 2.0.
    pub const V2_0: Self = Self::new(2, 0);
    /// OpenCL 2.1.
    pub const V2_1: Self = Self::new(2, 1);
    /// OpenCL 2.2.
    pub const V2_2: Self = Self::new(2, 2);
    /// OpenCL 3.0.
    pub const V3_0: Self = Self::new(3, 0);
    /// OpenCL 3.1.
    pub const V3_1: Self = Self::new(3, 1);

    /// The version `major.minor`.
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }

    /// The major and the minor number.
    pub const fn to_raw(&self) -> (u16, u16) {
        (self.major, self.minor)
    }

    /// Reads a driver's version text, such as `OpenCL 3.0 CUDA` or `OpenCL C 1.2`.
    ///
    /// Only the number after the word `OpenCL` counts: any other is the vendor's own.
    pub fn from_info_str(text: &str) -> Result<Self> {
        let mut words = text.split_whitespace();
        words
            .find(|word| word.eq_ignore_ascii_case("OpenCL"))
            .and_then(|_| words.find(|&word| word != "C"))
            .and_then(leading_numbers)
            .map(Self::from)
            .ok_or_else(|| {
                let problem = format!("{text:?} has no \"OpenCL <major>.<minor>\"");
                Error::bad_answer("version text", problem)
            })
    }
}

/// The `major.minor` that `word` starts with.
pub(crate) fn leading_numbers(word: &str) -> Option<[u16; 2]> {
    let (major, rest) = word.split_once('.')?;
    let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    Some([major.parse().ok()?, minor.parse().ok()?])
}

/// Reads exactly `major.minor`.
impl FromStr for OpenclVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split_once('.')
            .and_then(|(major, minor)| Some(Self::new(major.parse().ok()?, minor.parse().ok()?)))
            .ok_or_else(|| Error::invalid("OpenclVersion", format!("{text:?} is not like \"1.2\"")))
    }
}

impl From<[u16; 2]> for OpenclVersion {
    fn from([major, minor]: [u16; 2]) -> Self {
        Self::new(major, minor)
    }
}

impl fmt::Display for OpenclVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.major, self.minor))
    }
}

impl fmt::Debug for OpenclVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::OpenclVersion as V;

    #[test]
    fn only_the_number_after_the_word_opencl_is_the_version() {
        for (text, version) in [
            ("OpenCL 3.0 ", Some(V::V3_0)),
            ("OpenCL 3.1", Some(V::V3_1)),
            ("OpenCL C 1.2 PoCL", Some(V::V1_2)),
            ("OpenCL 2.0.4 (Build 7)", Some(V::V2_0)),
            ("OpenCL 1.2(vendor)", Some(V::V1_2)),
            ("OpenCL 10.11", Some(V::new(10, 11))),
            ("vendor-1.5.0-RC1", None),
            ("OpenCL 99999.0", None),
            ("OpenCL 3.", None),
            ("OpenCL", None),
            ("", None),
        ] {
            assert_eq!(V::from_info_str(text).ok(), version, "{text:?}");
        }
    }
}
