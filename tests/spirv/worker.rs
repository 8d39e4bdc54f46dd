//! Runs cases in a child process, so that a driver that crashes or hangs costs one result.
//!
//! The child is this test binary again. Its standard input is a socket that carries requests and
//! answers, which leaves standard output to the kernels' `printf`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, ptr};

use ocl_dyn::{Device, DeviceType};
use tempfile::NamedTempFile;

use crate::harness::case::Case;
use crate::harness::execute::{Bench, Route};
use crate::harness::store::{self, Outcome, TIMED_OUT};
use crate::sets;

const VARIABLE: &str = "SPIRV_PROOF_WORKER";

/// How the failures start that are more than an error.
pub const CRASHED: &str = "crashed";
pub const REPORTED: &str = "the driver reports";
pub const FAULTED: &str = "a checked kernel faults";

/// To be read before OpenCL is loaded: some loaders cut `OCL_ICD_FILENAMES` at its first colon.
pub static ENVIRONMENT: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(|| env::vars_os().collect());

/// Starts its process when first asked, and again after that has died.
#[derive(Default)]
pub struct Worker {
    /// A name for `scripts/with-driver`, unless it is for the driver under test.
    driver: Option<&'static str>,
    /// A value for `OCL_DYN_DEVICE`, unless it is for the default device.
    device: Option<String>,
    process: Option<Process>,
}

struct Process {
    child: Child,
    socket: UnixStream,
    stdout: File,
    stderr: File,
}

impl Worker {
    pub fn on_driver(driver: &'static str) -> Self {
        Self { driver: Some(driver), ..Self::default() }
    }

    pub fn on_device(selector: &str) -> Self {
        Self { device: Some(selector.into()), ..Self::default() }
    }

    /// For each trial: the checked memory, then what was printed.
    pub fn run(&mut self, case: &Case, route: Route) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        while outcomes.len() < case.trials.len() {
            let process = self
                .process
                .get_or_insert_with(|| Process::start(self.driver, self.device.as_deref()));
            let request = [vec![route as u8], case.name.clone().into(), vec![outcomes.len() as u8]];
            // If the child is gone, reading the answer says so.
            let _ = store::write(&mut process.socket, &Ok(request.into()));
            if let Err(failure) = self.answer() {
                outcomes.resize(case.trials.len(), Err(failure));
            }
            while self.process.is_some() && outcomes.len() < case.trials.len() {
                let _ = store::write(&mut self.process.as_mut().unwrap().socket, &Ok(Vec::new()));
                outcomes.push(self.answer());
            }
        }
        outcomes
    }

    fn answer(&mut self) -> Outcome {
        let process = self.process.as_mut().unwrap();
        let answer = store::read(&mut process.socket);
        let (printed, said) = (news(&mut process.stdout), news(&mut process.stderr));
        let said = String::from_utf8_lossy(&said);
        let failure = match answer {
            // Oclgrind reports bad accesses and what it cannot interpret, and carries on.
            Ok(_) if said.contains("FATAL ERROR") => format!("{REPORTED}: {said}"),
            Ok(_) if said.contains("\tKernel: ") => return Err(format!("{REPORTED}: {said}")),
            Ok(Err(failure)) if failure.starts_with(FAULTED) => return Err(failure),
            Ok(Ok(blocks)) => return Ok([blocks, vec![printed]].concat()),
            // A failed launch can spoil the context for good, so this ends the process too.
            Ok(Err(failure)) => failure,
            Err(error) if error.kind() == ErrorKind::WouldBlock => TIMED_OUT.into(),
            Err(_) => format!("{CRASHED} with {}: {said}", process.child.wait().unwrap()),
        };
        self.process = None;
        Err(failure)
    }
}

/// What has been added to `file` since it was last read.
fn news(file: &mut File) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).unwrap();
    bytes
}

impl Process {
    fn start(driver: Option<&str>, device: Option<&str>) -> Self {
        let binary = env::current_exe().unwrap();
        let wrapper = testkit::repository().join("scripts/with-driver");
        let mut command =
            if driver.is_some() { Command::new(wrapper) } else { testkit::target_command(&binary) };
        command.envs(ENVIRONMENT.clone());
        command.envs(device.map(|selector| ("OCL_DYN_DEVICE", selector)));
        if let Some(driver) = driver {
            command.arg(driver).arg(binary).env_remove("OCL_DYN_MAX_VERSION");
        }
        let (socket, theirs) = UnixStream::pair().unwrap();
        let scale = env::var("TEST_TIME_SCALE").map_or(1.0, |scale| scale.parse().unwrap());
        socket.set_read_timeout(Some(Duration::from_secs_f64(180.0 * scale))).unwrap();
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let child = command
            .args(["worker::serve", "--exact", "--ignored", "--nocapture", "--test-threads=1"])
            .env(VARIABLE, "1")
            // Intel's vectorizer takes most of its build time, and these kernels are brief.
            .env("CL_CONFIG_CPU_VECTORIZER_MODE", "1")
            // Oclgrind's optimiser writes intrinsics that its interpreter lacks.
            .envs(driver.map(|_| ("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable")))
            // Its limit on reports would count those of earlier trials.
            .env("OCLGRIND_MAX_ERRORS", u32::MAX.to_string())
            .stdin(OwnedFd::from(theirs))
            .stdout(stdout.reopen().unwrap())
            .stderr(stderr.reopen().unwrap())
            .spawn()
            .unwrap();
        // It holds the child's end of the socket, which must close when the child does.
        drop(command);
        let mut process =
            Self { child, socket, stdout: stdout.into_file(), stderr: stderr.into_file() };
        // A driver that cannot start must not pass for one that fails every case.
        if let Err(error) = store::read(&mut process.socket) {
            let said = news(&mut process.stderr);
            panic!("the worker did not start: {error}\n{}", String::from_utf8_lossy(&said));
        }
        process
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Answers a request once for the build, and then once for each trial. A trial waits for its cue,
/// so that what it prints is not taken for the output of the one before.
#[test]
#[ignore = "the child process of the other tests"]
fn serve() {
    if env::var_os(VARIABLE).is_none() {
        testkit::skip!("only the other tests start a worker");
    }
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned().unwrap());
    let mut bench = Bench::new().unwrap();
    let is_cpu = Device::try_default().unwrap().device_type().unwrap() == DeviceType::CPU;
    store::write(&mut socket, &Ok(Vec::new())).unwrap();
    while let Ok(Ok(request)) = store::read(&mut socket) {
        let route = Route::ALL[usize::from(request[0][0])];
        let case = sets::case(str::from_utf8(&request[1]).unwrap());
        bench.has_guards = is_cpu && (route == Route::Checked || case.name.starts_with("mutants/"));
        let program = bench.build(&case, route).map_err(|error| error.to_string());
        store::write(&mut socket, &program.clone().map(|_| Vec::new())).unwrap();
        let Ok(program) = program else { continue };
        for trial in &case.trials[request[2][0].into()..] {
            let Ok(Ok(_)) = store::read(&mut socket) else { return };
            let outcome = bench.prepare(&program, trial).and_then(|ready| {
                ready.launch(1)?;
                ready.results()
            });
            // SAFETY: a null stream stands for all streams.
            unsafe { libc::fflush(ptr::null_mut()) };
            let outcome = outcome.map_err(|error| match error.kernel_fault() {
                Some(fault) => format!("{FAULTED}: {:?}: {fault}", fault.kind),
                None => error.to_string(),
            });
            store::write(&mut socket, &outcome).unwrap();
        }
    }
}
