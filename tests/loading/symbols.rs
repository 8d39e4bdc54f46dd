//! Absent functions, and extension functions.

use std::ptr::null_mut;

use ocl_dyn::ffi::*;
use ocl_dyn::loading::*;
use testkit::{Config, Platform, on_fake};

use crate::raw::platforms;
use crate::{child, small_driver};

#[test]
fn fake_library_with_only_1_1_symbols_loads_and_says_what_it_lacks() {
    on_fake(Config::new().version("1.1").omit_after("1.1"), |_| {
        let library = library().unwrap();
        assert_eq!(library.version(), Some((1, 1)));
        assert!(library.has(Function::clCreateSubBuffer) && !library.has(Function::clCreateImage));
        let table = library.to_string();
        assert!(table.contains("OpenCL 1.1: 8 of 8\n"), "{table}");
        assert!(
            table.contains("OpenCL 2.2: 0 of 2, without clSetProgramReleaseCallback, "),
            "{table}"
        );
        // SAFETY: the platform was just listed.
        assert_eq!(unsafe { clUnloadPlatformCompiler(platforms()[0]) }, CL_DYN_FUNCTION_MISSING);
    });
}

#[test]
fn fake_library_that_lacks_one_function_has_the_version_before_it() {
    on_fake(Config::new().omit(&["clCloneKernel"]), |_| {
        let library = library().unwrap();
        assert_eq!(library.version(), Some((2, 0)));
        assert!(library.has(Function::clCreateBufferWithProperties));
    });
}

#[test]
fn fake_extension_functions_are_looked_up_for_each_platform() {
    let with_il = Platform::new().extensions("cl_khr_il_program");
    on_fake(Config::new().platform(with_il).platform(Platform::new()), |_| {
        // SAFETY: the platforms were just listed.
        let load = |platform| unsafe { ExtensionFunctions::load(platform) };
        let has_il =
            platforms().into_iter().map(|id| load(id).has(Function::clCreateProgramWithILKHR));
        assert_eq!(has_il.collect::<Vec<_>>(), [true, false]);
        assert!(library().unwrap().has_extension("cl_khr_il_program"));
        assert!(!library().unwrap().has_extension("cl_khr_il"));
    });
}

#[test]
fn fake_1_1_driver_under_a_new_loader_is_not_asked_through_its_null_slot() {
    on_fake(Config::new().version("1.1").through_loader(true), |fake| {
        assert!(library().unwrap().has(Function::clGetExtensionFunctionAddressForPlatform));
        // SAFETY: the platform was just listed.
        let extensions = unsafe { ExtensionFunctions::load(platforms()[0]) };
        assert!(extensions.clHostMemAllocINTEL.is_none());
        assert_eq!(fake.count("clGetExtensionFunctionAddressForPlatform"), 0);
    });
}

#[test]
fn once_an_extension_function_comes_from_the_look_up_and_never_from_a_symbol() {
    let outcome = child().env("OCL_DYN_LIBRARY", small_driver(&[])).run(|| {
        // SAFETY: the platform was just listed, and its function ignores the arguments.
        unsafe {
            let extensions = ExtensionFunctions::load(platforms()[0]);
            assert_eq!(extensions.clSetContentSizeBufferPoCL.unwrap()(null_mut(), null_mut()), 77);
            assert!(extensions.clTerminateContextKHR.is_none());
        }
    });
    outcome.assert_success();
}
