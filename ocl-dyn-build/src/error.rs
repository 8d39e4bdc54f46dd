//! Why there are no bindings.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of making bindings.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there are no bindings.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A source could not be read or compiled.
    #[error("{}", .0.build_log().map_or_else(|| .0.to_string(), |log| log.trim_end().into()))]
    Source(#[from] ocl_dyn::Error),
    /// A file or folder could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A kernel cannot be checked or has no Rust form, or a setting is wrong.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }

    pub(crate) fn in_file(path: &Path, problem: impl fmt::Display) -> Self {
        Self::Refused(format!("{}: {problem}", path.display()))
    }
}

/// Shows the message, since this is what `unwrap` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
