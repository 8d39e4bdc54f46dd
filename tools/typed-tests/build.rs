//! Writes the bindings that the tests call.

use std::path::Path;
use std::{env, fs};

use ocl_dyn_build::Builder;
use spirv_tools::assembler::{self, Assembler};

fn main() {
    Builder::new("kernels/everyday.cl")
        .file("kernels/layouts.cl")
        .file("kernels/names.cl")
        .define("TILE", 4)
        .include_dir("kernels/include")
        .compile();
    ocl_dyn_build::compile("kernels/images.cl");
    Builder::new("kernels/unchecked.cl").allow_unchecked("announce").compile();

    println!("cargo::rerun-if-changed=kernels/tuned.spvasm");
    let text = fs::read_to_string("kernels/tuned.spvasm").unwrap();
    let module = assembler::create(None).assemble(&text, Default::default()).unwrap();
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join("tuned.spv");
    // Cargo would take a file that is newer than this script's start for a change.
    if !fs::read(&path).is_ok_and(|old| old == module.as_bytes()) {
        fs::write(&path, module.as_bytes()).unwrap();
    }
    ocl_dyn_build::compile(path);
}
