//! Making bindings, which needs no driver.

use std::fs;
use std::path::Path;
use std::process::Command;

use ocl_dyn_build::{Bindings, Builder};
use tempfile::TempDir;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn generate(name: &str, bytes: impl AsRef<[u8]>) -> ocl_dyn_build::Result<Bindings> {
    Builder::new(folder(&[(name, bytes.as_ref())]).path().join(name)).generate()
}

#[track_caller]
fn assert_refused(outcome: ocl_dyn_build::Result<Bindings>, parts: &[&str]) {
    let error = outcome.map(drop).unwrap_err().to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn each_mistake_in_a_call_stops_the_build() {
    const WORDING_OF: &str = "rustc 1.95.";
    let version = Command::new("rustc").arg("-V").output().unwrap().stdout;
    if !version.starts_with(WORDING_OF.as_bytes()) {
        testkit::skip!("the expected messages are those of {WORDING_OF}");
    }
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}

#[test]
fn the_compiler_names_the_file_and_the_line() {
    let files =
        folder(&[("a.cl", b"\n#include \"b.h\"\nkernel void k() {}"), ("b.h", b"\n\nflaot x;")]);
    assert_refused(Builder::new(files.path()).generate(), &["b.h:3:1: error", "flaot"]);
    let warned = generate("a.cl", "\nkernel void k(int x) { x == 1; }").unwrap();
    assert!(warned.warnings().contains("a.cl:2:26: warning"), "{}", warned.warnings());
    assert_refused(Builder::new("absent.cl").generate(), &["absent.cl"]);
    assert_refused(generate("a.spv", "kernel void k() {}"), &["a.spv", "OpenCL C"]);
}

#[test]
fn every_included_file_is_a_dependency() {
    let main = b"#include \"b.h\"\n#define NAME \"d.h\"\n#include NAME\nkernel void k() {}";
    let files =
        folder(&[("a.cl", main), ("b.h", b"#include <c.h>"), ("d.h", b""), ("unused.h", b"")]);
    let other = folder(&[("c.h", b"")]);
    let bindings =
        Builder::new(files.path().join("a.cl")).include_dir(other.path()).generate().unwrap();
    let own = |path: &&Path| path.starts_with(files.path()) || path.starts_with(other.path());
    let paths = bindings.dependencies().iter().map(|it| &**it).filter(own);
    let mut names: Vec<_> = paths.map(|it| it.file_name().unwrap()).collect();
    names.sort();
    assert_eq!(names, ["a.cl", "b.h", "c.h", "d.h"]);
}

#[test]
fn a_source_means_the_same_however_it_was_saved() {
    let text = "// größe\nkernel void k(global uint* x) {\n    *x = 1;\n}\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = generate("a.cl", text).unwrap();
    assert!(clean.rust().contains("pub x: &'a ocl_dyn::Buffer<u32>"));
    assert_eq!(generate("a.cl", windows).unwrap().rust(), clean.rust());
    assert_eq!(generate("a.CL", wide).unwrap().rust(), clean.rust());
}

#[test]
fn reordered_parameters_keep_their_names() {
    let first = generate("a.cl", "kernel void k(float a, float b) {}").unwrap();
    let second = generate("a.cl", "kernel void k(float b, float a) {}").unwrap();
    assert!(
        first.rust().contains("to.set(0, self.a)") && second.rust().contains("to.set(1, self.a)")
    );
}

#[test]
fn a_kernel_that_cannot_be_checked_needs_asking_for() {
    let builder = Builder::new("kernels/unchecked.cl");
    assert_refused(builder.generate(), &["unchecked.cl:4", "allow_unchecked(\"announce\")"]);
    assert_refused(builder.allow_unchecked("anounce").generate(), &["no kernel `anounce`"]);

    let source =
        b"kernel void take(read_only pipe int from, global int* to) { read_pipe(from, to); }";
    let files = folder(&[("a.cl", source)]);
    let builder = Builder::new(files.path().join("a.cl")).options("-cl-std=CL2.0");
    assert_refused(builder.generate(), &["`take` cannot be checked", "a pipe"]);
    assert!(
        builder.allow_unchecked("take").generate().unwrap().rust().contains("pub unsafe fn take")
    );
}

#[test]
fn the_target_decides_the_width_of_addresses() {
    let files =
        folder(&[("a.cl", b"typedef struct { size_t n; } S; kernel void k(global S* s) {}")]);
    let builder = |bits| Builder::new(files.path().join("a.cl")).address_bits(bits);
    assert!(builder(32).generate().unwrap().rust().contains("pub n: u32"));
    assert!(builder(64).generate().unwrap().rust().contains("pub n: u64"));
    assert_refused(builder(16).generate(), &["32 or 64"]);
}

#[test]
fn what_has_no_rust_form_is_refused_with_the_reason() {
    let files = folder(&[("a.cl", b"kernel void k() {}"), ("b.cl", b"kernel void k() {}")]);
    assert_refused(Builder::new(files.path()).generate(), &["b.cl", "`k` is also in", "a.cl"]);
    assert_refused(Builder::new(folder(&[]).path()).generate(), &["no `.cl` file"]);
    assert_refused(generate("a.cl", "int helper() { return 1; }"), &["there is no kernel"]);

    let levels = (0..40).map(|n| format!("struct S{} {{ struct S{n} a; }};", n + 1));
    let deep = format!(
        "struct S0 {{ int a; }}; {} kernel void k(global struct S40* s) {{}}",
        String::from_iter(levels)
    );
    assert_refused(generate("a.cl", deep), &["`s`", "more than 32 structs"]);
    let large = "struct S { int a[1 << 29]; }; kernel void k(global struct S* s) {}";
    assert_refused(generate("a.cl", large), &["`s`", "1 GiB"]);

    let text = fs::read_to_string("kernels/tuned.spvasm").unwrap();
    let varying = "%list = OpTypeArray %uchar %count\n%Pair = OpTypeStruct %list";
    let module = testkit::assemble(&text.replace("%Pair = OpTypeStruct %uchar", varying));
    assert_refused(generate("a.spv", module), &["`out`", "depends on a specialization constant"]);
}

#[test]
fn the_text_of_a_module_stays_text() {
    let text = fs::read_to_string("kernels/tuned.spvasm").unwrap();
    let hostile = "\"x: u8 }\n/// ```\ncompile_error!(\\\"\u{202e}\\\"); struct T { y\"";
    let named = ["\"store\"", "\"out\"", "\"struct.Pair\"", "\"count\""];
    let text = named.iter().fold(text, |text, name| text.replace(name, hostile));
    let bindings = generate("a.spv", testkit::assemble(&text)).unwrap();
    let lines: Vec<_> =
        bindings.rust().lines().filter(|it| it.contains("compile_error!")).collect();
    assert!(lines.len() == 1 && lines[0].contains("\"x: u8 }\\n/// ```\\n"), "{lines:?}");
    assert!(bindings.rust().is_ascii());
}

#[test]
fn only_earlier_bindings_are_replaced() {
    let files = folder(&[
        ("a.cl", b"kernel void a() {}"),
        ("b.cl", b"kernel void b() {}"),
        ("a.rs", b"mine"),
    ]);
    let path = |name| files.path().join(name);
    let one = Builder::new(path("a.cl"));
    let error = one.generate().unwrap().write_to(files.path()).unwrap_err();
    assert!(error.to_string().contains("a.rs"), "{error}");
    assert_eq!(fs::read(path("a.rs")).unwrap(), b"mine");

    let one = one.name("all");
    let written = one.clone().file(path("b.cl")).generate().unwrap().write_to(files.path());
    assert_eq!(written.unwrap(), ["all.rs", "all.0.spv", "all.1.spv"].map(path));
    one.generate().unwrap().write_to(files.path()).unwrap();
    assert!(path("all.0.spv").exists() && !path("all.1.spv").exists());
}

#[test]
fn a_struct_has_one_name_whichever_is_used() {
    let types = "typedef struct { int n; } B, A; typedef const struct { int m; } k_args;";
    for parameters in ["A p, B q, k_args r", "B q, B p, k_args r"] {
        let bindings =
            generate("a.cl", format!("{types} kernel void k({parameters}) {{}}")).unwrap();
        let fields = ["pub p: A,", "pub q: A,", "pub r: KArgs_,"];
        assert!(fields.iter().all(|it| bindings.rust().contains(it)), "{}", bindings.rust());
    }
}

#[test]
fn a_class_has_its_base_and_its_data() {
    let source = b"struct Base { int a; float b; };
        class Derived : public Base { public: float get() { return b; } };
        kernel void k(global Derived* d) { d->b = d->a; }";
    let files = folder(&[("a.cl", source)]);
    let bindings =
        Builder::new(files.path().join("a.cl")).options("-cl-std=CLC++").generate().unwrap();
    assert!(bindings.rust().contains("pub field0: Base,"), "{}", bindings.rust());
}
