//! What needs no driver: `ocl-dyn spirv`, the command line, and the output.

use std::fs::File;
use std::io;

use serde_json::json;
use testkit::assemble;

use crate::{SCALE, Tool, tool};
use std::path::Path;

fn with_module(arguments: &str) -> Tool {
    tool(arguments).env("OCL_DYN_LIBRARY", "libabsent.so").file("m.spv", assemble(SCALE))
}

#[test]
fn info_describes_a_module() {
    let words = ["SPIR-V 1.0", "Physical64", "kernel scale(global float* x)", "factor = 2.0"];
    with_module("spirv info m.spv").exits(0).prints(&words);
    let summary = with_module("spirv info m.spv --json").exits(0).json();
    assert_eq!(summary["capabilities"], json!(["Addresses", "Kernel"]));
    assert_eq!(summary["kernels"][0]["parameters"][0]["type"], "float*");
    assert_eq!(summary["spec_constants"][0]["default_bits"], 2f32.to_bits());
}

#[test]
fn to_c_prints_only_source_that_builds() {
    let source = with_module("spirv to-c -").stdin(assemble(SCALE)).exits(0).stdout;
    let lowered = with_module("--json spirv to-c m.spv").exits(0).json();
    assert_eq!(lowered["source"].as_str().unwrap().trim_end(), source.trim_end());
    tool("build m.cl").file("m.cl", source).exits(0).prints(&["kernel void scale("]);
}

#[test]
fn a_bad_file_is_one_line_that_names_it() {
    let module = assemble(SCALE);
    for command in ["spirv info", "spirv to-c", "build"] {
        for (name, contents, code, reason) in [
            ("cut.spv", &module[..module.len() - 8], 1, "invalid SPIR-V"),
            ("empty.spv", b"", 1, "empty"),
            ("text.spv", SCALE.as_bytes(), 1, "spirv-as"),
            ("folder.spv/file", b"", 4, if cfg!(windows) { "denied" } else { "directory" }),
        ] {
            let given = name.trim_end_matches("/file");
            let ran = with_module(&format!("{command} {given}")).file(name, contents).exits(code);
            ran.complains(&[given, reason]);
            assert_eq!((ran.stdout.len(), ran.stderr.lines().count()), (0, 1), "{ran:?}");
        }
    }
}

#[test]
fn help_lists_the_commands_and_a_wrong_line_is_exit_code_2() {
    tool("--help").exits(0).prints(&["devices", "doctor", "build", "spirv", "Exit codes"]);
    for wrong in ["", "dance", "build", "spirv", "doctor --timeout 0"] {
        tool(wrong).exits(2).complains(&["help"]);
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    for arguments in ["spirv info m.spv", "spirv info m.spv --json"] {
        let mut closed = with_module(arguments);
        let (_, writer) = io::pipe().unwrap();
        closed.command.stdout(writer);
        assert_eq!(closed.exits(0).stderr, "");

        if cfg!(target_os = "linux") {
            let mut full = with_module(arguments);
            full.command.stdout(File::create("/dev/full").unwrap());
            full.exits(4).complains(&["cannot write"]);
        }
    }
}

#[test]
fn check_says_what_becomes_of_each_access() {
    let source = "kernel void get(global int* to, global const int* at) {
            int own[4] = {1, 2, 3, 4};
            to[get_global_id(0)] = own[at[0] & 3] + to[at[N]];
        }
        kernel void say(constant char* text) { printf(\"%s\", text); }";
    let check = |arguments| with_module(arguments).file("k.cl", source).exits(1);
    check("check k.cl -DN=1").prints(&[
        "proved               k.cl:3 reads `own`",
        "proved at launch     k.cl:3 writes `to`",
        "checked at run time  k.cl:3 reads `to`",
        "kernel say: refused",
        "k.cl:5",
    ]);
    let kernels = &check("check k.cl -DN=1 --json").json()["kernels"];
    let site =
        json!({ "status": "checked", "action": "read", "name": "to", "file": "k.cl", "line": 3 });
    assert!(kernels[0]["sites"].as_array().unwrap().contains(&site));
    assert!(kernels[1]["refusal"].as_str().unwrap().contains("literal"));
    check("check k.cl").complains(&["k.cl:3", "undeclared identifier 'N'"]);
    with_module("check m.spv").exits(0).prints(&["kernel scale: 0 proved, 2 proved at launch"]);
}

#[test]
fn bind_writes_rust_and_its_module() {
    let source = "#include <t.h>\nkernel void fill(global T* to) { *to = VALUE; *to == 1; }";
    let bind = |arguments| tool(arguments).file("k.cl", source).file("inc/t.h", "typedef uint T;");
    let folder = tempfile::tempdir().unwrap();
    let mut command = bind("bind k.cl -I inc -DVALUE=1 --crate-name ocl -o");
    command.command.arg(folder.path());
    command.exits(0).prints(&["k.rs", "k.0.spv"]).complains(&["k.cl:2", "warning"]);
    let rust = std::fs::read_to_string(folder.path().join("k.rs")).unwrap();
    crate::assert_mentions(&rust, &["use ::ocl as ocl_dyn;", "Buffer<u32>", "(\"k.0.spv\")"]);
    let module = std::fs::read(folder.path().join("k.0.spv")).unwrap();
    tool("spirv info m.spv").file("m.spv", module).exits(0).prints(&["kernel fill("]);

    let written = with_module("bind m.spv --name all --json").exits(0).json();
    assert_eq!(
        written["files"],
        json!(["all.rs", "all.0.spv"].map(|name| Path::new(".").join(name)))
    );
    bind("bind k.cl -I inc").exits(1).complains(&["k.cl:2", "VALUE"]);
    bind("bind absent.cl").exits(4).complains(&["absent.cl"]);
    with_module("bind m.spv").file("m.rs", "mine").exits(1).complains(&["m.rs", "it is kept"]);
}
