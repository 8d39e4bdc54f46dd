//! The ways to a checked program, and what is refused.
#![forbid(unsafe_code)]

use std::fs;

use ocl_dyn::ErrorKind::{Build, InvalidInput, Unsupported};
use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::{Context, ProQue, Program, ProgramContainer, Queue, Sequence};

use crate::errors::assert_error;
use crate::setup::{SCALE, buffer, checked, fault_of, kernel};

fn with(context: &Context, builder: &ProgramBuilder<'_>) -> ProQue {
    let queue = Queue::new(context, context.devices()[0], None).unwrap();
    ProQue::new(context.clone(), queue, builder.build(context).unwrap(), Some(1))
}

fn assert_scale_is_checked(pro_que: &ProQue) {
    let (x, kernel) = (buffer(pro_que, &[1f32; 2]), kernel(pro_que, "scale"));
    kernel.cmd().global_work_size(2).run_with((&x, 3f32)).unwrap();
    assert_eq!(x.to_vec().unwrap(), [3.0; 2]);
    kernel.cmd().global_work_size(3).run().unwrap();
    assert_eq!(fault_of(x.to_vec()).index, Some(2));
}

#[test]
fn only_the_users_kernels_and_parameters_show() {
    let pro_que = checked(SCALE);
    assert_eq!(pro_que.program().kernel_names().unwrap(), ["scale"]);
    assert_eq!(
        pro_que.program().signature("scale").unwrap().to_string(),
        "kernel void scale(global float* x, float by)"
    );
    let kernel = kernel(&pro_que, "scale");
    assert_eq!(kernel.num_args().unwrap(), 2);
    assert_error(kernel.set_arg(2, 1u64), InvalidInput, &["2"]);
    assert_error(kernel.run(), InvalidInput, &["`scale`"]);
}

#[test]
fn a_kernel_that_is_not_checked_says_how_to_make_it_so() {
    let pro_que = ProQue::builder().src(SCALE).dims(1).build().unwrap();
    let kernel =
        pro_que.kernel_builder("scale").arg(buffer(&pro_que, &[1f32])).arg(1f32).build().unwrap();
    let words = ["`scale`", "ProgramBuilder::checked"];
    assert_error(kernel.run(), InvalidInput, &words);
    assert_error(kernel.run_async(), InvalidInput, &words);
    let mut steps = Sequence::builder(pro_que.queue());
    kernel.cmd().record(&mut steps).unwrap();
    assert_error(steps.build().unwrap().run(), InvalidInput, &words);
}

#[test]
fn a_container_keeps_the_checks_and_gains_none() {
    let pro_que = checked(SCALE);
    let bytes = pro_que.program().to_container().unwrap().to_bytes();
    let container = ProgramContainer::from_bytes(&bytes).unwrap();
    assert_scale_is_checked(&with(
        pro_que.context(),
        Program::builder().container(container).checked(),
    ));

    let plain =
        Program::builder().src(SCALE).build(pro_que.context()).unwrap().to_container().unwrap();
    let result = Program::builder().container(plain).checked().build(pro_que.context());
    assert_error(result, InvalidInput, &["`scale`", "is not checked"]);
}

#[test]
fn the_cache_keeps_checked_and_unchecked_programs_apart() {
    let (context, folder) = (Context::builder().build().unwrap(), tempfile::tempdir().unwrap());
    let mut builder = Program::builder();
    builder.src(SCALE).cache_dir(folder.path()).build(&context).unwrap();
    builder.checked();
    for is_cached in [false, true] {
        let pro_que = with(&context, &builder);
        assert_eq!(pro_que.program().is_from_cache(), is_cached);
        assert_scale_is_checked(&pro_que);
    }
}

#[test]
fn source_gets_its_options_and_its_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("by two.h"), "\u{feff}#define TWICE(x) (2 * (x))\r\n").unwrap();
    let source = "#include <by two.h>\nkernel void k(global int* x) { *x = TWICE(N) + SUM(1, 2) + __OPENCL_C_VERSION__; }";
    let mut builder = Program::builder();
    builder
        .src(source)
        .include_dir(folder.path())
        .cmplr_def("N", 5)
        .cmplr_opt("-DSUM(a,b)=a+b -cl-std=CL2.0");
    let module = builder.to_spirv().unwrap();
    let context = Context::builder().build().unwrap();
    for builder in [builder.checked(), Program::builder().il(module).checked()] {
        let pro_que = with(&context, builder);
        let x = buffer(&pro_que, &[0]);
        kernel(&pro_que, "k").run_with((&x,)).unwrap();
        assert_eq!(x.to_vec().unwrap(), [213]);
    }
}

#[test]
fn a_mistake_or_a_refusal_has_its_line() {
    let context = Context::builder().build().unwrap();
    let build = |source| Program::builder().src_named("k.cl", source).checked().build(&context);
    assert_error(build("kernel void k() {\n  oops;\n}"), Build, &["k.cl:2", "oops"]);
    assert_error(build("kernel void k() { printf(\"%.200d\", 1); }"), Unsupported, &["precision"]);
    build("kernel void k() { printf(\"%d %s\", get_global_id(0), \"a\"); }").unwrap();
    let printing = "kernel void k(constant char* text) {\n  printf(\"%s\", text);\n}";
    assert_error(build(printing), Unsupported, &["printf", "k.cl:2", "\"k\"", "not one literal"]);
}
