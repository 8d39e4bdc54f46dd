//! From files, strings and headers to one text of OpenCL C. Nothing here calls OpenCL.
//!
//! Drivers search for included files in different orders, and some cannot be told of every folder.
//! So each `#include` is replaced here by the text of its file, between `#line` directives.
//!
//! The compiler still does all the preprocessing, since only it knows its own macros. Macros and
//! conditions are followed here for two purposes: to learn which file an `#include` of a macro
//! names, and to leave out a file that surely has no effect. The text has the compiler confirm each
//! such conclusion. Where it disagrees, or none could be drawn, the compiler is [asked](asking).

mod asking;
mod branches;
mod computed;
mod condition;
mod expand;
mod file;
mod inline;
pub(super) mod lexer;
mod macros;
mod search;
mod text;

use std::path::PathBuf;

pub(super) use asking::Answers;
pub(super) use text::{Source, check_definition};

use crate::{Error, Result};

/// The most bytes in a file, and in a program with all that it includes.
const MAX_BYTES: usize = 128 << 20;
/// The most includes inside each other. It is Clang's limit too.
const MAX_DEPTH: usize = 200;
/// The most times that a file is included, over all the files of a program.
const MAX_INCLUDES: usize = 100_000;

/// All that decides the text of a program.
#[derive(Debug, Default)]
pub(super) struct Sources {
    /// What is compiled, in order.
    pub(super) pieces: Vec<Source>,
    /// What an `#include` finds by name, with no file on disk.
    pub(super) headers: Vec<Source>,
    /// The folders to search, in order.
    pub(super) folders: Vec<PathBuf>,
    /// How many of the first `folders` are not searched for a `<name>`.
    pub(super) quote_folders: usize,
    /// The macros that the compiler's options set, in order. Each is a name and what would follow
    /// it in a `#define`, or `None` for `-U`.
    pub(super) macros: Vec<(String, Option<String>)>,
}

/// A program as one text, which needs the options' macros and usually no file.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Resolved {
    pub(super) text: String,
    /// Whether the text may still send the compiler to a file.
    pub(super) needs_files: bool,
    /// The folders that were searched, in order.
    pub(super) folders: Vec<PathBuf>,
    /// The files that were read.
    pub(super) files: Vec<PathBuf>,
    /// Whether equal texts give equal programs.
    pub(super) is_predictable: bool,
}

impl Sources {
    pub(super) fn resolve(&self, answers: &Answers) -> Result<Resolved> {
        if self.pieces.iter().all(|piece| piece.text().trim().is_empty()) {
            let names: Vec<_> = self.pieces.iter().map(Source::name).collect();
            let problem = format!("the source is empty ({})", names.join(", "));
            return Err(Error::invalid("program", problem));
        }
        inline::run(self, answers)
    }
}

/// Gathers `sources` until one fails, or they are too large together.
pub(super) fn collect(sources: impl Iterator<Item = Result<Source>>) -> Result<Vec<Source>> {
    let mut bytes = 0;
    let mut count = |source: Source| {
        bytes += source.text().len();
        if bytes > MAX_BYTES { Err(too_large(source.name())) } else { Ok(source) }
    };
    sources.map(|source| count(source?)).collect()
}

/// Whether `code` means something else at another time, or has a trigraph that may hide a
/// directive.
pub(super) fn is_unpredictable(code: &str) -> bool {
    ["__DATE__", "__TIME", "??/"].iter().any(|word| code.contains(word))
}

fn too_large(place: impl std::fmt::Display) -> Error {
    Error::invalid(place, format!("the source is larger than the limit of {} MiB", MAX_BYTES >> 20))
}
