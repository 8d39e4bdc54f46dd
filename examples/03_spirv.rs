//! Multiplies two buffers with a kernel from a SPIR-V file.
//!
//! It runs on any driver: one that takes no SPIR-V is given the module lowered to OpenCL C.
//! `kernels/multiply.cl` says how the module was made.

use ocl_dyn::{IlRoute, ProQue, Program, Result};

/// A module is for one width of addresses, which is usually the program's own.
const MODULE: &[u8] = match usize::BITS {
    64 => include_bytes!("kernels/multiply.spv"),
    _ => include_bytes!("kernels/multiply32.spv"),
};
const LEN: usize = 1024;

fn main() -> Result<()> {
    let pro_que = ProQue::builder().prog_bldr(Program::builder().il(MODULE)).dims(LEN).build()?;

    let a: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    let b: Vec<f32> = (0..LEN).map(|i| 0.5 * (LEN - i) as f32).collect();
    let a_buffer = pro_que.buffer_builder().copy_host_slice(&a).build()?;
    let b_buffer = pro_que.buffer_builder().copy_host_slice(&b).build()?;
    let product_buffer = pro_que.create_buffer::<f32>()?;

    // The arguments are checked against the signature in the module.
    let kernel = pro_que
        .kernel_builder("multiply")
        .arg(&a_buffer)
        .arg(&b_buffer)
        .arg(&product_buffer)
        .build()?;
    // SAFETY: each of the `LEN` work-items touches its own element of buffers of that length.
    unsafe { kernel.enq()? };

    let mut product = vec![0.0; LEN];
    product_buffer.read(&mut product).enq()?;
    assert!((0..LEN).all(|i| product[i] == a[i] * b[i]), "the product is wrong");

    let route = match pro_que.program().il_route() {
        Some(IlRoute::Native) => "given to the driver as it is",
        _ => "lowered to OpenCL C",
    };
    println!("{} * {} = {}, and all {LEN} products are right", a[10], b[10], product[10]);
    println!("on {}, with the SPIR-V {route}", pro_que.device().name()?);
    Ok(())
}
