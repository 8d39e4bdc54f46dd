//! Compiler options and source text as values.

use super::source::check_definition;
use crate::Result;
use crate::core::CompilerOptions;

/// An option for the compiler, or text to put in the source. See
/// [`ProgramBuilder::bo`](super::ProgramBuilder::bo).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildOpt {
    /// The option `-D ident=val`.
    CmplrDefine {
        /// The macro's name.
        ident: String,
        /// Its definition: one line, or lines joined by backslashes.
        val: String,
    },
    /// The option `-I path`.
    CmplrInclDir {
        /// A folder to search for included files. Its name may have any characters.
        path: String,
    },
    /// Options as the compiler takes them.
    CmplrOther(String),
    /// A `#define` before all files.
    IncludeDefine {
        /// The macro's name.
        ident: String,
        /// Its definition: one line, or lines joined by backslashes.
        val: String,
    },
    /// OpenCL C before all files.
    IncludeRaw(String),
    /// OpenCL C after all files.
    IncludeRawEof(String),
}

impl BuildOpt {
    /// The option `-D ident=val`.
    pub fn cmplr_def<S: Into<String>>(ident: S, val: i32) -> BuildOpt {
        Self::CmplrDefine { ident: ident.into(), val: val.to_string() }
    }

    /// A `#define` before all files.
    pub fn include_def<S: Into<String>>(ident: S, val: String) -> BuildOpt {
        Self::IncludeDefine { ident: ident.into(), val }
    }

    /// Refuses a definition that would turn into more options or more code.
    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::CmplrDefine { ident, val } | Self::IncludeDefine { ident, val } => {
                check_definition(ident.trim_matches(' '), val)
            }
            _ => Ok(()),
        }
    }

    /// This as words for the compiler, unless it goes in the source.
    pub(super) fn as_option(&self) -> Option<String> {
        match self {
            Self::CmplrDefine { ident, val } if is_one_word(ident) && is_one_word(val) => {
                Some(format!("-D {ident}={val}"))
            }
            Self::CmplrInclDir { path } => Some(include_option(path)),
            Self::CmplrOther(options) => Some(options.clone()),
            _ => None,
        }
    }

    /// This as text before all files, if it goes there.
    pub(super) fn as_prelude(&self) -> Option<String> {
        match self {
            Self::CmplrDefine { ident, val } if is_one_word(ident) && is_one_word(val) => None,
            Self::CmplrDefine { ident, val } | Self::IncludeDefine { ident, val } => {
                Some(format!("#define {ident} {val}"))
            }
            Self::IncludeRaw(text) => Some(text.clone()),
            _ => None,
        }
    }
}

fn include_option(path: &str) -> String {
    let path = path.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(path);
    if CompilerOptions::is_plain_path(path) && !path.is_empty() {
        format!("-I {path}")
    } else {
        format!("-I \"{}\"", path.replace('"', "\"\""))
    }
}

/// No two drivers read spaces, quotes and backslashes in an option alike, so a definition that has
/// them goes in the source.
fn is_one_word(text: &str) -> bool {
    !text.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\'))
}
