//! OpenCL C from strings and files, and what the compiler says about it.

use ocl_dyn::ErrorKind::{Build, InvalidInput, Io};
use ocl_dyn::Program;
use ocl_dyn::builders::BuildOpt;
use tempfile::tempdir;

use crate::{STORE, assert_error, context, run, write};

#[test]
fn files_build_as_editors_save_them() {
    let folder = tempdir().unwrap();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    };
    let files = [
        "\u{feff}#define A 1\n".into(),
        "#define B \\\r\n 2\r\n".into(),
        "#define C 4\n// no final newline".into(),
        b"// caf\xe9\n#define D 8\n".into(),
        utf16("\u{feff}#define E 16 // caf\u{e9}\r\n", u16::to_le_bytes),
        utf16("\u{feff}#define F 32\n", u16::to_be_bytes),
        "// old line ends\r#define G 64\r// a last backslash \\".into(),
        Vec::new(),
    ];
    let mut builder = Program::builder();
    for (index, contents) in files.iter().enumerate() {
        builder.src_file(write(&folder, &format!("{index}.cl"), contents));
    }
    builder.src("#define VALUE (A + B + C + D + E + F + G)").src(STORE);
    assert_eq!(run(&builder.build(context()).unwrap(), "store"), 127);
}

#[test]
fn a_compile_error_names_the_users_file_and_line() {
    let folder = tempdir().unwrap();
    let good = write(&folder, "good.cl", "int one(void) {\r\n  return 1;\r\n}");
    let bad = write(&folder, "my kernels/bad.cl", "\n\nint two(void) { return first_typo; }\n");
    let result = Program::builder()
        .bo(BuildOpt::include_def("VALUE", "3".into()))
        .src(STORE)
        .src_file(good)
        .src_file(&bad)
        .src("\nint three(void) { return second_typo; }")
        .build(context());
    let place = format!("{}:3:", bad.display());
    assert_error(result, Build, &[&place, "first_typo", "<source 2>:2:", "second_typo"]);
}

#[test]
fn the_log_of_a_good_build_has_its_warnings() {
    testkit::skip_on!(Rusticl: "keeps no log of a build that succeeds");
    // On NVIDIA, one build's `-w` also silences the later builds of its process.
    testkit::isolated(&[], || {
        // The text is new each time, or a driver's own cache would answer without a log.
        let source = format!("#warning mind the gap\nconstant int id = {};", std::process::id());
        let program = crate::storing(1).src(source).build(context()).unwrap();
        let log = program.build_log(context().devices()[0]).unwrap();
        assert!(log.contains("mind the gap"), "{log}");
    });
}

#[test]
fn source_that_a_driver_would_misread_is_refused() {
    let build = |source| Program::builder().src(source).build(context());
    for empty in ["", " \n", "\u{feff}", "\0"] {
        assert_error(build(empty), InvalidInput, &["empty"]);
    }
    assert_error(build("int a;\nint b;\0int c;"), InvalidInput, &["<source 1>:2", "NUL"]);
    assert_error(Program::builder().build(context()), InvalidInput, &["nothing to build"]);
}

#[test]
fn a_missing_file_is_named() {
    let result = Program::builder().src_file("no/such/file.cl").build(context());
    assert_error(result, Io, &["no/such/file.cl"]);
}

#[test]
fn two_kinds_of_input_are_refused() {
    // SAFETY: the build is refused before a driver sees the bytes.
    let result = unsafe { Program::builder().src(STORE).binaries(&[b"bytes"]).build(context()) };
    assert_error(result, InvalidInput, &["source and binaries"]);
}
