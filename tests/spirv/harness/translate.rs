//! Makes modules from OpenCL C with clang and llvm-spirv, and from assembly text.

use std::process::Command;
use std::{env, fs};

use ocl_dyn_spirv::Module;
use testkit::TargetEnv;

/// Fixed, because what the optimizer writes decides which modules there are.
const TOOLS: [&str; 2] = ["clang-15", "llvm-spirv-15"];

pub fn tools_are_installed() -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    TOOLS.iter().all(|tool| env::split_paths(&path).any(|folder| folder.join(tool).exists()))
}

/// Fails where llvm-spirv gives up, as it does on the optimizer's 9-bit integers, and where it
/// decorates an id that it never defines.
pub fn compile(source: &str, options: &str) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let run = |tool: &str, arguments: &str| {
        let mut command = Command::new(tool);
        let output = command.args(arguments.split_whitespace()).current_dir(&folder).output();
        let output = output.unwrap_or_else(|error| panic!("{tool}: {error}"));
        let said = format!("{tool}: {}", String::from_utf8_lossy(&output.stderr));
        if output.status.success() { Ok(()) } else { Err(said) }
    };
    let clang = |arguments: &str| {
        let done = run(TOOLS[0], &format!("-w --target=spir64 -emit-llvm {arguments}"));
        done.unwrap_or_else(|said| panic!("{said}"));
    };
    fs::write(path("in.cl"), source).unwrap();
    clang(&format!("-S -cl-std=CL1.2 -Xclang -finclude-default-header {options} in.cl -o out.ll"));
    let text = fs::read_to_string(path("out.ll")).unwrap();
    fs::write(path("out.ll"), text.lines().map(thawed).collect::<String>()).unwrap();
    clang("-c -Xclang -disable-llvm-passes out.ll -o out.bc");
    run(TOOLS[1], "out.bc -o out.spv")?;
    let module = fs::read(path("out.spv")).unwrap();
    match Module::parse(&module).map_err(|error| error.to_string()) {
        Err(why) if why.contains("llvm-spirv has lost") => Err(why),
        _ => Ok(module),
    }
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
