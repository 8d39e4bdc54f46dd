//! Runs part of a test in a child process.
//!
//! The child is the test binary again, told to run this one test and which of its isolated bodies
//! to enter. For the bodies before that one, it is handed the outcomes that the parent saw.

use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Write;
#[cfg(unix)]
use std::os::unix::process::ExitStatusExt;
#[cfg(windows)]
use std::os::windows::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use crate::native::target_command;
use crate::paths::{BINARIES_VARIABLE, binaries};
use crate::watchdog::scaled;

const FOLDER_VARIABLE: &str = "TESTKIT_OUTCOMES";
/// A program that runs each child, such as valgrind, and its arguments: one to a line.
const WRAPPER_VARIABLE: &str = "TEST_CHILD_WRAPPER";
/// How many of each test's children that program runs, if not all.
const WRAPPED_VARIABLE: &str = "TEST_WRAPPED_CHILDREN";
const BODY_VARIABLE: &str = "TESTKIT_BODY";
/// Separates what the harness and the start of the test print from what the body prints.
const START: &str = "\n-- isolated body --\n";

/// Some loaders cut this variable at its first colon, in place, which hides drivers from a child.
const DRIVERS_VARIABLE: &str = "OCL_ICD_FILENAMES";
static DRIVERS_AT_START: OnceLock<Option<OsString>> = OnceLock::new();

#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn note_drivers() {
        DRIVERS_AT_START.get_or_init(|| env::var_os(DRIVERS_VARIABLE));
    }
    note_drivers
};

thread_local! {
    /// How many bodies this test has met, and the folder that holds their outcomes.
    static BODIES: RefCell<(usize, Option<TempDir>)> = const { RefCell::new((0, None)) };
}

/// Runs `body` in a child process with these variables set, and fails the test if it fails.
///
/// Call it from the test's own thread, as often as you like. The code before it runs again in the
/// child, so pass a value that differs between runs, such as a temporary path, as a variable.
#[track_caller]
pub fn isolated(variables: &[(&str, &str)], body: impl FnOnce()) {
    let child =
        variables.iter().fold(Isolated::new(), |child, (name, value)| child.env(name, value));
    child.run(body).assert_success();
}

/// [`isolated`] with more control, and access to the child's exit status and output.
pub struct Isolated {
    command: Command,
    seconds: u64,
}

/// How a child process ended.
#[derive(Debug)]
#[must_use = "check the status, or call `assert_success`"]
pub struct Outcome {
    /// The exit status: 0 if the body returned, 101 if it panicked.
    pub status: ExitStatus,
    /// What was written to standard output from the start of the body on.
    pub stdout: String,
    /// What was written to standard error from the start of the body on.
    pub stderr: String,
}

impl Default for Isolated {
    fn default() -> Self {
        Self::new()
    }
}

impl Isolated {
    /// A child with a time limit of two minutes, and this process's environment but for its layers.
    pub fn new() -> Self {
        Self::running(&env::current_exe().expect("the test binary's path"))
    }

    /// Such a child, which looks for a library's bare name in `folder` first.
    pub fn with_libraries(folder: &Path) -> Self {
        if cfg!(windows) {
            let copy = folder.join("child.exe");
            fs::copy(env::current_exe().expect("the test binary's path"), &copy)
                .expect("copying it");
            return Self::running(&copy);
        }
        let variable =
            if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
        let rest = env::var_os(variable).unwrap_or_default();
        let folders = [folder.to_owned()].into_iter().chain(env::split_paths(&rest));
        Self::new().env(variable, env::join_paths(folders).expect("a folder with a plain name"))
    }

    fn running(binary: &Path) -> Self {
        let wrapped =
            env::var(WRAPPED_VARIABLE).map_or(usize::MAX, |n| n.parse().expect("a count"));
        let is_wrapped = BODIES.with_borrow(|(met, _)| *met < wrapped);
        let wrapper = env::var(WRAPPER_VARIABLE).ok().filter(|_| is_wrapped).unwrap_or_default();
        let mut words: Vec<OsString> = wrapper.lines().map(OsString::from).collect();
        words.push(binary.into());
        let mut command = target_command(&words[0]);
        // The child exits without dropping what the test made before the body.
        command.args(&words[1..]).env_remove("OCL_DYN_LAYERS").env(BINARIES_VARIABLE, binaries());
        if let Some(Some(drivers)) = DRIVERS_AT_START.get() {
            command.env(DRIVERS_VARIABLE, drivers);
        }
        Self { command, seconds: 120 }
    }

