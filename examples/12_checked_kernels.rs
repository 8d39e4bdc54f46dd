//! Launches a kernel with no `unsafe`, and catches an overrun. Checking OpenCL C needs clang.
#![forbid(unsafe_code)]

use ocl_dyn::{ProQue, Program};

const SOURCE: &str = "kernel void scale(global float* x, float by) {
    x[get_global_id(0)] *= by;
}";

fn main() -> ocl_dyn::Result<()> {
    let mut program = Program::builder();
    program.src_named("scale.cl", SOURCE).checked();
    let pro_que = ProQue::builder().prog_bldr(program).dims(1000).build()?;
    let x = pro_que.buffer_builder().fill_val(1f32).build()?;
    let kernel = pro_que.kernel_builder("scale").arg(&x).arg(10f32).build()?;

    // The host proves that this launch stays inside `x`, so it runs with no checks.
    kernel.run()?;
    assert_eq!(x.to_vec()?, [10.0; 1000]);

    // This one has 24 work-items too many. The next wait tells of it.
    kernel.cmd().global_work_size(1024).run()?;
    let error = x.to_vec().expect_err("an overrun");
    println!("caught: {error}");
    assert_eq!(error.kernel_fault().map(|fault| fault.index), Some(Some(1000)));

    // The other work-items did their work, and the context is still good.
    assert_eq!(x.to_vec()?, [100.0; 1000]);
    Ok(())
}
