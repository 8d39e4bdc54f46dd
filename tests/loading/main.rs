//! Finding the library, and doing without a loader.
#![cfg(not(feature = "static"))]

mod named;
mod no_loader;
mod raw;
mod registry;
mod search;
mod symbols;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ocl_dyn::loading::attempts;
use tempfile::TempDir;
use testkit::{Isolated, compile_c_library};

/// The names that are tried, on the systems where these tests run.
const USUAL_NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so", "libOpenCL.so.2"]
};
/// What the system says of a library that is not there, and of one that is empty.
const ABSENT: &str = if cfg!(windows) { "os error 126" } else { "No such file" };
const EMPTY: &str = if cfg!(windows) { "os error 193" } else { "too short" };

/// A child in which nothing names a library, a driver or a layer.
fn child() -> Isolated {
    without_variables(Isolated::new())
}

fn without_variables(child: Isolated) -> Isolated {
    let variables = ["OCL_DYN_LIBRARY", "OCL_DYN_LAYERS", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];
    variables.into_iter().fold(child, Isolated::env_remove)
}

/// A folder for the library path in which each usual name is an empty file, or else a copy of the
/// library given for it. That hides the system's loader.
fn usual_names(libraries: &[(&str, &Path)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in USUAL_NAMES {
        let library = libraries.iter().find(|(wanted, _)| wanted == name);
        let bytes = library.map(|(_, library)| fs::read(library).unwrap());
        fs::write(folder.path().join(name), bytes.unwrap_or_default()).unwrap();
    }
    folder
}

/// A child that looks for libraries in `folder` first.
fn child_with_path(folder: &TempDir) -> Isolated {
    without_variables(Isolated::with_libraries(folder.path()))
}

fn joined<'a>(paths: impl IntoIterator<Item = &'a Path>) -> OsString {
    env::join_paths(paths).unwrap()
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

/// [`assert_attempts`] for those that follow the usual names, each of which was an empty file.
#[track_caller]
fn assert_attempts_without_loader(expected: &[&[&str]]) {
    let usual: Vec<_> = USUAL_NAMES.iter().map(|name| [*name, EMPTY]).collect();
    assert_attempts(
        &usual.iter().map(|it| &it[..]).chain(expected.iter().copied()).collect::<Vec<_>>(),
    );
}