    /// Sets a variable in the child.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Removes a variable from the child.
    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.command.env_remove(name);
        self
    }

    /// Sets the child's working folder.
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// Sets the time after which the child is killed and the test fails.
    pub fn limit(mut self, seconds: u64) -> Self {
        self.seconds = seconds;
        self
    }

    /// Runs `body` in the child, which then calls `exit(0)`.
    #[track_caller]
    pub fn run(self, body: impl FnOnce()) -> Outcome {
        let index = BODIES.with_borrow_mut(|(met, _)| std::mem::replace(met, *met + 1));
        let Some(folder) = env::var_os(FOLDER_VARIABLE) else {
            return self.spawn(index);
        };
        let wanted: usize = env::var(BODY_VARIABLE).unwrap().parse().unwrap();
        assert!(index <= wanted, "isolated bodies cannot be nested");
        if index < wanted {
            return Outcome::read(&Path::new(&folder).join(index.to_string()));
        }
        print!("{START}");
        eprint!("{START}");
        body();
        std::io::stdout().flush().expect("flushing standard output");
        exit_as_from_main()
    }

    #[track_caller]
    fn spawn(mut self, index: usize) -> Outcome {
        let folder = BODIES.with_borrow_mut(|(_, folder)| {
            let folder = folder.get_or_insert_with(|| TempDir::new().expect("a temporary folder"));
            folder.path().to_owned()
        });
        let stem = folder.join(index.to_string());
        let create = |stream| File::create(stem.with_extension(stream)).expect("an output file");
        let thread = thread::current();
        let test = thread.name().expect("to be on the test's own thread");
        let mut child = self
            .command
            .args([test, "--exact", "--nocapture", "--include-ignored"])
            .env(FOLDER_VARIABLE, &folder)
            .env(BODY_VARIABLE, index.to_string())
            .stdin(Stdio::null())
            .stdout(create("stdout"))
            .stderr(create("stderr"))
            .spawn()
            .expect("starting the child");

        let limit = scaled(self.seconds);
        let in_time = ends_within(&mut child, limit);
        if !in_time {
            child.kill().expect("killing the child");
        }
        let status = child.wait().expect("waiting for the child");
        #[cfg(unix)]
        let status = status.into_raw();
        #[cfg(windows)]
        let status = status.code().expect("every exit has a code") as u32;
        fs::write(stem.with_extension("status"), status.to_string()).expect("saving the status");
        let outcome = Outcome::read(&stem);
        assert!(in_time, "the child hung: not done after {limit:?}\n{}", outcome.stderr);
        outcome
    }
}

/// Ends the process with the exit handlers, which `std::process::exit` does not run on Windows.
pub fn exit_as_from_main() -> ! {
    unsafe extern "C" {
        safe fn exit(status: i32) -> !;
    }
    exit(0)
}

fn ends_within(child: &mut Child, limit: Duration) -> bool {
    let start = Instant::now();
    while child.try_wait().expect("waiting for the child").is_none() {
        if start.elapsed() > limit {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}

impl Outcome {
    #[track_caller]
    fn read(stem: &Path) -> Self {
        let [status, stdout, stderr] = ["status", "stdout", "stderr"].map(|part| {
            let bytes = fs::read(stem.with_extension(part)).expect("the child's outcome");
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let status = ExitStatus::from_raw(status.parse().expect("a status"));
        let (Some((_, out)), Some((_, err))) = (stdout.split_once(START), stderr.split_once(START))
        else {
            panic!("the child never reached the body ({status})\n{stdout}\n{stderr}");
        };
        Self { status, stdout: out.to_owned(), stderr: err.to_owned() }
    }

    /// Fails the test, showing the child's output, unless the child exited with status 0.
    #[track_caller]
    pub fn assert_success(&self) {
        let Self { status, stdout, stderr } = self;
        assert!(status.success(), "the child ended with {status}\n{stdout}\n{stderr}");
        for skip in stderr.lines().filter(|line| line.starts_with("SKIP ")) {
            let _ = writeln!(std::io::stderr(), "{skip}");
        }
    }
}
