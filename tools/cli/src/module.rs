//! SPIR-V files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ocl_dyn_spirv::{Error, InputKind, MAX_MODULE_SIZE, Module};

use crate::failure::{Exit, Failure, Result};

/// Reads and checks a module. `-` is standard input.
pub fn read(path: &Path) -> Result<Module> {
    // One byte more than the limit is enough to refuse an endless input.
    let bytes =
        head(path, MAX_MODULE_SIZE + 1).map_err(|it| Failure::in_file(Exit::Io, path, it))?;
    Module::parse(&bytes).map_err(|error| match error {
        Error::TooLarge { .. } => {
            let problem = format!("larger than the limit of {} MiB", MAX_MODULE_SIZE >> 20);
            Failure::in_file(Exit::Failed, path, problem)
        }
        error => Failure::in_file(Exit::Failed, path, error),
    })
}

pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Module>> {
    paths.iter().map(|path| read(path)).collect()
}

/// Whether a file is meant as SPIR-V, by its name or its first bytes. A pipe is left unread.
pub fn is_meant(path: &Path) -> bool {
    let named = |name| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let has_magic = |bytes: Vec<u8>| {
        !matches!(
            Module::parse(&bytes),
            Err(Error::WrongInput(kind)) if kind != InputKind::LlvmBitcode
        )
    };
    named("spv") || named("spvasm") || path.is_file() && head(path, 4).is_ok_and(has_magic)
}

fn head(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    input.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
