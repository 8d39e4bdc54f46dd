//! A list of extension names.

use std::fmt;
use std::str::SplitWhitespace;

/// The extensions of a platform or device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extensions(String);

impl Extensions {
    pub(crate) fn new(names: String) -> Self {
        Self(names)
    }

    /// Each name.
    pub fn iter(&self) -> SplitWhitespace<'_> {
        self.0.split_whitespace()
    }

    /// Whether `name` is among them. Names are compared whole.
    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|listed| listed == name)
    }

    /// The names as the driver gave them, separated by spaces.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Extensions {
    type Item = &'a str;
    type IntoIter = SplitWhitespace<'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
