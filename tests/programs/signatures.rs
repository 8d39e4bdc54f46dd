//! Signatures from a driver's argument info.

use ocl_dyn::KernelParamKind::{Global, Image, Local, Sampler, Value};
use ocl_dyn::Program;
use ocl_dyn::core::DataType;
use ocl_dyn::ffi::Function;
use testkit::require;

use crate::{context, run, storing};

const SOURCE: &str = "
    typedef struct { int x; float y; } int_and_float;
    typedef struct { float x; } not_an_image2d_t;
    kernel void one(int unused) {}
    kernel void every(
        global float4 *to, global const unsigned int *from, constant short *table, local int *tile,
        ulong count, float3 point, int_and_float pair, global not_an_image2d_t *items,
        read_only image2d_t source, write_only image2d_t target, sampler_t sampler
    ) {
        write_imagef(target, (int2)(0), read_imagef(source, sampler, (int2)(0)));
    }";

#[test]
fn every_kind_of_parameter_is_described() {
    let program = Program::builder().src(SOURCE).build(context()).unwrap();
    let mut names = program.kernel_names().unwrap();
    names.sort();
    assert_eq!(names, ["every", "one"]);
    require!(context().supports(Function::clGetKernelArgInfo), "argument info", since "1.2");
    assert_eq!(program.signature("absent"), None);

    let ty = DataType::parse;
    let signature = program.signature("every").unwrap();
    let params = signature.params.iter().map(|it| (it.name.as_deref().unwrap(), it.kind));
    let expected = [
        ("to", Global { pointee: ty("float4"), read_only: false }),
        ("from", Global { pointee: ty("uint"), read_only: true }),
        ("table", Global { pointee: ty("short"), read_only: true }),
        ("tile", Local { pointee: ty("int") }),
        ("count", Value { ty: ty("ulong"), size: Some(8) }),
        ("point", Value { ty: ty("float3"), size: Some(16) }),
        ("pair", Value { ty: None, size: Some(8) }),
        ("items", Global { pointee: None, read_only: false }),
        ("source", Image { read_only: true }),
        ("target", Image { read_only: false }),
        ("sampler", Sampler),
    ];
    assert_eq!(params.collect::<Vec<_>>(), expected);
    let shown = signature.to_string();
    for part in [
        "kernel void every(global float4* to, global const uint* from, constant short* table, ",
        "local int* tile, ulong count, ",
        "read_only image2d_t source, write_only image2d_t target, sampler_t sampler)",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn a_kernel_may_have_no_parameters() {
    let program = storing(7).src("kernel void none(void) {}").build(context()).unwrap();
    assert_eq!(run(&program, "store"), 7);
    require!(context().supports(Function::clGetKernelArgInfo), "argument info", since "1.2");
    assert_eq!(program.signature("none").unwrap().params, []);
    assert_eq!(program.signature("store").unwrap().params.len(), 1);

    let source = "typedef float real; kernel void none() {} kernel void scale(real by) {}";
    let program = ocl_dyn::Program::builder().src(source).build(context()).unwrap();
    let wrong = ocl_dyn::Kernel::builder().program(&program).name("scale").arg(1i32).build();
    crate::assert_error(wrong, ocl_dyn::ErrorKind::InvalidInput, &["real by"]);
}
