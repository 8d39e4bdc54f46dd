//! Which SPIR-V reaches a driver, and through which function.

use fake_driver::{Config, Device, Fake};
use ocl_dyn::ErrorKind::{InvalidInput, OutOfMemory, Unsupported};
use ocl_dyn::IlRoute::{Lowered, Native};
use ocl_dyn::Program;
use ocl_dyn::ffi::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_VALUE, CL_OUT_OF_HOST_MEMORY};
use testkit::{TargetEnv, assemble_for, assemble_to_run, on_fake};

use crate::spirv::{CHOOSE, choosing};
use crate::{assert_error, new_context};

/// How often the core function, the extension's and `clCreateProgramWithSource` were called.
fn creations(fake: &Fake) -> [usize; 3] {
    ["IL", "ILKHR", "Source"].map(|with| fake.count(&format!("clCreateProgramWith{with}")))
}

#[test]
fn the_entry_point_follows_the_version_and_the_device() {
    let with_khr = |version| Config::new().version(version).extensions("cl_khr_il_program");
    for (config, expected) in [
        (with_khr("1.2"), [0, 1, 0]),
        (with_khr("2.0"), [0, 1, 0]),
        (with_khr("2.1"), [1, 0, 0]),
        (with_khr("1.2").omit(&["clCreateProgramWithILKHR"]), [0, 0, 1]),
        (Config::new().version("1.1"), [0, 0, 1]),
        (Config::new().devices([Device::minimal()]), [0, 0, 1]),
    ] {
        on_fake(config, |fake| {
            let route = choosing().build(&new_context()).unwrap().il_route();
            assert_eq!(creations(fake), expected);
            assert_eq!(route, Some(if expected[2] == 1 { Lowered } else { Native }));
            fake.assert_clean();
        });
    }
}

#[test]
fn what_the_driver_lacks_is_lowered_unless_the_route_is_forced() {
    on_fake(Config::new().version("2.1"), |fake| {
        let context = new_context();
        let newer = Program::builder()
            .il(assemble_for(TargetEnv::Universal_1_3, &testkit::with_own_addresses(CHOOSE)))
            .clone();
        let specialized = choosing().spec_constant(1, 0).clone();
        for (mut builder, lack) in [(newer, "SPIR-V 1.3"), (specialized, "OpenCL 2.2")] {
            assert_eq!(builder.build(&context).unwrap().il_route(), Some(Lowered));
            assert_error(builder.il_route(Native).build(&context), Unsupported, &[lack]);
        }
        assert_eq!(creations(fake), [0, 0, 2]);
    });
}

#[test]
fn a_module_that_the_driver_turns_down_is_lowered() {
    on_fake(Config::new(), |fake| {
        let context = new_context();
        for (call, status) in [
            ("clCreateProgramWithIL", CL_INVALID_VALUE),
            ("clBuildProgram", CL_BUILD_PROGRAM_FAILURE),
        ] {
            fake.fail_once(call, status);
            assert_eq!(choosing().build(&context).unwrap().il_route(), Some(Lowered));
            fake.fail_once(call, status);
            assert!(choosing().il_route(Native).build(&context).is_err());
        }
        fake.fail_once("clBuildProgram", CL_OUT_OF_HOST_MEMORY);
        assert_error(choosing().build(&context), OutOfMemory, &[]);
    });
}

#[test]
fn bad_input_never_reaches_the_driver() {
    on_fake(Config::new(), |fake| {
        let (context, module) = (new_context(), assemble_to_run(CHOOSE));
        let refused = |bytes: &[u8], words: &[&str]| {
            assert_error(Program::builder().il(bytes).build(&context), InvalidInput, words);
        };
        (0..module.len()).for_each(|length| refused(&module[..length], &[]));
        let changed = |from, to| assemble_to_run(&CHOOSE.replace(from, to));
        refused(&changed("OpStore %out %value", "OpStore %out %undefined"), &["invalid SPIR-V"]);
        refused(&changed("Physical64", "Logical"), &["Logical"]);
        let other = CHOOSE.replace("Physical64", &format!("Physical{}", 96 - usize::BITS));
        let remedy = if usize::BITS == 64 { "spir64" } else { "spir" };
        refused(&testkit::assemble(&other), &["32-bit", "64-bit", remedy]);
        refused(
            &assemble_to_run("OpCapability Shader\nOpMemoryModel Logical GLSL450"),
            &["Vulkan"],
        );
        refused(CHOOSE.as_bytes(), &["assembly text"]);
        refused(b"BC\xc0\xde\x35\x14\0\0", &["LLVM bitcode"]);
        refused(crate::STORE.as_bytes(), &["OpenCL C source"]);

        for route in [Native, Lowered] {
            let mut builder = choosing();
            builder.il_route(route);
            let unknown = builder.clone().spec_constant(4, 1).build(&context);
            assert_error(unknown, InvalidInput, &["constant 4", "[1, 2, 3]"]);
            let mistyped = builder.clone().spec_constant(1, 1.0f32).build(&context);
            assert_error(mistyped, InvalidInput, &["constant 1", "int", "f32"]);
            let twice = builder.il(&module).build(&context).unwrap_err();
            assert!(twice.to_string().contains("two modules have a kernel \"float\""), "{twice}");
        }
        let unused = Program::builder().spec_constant(1, 1).build(&context);
        assert_error(unused, InvalidInput, &["no SPIR-V module"]);
        assert_eq!(creations(fake), [0, 0, 0]);
    });
}
