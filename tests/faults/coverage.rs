//! Keeps `docs/coverage.md` true.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ocl_dyn::ffi::Function;

const PAGE: &str = include_str!("../../docs/coverage.md");

/// The core functions that have no form, since the specification deprecates them.
const DEPRECATED: [&str; 5] = [
    "clEnqueueTask",
    "clEnqueueWaitForEvents",
    "clSetCommandQueueProperty",
    "clSetProgramReleaseCallback",
    "clUnloadCompiler",
];

pub struct Row {
    pub function: &'static str,
    /// Its forms in `ocl_dyn::core` and in `ocl_dyn`, or the one reason why it has none.
    cells: Vec<&'static str>,
}

impl Row {
    pub fn is_wrapped(&self) -> bool {
        self.cells.len() == 2
    }
}

fn quoted(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

pub fn rows() -> impl Iterator<Item = Row> {
    PAGE.lines().filter(|line| line.starts_with("| `cl")).flat_map(|line| {
        let mut cells = line.trim_matches('|').split('|');
        let (functions, cells) = (cells.next().unwrap(), cells.collect::<Vec<_>>());
        quoted(functions).map(move |function| Row { function, cells: cells.clone() })
    })
}

#[test]
fn once_every_core_function_is_listed() {
    let mut listed = BTreeSet::new();
    for row in rows() {
        let name = row.function;
        assert!(Function::from_name(name).is_some(), "there is no function {name}");
        assert!(listed.insert(name), "{name} is listed twice");
        let needs_no_form = DEPRECATED.contains(&name) || name == "clReleaseDevice";
        let has_forms = row.is_wrapped() && row.cells.iter().all(|cell| quoted(cell).count() > 0);
        assert!(has_forms || (needs_no_form && !row.is_wrapped()), "{name} lacks a form");
    }
    let core = Function::ALL.iter().filter(|function| function.extension().is_none());
    let core: BTreeSet<_> = core.map(|function| function.name()).collect();
    assert_eq!(&core - &listed, BTreeSet::new(), "the page lacks these");
}

/// The compiler's complaints about `paths`, each a public method or a type in its module.
fn complaints(library: &Path, paths: &[(&str, &str)]) -> Vec<String> {
    let use_of = |(index, (module, path)): (usize, &(&str, &str))| match path.contains("::") {
        true => format!("fn f{index}() {{ {module} let _ = {path}; }}\n"),
        false => format!("mod m{index} {{ {module} use self::{path} as _; }}\n"),
    };
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("probe.rs");
    fs::write(&source, paths.iter().enumerate().map(use_of).collect::<String>()).unwrap();
    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=short",
            "-Awarnings",
        ])
        .arg(format!("--extern=ocl_dyn={}", library.display()))
        .arg(format!("-Ldependency={}", library.with_file_name("").display()))
        .arg("--out-dir")
        .args([folder.path(), &source])
        .output()
        .unwrap();
    // These say that the method is there, and is generic.
    let harmless = ["E0282", "E0283", "E0284", "E0790", "aborting due to"];
    let messages = String::from_utf8_lossy(&output.stderr);
    let errors = messages.lines().filter(|line| line.contains("error:") || line.contains("error["));
    errors.filter(|line| !harmless.iter().any(|it| line.contains(it))).map(String::from).collect()
}

const IN_CORE: &str = "use ocl_dyn::core::*;";
const IN_LIBRARY: &str = "use ocl_dyn::{builders::*, *};";

/// The newest build of the library, beside this test, that has every version's API.
fn library() -> PathBuf {
    let folder = env::current_exe().unwrap().with_file_name("");
    let is_library = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libocl_dyn-") && name.ends_with(".rlib")
    };
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut builds: Vec<_> = files.filter(is_library).collect();
    builds.sort_by_key(|path| path.metadata().unwrap().modified().unwrap());
    let is_whole = |path: &PathBuf| {
        complaints(path, &[(IN_LIBRARY, "Kernel::suggested_local_work_size")]).is_empty()
    };
    builds.into_iter().rfind(is_whole).expect("a build of ocl-dyn")
}

#[test]
fn once_every_path_exists() {
    let mut paths = BTreeSet::new();
    for row in rows().filter(Row::is_wrapped) {
        for (module, cell) in [IN_CORE, IN_LIBRARY].into_iter().zip(row.cells) {
            paths.extend(quoted(cell).map(|path| (module, path)));
        }
    }
    // These two show that a missing method and a private one are found.
    paths.extend([(IN_LIBRARY, "Buffer::no_such_method"), (IN_CORE, "Mem::raw")]);
    let found = complaints(&library(), &Vec::from_iter(paths));
    let is_planted =
        |line: &String| line.contains("`no_such_method`") || line.contains("`raw` is private");
    assert!(found.len() == 2 && found.iter().all(is_planted), "{found:#?}");
}
