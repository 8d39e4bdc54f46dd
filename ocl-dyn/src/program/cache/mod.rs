//! The program cache: which builds it covers, and their keys.
//!
//! Only a bad setting fails a build. Any trouble with the folder or its entries means that the
//! program is compiled.

mod store;

use std::env;
use std::path::PathBuf;

use xxhash_rust::xxh3::Xxh3;

use self::store::Store;
use super::build::{Build, Goal};
use super::{ProgramBuilder, ProgramContainer, container};
use crate::{Error, Result, core};

const DEFAULT_LIMIT: u64 = 256 << 20;

/// What a builder has been told about the cache.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    /// `None` leaves it to the environment. An empty path turns the cache off.
    folder: Option<PathBuf>,
    limit: Option<u64>,
}

impl ProgramBuilder<'_> {
    /// Keeps built programs in the folder `dir`, and loads them from there when nothing has
    /// changed.
    ///
    /// The default is the folder that `OCL_DYN_CACHE_DIR` names, or no cache. It covers executables
    /// made from OpenCL C and from SPIR-V. Trouble with the cache never fails a build.
    /// [`is_from_cache`](core::Program::is_from_cache) tells whether it was used.
    pub fn cache_dir(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.recipe.cache.folder = Some(dir.into());
        self
    }

    /// Bounds the cache's total size. The entries used longest ago are removed first.
    ///
    /// The default is `OCL_DYN_CACHE_MAX_BYTES`, or 256 MiB. If that variable is needed and is not a
    /// whole number, the build is an error.
    pub fn cache_max_bytes(&mut self, bytes: u64) -> &mut Self {
        self.recipe.cache.limit = Some(bytes);
        self
    }

    /// Neither reads nor writes a cache, whatever the environment says.
    pub fn no_cache(&mut self) -> &mut Self {
        self.cache_dir("")
    }
}

impl Settings {
    fn store(&self) -> Result<Option<Store>> {
        let folder =
            self.folder.clone().or_else(|| env::var_os("OCL_DYN_CACHE_DIR").map(PathBuf::from));
        let Some(folder) = folder.filter(|it| !it.as_os_str().is_empty()) else { return Ok(None) };
        Ok(Some(Store::new(folder, self.limit.map_or_else(default_limit, Ok)?)))
    }
}

fn default_limit() -> Result<u64> {
    const NAME: &str = "OCL_DYN_CACHE_MAX_BYTES";
    match env::var_os(NAME).unwrap_or_default().to_string_lossy().trim() {
        "" => Ok(DEFAULT_LIMIT),
        text => text
            .parse()
            .map_err(|_| Error::invalid(NAME, format!("{text:?} is not a whole number of bytes"))),
    }
}

/// A hash of everything that decides a build's result.
pub(super) struct Key(Xxh3);

impl Key {
    /// The part that does not depend on what the program is made from.
    fn for_target(build: &Build<'_>) -> Result<Self> {
        let mut key = Self(Xxh3::new());
        key.add(env!("CARGO_PKG_VERSION")).add(build.context.effective_version().to_string());
        key.add(build.recipe.linker_options.join(" ")).add(build.devices.len().to_le_bytes());
        for &device in &build.devices {
            key.add(container::describe(device)?)
                .add(device.version_text()?)
                .add(device.extensions()?);
        }
        Ok(key)
    }

    /// Adds a part, with its length so that no two lists of parts run together alike.
    pub(super) fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
        self
    }
}

/// Loads the result of `build` from its cache, or calls `compile` and keeps the result if
/// `unchanged` still holds.
///
/// `complete_key` adds the program's inputs to the key, or gives `None` when they cannot all be
/// known.
pub(super) fn through(
    build: &Build<'_>,
    complete_key: impl FnOnce(Key) -> Option<Key>,
    unchanged: impl FnOnce() -> bool,
    compile: impl FnOnce() -> Result<core::Program>,
) -> Result<core::Program> {
    let covered = build.goal == Goal::Executable && build.recipe.objects.is_empty();
    let store = if covered { build.recipe.cache.store()? } else { None };
    let place = store
        .and_then(|store| Some((store, complete_key(Key::for_target(build).ok()?)?.0.digest128())));
    let Some((store, key)) = place else { return compile() };

    let saved = store.read(key).and_then(|bytes| ProgramContainer::from_bytes(&bytes).ok());
    if let Some(program) = saved.and_then(|container| container.load(build, true).ok()) {
        return Ok(program);
    }
    let program = compile()?;
    // Some drivers generate code to give binaries, so they are asked only once there is a file to
    // put them in.
    if unchanged()
        && let Ok(entry) = store.begin(key)
        && let Ok(container) = ProgramContainer::gather(&program)
    {
        let _ = entry.commit(&container.to_bytes());
    }
    Ok(program)
}
