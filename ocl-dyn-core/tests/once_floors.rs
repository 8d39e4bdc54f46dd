//! The core's floors import only from those below, by path, and hide nothing from the pages.

use std::fs;
use std::path::{Path, PathBuf};

const FLOORS: [&str; 6] = ["base", "device", "order", "memory", "compute", "accel"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The lines of `code` that reach above `floor`, or through the crate's root. `depth` is how many
/// modules lie between it and that root.
fn offences(code: &str, floor: usize, depth: usize) -> Vec<&str> {
    // An exported macro expands in other crates, which have only the root.
    let exports = code.contains("#[macro_export]");
    let is_wrong = |line: &&str| {
        let mut paths = line
            .match_indices("crate::")
            .filter(|(at, _)| !(exports && line[..*at].ends_with('$')));
        let is_below =
            |rest: &str| FLOORS[..=floor].iter().any(|it| rest.starts_with(&format!("{it}::")));
        let is_nested = line.starts_with(' ') && code.contains("\nmod tests {");
        paths.any(|(at, found)| !is_below(&line[at + found.len()..]))
            || line.contains(&"super::".repeat(depth + usize::from(is_nested)))
    };
    code.lines().filter(|line| !line.trim_start().starts_with("//")).filter(is_wrong).collect()
}

#[test]
fn imports_point_downward() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut unvisited = files(&source);
    for (floor, name) in FLOORS.iter().enumerate() {
        for path in unvisited.extract_if(.., |path| path.starts_with(source.join(name))) {
            let depth =
                path.strip_prefix(&source).unwrap().iter().filter(|it| *it != "mod.rs").count();
            let code = fs::read_to_string(&path).unwrap();
            assert_eq!(offences(&code, floor, depth), [""; 0], "in {path:?}");
            let hidden = code.replace("#[doc(hidden)]\n#[macro_export]", "");
            assert!(!hidden.contains("doc(hidden)"), "{path:?} hides what belongs in `internal`");
        }
    }
    unvisited.sort();
    assert_eq!(unvisited, ["internal.rs", "lib.rs"].map(|name| source.join(name)));
}

#[test]
fn each_way_upward_is_found() {
    let wrong = [
        "use crate::memory::Mem;",
        "use crate::{Error};",
        "crate::Error::x()",
        "use super::super::accel;",
    ];
    assert_eq!(offences(&wrong.join("\n"), 2, 2), wrong);
    assert_eq!(offences("use crate::order::Event;\nuse super::queue;", 2, 2), [""; 0]);
}
