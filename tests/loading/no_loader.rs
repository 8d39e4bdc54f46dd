//! Drivers called through their ICD tables.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::ptr::{null, null_mut};

use ocl_dyn::ffi::*;
use ocl_dyn::loading::*;
use tempfile::TempDir;
use testkit::{fake_library, repository, skip};

use crate::raw::{platform_names, platforms, run_a_kernel_on_each_platform};
use crate::*;

fn vendors(files: &[(&str, String)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn line(library: &Path) -> String {
    format!("{}\n", library.display())
}

/// The `.icd` file of a real driver, which is installed if need be.
fn icd_text(driver: &str) -> String {
    let mut script = Command::new(repository().join("scripts/with-driver"));
    let output =
        script.args([driver, "sh", "-c", r#"cat "$OCL_ICD_VENDORS"*.icd"#]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_driver_under_test_runs_a_kernel() {
    testkit::skip_on!(Wine: "cannot open the host's driver itself");
    let folder = usual_names(&[]);
    let mut child = child_with_path(&folder);
    if let Some(vendors) = env::var_os("OCL_ICD_VENDORS") {
        child = child.env("OCL_ICD_VENDORS", vendors);
    }
    let outcome = child.run(|| {
        assert_eq!(library().unwrap().source(), Source::Drivers);
        let context = ocl_dyn::Context::builder().build().unwrap();
        assert!(!context.devices().is_empty());
        if testkit::driver() != testkit::Driver::Unknown {
            run_a_kernel_on_each_platform();
        }
    });
    outcome.assert_success();
}

#[test]
fn once_pocl_and_intel_work_together() {
    if !cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        skip!("the suite has Intel's driver for Linux on x86-64 only");
    }
    let intel = icd_text("intel");
    let hidden = usual_names(&[]);
    let path = joined([hidden.path(), Path::new(intel.trim()).parent().unwrap()]);
    let vendors = vendors(&[("intel.icd", intel), ("pocl.icd", icd_text("pocl"))]);
    let outcome =
        child().env("LD_LIBRARY_PATH", path).env("OCL_ICD_VENDORS", vendors.path()).run(|| {
            assert_eq!(library().unwrap().source(), Source::Drivers);
            assert_eq!(platform_names(), ["Intel(R) OpenCL", "Portable Computing Language"]);
            run_a_kernel_on_each_platform();
            // SAFETY: the platforms were just listed.
            let [intel, pocl] =
                [0, 1].map(|index| unsafe { ExtensionFunctions::load(platforms()[index]) });
            let address = |extensions: ExtensionFunctions| {
                extensions.clCreateCommandBufferKHR.unwrap() as usize
            };
            assert_ne!(address(intel), address(pocl));
        });
    outcome.assert_success();
}

#[test]
fn once_a_broken_driver_does_not_hide_the_others() {
    let small = small_driver(&[]);
    let vendors = vendors(&[
        ("1.icd", "libabsent.so\n".to_owned()),
        ("2.icd", "\n".to_owned()),
        ("3.icd", line(&unrelated_library())),
        ("4.icd", line(&small_driver(&["-DSTATUS=-6"]))),
        ("5.icd", line(&small_driver(&["-DSTATUS=-1001"]))),
        ("6.icd", format!("\u{feff} {} \r\n", small.display())),
        ("7.icd", line(&small)),
        ("8.icd.disabled", line(&fake_library())),
    ]);
    let hidden = usual_names(&[]);
    let outcome = child_with_path(&hidden).env("OCL_ICD_VENDORS", vendors.path()).run(|| {
        assert_eq!(platform_names(), ["Small"]);
        assert_attempts_without_loader(&[
            &["libabsent.so", "1.icd", ABSENT],
            &["2.icd", "names no library"],
            &["3.icd", "has no clGetExtensionFunctionAddress"],
            &["4.icd", "status -6"],
            &["5.icd", "has no platform"],
            &["6.icd", "loaded"],
            &["7.icd", "loaded"],
        ]);
        assert_eq!(probe_drivers(), attempts()[USUAL_NAMES.len()..]);
        let paths = installed_drivers();
        assert!(paths.len() == 7 && paths[6].ends_with("7.icd"), "{paths:?}");
    });
    outcome.assert_success();
}

#[test]
fn once_the_variables_of_both_loaders_are_read() {
    let [first, second] =
        ["-DNAME=\"First\"", "-DNAME=\"Second\""].map(|name| small_driver(&[name]));
    let folder = vendors(&[("second.icd", line(&second))]);
    let hidden = usual_names(&[]);
    for vendors in [folder.path(), &folder.path().join("second.icd"), &second] {
        let child = child_with_path(&hidden)
            .env("OCL_ICD_FILENAMES", &first)
            .env("OCL_ICD_VENDORS", vendors);
        child.run(|| assert_eq!(platform_names(), ["First", "Second"])).assert_success();
    }
}

#[test]
fn once_a_driver_may_be_named_by_its_library_its_file_or_its_folder() {
    let driver = small_driver(&[]);
    let folder = vendors(&[("small.icd", line(&driver))]);
    for name in [&driver, &folder.path().join("small.icd"), folder.path()] {
        let outcome = child().env("OCL_DYN_LIBRARY", name).run(|| {
            assert_eq!(platform_names(), ["Small"]);
            assert_eq!(library().unwrap().source(), Source::Drivers);
        });
        outcome.assert_success();
    }
}

#[test]
fn once_old_and_new_drivers_mix_and_no_missing_slot_is_called() {
    let vendors = vendors(&[
        ("1.icd", line(&small_driver(&[]))),
        ("2.icd", line(&small_driver(&["-DMANAGED", "-DNAME=\"Managed\""]))),
        ("3.icd", line(&fake_library())),
    ]);
    let outcome = child().env("OCL_DYN_LIBRARY", vendors.path()).run(|| {
        assert_eq!(platform_names(), ["Small", "Managed", "Fake platform"]);
        // SAFETY: the platforms were just listed.
        let statuses = platforms().into_iter().map(|id| unsafe { clUnloadPlatformCompiler(id) });
        assert_eq!(
            statuses.collect::<Vec<_>>(),
            [CL_DYN_FUNCTION_MISSING, CL_DYN_FUNCTION_MISSING, CL_SUCCESS]
        );
    });
    outcome.assert_success();
}

#[test]
fn once_calls_that_name_no_driver_are_errors() {
    let vendors = vendors(&[("fake.icd", line(&fake_library()))]);
    let outcome = child().env("OCL_DYN_LIBRARY", vendors.path()).run(|| {
        let mut status = 0;
        let foreign = [CL_CONTEXT_PLATFORM as isize, 0x1234, 0];
        // SAFETY: the specification gives each of these an error status.
        unsafe {
            assert_eq!(clFinish(null_mut()), CL_INVALID_COMMAND_QUEUE);
            assert_eq!(clWaitForEvents(0, null()), CL_INVALID_VALUE);
            assert_eq!(clWaitForEvents(1, &null_mut()), CL_INVALID_EVENT);
            assert_eq!(clGetPlatformIDs(0, null_mut(), null_mut()), CL_INVALID_VALUE);
            assert!(clCreateUserEvent(null_mut(), &mut status).is_null());
            assert_eq!(status, CL_INVALID_CONTEXT);
            clCreateContextFromType(
                foreign.as_ptr(),
                CL_DEVICE_TYPE_ALL,
                None,
                null_mut(),
                &mut status,
            );
            assert_eq!(status, CL_INVALID_PLATFORM);
        }
    });
    outcome.assert_success();
}
