//! What users of `ocl` 0.19 call on `Program`, `ProgramBuilder` and `BuildOpt`.

use std::ffi::CString;

use ocl_dyn::builders::{BuildOpt, DeviceSpecifier, ProgramBuilder};
use ocl_dyn::core::{
    ProgramBuildInfo, ProgramBuildInfoResult, ProgramBuildStatus, ProgramInfo, ProgramInfoResult,
};
use ocl_dyn::{ErrorKind, Program};
use tempfile::tempdir;

use crate::{STORE, context, run, stores_42, write};

#[test]
fn the_constructors_build() {
    let (devices, options) = (context().devices(), CString::new("-D VALUE=42").unwrap());
    let pieces = [&STORE[..9], &STORE[9..]].map(|piece| CString::new(piece).unwrap());
    let program = Program::with_source(context(), &pieces, Some(&devices), &options).unwrap();
    let ProgramInfoResult::Binaries(binaries) = program.info(ProgramInfo::Binaries).unwrap() else {
        panic!("the answer is of another query");
    };
    // SAFETY: the driver gave this binary.
    let program =
        unsafe { Program::with_binary(context(), &devices, &[&binaries[0]], &options) }.unwrap();
    assert_eq!(run(&program, "store"), 42);
    assert_eq!(Program::from(program.as_core().clone()), program);
}

#[test]
fn a_raw_handle_is_shared() {
    // SAFETY: the program is live and is never built again, and null is allowed.
    let (shared, null) = unsafe {
        (Program::retain_raw(stores_42().as_ptr()), Program::retain_raw(std::ptr::null_mut()))
    };
    assert_eq!(run(&shared.unwrap(), "store"), 42);
    assert_eq!(null.unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_program_answers_every_query_that_its_version_has() {
    let (program, device) = (stores_42(), context().devices()[0]);
    for &info in ProgramBuildInfo::ALL {
        if let Err(error) = program.build_info(device, info) {
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{info:?}: {error}");
        }
    }
    for &info in ProgramInfo::ALL {
        if let Err(error) = program.info(info) {
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{info:?}: {error}");
        }
    }
    assert!(matches!(
        program.build_info(device, ProgramBuildInfo::BuildStatus).unwrap(),
        ProgramBuildInfoResult::BuildStatus(ProgramBuildStatus::Success)
    ));
    assert_eq!(program.info(ProgramInfo::Source).unwrap().to_string(), STORE);
    assert_eq!(program.devices().unwrap(), [*device]);
    assert!(program.to_string().contains(STORE));
}

#[test]
fn once_the_builder_orders_its_pieces() {
    let folder = tempdir().unwrap();
    let file = write(&folder, "file.cl", "int third;");
    let mut builder = ProgramBuilder::new();
    assert!(builder.get_device_spec().is_none());
    builder
        .source("int fourth;")
        .source_file(&file)
        .src_file(&file)
        .bo(BuildOpt::include_def("FIRST", "1".into()))
        .bo(BuildOpt::IncludeRawEof("int fifth;".into()))
        .bo(BuildOpt::IncludeRaw("int second;".into()))
        .bo(BuildOpt::cmplr_def("A", -1))
        .bo(BuildOpt::CmplrInclDir { path: "include".into() })
        .bo(BuildOpt::CmplrOther("-w".into()))
        .devices(DeviceSpecifier::First);

    assert!(matches!(builder.get_device_spec(), Some(DeviceSpecifier::First)));
    assert_eq!(builder.get_compiler_options().unwrap().as_c_str(), c"-D A=-1 -I include -w");
    let strings = builder.get_src_strings().unwrap();
    let lines = strings.iter().flat_map(|string| string.to_str().unwrap().lines());
    let code: Vec<_> = lines.filter(|it| !it.is_empty() && !it.starts_with("#line")).collect();
    assert_eq!(code, ["#define FIRST 1", "int second;", "int third;", "int fourth;", "int fifth;"]);
}
