//! The files that have been made.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result, emit};

/// Rust source, and the modules that it embeds.
#[derive(Clone, Debug)]
pub struct Bindings {
    pub(crate) name: String,
    pub(crate) rust: String,
    pub(crate) modules: Vec<Vec<u8>>,
    pub(crate) dependencies: Vec<PathBuf>,
    pub(crate) warnings: String,
}

impl Bindings {
    /// The name that its files begin with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The Rust source.
    pub fn rust(&self) -> &str {
        &self.rust
    }

    /// The files and folders that it was made from, sorted.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// The compiler's warnings, as it wrote them.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// Writes `NAME.rs` to `folder`, and beside it the modules `NAME.0.spv`, `NAME.1.spv` and so on.
    /// Returns their paths, the Rust file first.
    ///
    /// It replaces only files that earlier bindings of this name were written to.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = folder.as_ref();
        let module = |index| folder.join(emit::module_file(&self.name, index));
        let mut files = vec![(folder.join(format!("{}.rs", self.name)), self.rust.as_bytes())];
        files.extend(
            self.modules.iter().enumerate().map(|(index, bytes)| (module(index), &**bytes)),
        );

        let earlier = fs::read_to_string(&files[0].0).unwrap_or_default();
        let is_ours = |index: usize| {
            earlier.starts_with(emit::FIRST_LINE)
                && (index == 0
                    || earlier.contains(&format!("{:?}", emit::module_file(&self.name, index - 1))))
        };
        for (index, (path, _)) in files.iter().enumerate() {
            if path.exists() && !is_ours(index) {
                let problem =
                    "it is not from earlier bindings, so it is kept; choose another name or folder";
                return Err(Error::in_file(path, problem));
            }
        }
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        // A file that is as it was keeps its time, so that cargo does not compile the crate again.
        for (path, bytes) in
            files.iter().filter(|(path, new)| !fs::read(path).is_ok_and(|old| old == *new))
        {
            fs::write(path, bytes).map_err(Error::io(path))?;
        }
        let unused =
            (files.len()..).take_while(|&index| is_ours(index)).map(|index| module(index - 1));
        for path in unused.filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}
