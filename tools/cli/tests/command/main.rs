//! The `ocl-dyn` command, run as a user runs it.

mod build;
mod devices;
mod doctor;
mod json;
mod loading;
mod once;

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Multiplies `*x` by a specialization constant.
const SCALE: &str = include_str!("scale.spvasm");

/// The command, in an empty working folder of its own.
struct Tool {
    command: Command,
    folder: TempDir,
}

#[derive(Debug)]
struct Ran {
    stdout: String,
    stderr: String,
}

/// `arguments` are separated by spaces.
fn tool(arguments: &str) -> Tool {
    let folder = TempDir::new().unwrap();
    let mut command = testkit::target_command(env!("CARGO_BIN_EXE_ocl-dyn"));
    command.args(arguments.split_whitespace()).current_dir(&folder);
    command.env_remove("OCL_DYN_LAYERS").env_remove("OCL_DYN_MAX_VERSION");
    Tool { command, folder }
}

impl Tool {
    fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    fn on_fake(mut self) -> Self {
        self.command.envs(testkit::fake_env());
        self
    }

    fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    fn stdin(self, contents: impl AsRef<[u8]>) -> Self {
        let mut tool = self.file("stdin", contents);
        tool.command.stdin(fs::File::open(tool.folder.path().join("stdin")).unwrap());
        tool
    }

    #[track_caller]
    fn exits(mut self, code: i32) -> Ran {
        let output = testkit::within(300, || self.command.output().unwrap());
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(code), "{}\n{stdout}\n{stderr}", output.status);
        Ran { stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    fn prints(&self, words: &[&str]) -> &Self {
        assert_mentions(&self.stdout, words);
        self
    }

    #[track_caller]
    fn complains(&self, words: &[&str]) -> &Self {
        assert_mentions(&self.stderr, words);
        self
    }
}

#[track_caller]
fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}
