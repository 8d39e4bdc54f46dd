//! The files that a command is given. `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ocl_dyn_spirv::{Error, InputKind, MAX_MODULE_SIZE, Module};

use crate::failure::{Exit, Failure, Result};

const STANDARD_INPUT: &str = "-";

/// Something to build.
pub enum Input {
    Module(Box<Module>),
    /// It is left for the builder to read, which then knows its name and folder.
    SourceFile,
    SourceText(Vec<u8>),
}

impl Input {
    /// Goes by the name or the first bytes. A pipe that is given by name is not peeked at.
    pub fn read(path: &Path) -> Result<Self> {
        let named = |name| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let is_piped = path == Path::new(STANDARD_INPUT);
        let is_module = named("spv")
            || named("spvasm")
            || !is_piped && path.is_file() && head(path, 4).is_ok_and(|bytes| has_magic(&bytes));
        if !is_module && !is_piped {
            return Ok(Self::SourceFile);
        }
        let bytes = contents(path)?;
        Ok(match is_module || has_magic(&bytes) {
            true => Self::Module(Box::new(parse(path, &bytes)?)),
            false => Self::SourceText(bytes),
        })
    }
}

pub fn read_module(path: &Path) -> Result<Module> {
    parse(path, &contents(path)?)
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Module> {
    Module::parse(bytes).map_err(|error| Failure::in_file(Exit::Failed, path, error))
}

/// That of SPIR-V, or of LLVM bitcode, which is better refused as a module than compiled as text.
fn has_magic(bytes: &[u8]) -> bool {
    !matches!(
        Module::parse(&bytes[..bytes.len().min(4)]),
        Err(Error::WrongInput(kind)) if kind != InputKind::LlvmBitcode
    )
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    // One byte more than the limit is enough to refuse an endless input.
    match head(path, MAX_MODULE_SIZE + 1) {
        Ok(bytes) if bytes.len() <= MAX_MODULE_SIZE => Ok(bytes),
        Ok(_) => {
            let problem = format!("larger than the limit of {} MiB", MAX_MODULE_SIZE >> 20);
            Err(Failure::in_file(Exit::Failed, path, problem))
        }
        Err(error) => Err(Failure::in_file(Exit::Io, path, error)),
    }
}

fn head(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> = match path == Path::new(STANDARD_INPUT) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path)?),
    };
    let mut bytes = Vec::new();
    input.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
