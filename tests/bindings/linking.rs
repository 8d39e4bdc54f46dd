//! The `static` feature, in a crate of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use ocl_dyn::ffi::{Dispatch, Function};
use testkit::{compile_c, repository, scratch};

use crate::output;

const MAIN: &str = r#"use ocl_dyn_sys::{loading::*, *};

fn main() {
    let library = library().unwrap();
    let (old, new) = unsafe { (clFinish(std::ptr::null_mut()), clGetHostTimer(std::ptr::null_mut(), &mut 0)) };
    let named = unsafe { set_library(["libOpenCL.so.1"]) };
    print!("{:?} {:?} {old} {new} {named:?}", library.source(), library.version());
}
"#;

/// Fills `folder` with both kinds of a library that has the symbols of OpenCL 1.2 and no others.
/// Each of its functions returns -77.
fn make_old_library(folder: &Path) {
    let is_exported = |function: &&Function| {
        function.since() <= (1, 2)
            && (function.extension().is_none() || function.name().contains("GL"))
            && !function.name().ends_with("KHR")
    };
    let functions = Function::ALL[..Dispatch::SLOTS].iter().filter(is_exported);
    let source: String =
        functions.map(|name| format!("int {name}(void) {{ return -77; }}\n")).collect();
    let object = compile_c("old.o", &source, &["-c", "-fPIC"]);
    output(Command::new("ar").arg("rcs").arg(folder.join("libOld.a")).arg(&object));
    output(Command::new("cc").arg("-shared").arg(object).arg("-o").arg(folder.join("libOld.so")));
}

#[test]
fn once_a_static_build_links_a_1_2_library_or_archive_and_opens_nothing() {
    let project = scratch("static");
    let sys = repository().join("ocl-dyn-sys");
    let manifest = format!(
        "[package]\nname = 'linked'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\n\
         [[bin]]\nname = 'linked'\npath = 'main.rs'\n\
         [dependencies]\nocl-dyn-sys = {{ path = {sys:?}, features = ['static'] }}\n"
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::write(project.join("main.rs"), MAIN).unwrap();
    fs::copy(repository().join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    make_old_library(&project);

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--target-dir", "target"]).current_dir(&project);
    cargo.env("OCL_DYN_LIB_DIR", &project).env("OCL_DYN_LIB_NAME", "Old");
    let refusal = cargo.env("OCL_DYN_LIB_ARCHIVE", "false").output().unwrap();
    let message = String::from_utf8_lossy(&refusal.stderr);
    assert!(!refusal.status.success() && message.contains("use 0 or 1"), "{message}");

    for is_archive in [false, true] {
        output(cargo.env("OCL_DYN_LIB_ARCHIVE", u8::from(is_archive).to_string()));

        let program = project.join("target/debug/linked");
        let mut run = Command::new(&program);
        run.env("LD_LIBRARY_PATH", &project).env("OCL_DYN_LIBRARY", "libOpenCL.so.1");
        assert_eq!(output(&mut run), "Linked Some((1, 2)) -77 -9900 Err(Linked)");
        let imports =
            output(Command::new("readelf").args(["-W", "--dynamic", "--dyn-syms"]).arg(program));
        assert_eq!(imports.contains("libOld.so"), !is_archive, "{imports}");
        assert!(!imports.contains("dlopen"), "{imports}");
    }
}
