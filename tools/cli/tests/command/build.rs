//! `ocl-dyn build`, on a real driver.

use testkit::assemble_to_run;

use crate::{SCALE, tool};

#[test]
fn source_gives_its_signatures_and_warnings() {
    let source = "#include \"real.h\"\n#warning look here\n\
        kernel void NAME(global const REAL *x, local int *scratch, uint n) {}\n\
        kernel void empty(void) {}";
    let tool = tool("build k.cl -D NAME=sum -I headers --options -cl-mad-enable");
    let ran = tool.file("k.cl", source).file("headers/real.h", "#define REAL float").exits(0);
    ran.prints(&[
        "\nkernel void empty(",
        "\nkernel void sum(global const float* x, local int* scratch, uint n);\n",
    ]);
    // Rusticl 22 drops the log of a build that succeeds.
    if testkit::driver() != testkit::Driver::Rusticl {
        ran.complains(&["look here"]);
    }
}

#[test]
fn a_compile_error_names_the_file_and_line() {
    let source = "kernel void broken(global int *x) {\n\n    x[0] = missing;\n}\n";
    let ran = tool("build good.cl bad.cl --json").file("good.cl", "int one() { return 1; }\n");
    let error = ran.file("bad.cl", source).exits(1).complains(&["bad.cl:3:", "missing"]).json();
    assert_eq!(error["error"]["kind"], "failed");
}

#[test]
fn a_module_is_known_by_its_contents_and_builds_on_any_driver() {
    let built =
        tool("build scale.bin --json").file("scale.bin", assemble_to_run(SCALE)).exits(0).json();
    assert_eq!(built["kernels"][0]["signature"], "kernel void scale(global float* x)");
    let devices = tool("devices --json").exits(0).json();
    let takes_spirv = devices["platforms"][0]["devices"][0]["spirv_versions"][0].is_string();
    assert_eq!(built["route"], if takes_spirv { "native" } else { "lowered" });
}

#[test]
fn fake_standard_input_is_source_or_a_module() {
    let source = b"kernel void k(int n) {}".to_vec();
    for (input, signature) in [(source, "void k(int n);"), (assemble_to_run(SCALE), "void scale(")]
    {
        tool("build -").on_fake().stdin(input).exits(0).prints(&[signature]);
    }
    tool("build -").on_fake().stdin("").exits(1).complains(&["empty"]);
}

#[test]
fn fake_choices_that_cannot_be_met_are_errors() {
    let build = |more: &str| {
        let tool = tool(&format!("build {more}")).on_fake();
        tool.file("k.cl", "kernel void k(int n) {}").file("m.spv", assemble_to_run(SCALE))
    };
    build("k.cl --device gpu").exits(0).prints(&["Fake device", "kernel void k(int n);"]);
    build("k.cl --device radeon").exits(3).complains(&["radeon", "[0] Fake device"]);
    build("k.cl m.spv").exits(2).complains(&["k.cl", "SPIR-V"]);
    build("absent.cl").exits(4).complains(&["absent.cl"]);
    build("empty.cl").file("empty.cl", "").exits(1).complains(&["empty"]);
    let old = |more| build(more).env("FAKE_DRIVER_VERSION", "1.1");
    old("m.spv --route native").exits(1).complains(&["takes no SPIR-V"]);
    old("k.cl").exits(0).prints(&["kernel void k(/* the driver does not tell */);"]);
}

#[test]
fn fake_names_from_a_module_stay_text() {
    let module = assemble_to_run(&SCALE.replace("\"x\"", "\"\u{1b}[2J\nx\""));
    let ran = tool("build m.spv").on_fake().file("m.spv", &module).exits(0);
    ran.prints(&["global float* \\u{1b}[2J\\nx);\n"]);
    let ran = tool("spirv info m.spv").file("m.spv", &module).exits(0);
    assert!(!ran.stdout.contains('\u{1b}'), "{ran:?}");
}

#[test]
fn fake_standard_input_is_decoded_as_a_file_is() {
    let wide = "\u{feff}kernel void k(int n) {}".encode_utf16().flat_map(u16::to_le_bytes);
    tool("build -").on_fake().stdin(wide.collect::<Vec<_>>()).exits(0).prints(&["void k(int n);"]);
    tool("build -").on_fake().stdin(b"\nint caf\xe9;").exits(1).complains(&["<stdin>:2", "UTF-8"]);
}
