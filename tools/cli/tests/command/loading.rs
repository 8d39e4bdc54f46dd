//! Machines with no library, no driver, or broken drivers.

use std::{env, fs};

use crate::tool;

/// `doctor` with the driver under test and these other `.icd` files.
fn doctor_with(files: &[(&str, &str)]) -> crate::Tool {
    let vendors = env::var("OCL_ICD_VENDORS").unwrap_or("/etc/OpenCL/vendors".into());
    let mut tool = tool("doctor --timeout 200").env("OCL_ICD_VENDORS", "vendors/");
    for (index, file) in fs::read_dir(vendors).unwrap().enumerate() {
        let library = fs::read(file.unwrap().path()).unwrap();
        tool = tool.file(&format!("vendors/real{index}.icd"), library);
    }
    files.iter().fold(tool, |tool, (name, text)| tool.file(&format!("vendors/{name}"), text))
}

#[test]
fn once_with_no_library_it_says_what_was_tried() {
    let ran = tool("doctor").env("OCL_DYN_LIBRARY", "libabsent.so").exits(3);
    ran.prints(&[
        "FAIL  libabsent.so",
        if cfg!(windows) { "os error 126" } else { "No such file" },
        "unset OCL_DYN_LIBRARY",
    ]);
}

#[test]
fn once_with_no_driver_it_says_what_to_install() {
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    let ran = tool("doctor").env("OCL_ICD_VENDORS", "./").exits(3);
    ran.prints(&["holds no .icd file", "To compute on the processor", "not available"]);
    assert!(ran.stdout.to_lowercase().contains("pocl"));
}

#[test]
fn once_broken_entries_and_layers_are_warnings_with_their_reasons() {
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    let files = [("gone.icd", "libgone.so"), ("blank.icd", ""), ("other.icd", "libm.so.6")];
    doctor_with(&files).env("OPENCL_LAYERS", "libc.so.6:/usr:libnolayer.so").exits(0).prints(&[
        "warn  vendors/gone.icd",
        "libgone.so: cannot open",
        "names no library",
        "libm.so.6: has no clGetExtensionFunctionAddress",
        "libc.so.6 (from OPENCL_LAYERS): not loaded\n",
        "/usr (from OPENCL_LAYERS): not loaded\n",
        "libnolayer.so (from OPENCL_LAYERS): not loaded\n",
        "needs the full path",
        "OpenCL works",
    ]);
}

/// As CUDA's loader does not.
#[test]
fn fake_library_that_does_not_read_opencl_layers_is_named_as_the_cause() {
    let ran = tool("doctor").on_fake().env("OPENCL_LAYERS", "libnolayer.so").exits(1);
    ran.prints(&["not loaded, since the library in use takes no layers"]);
    assert_eq!(ran.stdout.contains("LD_PRELOAD"), cfg!(target_os = "linux"));
}

#[test]
fn once_a_driver_that_crashes_the_listing_is_named_and_the_others_are_tested() {
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    let library = testkit::fake_library();
    let doctor = doctor_with(&[("crashing.icd", library.to_str().unwrap())]);
    doctor.env("FAKE_DRIVER_ABORT", "clGetDeviceIDs").exits(1).prints(&[
        "FAIL  vendors/crashing.icd",
        "crashed while listing the devices of Fake platform: signal: 6",
        "): ran the test kernel",
        "Update or remove vendors/crashing.icd",
        "set OCL_DYN_LIBRARY=vendors/real",
    ]);
}

#[test]
fn once_with_nothing_to_load_the_exit_code_is_3() {
    let absent = tool("devices --json").env("OCL_DYN_LIBRARY", "libabsent.so").exits(3);
    assert_eq!(
        absent.complains(&["libabsent.so", "doctor"]).json()["error"]["kind"],
        "unavailable"
    );
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    tool("devices").env("OCL_ICD_VENDORS", "./").exits(3).complains(&["no OpenCL platform"]);
}
