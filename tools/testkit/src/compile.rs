//! SPIR-V modules from assembly text and from OpenCL C.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use spirv_tools::TargetEnv;
use spirv_tools::assembler::{self, Assembler};

use crate::paths::{cached, is_installed};

/// Assembles a SPIR-V 1.0 module. Panics if the text does not assemble.
#[track_caller]
pub fn assemble(text: &str) -> Vec<u8> {
    assemble_for(TargetEnv::Universal_1_0, text)
}

/// Like [`assemble`], for a module of either width that a device of this program is to run.
#[track_caller]
pub fn assemble_to_run(text: &str) -> Vec<u8> {
    assemble(&with_own_addresses(text))
}

/// The assembly `text`, with `Physical64` replaced by this program's width.
pub fn with_own_addresses(text: &str) -> String {
    text.replace("Physical64", &format!("Physical{}", usize::BITS))
}

/// Assembles a module with the SPIR-V version of `target`.
#[track_caller]
pub fn assemble_for(target: TargetEnv, text: &str) -> Vec<u8> {
    match assembler::create(Some(target)).assemble(text, Default::default()) {
        Ok(binary) => binary.as_bytes().to_vec(),
        Err(error) => panic!("spirv-as (Debian package spirv-tools): {error}"),
    }
}

/// Compiles OpenCL C 1.2 to SPIR-V with the addresses of this program, with clang and llvm-spirv, and caches the result.
pub fn compile_to_spirv(source: &str) -> Vec<u8> {
    compile_to_spirv_with(source, &[], &[])
}

/// As [`compile_to_spirv`], with more arguments for each tool. They override the defaults:
/// `-O0`, `-cl-std=CL2.0` or `--target=spir` for clang, `--spirv-max-version=1.0` for llvm-spirv.
pub fn compile_to_spirv_with(source: &str, clang: &[&str], llvm_spirv: &[&str]) -> Vec<u8> {
    let llvm = *LLVM_VERSION;
    let module = cached((llvm, source, clang, llvm_spirv), "module.spv", |module| {
        let (text, bitcode) = (module.with_extension("cl"), module.with_extension("bc"));
        fs::write(&text, source).expect("writing the source");
        run(Command::new(format!("clang-{llvm}"))
            .args([
                "-c",
                if usize::BITS == 64 { "--target=spir64" } else { "--target=spir" },
                "-emit-llvm",
                "-cl-std=CL1.2",
            ])
            .args(["-Xclang", "-finclude-default-header"])
            .args(clang)
            .arg(&text)
            .arg("-o")
            .arg(&bitcode));
        run(Command::new(format!("llvm-spirv-{llvm}"))
            .args(llvm_spirv)
            .arg(&bitcode)
            .arg("-o")
            .arg(module));
    });
    fs::read(module).expect("reading the module")
}

/// An LLVM whose clang and llvm-spirv are both installed: 15 if possible.
static LLVM_VERSION: LazyLock<u32> = LazyLock::new(|| {
    (15..40)
        .chain([14])
        .find(|n| is_installed(&format!("clang-{n}")) && is_installed(&format!("llvm-spirv-{n}")))
        .expect("clang-N and llvm-spirv-N are not installed; scripts/test installs them")
});

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{errors}", output.status);
}
