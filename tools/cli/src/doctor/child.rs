//! Runs a probe in a child process, with a time limit.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use serde::{Deserialize, Serialize};

use super::Probe;
use super::findings::{Findings, LAST_STEP};

/// Starts each warning of a layer.
const WARNING: &str = "ocl-dyn: ";
const LINES_KEPT: usize = 8;
const POLL: Duration = Duration::from_millis(5);
/// How long to wait for the pipe to close. A process that the driver started may hold it open.
const LINGER: Duration = Duration::from_secs(1);

pub struct Runner {
    pub program: PathBuf,
    pub limit: Duration,
}

/// Why a probe did not finish.
#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub step: String,
    pub detail: String,
    /// The last lines that the driver printed.
    pub output: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    Error,
    Crash,
    Timeout,
}

impl Fault {
    fn new(kind: FaultKind, step: &str, detail: impl fmt::Display) -> Self {
        Self { kind, step: step.into(), detail: detail.to_string(), output: Vec::new() }
    }

    pub fn error(step: &str, error: impl fmt::Display) -> Self {
        Self::new(FaultKind::Error, step, error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            FaultKind::Error => "failed",
            FaultKind::Crash => "crashed",
            FaultKind::Timeout => "hung",
        };
        write!(f, "{verb} while {}: {}", self.step, self.detail.trim_end())?;
        self.output.iter().try_for_each(|line| write!(f, "\n| {line}"))
    }
}

impl Runner {
    /// Lists the devices of one driver, or of whatever a program would get, and tests one of them.
    pub fn run(&self, driver: Option<&Path>, device: Option<usize>) -> Findings {
        let mut command = Command::new(&self.program);
        command.arg(Probe::COMMAND).args(device.map(|index| index.to_string()));
        command.envs(driver.map(|driver| ("OCL_DYN_LIBRARY", driver)));
        self.watch(command).unwrap_or_else(|error| Findings {
            fault: Some(Fault::error("running a child process", error)),
            ..Findings::default()
        })
    }

    fn watch(&self, command: Command) -> io::Result<Findings> {
        let (mut child, lines) = spawn(command)?;
        let mut findings = Findings { step: "starting".into(), ..Findings::default() };
        let (mut output, mut warnings) = (VecDeque::new(), BTreeSet::new());
        let mut take = |line: String| match Findings::parse(&line) {
            Some(newer) => findings = newer,
            None if line.trim().is_empty() => {}
            None if line.starts_with(WARNING) => {
                warnings.insert(line[WARNING.len()..].to_owned());
            }
            None => {
                output.push_back(line);
                output.drain(..output.len().saturating_sub(LINES_KEPT));
            }
        };

        let status =
            wait(&mut child, self.limit, || lines.try_iter().take(1000).for_each(&mut take))?;
        let end = Instant::now() + LINGER;
        while let Some(left) = end.checked_duration_since(Instant::now())
            && let Ok(line) = lines.recv_timeout(left)
        {
            take(line);
        }

        let step = &findings.step;
        let ending = match status {
            Some(status) if status.success() && step == LAST_STEP => None,
            Some(status) => Some(Fault::new(FaultKind::Crash, step, status)),
            None => {
                let detail = format!("stopped after {} s", self.limit.as_secs());
                Some(Fault::new(FaultKind::Timeout, step, detail))
            }
        };
        let fault = findings.fault.take().or(ending);
        findings.fault = fault.map(|fault| Fault { output: output.into(), ..fault });
        findings.warnings.extend(warnings);
        Ok(findings)
    }
}

/// Starts a child, and a thread that passes on each line of its standard output and error.
fn spawn(mut command: Command) -> io::Result<(Child, Receiver<String>)> {
    let (reader, writer) = io::pipe()?;
    let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let (sender, lines) = mpsc::sync_channel(1000);
    thread::spawn(move || {
        let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    Ok((child, lines))
}

/// The child's status, or `None` if it had to be killed.
fn wait(
    child: &mut Child,
    limit: Duration,
    mut meanwhile: impl FnMut(),
) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        meanwhile();
        thread::sleep(POLL);
    }
    // It is not waited for: a process stuck in a kernel driver does not die.
    child.kill().map(|()| None)
}
