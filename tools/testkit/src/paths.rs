//! Folders that tests read and write.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The root of the repository.
pub fn repository() -> &'static Path {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).expect("tools/testkit")
}

/// The folder `shared` beside the repository, if it is there. It holds the Khronos files.
pub fn shared() -> Option<PathBuf> {
    repository().join("../shared").canonicalize().ok()
}

/// A folder beside the test binaries that is kept between runs. It is created if need be.
pub fn scratch(name: &str) -> PathBuf {
    let folder = binaries().join("testkit").join(name);
    fs::create_dir_all(&folder).expect("creating a scratch folder");
    folder
}

/// Tells a copy of the test binary where the original is.
pub(crate) const BINARIES_VARIABLE: &str = "TESTKIT_BINARIES";

/// The folder of the test binary.
pub(crate) fn binaries() -> PathBuf {
    let own = || env::current_exe().expect("the test binary's path").with_file_name("");
    env::var_os(BINARIES_VARIABLE).map_or_else(own, PathBuf::from)
}

/// What this system calls the file of the shared library `name`.
pub fn library_name(name: &str) -> String {
    format!("{}{name}{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX)
}

/// The shared library `name`, which Cargo has built beside the tests.
pub fn built_library(name: &str) -> PathBuf {
    let library = binaries().join(library_name(name));
    assert!(library.exists(), "{} was not built", library.display());
    library
}

/// Whether the program `tool` is on the `PATH`.
pub fn is_installed(tool: &str) -> bool {
    let (path, file) =
        (env::var_os("PATH").unwrap_or_default(), format!("{tool}{}", env::consts::EXE_SUFFIX));
    env::split_paths(&path).any(|folder| folder.join(&file).exists())
}

/// The scratch file `name` for `key`, which `make` writes the first time it is wanted.
///
/// Other processes see the file whole or not at all.
pub(crate) fn cached(key: impl std::hash::Hash, name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(key);
    let folder = scratch(&format!("{hash:016x}"));
    let path = folder.join(name);
    if !path.exists() {
        let draft = tempfile::tempdir_in(&folder).expect("a temporary folder");
        let draft = draft.path().join(name);
        make(&draft);
        // A link, unlike a rename, never replaces a file that another process has open.
        match fs::hard_link(draft, &path) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => panic!("{name}: {error}"),
            _ => {}
        }
    }
    path
}
