//! Every kind of program through `ProQue`, with the same checks of arguments.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{ProQue, Program};

use crate::spirv::routes;
use crate::{assert_error, context};

const SOURCE: &str = include_str!("../../examples/kernels/multiply.cl");
const MODULE: &[u8] = match usize::BITS {
    64 => include_bytes!("../../examples/kernels/multiply.spv"),
    _ => include_bytes!("../../examples/kernels/multiply32.spv"),
};

#[track_caller]
fn assert_multiplies(pro_que: &ProQue) {
    let buffer = |data: &[f32]| pro_que.buffer_builder().copy_host_slice(data).build().unwrap();
    let (a, b, product) = (buffer(&[2.0, -3.0]), buffer(&[21.0, 0.5]), buffer(&[0.0; 2]));
    let kernel = pro_que.kernel_builder("multiply").arg(&a).arg(&b).arg(&product).build().unwrap();
    // SAFETY: each of two work-items touches its own element of buffers of two.
    unsafe { kernel.enq().unwrap() };
    assert_eq!(product.to_vec().unwrap(), [42.0, -1.5]);
}

#[test]
fn source_binaries_and_containers_run() {
    let source = ProQue::builder().src(SOURCE).dims(2).build().unwrap();
    assert_multiplies(&source);
    let (_, binary) = &source.program().binaries().unwrap()[0];
    let container = source.program().to_container().unwrap();
    // SAFETY: the driver gave this binary.
    let mut bare = unsafe { Program::builder().binaries(&[binary]).clone() };
    for builder in [&mut bare, Program::builder().container(container)] {
        assert_multiplies(&ProQue::builder().prog_bldr(builder).dims(2).build().unwrap());
    }
}

#[test]
fn spirv_runs_and_checks_its_arguments_alike_on_both_routes() {
    let mut messages = Vec::new();
    for &route in routes() {
        let mut program = Program::builder();
        program.il(MODULE).il_route(route);
        let mut builder = ProQue::builder();
        let pro_que =
            builder.context(context().clone()).prog_bldr(program).dims(2).build().unwrap();
        assert_multiplies(&pro_que);

        let floats = pro_que.create_buffer::<f32>().unwrap();
        let integers = pro_que.create_buffer::<i32>().unwrap();
        let kernel = || pro_que.kernel_builder("multiply");
        for result in [
            kernel().arg(&floats).arg(&floats).arg(&integers).build(),
            kernel().arg(&floats).arg(&floats).arg(7u64).build(),
        ] {
            messages.push(result.as_ref().unwrap_err().to_string());
            assert_error(result, InvalidInput, &["multiply", "product", "float*"]);
        }
    }
    assert!(messages.chunks(2).all(|of_route| of_route == &messages[..2]), "{messages:#?}");
}
