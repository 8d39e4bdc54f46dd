//! Programs and libraries from C.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::paths::cached;

/// Compiles C with these further arguments to the program `name`, and caches the result.
pub fn compile_c(name: &str, source: &str, arguments: &[&str]) -> PathBuf {
    compile(&format!("{name}{EXE_SUFFIX}"), source, arguments)
}

/// [`compile_c`] for a shared library in a file called `file`.
pub fn compile_c_library(file: &str, source: &str, arguments: &[&str]) -> PathBuf {
    compile(file, source, &[&["-shared", "-fPIC"], arguments].concat())
}

/// With the compiler that `TEST_CC` names, which takes the options of GCC, or else with `cc`.
fn compile(name: &str, source: &str, arguments: &[&str]) -> PathBuf {
    cached((source, arguments), name, |output| {
        let file = output.with_file_name("source.c");
        fs::write(&file, source).expect("writing the source");
        let mut cc = Command::new(env::var_os("TEST_CC").unwrap_or("cc".into()));
        let ran = cc.arg(file).arg("-o").arg(output).args(arguments).output().expect("running cc");
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    })
}

/// A command for a program that was built for the same system as the tests. It goes through the
/// emulator that `TEST_RUNNER` names, if any.
pub fn target_command(program: impl AsRef<OsStr>) -> Command {
    let Some(runner) = env::var_os("TEST_RUNNER") else { return Command::new(program) };
    let mut command = Command::new(runner);
    command.arg(program);
    command
}
