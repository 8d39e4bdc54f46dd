//! Why a command has no result, and the exit codes.

use std::fmt::Display;
use std::path::Path;

use ocl_dyn::ErrorKind;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Failure>;

/// How the process ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Exit {
    Success = 0,
    Failed = 1,
    Usage = 2,
    Unavailable = 3,
    Io = 4,
}

#[derive(Debug, Serialize)]
pub struct Failure {
    pub kind: Exit,
    pub message: String,
}

impl Failure {
    pub fn new(kind: Exit, message: impl Display) -> Self {
        Self { kind, message: message.to_string().trim_end().to_owned() }
    }

    pub fn in_file(kind: Exit, path: &Path, problem: impl Display) -> Self {
        Self::new(kind, format_args!("{}: {problem}", path.display()))
    }
}

impl From<ocl_dyn::Error> for Failure {
    fn from(error: ocl_dyn::Error) -> Self {
        match error.kind() {
            ErrorKind::Unavailable => Self::new(
                Exit::Unavailable,
                format_args!("{error}\nFor more, run `ocl-dyn doctor`."),
            ),
            ErrorKind::Io => Self::new(Exit::Io, error),
            _ => Self::new(Exit::Failed, error),
        }
    }
}
