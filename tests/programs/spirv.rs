//! SPIR-V on real drivers, by both routes.

use std::ffi::CString;

use ocl_dyn::ErrorKind::{InvalidInput, Unsupported};
use ocl_dyn::IlRoute::{self, Lowered, Native};
use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::{KernelParamKind, Program};
use testkit::{assemble_to_run, compile_to_spirv, compile_to_spirv_with, require};

use crate::{assert_error, context, run};

/// Stores specialization constant 1, or constant 2 when constant 3 is true. The kernel's name
/// means something else in OpenCL C, and its parameter is decorated through a group.
pub const CHOOSE: &str = r#"
    OpCapability Addresses
    OpCapability Kernel
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %kernel "float"
    OpName %out "out"
    OpDecorate %first SpecId 1
    OpDecorate %second SpecId 2
    OpDecorate %flag SpecId 3
    OpDecorate %group Alignment 4
    %group = OpDecorationGroup
    OpGroupDecorate %group %out
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 0
    %pointer = OpTypePointer CrossWorkgroup %int
    %signature = OpTypeFunction %void %pointer
    %first = OpSpecConstant %int 42
    %second = OpSpecConstant %int 7
    %flag = OpSpecConstantFalse %bool
    %kernel = OpFunction %void None %signature
    %out = OpFunctionParameter %pointer
    %entry = OpLabel
    %value = OpSelect %int %flag %second %first
    OpStore %out %value
    OpReturn
    OpFunctionEnd"#;

/// The routes that the device has, its default first.
pub fn routes() -> &'static [IlRoute] {
    if context().devices()[0].supports_il() { &[Native, Lowered] } else { &[Lowered] }
}

pub fn choosing() -> ProgramBuilder<'static> {
    Program::builder().il(assemble_to_run(CHOOSE)).clone()
}

#[test]
fn a_module_takes_the_native_route_where_there_is_one() {
    let program = Program::with_il(&assemble_to_run(CHOOSE), None, &CString::default(), context());
    let program = program.unwrap();
    assert_eq!(program.il_route(), Some(routes()[0]));
    assert_eq!(run(&program, "float"), 42);
    if !routes().contains(&Native) {
        let forced = choosing().il_route(Native).build(context());
        assert_error(forced, Unsupported, &["takes no SPIR-V"]);
    }
}

#[test]
fn both_routes_have_the_same_names_signatures_and_results() {
    let swapped: Vec<u8> =
        assemble_to_run(CHOOSE).chunks(4).flat_map(|w| [w[3], w[2], w[1], w[0]]).collect();
    for &route in routes() {
        let built = Program::builder().il(&swapped).il_route(route).build(context()).unwrap();
        let saved = built.to_container().unwrap();
        let loaded = Program::builder().container(saved).build(context()).unwrap();
        for program in [built, loaded] {
            assert_eq!(program.il_route(), Some(route));
            assert_eq!(program.kernel_names().unwrap(), ["float"]);
            let signature = program.signature("float").unwrap();
            let [out] = &signature.params[..] else { panic!("{signature:?}") };
            let pointee = ocl_dyn::core::DataType::parse("uint");
            assert_eq!(out.kind, KernelParamKind::Global { pointee, read_only: false });
            assert_eq!(out.name.as_deref(), Some("out"));
            assert_eq!(run(&program, "float"), 42, "{route:?}");
        }
    }
}

#[test]
fn specialization_constants_take_effect() {
    let mut builder = choosing();
    builder.spec_constant(2, -5).spec_constant(3, true);
    assert_eq!(run(&builder.build(context()).unwrap(), "float"), -5);
    builder.spec_constant(3, false).spec_constant(1, 9u32).il_route(Lowered);
    assert_eq!(run(&builder.build(context()).unwrap(), "float"), 9);
}

#[test]
fn modules_link() {
    let caller = "int answer(int); kernel void store(global int *out) { *out = answer(2); }";
    let [caller, callee] = [caller, "int answer(int x) { return 40 + x; }"].map(compile_to_spirv);
    for &route in routes() {
        let mut builder = Program::builder();
        builder.il(&caller).il_route(route);
        let error = builder.build(context()).unwrap_err();
        assert!(error.to_string().contains("answer"), "{route:?}: {error}");
        let program = builder.il(&callee).build(context()).unwrap();
        assert_eq!(run(&program, "store"), 42, "{route:?}");
    }
}

#[test]
fn options_for_source_do_not_reach_a_lowered_module() {
    let mut builder = choosing();
    builder.il_route(Lowered).cmplr_opt("-D kernel=broken -Dvoid=broken -cl-mad-enable");
    let program = builder.build(context()).unwrap();
    let options = program.build_options(context().devices()[0]).unwrap();
    assert!(options.contains("-cl-mad-enable") && !options.contains("broken"), "{options}");
}

#[test]
fn a_module_of_the_other_width_is_refused_with_the_remedy() {
    let [other, remedy] = if usize::BITS == 64 {
        ["--target=spir", "`spir64`"]
    } else {
        ["--target=spir64", "`spir`"]
    };
    let module = compile_to_spirv_with("kernel void k(void) {}", &[other], &[]);
    let result = Program::builder().il(module).build(context());
    assert_error(result, InvalidInput, &["32-bit", "64-bit", remedy]);
}

#[test]
fn a_module_that_uses_images_builds_by_each_route() {
    let module = compile_to_spirv(
        "kernel void copy(write_only image2d_t to, read_only image2d_t from, sampler_t sampler) {
            write_imagef(to, (int2)(0), read_imagef(from, sampler, (int2)(0)));
        }",
    );
    for &route in routes() {
        let program = Program::builder().il(&module).il_route(route).build(context()).unwrap();
        assert_eq!(program.kernel_names().unwrap(), ["copy"]);
    }
}

#[test]
fn a_lowered_pointer_at_program_scope_starts_with_its_address() {
    let features = context().devices()[0].opencl_c_features().unwrap_or_default();
    let offered = features.iter().any(|it| it.name == "__opencl_c_program_scope_global_variables");
    require!(offered, "program-scope variables", since "3.0", Pocl | Rusticl | Oclgrind | Nvidia: "has none");

    for space in ["global", "generic"] {
        let source = format!(
            "global int slots[4] = {{10, 11, 12, 13}};
            {space} int *global cursor = &slots[3];
            kernel void back(global int *out) {{ *out = cursor-- - slots; }}"
        );
        let module = compile_to_spirv_with(&source, &["-cl-std=CL2.0"], &[]);
        let program = Program::builder().il(module).il_route(Lowered).build(context()).unwrap();
        assert_eq!([run(&program, "back"), run(&program, "back")], [3, 2], "{source}");
    }
}
