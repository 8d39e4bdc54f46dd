//! One binary for every machine: it computes with OpenCL where that works, and on the host elsewhere.
//!
//! To see the host path on a machine that has OpenCL:
//! `OCL_DYN_LIBRARY=absent cargo run --example 02_optional_gpu`

use ocl_dyn::{Device, ErrorKind, ProQue, Result};

const SOURCE: &str = "
    kernel void square(global uint *values) {
        size_t i = get_global_id(0);
        values[i] *= values[i];
    }
";

fn square_with_opencl(values: &mut [u32]) -> Result<Device> {
    let pro_que = ProQue::builder().src(SOURCE).dims(values.len()).build()?;
    let buffer = pro_que.buffer_builder().copy_host_slice(values).build()?;
    let kernel = pro_que.kernel_builder("square").arg(&buffer).build()?;
    // SAFETY: each work-item touches only its own element of the buffer.
    unsafe { kernel.enq()? };
    buffer.read(values).enq()?;
    Ok(pro_que.device())
}

fn square_on_host(values: &mut [u32]) {
    for value in values {
        *value *= *value;
    }
}

fn main() -> Result<()> {
    const COUNT: u32 = 1000;
    let mut values: Vec<u32> = (1..=COUNT).collect();

    match square_with_opencl(&mut values) {
        Ok(device) => println!("computed on {}", device.name()?),
        // No library, no driver or no device. Any other error is worth reporting.
        Err(why) if why.kind() == ErrorKind::Unavailable => {
            square_on_host(&mut values);
            println!("computed on the host: {why}");
        }
        Err(error) => return Err(error),
    }

    let sum: u32 = values.iter().sum();
    assert_eq!(sum, COUNT * (COUNT + 1) * (2 * COUNT + 1) / 6);
    println!("the sum of the first {COUNT} squares is {sum}");
    Ok(())
}
