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
    /// made from OpenCL C and from SPIR-V. A leading `~` is the home folder.
    /// Trouble with the cache never fails a build.
    /// [`is_from_cache`](core::Program::is_from_cache) tells whether it was used.
    pub fn cache_dir(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.recipe.cache.folder = Some(dir.into());
        self
    }

    /// Bounds the cache's total size. The entries used longest ago are removed first.
    ///
    /// The default is `OCL_DYN_CACHE_MAX_BYTES`, or 256 MiB. That variable is a size such as
    /// `1000000`, `256M` or `1.5 GB`. If it is needed and is not one, the build is an error.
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
        // Only a shell expands `~`, and not inside quotes.
        let folder = match (folder.strip_prefix("~"), env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            (Ok(_), None) => return Ok(None),
            (Err(_), _) => folder,
        };
        Ok(Some(Store::new(folder, self.limit.map_or_else(default_limit, Ok)?)))
    }
}

fn default_limit() -> Result<u64> {
    const NAME: &str = "OCL_DYN_CACHE_MAX_BYTES";
    match env::var_os(NAME).unwrap_or_default().to_string_lossy().trim() {
        "" => Ok(DEFAULT_LIMIT),
        text => parse_size(text).ok_or_else(|| {
            Error::invalid(NAME, format!("{text:?} is not a size such as 1000000, 256M or 1.5GB"))
        }),
    }
}

/// Reads a size as `du` and `dd` do: `M` and `MiB` count in 1,024s, and `MB` in 1,000s.
fn parse_size(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    if matches!(&*unit, "" | "B") {
        return number.trim().parse().ok();
    }
    let (prefix, rest) = unit.split_at_checked(1)?;
    let base: f64 = match rest {
        "" | "I" | "IB" => 1024.0,
        "B" => 1000.0,
        _ => return None,
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0)?;
    Some((number * base.powi("KMGT".find(prefix)? as i32 + 1)) as u64)
}

/// A hash of everything that decides a build's result.
pub(super) struct Key(Xxh3);

impl Key {
    /// The part that does not depend on what the program is made from.
    fn for_target(build: &Build<'_>) -> Result<Self> {
        let mut key = Self(Xxh3::new());
        key.add(env!("CARGO_PKG_VERSION")).add(build.context.effective_version().to_string());
        // An entry of an older format knows less about its kernels.
        key.add(container::VERSION.to_le_bytes());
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

#[cfg(test)]
mod tests {
    #[test]
    fn sizes_are_read_as_people_type_them() {
        let typed = ["1000", "7 B", "256M", "2k", "3 MiB", "1Gi", "1.5GB", "1T"];
        let expected = [1000, 7, 256 << 20, 2048, 3 << 20, 1 << 30, 1_500_000_000, 1 << 40];
        assert_eq!(typed.map(super::parse_size), expected.map(Some));
        for text in ["M", "-1M", "1,5G", "1.5", "2 X", "2Mx", "2é", "lots"] {
            assert_eq!(super::parse_size(text), None, "{text}");
        }
    }
}
