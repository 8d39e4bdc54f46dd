//! What a child process of `doctor` reports, and the line that carries it.

use std::fmt;

use ocl_dyn::loading;
use serde::{Deserialize, Serialize};

use super::child::Fault;
use super::layers::Layer;
use crate::output::print;

/// Starts each line that holds [`Findings`].
const MARK: &str = "ocl-dyn probe: ";

/// The step that a child which did all its work is in.
pub const LAST_STEP: &str = "exiting";

/// What a child has found so far. It sends all of it before each step.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    #[serde(skip)]
    pub step: String,
    pub attempts: Vec<Attempt>,
    pub library: Option<Library>,
    pub layers: Vec<Layer>,
    /// Mistakes in variables that do not stop every program.
    pub warnings: Vec<String>,
    pub platforms: Vec<Listed>,
    /// Why a program that names no device gets none, although there are some.
    pub default_error: Option<String>,
    pub fault: Option<Fault>,
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub name: String,
    pub error: Option<String>,
    /// The name, where it came from, and the result.
    pub summary: String,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub name: String,
    /// The variant of [`loading::Source`], in lower case.
    pub source: String,
    /// The highest version whose functions it has.
    pub version: Option<String>,
    /// All of the above, in words.
    pub summary: String,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub version: String,
    pub devices: Vec<String>,
    /// Why its devices could not be listed.
    pub error: Option<String>,
}

impl Findings {
    /// Tells the parent of the step, and of all that was found before it.
    pub fn begin(&mut self, step: impl fmt::Display) {
        self.step = step.to_string();
        // If this fails, the parent is gone.
        let _ =
            print(|out| writeln!(out, "\n{MARK}{}", serde_json::to_string(&(&self.step, &*self))?));
    }

    /// Reads a line that [`Self::begin`] wrote.
    pub fn parse(line: &str) -> Option<Self> {
        let (step, findings) = serde_json::from_str(line.strip_prefix(MARK)?).ok()?;
        Some(Self { step, ..findings })
    }
}

impl From<&loading::Attempt> for Attempt {
    fn from(attempt: &loading::Attempt) -> Self {
        Self {
            name: attempt.name().into(),
            error: attempt.error().map(Into::into),
            summary: attempt.to_string(),
        }
    }
}

impl From<&loading::Library> for Library {
    fn from(library: &loading::Library) -> Self {
        let (name, source) = (library.name(), library.source());
        let version = library.version().map(|(major, minor)| format!("{major}.{minor}"));
        let functions = version.as_deref().unwrap_or("no whole version");
        Self {
            name: name.into(),
            source: format!("{source:?}").to_lowercase(),
            summary: format!("{name} ({source}), with the functions of {functions}"),
            version,
        }
    }
}
