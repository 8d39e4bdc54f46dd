//! Generates `ocl-dyn-sys/src/generated` from the Khronos registry.

mod constant;
mod declaration;
mod emit;
mod registry;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: codegen [--check] [path/to/cl.xml]

Writes the bindings, or with --check exits with 1 if the committed ones differ.
The registry defaults to ../shared/khronos/cl.xml, from the repository root.";

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut registry = root.join("../shared/khronos/cl.xml");
    let mut check = false;
    for argument in env::args_os().skip(1) {
        match argument.to_str() {
            Some("--check") => check = true,
            Some(option) if option.starts_with('-') => {
                eprintln!("{USAGE}");
                return ExitCode::from(2);
            }
            _ => registry = PathBuf::from(argument),
        }
    }
    match run(&registry, &root.join("ocl-dyn-sys/src/generated"), check) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("codegen: {}: {error}", registry.display());
            ExitCode::from(2)
        }
    }
}

/// Returns whether `output` now agrees with the registry.
fn run(registry: &Path, output: &Path, check: bool) -> Result<bool> {
    let xml = fs::read_to_string(registry)?;
    let registry = registry::Registry::parse(&xml)?;
    let mut current = true;
    for (name, text) in emit::files(&registry) {
        let path = output.join(name);
        if fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(text.lines())) {
            continue;
        }
        if check {
            eprintln!("generated/{name} is out of date: run `cargo run -p codegen`");
            current = false;
        } else {
            fs::create_dir_all(output)?;
            fs::write(&path, text)?;
        }
    }
    Ok(current)
}
