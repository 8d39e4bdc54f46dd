//! Keeps `docs/coverage.md` true.

use std::collections::BTreeSet;

use ocl_dyn::ffi::Function;

use crate::compiler::complaints;
use crate::coverage::{Row, quoted, rows};

/// The core functions that have no form, since the specification deprecates them.
const DEPRECATED: [&str; 5] = [
    "clEnqueueTask",
    "clEnqueueWaitForEvents",
    "clSetCommandQueueProperty",
    "clSetProgramReleaseCallback",
    "clUnloadCompiler",
];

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

#[test]
fn once_every_path_exists() {
    const IN_CORE: &str = "use ocl_dyn_core::*;";
    const IN_LIBRARY: &str = "use ocl_dyn::{builders::*, *};";
    let mut paths = BTreeSet::new();
    for row in rows().filter(Row::is_wrapped) {
        for (module, cell) in [IN_CORE, IN_LIBRARY].into_iter().zip(row.cells) {
            paths.extend(quoted(cell).map(|path| (module, path)));
        }
    }
    // These two show that a missing method and a private one are found.
    paths.extend([(IN_LIBRARY, "Buffer::no_such_method"), (IN_CORE, "Mem::raw")]);
    let use_of = |(index, (module, path)): (usize, (&str, &str))| match path.contains("::") {
        true => format!("fn f{index}() {{ {module} let _ = {path}; }}\n"),
        false => format!("mod m{index} {{ {module} use self::{path} as _; }}\n"),
    };
    let mut found = complaints(&paths.into_iter().enumerate().map(use_of).collect::<String>());
    // These say that the method is there, and is generic.
    found.retain(|line| !["E0282", "E0283", "E0284", "E0790"].iter().any(|it| line.contains(it)));
    let is_planted =
        |line: &String| line.contains("`no_such_method`") || line.contains("`raw` is private");
    assert!(found.len() == 2 && found.iter().all(is_planted), "{found:#?}");
}
