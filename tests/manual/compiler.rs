//! Type-checking source against the library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// The newest builds of `ocl-dyn` and its core, beside this test, that have the whole API.
static CRATES: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    let whole = "use ocl_dyn::{Svm, layer, prm::Half}; fn same(it: ocl_dyn::Staging) -> ocl_dyn_core::Staging { it }";
    let pairs = builds("ocl_dyn").into_iter().flat_map(|library| {
        builds("ocl_dyn_core").into_iter().map(move |core| [library.clone(), core])
    });
    pairs.into_iter().find(|crates| check(crates, whole).is_empty()).expect("a build of ocl-dyn")
});

/// The builds of the crate `name`, the newest first.
fn builds(name: &str) -> Vec<PathBuf> {
    let folder = env::current_exe().unwrap().with_file_name("");
    let is_build = |path: &PathBuf| {
        let file = path.file_name().unwrap().to_string_lossy();
        file.starts_with(&format!("lib{name}-")) && file.ends_with(".rlib")
    };
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut builds: Vec<_> = files.filter(is_build).collect();
    builds.sort_by_key(|path| std::cmp::Reverse(path.metadata().unwrap().modified().unwrap()));
    builds
}

/// The compiler's errors for `source`, a line each.
pub fn complaints(source: &str) -> Vec<String> {
    check(&CRATES, source)
}

fn check([library, core]: &[PathBuf; 2], source: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("probe.rs"), source).unwrap();
    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata"])
        .args(["--error-format=short", "-Awarnings", "--out-dir"])
        .args([folder.path(), &folder.path().join("probe.rs")])
        .arg(format!("--extern=ocl_dyn={}", library.display()))
        .arg(format!("--extern=ocl_dyn_core={}", core.display()))
        .arg(format!("-Ldependency={}", library.parent().unwrap_or(Path::new(".")).display()))
        .env("CARGO_PKG_NAME", "probe")
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    let errors = messages.lines().filter(|line| line.contains("error:") || line.contains("error["));
    errors.filter(|line| !line.contains("aborting due to")).map(String::from).collect()
}
