//! Compiler options and included files.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::Program;
use ocl_dyn::builders::BuildOpt;
use tempfile::tempdir;

use crate::{STORE, assert_error, context, run, storing, write};

#[test]
fn paths_and_definitions_may_have_spaces() {
    let folder = tempdir().unwrap();
    let folder_of =
        |name, text| write(&folder, name, text).parent().unwrap().to_str().unwrap().to_owned();
    let typed = folder_of("first folder/a.h", "#define A 1");
    let quoted = folder_of("second folder/b.h", "#define B 2");
    folder_of("my kernels/c.h", "#define C 4");
    let includes = "#include \"a.h\"\n#include <b.h>\n#include \"c.h\"";
    let program = Program::builder()
        .bo(BuildOpt::CmplrInclDir { path: typed })
        .cmplr_opt(format!("-I \"{quoted}\" -D D=8"))
        .bo(BuildOpt::CmplrDefine { ident: "VALUE".into(), val: "(A + B + C + D)".into() })
        .src_file(write(&folder, "my kernels/main.cl", includes))
        .src(STORE)
        .build(context());
    assert_eq!(run(&program.unwrap(), "store"), 15);
}

#[test]
fn mistakes_that_crash_drivers_are_errors() {
    for (options, cause) in [
        ("-I /my kernels", "double quotes"),
        ("-I \"/my kernels", "never closed"),
        ("-D", "has no value"),
        ("-w\0", "NUL"),
    ] {
        assert_error(storing(1).cmplr_opt(options).build(context()), InvalidInput, &[cause]);
    }
}

#[test]
fn an_unknown_option_is_named() {
    let error = storing(1).cmplr_opt("-cl-no-such-option").build(context()).unwrap_err();
    assert!(error.to_string().contains("-cl-no-such-option"), "{error}");
}
