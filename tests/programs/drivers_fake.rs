//! Odd answers, old versions and failures, which real drivers do not give on request.

use fake_driver::{Config, Device, Platform};
use ocl_dyn::ErrorKind::{Build, Driver, InvalidInput, Unsupported};
use ocl_dyn::builders::DeviceSpecifier;
use ocl_dyn::ffi::{
    CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_TYPE_NAME,
    CL_OUT_OF_HOST_MEMORY, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG,
};
use ocl_dyn::{Context, Program, Result};
use testkit::on_fake;

use crate::{assert_error, new_context, storing};

#[test]
fn a_log_with_nul_and_bad_utf8_keeps_all_its_text() {
    on_fake(Config::new(), |fake| {
        fake.answer("clGetProgramBuildInfo", CL_PROGRAM_BUILD_LOG, b"first\0second \xff third\0");
        let result = Program::builder().src("#error").build(&new_context());
        assert_error(result, Build, &["first\nsecond \u{fffd} third"]);
        fake.answer("clGetProgramBuildInfo", CL_PROGRAM_BUILD_LOG, [0u8; 0]);
        let result = Program::builder().src("#error").build(&new_context());
        assert_error(result, Build, &["CL_BUILD_PROGRAM_FAILURE", "no log"]);
        let result = Program::builder().src("#error\nint\u{a0}x;").build(&new_context());
        assert_error(result, Build, &["no-break space"]);
        fake.assert_clean();
    });
}

#[test]
fn impossible_binary_sizes_are_errors() {
    on_fake(Config::new(), |fake| {
        let program = storing(1).build(&new_context()).unwrap();
        for sizes in [&[][..], &[8, 8], &[usize::MAX]] {
            fake.answer("clGetProgramInfo", CL_PROGRAM_BINARY_SIZES, sizes);
            assert_error(program.binaries(), Driver, &["clGetProgramInfo"]);
        }
    });
}

#[test]
fn binaries_are_paired_with_their_devices() {
    let devices = [Device::new().name("First"), Device::new().name("Second")];
    on_fake(Config::new().devices(devices), |_| {
        let context = Context::builder().devices(DeviceSpecifier::All).build().unwrap();
        let [first, second] = context.devices()[..] else { panic!("two devices") };
        let program = storing(1).devices(second).build(&context).unwrap();
        let binaries = program.binaries().unwrap();
        assert_eq!(binaries.iter().map(|pair| pair.0).collect::<Vec<_>>(), [second]);

        let narrow = Context::builder().devices(first).build().unwrap();
        let result = storing(1).devices(second).build(&narrow);
        assert_error(result, InvalidInput, &["\"Second\" is not in the context"]);
    });
}

#[test]
fn opencl_1_1_builds_and_refuses_what_came_later() {
    on_fake(Config::new().version("1.1"), |fake| {
        let context = new_context();
        let program = storing(1).build(&context).unwrap();
        assert_eq!(fake.programs()[0].0, "-D VALUE=1");
        assert_eq!(program.signature("store"), None);
        assert_eq!(program.kernel_names().unwrap(), ["store"]);
        Program::builder().container(program.to_container().unwrap()).build(&context).unwrap();

        assert_error(storing(1).compile(&context), Unsupported, &["clCompileProgram", "1.2"]);
        storing(1).header("a.h", "").src("#include <a.h>").build(&context).unwrap();
        let built_in = Program::builder().built_in_kernel("built_in").build(&context);
        assert_error(built_in, Unsupported, &["clCreateProgramWithBuiltInKernels"]);
    });
}

#[test]
fn built_in_kernels_are_checked_by_name_and_built_only_for_pocl() {
    for (platform, builds) in [("Any other", 0), ("Portable Computing Language", 1)] {
        on_fake(Config::new().platform(Platform::new().name(platform)), |fake| {
            let build = |name| Program::builder().built_in_kernel(name).build(&new_context());
            assert_eq!(build("built_in").unwrap().kernel_names().unwrap(), ["built_in"]);
            assert_eq!(fake.count("clBuildProgram"), builds);
            assert_error(build("built"), Unsupported, &["\"built\"", "\"built_in\""]);
        });
    }
}

#[test]
fn a_failure_of_any_call_leaks_nothing() {
    fn work(context: &Context) -> Result<Program> {
        let library = storing(1).header("a.h", "").build_library(context)?;
        let program = Program::builder().link_with(&library).build(context)?;
        Program::builder().container(program.to_container()?).build(context)
    }
    on_fake(Config::new(), |fake| {
        let context = new_context();
        work(&context).unwrap();
        let (before, mut errors) = (fake.live(), 0);
        for n in 1.. {
            fake.fail_nth(n, CL_OUT_OF_HOST_MEMORY);
            errors += usize::from(work(&context).is_err());
            let failed = fake.heal();
            assert_eq!(fake.live(), before, "after {failed:?} failed");
            if failed.is_empty() {
                break;
            }
        }
        assert!(errors >= 10, "only {errors} failures were reported");
    });
}

#[test]
fn argument_info_that_was_made_up_for_a_binary_is_no_signature() {
    on_fake(Config::new(), |fake| {
        fake.answer("clGetKernelArgInfo", CL_KERNEL_ARG_TYPE_NAME, "__opaque_ptr;8");
        fake.answer(
            "clGetKernelArgInfo",
            CL_KERNEL_ARG_ADDRESS_QUALIFIER,
            CL_KERNEL_ARG_ADDRESS_PRIVATE,
        );
        let program = storing(1).build(&new_context()).unwrap();
        assert_eq!(program.signature("store"), None);
        crate::run(&program, "store");
    });
}

#[test]
fn the_compiler_runs_again_only_for_a_type_that_needs_it() {
    on_fake(Config::new(), |fake| {
        storing(1).src("typedef float unused;").build(&new_context()).unwrap().kernels().unwrap();
        assert_eq!(fake.count("clBuildProgram"), 1);
        // The condition hides the kernels from the guess in the first build.
        let source = "#if 1\n kernel void a(real x) {} kernel void b(global item *y) {} \n#endif";
        let program = Program::builder().src(source).build(&new_context()).unwrap();
        fake.reset_calls();
        (0..2).for_each(|_| assert_eq!(program.kernels().unwrap().len(), 2));
        assert_eq!(fake.count("clBuildProgram"), 1);
        assert!(!program.signature("a").unwrap().params[0].is_checked());
    });
}
