//! The search when no library is named.

use std::ptr::{null, null_mut};
use std::sync::Barrier;
use std::thread;

use ocl_dyn::ffi::*;
use ocl_dyn::loading::*;
use testkit::{fake_library, scratch};

use crate::raw::{platform_names, platforms};
use crate::*;

#[test]
fn once_with_no_library_the_error_has_each_name_and_calls_fail() {
    let folder = usual_names(&[]);
    let child = child_with_path(&folder).env("OCL_ICD_VENDORS", scratch("no-vendors"));
    let outcome = child.run(|| {
        assert!(!has_platform());
        assert_attempts_without_loader(&[&[
            "no-vendors (from OCL_ICD_VENDORS): holds no .icd file",
        ]]);
        let message = library().unwrap_err().to_string();
        assert!(attempts().iter().all(|attempt| message.contains(&attempt.to_string())));
        assert!(message.contains("install") && !message.contains('\n'), "{message}");

        let mut status = 0;
        // SAFETY: no call reaches a driver.
        unsafe {
            assert_eq!(clFinish(null_mut()), CL_DYN_FUNCTION_MISSING);
            assert!(clCreateContext(null(), 0, null(), None, null_mut(), &mut status).is_null());
            assert!(clCreateUserEvent(null_mut(), null_mut()).is_null());
            clSVMFree(null_mut(), null_mut());
        }
        assert_eq!(status, CL_DYN_FUNCTION_MISSING);
    });
    outcome.assert_success();
}

#[test]
fn once_any_one_of_the_usual_names_is_enough() {
    for (tried, name) in (1..).zip(USUAL_NAMES) {
        let folder = usual_names(&[(name, &fake_library())]);
        let outcome = child_with_path(&folder).run(|| {
            assert_eq!(platform_names(), ["Fake platform"]);
            let library = library().unwrap();
            assert!(library.name().to_lowercase().ends_with(&name.to_lowercase()), "{library}");
            assert_eq!((library.source(), attempts().len()), (Source::Opened, tried));
        });
        outcome.assert_success();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn once_a_candidate_that_is_not_opencl_or_lacks_a_dependency_is_passed_over() {
    let needed = compile_c_library("libneeded.so", "int needed;", &["-Wl,-soname,libgone.so.7"]);
    let source = "extern int needed; int clGetPlatformIDs(void) { return needed; }";
    let incomplete = compile_c_library("libincomplete.so", source, &[needed.to_str().unwrap()]);
    let folder = usual_names(&[
        ("libOpenCL.so.1", &unrelated_library()),
        ("libOpenCL.so", &incomplete),
        ("libOpenCL.so.2", &fake_library()),
    ]);
    let outcome = child_with_path(&folder).run(|| {
        assert_attempts(&[&["has no clGetPlatformIDs"], &["libgone.so.7"], &["loaded"]]);
        assert_eq!(platform_names(), ["Fake platform"]);
    });
    outcome.assert_success();
}

#[test]
#[cfg(target_os = "linux")]
fn once_a_preloaded_library_is_the_one_used() {
    let outcome = child().env("LD_PRELOAD", fake_library()).run(|| {
        assert_eq!(platform_names(), ["Fake platform"]);
        assert_eq!(library().unwrap().source(), Source::Process);
        assert_attempts(&[&["libfake_opencl.so (already in the process): loaded"]]);
    });
    outcome.assert_success();
}

#[test]
fn once_nothing_is_opened_before_first_use_and_threads_agree() {
    let outcome = child().env("OCL_DYN_LIBRARY", fake_library()).run(|| {
        #[cfg(unix)]
        let is_open = || fs::read_to_string("/proc/self/maps").unwrap().contains("fake_opencl");
        #[cfg(windows)]
        let is_open =
            || libloading::os::windows::Library::open_already_loaded("fake_opencl").is_ok();
        assert!(!is_open());
        let start = Barrier::new(16);
        let first_call = || {
            start.wait();
            platforms().into_iter().map(|id| id as usize).collect::<Vec<_>>()
        };
        let lists: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = (0..16).map(|_| scope.spawn(first_call)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert!(lists.iter().all(|list| list.len() == 1 && *list == lists[0]), "{lists:?}");
        assert!(is_open() && attempts().len() == 1);
    });
    outcome.assert_success();
}
