//! Multiplies two buffers on the best device that the machine has.

use ocl_dyn::ProQue;

const SOURCE: &str = "
    kernel void multiply(global const float* a, global const float* b, global float* product) {
        size_t i = get_global_id(0);
        product[i] = a[i] * b[i];
    }";

fn main() -> ocl_dyn::Result<()> {
    let left: Vec<f32> = (0..1024u16).map(f32::from).collect();
    let right: Vec<f32> = left.iter().map(|x| x + 0.5).collect();

    let pro_que = ProQue::builder().src(SOURCE).dims(left.len()).build()?;
    let a = pro_que.buffer_builder().copy_host_slice(&left).build()?;
    let b = pro_que.buffer_builder().copy_host_slice(&right).build()?;
    let product = pro_que.create_buffer::<f32>()?;
    let kernel = pro_que.kernel_builder("multiply").arg(&a).arg(&b).arg(&product).build()?;

    // SAFETY: there is one work-item for each element of the three buffers.
    unsafe { kernel.enq()? };

    let expected: Vec<f32> = left.iter().zip(&right).map(|(a, b)| a * b).collect();
    assert_eq!(product.to_vec()?, expected);
    println!("{} products are right on {}", expected.len(), pro_que.device().name()?);
    Ok(())
}
