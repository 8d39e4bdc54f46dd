//! Everything that `doctor` found, its verdict, and its text.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::child::Fault;
use super::findings::{Attempt, Findings, Library, Listed};
use super::layers::{Layer, State};
use crate::failure::Exit;
use crate::output::Report;

#[derive(Serialize)]
pub struct Diagnosis {
    pub verdict: Exit,
    pub environment: BTreeMap<String, String>,
    /// What a program gets on this machine.
    pub loading: Findings,
    pub drivers: Vec<Driver>,
    /// Why there are no drivers.
    pub driver_search: Vec<Attempt>,
    pub devices: Vec<DeviceTest>,
    pub advice: Vec<String>,
}

/// One `.icd` file or driver library, opened alone.
#[derive(Serialize)]
pub struct Driver {
    #[serde(serialize_with = "as_text")]
    pub path: PathBuf,
    pub attempts: Vec<Attempt>,
    pub library: Option<Library>,
    pub platforms: Vec<Listed>,
    pub fault: Option<Fault>,
}

#[derive(Serialize)]
pub struct DeviceTest {
    pub name: String,
    pub platform: String,
    /// The driver that had to be opened alone to reach the device.
    pub alone: Option<String>,
    pub fault: Option<Fault>,
}

/// Serde refuses a path that is not UTF-8.
fn as_text<S: Serializer>(path: &impl AsRef<std::path::Path>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.as_ref().display())
}

impl Driver {
    pub fn new((path, findings): (PathBuf, Findings)) -> Self {
        let Findings { attempts, library, platforms, fault, .. } = findings;
        Self { path, attempts, library, platforms, fault }
    }

    pub fn has_device(&self) -> bool {
        self.platforms.iter().any(|platform| !platform.devices.is_empty())
    }
}

impl Diagnosis {
    /// Goes by what a program would meet. A broken driver that is passed over is only a warning.
    pub fn judge(&self) -> Exit {
        let has_fault = self.loading.fault.is_some()
            || self.loading.default_error.is_some()
            || self.loading.platforms.iter().any(|platform| platform.error.is_some())
            || self.devices.iter().any(|device| device.fault.is_some());
        match (has_fault, self.devices.is_empty()) {
            (true, _) => Exit::Failed,
            (false, true) => Exit::Unavailable,
            (false, false) => Exit::Success,
        }
    }
}

impl Report for Diagnosis {
    fn exit(&self) -> Exit {
        self.verdict
    }
}

const OK: &str = "ok";
const WARN: &str = "warn";
const FAIL: &str = "FAIL";

/// A mark and a text, which may have several lines.
type Line = (&'static str, String);

impl Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables =
            self.environment.iter().map(|(name, value)| ("", format!("{name}={value}")));
        let warnings = self.loading.warnings.iter().map(|warning| (WARN, warning.clone()));
        section(f, "Environment", variables.chain(warnings))?;
        section(f, "Library", self.library_lines())?;
        let search = self.driver_search.iter().map(|attempt| (WARN, attempt.summary.clone()));
        section(
            f,
            "Drivers, each opened alone",
            search.chain(self.drivers.iter().map(driver_line)),
        )?;
        section(f, "Layers", self.loading.layers.iter().map(layer_line))?;
        section(f, "Devices", self.device_lines())?;
        if !self.advice.is_empty() {
            section(f, "Advice", self.advice.iter().map(|advice| ("-", advice.clone())))?;
        }

        let passed = self.devices.iter().filter(|device| device.fault.is_none()).count();
        let count = format!("{passed} of {} devices ran the test kernel", self.devices.len());
        match self.verdict {
            Exit::Success => writeln!(f, "OpenCL works: {count}."),
            Exit::Unavailable => writeln!(f, "OpenCL is not available: there is no device."),
            _ if self.devices.is_empty() => {
                writeln!(f, "OpenCL has a fault: no device was reached.")
            }
            _ => writeln!(f, "OpenCL has a fault: {count}."),
        }
    }
}

impl Diagnosis {
    fn library_lines(&self) -> Vec<Line> {
        let Findings { attempts, library, fault, .. } = &self.loading;
        let failed = if library.is_some() { WARN } else { FAIL };
        let tried = attempts.iter().filter(|attempt| attempt.error.is_some());
        let mut lines: Vec<_> = tried.map(|attempt| (failed, attempt.summary.clone())).collect();
        lines.extend(library.iter().map(|library| (OK, library.summary.clone())));
        lines.extend(fault.iter().map(|fault| (FAIL, fault.to_string())));
        lines
    }

    fn device_lines(&self) -> impl Iterator<Item = Line> {
        let unlisted = self.loading.platforms.iter().filter(|platform| platform.error.is_some());
        let tested =
            self.devices.iter().map(|DeviceTest { name, platform, fault, .. }| match fault {
                None => (OK, format!("{name} ({platform}): ran the test kernel")),
                Some(fault) => (FAIL, format!("{name} ({platform}): {fault}")),
            });
        let errors = unlisted.map(platform_text).chain(self.loading.default_error.clone());
        errors.map(|error| (FAIL, error)).chain(tested)
    }
}

fn driver_line(driver: &Driver) -> Line {
    let attempts = driver.attempts.iter();
    let errors = attempts.filter_map(|it| Some(format!("{}: {}", it.name, it.error.as_ref()?)));
    let mut lines = vec![driver.path.display().to_string()];
    lines.extend(errors.chain(driver.library.iter().map(|library| library.name.clone())));
    lines.extend(driver.platforms.iter().map(platform_text));
    lines.extend(driver.fault.iter().map(Fault::to_string));
    lines.dedup();
    let mark = match (&driver.fault, driver.has_device()) {
        (Some(_), _) => FAIL,
        (None, false) => WARN,
        (None, true) => OK,
    };
    (mark, lines.join("\n"))
}

fn platform_text(Listed { name, version, devices, error }: &Listed) -> String {
    let devices = match (error, devices.len()) {
        (Some(error), _) => error.clone(),
        (None, 0) => "no device".into(),
        (None, 1) => "1 device".into(),
        (None, count) => format!("{count} devices"),
    };
    format!("{name} ({version}): {devices}")
}

fn layer_line(Layer { name, variable, state }: &Layer) -> Line {
    let (mark, state) = match state {
        State::Active => (OK, "active"),
        State::Unknown => ("", "requested"),
        State::Refused => (WARN, "not loaded"),
        State::Unsupported => (WARN, "not loaded, since the library in use takes no layers"),
    };
    (mark, format!("{name} (from {variable}): {state}"))
}

fn section(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    lines: impl IntoIterator<Item = Line>,
) -> fmt::Result {
    let mut lines = lines.into_iter().peekable();
    writeln!(f, "{title}{}", if lines.peek().is_none() { ": none" } else { "" })?;
    for (mark, text) in lines {
        writeln!(f, "  {mark:<4}  {}", text.replace('\n', "\n          "))?;
    }
    writeln!(f)
}
