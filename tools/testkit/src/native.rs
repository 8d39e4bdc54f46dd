//! Programs and libraries from C.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::paths::cached;

/// Compiles C with these further arguments to a file called `name`, and caches the result.
pub fn compile_c(name: &str, source: &str, arguments: &[&str]) -> PathBuf {
    cached((source, arguments), name, |output| {
        let file = output.with_file_name("source.c");
        fs::write(&file, source).expect("writing the source");
        let mut cc = Command::new("cc");
        let ran = cc.arg(file).arg("-o").arg(output).args(arguments).output().expect("running cc");
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    })
}

/// [`compile_c`] for a shared library.
pub fn compile_c_library(name: &str, source: &str, arguments: &[&str]) -> PathBuf {
    compile_c(name, source, &[&["-shared", "-fPIC"], arguments].concat())
}
