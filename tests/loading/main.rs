//! Finding the library, and doing without a loader.
#![cfg(not(feature = "static"))]

mod named;
mod no_loader;
mod raw;
mod search;
mod symbols;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ocl_dyn::loading::attempts;
use tempfile::TempDir;
use testkit::{Isolated, compile_c_library};

/// A child in which nothing names a library, a driver or a layer.
fn child() -> Isolated {
    let variables = ["OCL_DYN_LIBRARY", "OCL_DYN_LAYERS", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];
    variables.into_iter().fold(Isolated::new(), Isolated::env_remove)
}

/// A folder for the library path in which each usual name is an empty file, or else a link to the
/// library given for it. That hides the system's loader.
fn usual_names(libraries: &[(&str, &Path)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["libOpenCL.so.1", "libOpenCL.so", "libOpenCL.so.2"] {
        let path = folder.path().join(name);
        match libraries.iter().find(|(wanted, _)| *wanted == name) {
            Some((_, library)) => std::os::unix::fs::symlink(library, path).unwrap(),
            None => fs::write(path, "").unwrap(),
        }
    }
    folder
}

/// A child that looks for libraries in `folder` first.
fn child_with_path(folder: &TempDir) -> Isolated {
    let rest = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    child().env("LD_LIBRARY_PATH", joined([folder.path(), rest.as_ref()]))
}

fn joined<'a>(paths: impl IntoIterator<Item = &'a Path>) -> OsString {
    paths.into_iter().map(Path::as_os_str).collect::<Vec<_>>().join(":".as_ref())
}

/// A library that is not OpenCL.
fn unrelated_library() -> PathBuf {
    compile_c_library("libunrelated.so", "int unrelated;", &[])
}

/// A small driver that exports no function but the look-up. `driver.c` lists the options.
fn small_driver(options: &[&str]) -> PathBuf {
    compile_c_library("libsmall.so", include_str!("driver.c"), options)
}

/// Checks that the attempts display with these words, one list for each, in order.
#[track_caller]
fn assert_attempts(expected: &[&[&str]]) {
    let lines: Vec<_> = attempts().iter().map(ToString::to_string).collect();
    let matches = |(line, words): (&String, &&[&str])| words.iter().all(|word| line.contains(word));
    assert!(lines.len() == expected.len() && lines.iter().zip(expected).all(matches), "{lines:#?}");
}
