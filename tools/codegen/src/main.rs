//! Generates `ocl-dyn-sys/src/generated` from the Khronos registry.

mod constant;
mod declaration;
mod emit;
mod promise;
mod registry;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: codegen [--check | --breaking] path/to/cl.xml

Writes the bindings, or with --check exits with 1 if the committed ones differ.
Without --breaking, it writes nothing if a public item that is not experimental would change.";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Write,
    Check,
    Break,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (mode, registry) = match arguments.as_slice() {
        [path] if !path.to_string_lossy().starts_with('-') => (Mode::Write, path),
        [option, path] if option == Path::new("--check") => (Mode::Check, path),
        [option, path] if option == Path::new("--breaking") => (Mode::Break, path),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    let output = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ocl-dyn-sys/src/generated");
    match run(registry, &output, mode) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("codegen: {}: {error}", registry.display());
            ExitCode::from(2)
        }
    }
}

/// Returns whether `output` now agrees with the registry.
fn run(registry: &Path, output: &Path, mode: Mode) -> Result<bool> {
    let registry = registry::Registry::parse(&fs::read_to_string(registry)?)?;
    let (mut stale, mut objections) = (Vec::new(), Vec::new());
    for (name, new) in emit::files(&registry) {
        let old = fs::read_to_string(output.join(name)).unwrap_or_default();
        if old.lines().eq(new.lines()) {
            continue;
        }
        let objection = |lost| format!("{name} would lose `{lost}`: keep it, or pass --breaking");
        match mode {
            Mode::Check => objections.push(format!("{name} is out of date: run without --check")),
            Mode::Write => objections.extend(promise::broken(&old, &new).iter().map(objection)),
            Mode::Break => {}
        }
        stale.push((name, new));
    }
    if !objections.is_empty() {
        objections.iter().for_each(|objection| eprintln!("codegen: generated/{objection}"));
        return Ok(false);
    }
    fs::create_dir_all(output)?;
    stale.into_iter().try_for_each(|(name, text)| fs::write(output.join(name), text))?;
    Ok(true)
}
