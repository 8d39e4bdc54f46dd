//! Libraries that the environment or the program names.

use ocl_dyn::ffi::*;
use ocl_dyn::loading::*;
use testkit::fake_library;

use crate::raw::platform_names;
use crate::{ABSENT, assert_attempts, child, joined, unrelated_library};

#[test]
fn once_the_first_of_a_list_that_works_is_used() {
    let list = joined([
        "libabsent.so".as_ref(),
        &*unrelated_library(),
        &fake_library(),
        "libOpenCL.so.1".as_ref(),
    ]);
    let outcome = child().env("OCL_DYN_LIBRARY", list).run(|| {
        assert_eq!(platform_names(), ["Fake platform"]);
        assert_attempts(&[
            &["libabsent.so (from OCL_DYN_LIBRARY): ", ABSENT],
            &["libunrelated.so", "has no clGetPlatformIDs"],
            &["fake_opencl", "loaded"],
        ]);
    });
    outcome.assert_success();
}

#[test]
fn once_a_named_library_that_fails_is_not_replaced_by_another() {
    let outcome = child().env("OCL_DYN_LIBRARY", "libabsent.so").run(|| {
        assert!(library().unwrap_err().to_string().contains("correct the name or remove it"));
        assert_attempts(&[&["libabsent.so"]]);
    });
    outcome.assert_success();
}

#[test]
fn once_an_empty_variable_names_nothing() {
    let outcome = child().env("OCL_DYN_LIBRARY", "").run(|| {
        assert_eq!(attempts()[0].origin(), &Origin::System);
    });
    outcome.assert_success();
}

#[test]
fn once_a_call_overrides_the_variable_but_only_before_first_use() {
    let outcome = child().env("OCL_DYN_LIBRARY", "libOpenCL.so.1").run(|| {
        // SAFETY: the fake driver implements OpenCL.
        let name = || unsafe { set_library([fake_library()]) };
        assert_eq!(name(), Ok(()));
        assert_eq!(platform_names(), ["Fake platform"]);
        assert_eq!(attempts()[0].origin(), &Origin::Program);
        assert_eq!(name(), Err(SetupError::AlreadyLoaded));
    });
    outcome.assert_success();
}

#[test]
fn once_names_that_can_be_no_library_are_errors() {
    for names in [&[][..], &[""], &["lib\0OpenCL.so"]] {
        let outcome = child().run(|| {
            // SAFETY: none of them opens.
            unsafe { set_library(names) }.unwrap();
            let error = library().unwrap_err();
            assert_eq!(error.attempts().len(), names.len().max(1), "{error}");
        });
        outcome.assert_success();
    }
}

/// As the system's libraries on macOS are.
#[test]
#[cfg(unix)]
fn once_a_library_that_is_no_file_loads() {
    use std::{env, fs};

    let folder = tempfile::TempDir::new().unwrap();
    let outcome = child().env("OCL_DYN_LIBRARY", folder.path().join("libcached.so")).run(|| {
        let path = env::var_os("OCL_DYN_LIBRARY").unwrap();
        fs::copy(fake_library(), &path).unwrap();
        // SAFETY: the fake driver runs nothing when it is opened.
        let _cached = unsafe { libloading::Library::new(&path) }.unwrap();
        fs::remove_file(&path).unwrap();
        assert_eq!(platform_names(), ["Fake platform"]);
    });
    outcome.assert_success();
}

#[test]
fn once_a_table_takes_the_place_of_a_library() {
    extern "system" fn finish(_: cl_command_queue) -> cl_int {
        -77
    }
    let outcome = child().run(|| {
        let mut table = Dispatch::EMPTY;
        table.clFinish = Some(finish);
        // SAFETY: the one function ignores its argument, and the others are absent.
        unsafe {
            set_table(table).unwrap();
            assert_eq!(clFinish(std::ptr::null_mut()), -77);
            assert_eq!(clFlush(std::ptr::null_mut()), CL_DYN_FUNCTION_MISSING);
        }
        assert_eq!(
            library().map(|library| (library.source(), library.version())),
            Ok((Source::Table, None))
        );
    });
    outcome.assert_success();
}

#[test]
#[cfg(unix)]
fn once_a_library_that_gives_its_functions_by_name_is_enabled_first() {
    let source = "#include <dlfcn.h>
        #include <stdlib.h>
        static void *driver;
        void enableOpenCL(void) { driver = dlopen(getenv(\"BEHIND\"), RTLD_NOW); }
        void *loadOpenCLPointer(const char *name) { return driver ? dlsym(driver, name) : 0; }";
    let library = testkit::compile_c_library("libOpenCL-pixel.so", source, &[]);
    let child = child().env("OCL_DYN_LIBRARY", library).env("BEHIND", fake_library());
    child.run(|| assert_eq!(platform_names(), ["Fake platform"])).assert_success();
}
