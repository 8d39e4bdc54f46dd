//! The record of what loading tried.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// One library or `.icd` file that was tried. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub(super) name: String,
    pub(super) origin: Origin,
    pub(super) error: Option<String>,
}

/// Why a name was tried.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// It was given to [`set_library`](super::set_library).
    Program,
    /// It was in this environment variable.
    Variable(&'static str),
    /// It was already in the process.
    Process,
    /// It is a usual name on this system.
    System,
    /// It was in this `.icd` file.
    IcdFile(PathBuf),
    /// It was in this key of the registry of Windows.
    Registry(String),
}

impl Attempt {
    /// The library, file or folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the name came from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Why it failed, or `None` if it worked.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        match &self.origin {
            Origin::Program => write!(f, " (from set_library)")?,
            Origin::Variable(variable) => write!(f, " (from {variable})")?,
            Origin::Process => write!(f, " (already in the process)")?,
            Origin::System => {}
            Origin::IcdFile(file) => write!(f, " (from {})", file.display())?,
            Origin::Registry(key) => write!(f, " (from {key})")?,
        }
        write!(f, ": {}", self.error().unwrap_or("loaded"))
    }
}

/// No library could be loaded. The message has each name tried, why it failed, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    pub(super) attempts: Arc<[Attempt]>,
    pub(super) remedy: &'static str,
}

impl LoadError {
    /// What was tried, in order.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tried: Vec<_> = self.attempts.iter().map(Attempt::to_string).collect();
        write!(f, "no OpenCL library could be loaded [{}]: {}", tried.join("; "), self.remedy)
    }
}

impl std::error::Error for LoadError {}
