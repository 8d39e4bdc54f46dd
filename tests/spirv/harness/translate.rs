//! Makes modules with each producer. `scripts/spirv-proof` installs them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ocl_dyn_spirv::{Clang, Lowering, Module};
use testkit::TargetEnv;

/// The versions are fixed, because what an optimizer writes decides which modules there are.
const TRANSLATOR: [&str; 2] = ["clang-15", "llvm-spirv-15"];
const CLANG: &str = "clang-22";

fn are_installed(tools: &[&str]) -> bool {
    tools.iter().all(|tool| testkit::is_installed(tool))
}

pub fn has_translator() -> bool {
    are_installed(&TRANSLATOR)
}

pub fn has_clang() -> bool {
    are_installed(&[CLANG])
}

/// A file or folder among what the scripts install outside the project.
pub fn installed(name: &str) -> PathBuf {
    let home = || PathBuf::from(env::var_os("HOME").unwrap()).join(".cache");
    env::var_os("XDG_CACHE_HOME")
        .map_or_else(home, PathBuf::from)
        .join("ocl-dyn-drivers")
        .join(name)
}

/// A temporary folder in which tools make `out.spv`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(name: &str, text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path(name), text).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, tool: impl AsRef<Path>, arguments: &str) -> Result<(), String> {
        let tool = tool.as_ref();
        let output =
            Command::new(tool).args(arguments.split_whitespace()).current_dir(&self.0).output();
        let output = output.unwrap_or_else(|error| panic!("{}: {error}", tool.display()));
        let said = format!("{}: {}", tool.display(), String::from_utf8_lossy(&output.stderr));
        if output.status.success() { Ok(()) } else { Err(said) }
    }

    /// Fails if the module is invalid and the library knows it. An invalid one that the library
    /// takes must give the right results.
    fn module(&self) -> Result<Vec<u8>, String> {
        let module = fs::read(self.path("out.spv")).unwrap();
        if let Err(error) = Module::parse(&module).and_then(|it| Lowering::new(&it).lower())
            // One of several modules may need the others.
            && !matches!(error, ocl_dyn_spirv::Error::Link { .. })
        {
            self.run("spirv-val", "out.spv").map_err(|said| format!("{error}\n{said}"))?;
        }
        Ok(module)
    }
}

/// With clang 15 and llvm-spirv. That gives up on the optimizer's 9-bit integers, for example.
pub fn translate(source: &str, options: &str) -> Result<Vec<u8>, String> {
    let folder = Folder::with("in.cl", source);
    let clang = |arguments: &str| {
        folder.run(TRANSLATOR[0], &format!("-w --target=spir64 -emit-llvm {arguments}"))
    };
    clang(&format!("-S -cl-std=CL1.2 {options} in.cl -o out.ll"))?;
    let text = fs::read_to_string(folder.path("out.ll")).unwrap();
    fs::write(folder.path("out.ll"), text.lines().map(thawed).collect::<String>()).unwrap();
    clang("-c -Xclang -disable-llvm-passes out.ll -o out.bc")?;
    folder.run(TRANSLATOR[1], "out.bc -o out.spv")?;
    folder.module()
}

/// With clang's own back end.
pub fn compile(source: &str, options: &str) -> Result<Vec<u8>, String> {
    let folder = Folder::with("in.cl", source);
    let fixed = "-w -fno-crash-diagnostics --target=spirv64 -c -cl-std=CL1.2";
    folder.run(CLANG, &format!("{fixed} {options} in.cl -o out.spv"))?;
    folder.module()
}

/// As `checked()` and typed kernels do where clang has no `llvm-spirv` beside it.
pub fn as_the_library(source: &str) -> Result<Vec<u8>, String> {
    let compile = Clang::at(Path::new(CLANG)).and_then(|clang| clang.compile(source, &[], 64));
    compile.map_err(|error| error.to_string())
}

pub fn zig(source: &str, mode: &str) -> Result<Vec<u8>, String> {
    let folder = Folder::with("in.zig", source);
    let target = "-target spirv64-opencl -mcpu generic+int8+int16+int64+generic_pointer";
    let arguments =
        format!("-m ziglang build-obj -fno-llvm {target} -O {mode} in.zig -femit-bin=out.spv");
    folder.run(installed("zig-0.17.1/bin/python"), &arguments)?;
    folder.module()
}

pub fn sycl(source: &str, level: &str) -> Result<Vec<u8>, String> {
    let folder = Folder::with("in.cpp", source);
    let arguments =
        format!("-fsycl -fsycl-device-only -fsycl-device-obj=spirv -{level} -c in.cpp -o out.spv");
    folder.run(installed("dpcpp-2025.3/bin/icpx"), &arguments)?;
    folder.module()
}

/// llvm-spirv 15 refuses `freeze`, which is in most optimized code that divides or branches. It
/// changes only undefined values, so this makes it a choice between equals.
fn thawed(line: &str) -> String {
    let Some((result, rest)) = line.split_once(" = freeze ") else { return format!("{line}\n") };
    let operand = rest.split(", !").next().unwrap();
    format!("{result} = select i1 true, {operand}, {operand}\n")
}

/// The module has the version that the text's first `; Version:` comment names, or 1.0.
pub fn assemble(text: &str) -> Vec<u8> {
    use TargetEnv::*;
    let version = match text.split_once("; Version: ").map(|(_, rest)| &rest[..3]) {
        Some("1.1") => Universal_1_1,
        Some("1.2") => Universal_1_2,
        Some("1.3") => Universal_1_3,
        Some("1.4") => Universal_1_4,
        Some("1.5") => Universal_1_5,
        Some("1.6") => Universal_1_6,
        _ => Universal_1_0,
    };
    testkit::assemble_for(version, text)
}
