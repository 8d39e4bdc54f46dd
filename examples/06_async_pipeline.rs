//! Uploads, computes and downloads as three awaits, and then streams chunks through the same kernel.

use futures::{StreamExt, executor, stream};
use ocl_dyn::{Kernel, Pipeline, PipelineStep, ProQue, Result};

const SOURCE: &str = "
    kernel void square(global const uint* input, global uint* output) {
        size_t i = get_global_id(0);
        output[i] = input[i] * input[i];
    }";
const LEN: u32 = 1024;
const CHUNKS: u32 = 16;

fn numbers(chunk: u32) -> Vec<u32> {
    (chunk * LEN..(chunk + 1) * LEN).collect()
}

fn squares(chunk: u32) -> Vec<u32> {
    numbers(chunk).iter().map(|n| n * n).collect()
}

async fn one_chunk(pro_que: &ProQue, square: &Kernel) -> Result<()> {
    let (input, output) = (pro_que.create_buffer::<u32>()?, pro_que.create_buffer::<u32>()?);

    // A transfer owns its memory while the device uses it, and then hands it back.
    let data = input.write_async(numbers(0))?.await?;
    // SAFETY: there is one work-item for each element of both buffers.
    unsafe { square.launch_async((&input, &output)) }?.await?;
    let data = output.read_async(data)?.await?;

    assert_eq!(data, squares(0));
    Ok(())
}

async fn many_chunks(pro_que: &ProQue, square: &Kernel) -> Result<()> {
    let pipeline = Pipeline::new([pro_que.queue()], |step: PipelineStep<u32, u32>| {
        // SAFETY: as above.
        unsafe { step.cmd(square).launch_async((step.input, step.output)) }
    })?;

    // While one chunk is computed, the next goes up and the one before comes down.
    let mut results = pipeline.run_async(stream::iter(0..CHUNKS).map(numbers));
    let mut done = 0;
    while let Some(result) = results.next().await {
        assert_eq!(*result?, squares(done));
        done += 1;
    }
    assert_eq!(done, CHUNKS);
    Ok(())
}

fn main() -> Result<()> {
    let pro_que = ProQue::builder().src(SOURCE).dims(LEN).build()?;
    let square = pro_que.kernel_builder("square").defer_args().build()?;
    executor::block_on(async {
        one_chunk(&pro_que, &square).await?;
        many_chunks(&pro_que, &square).await
    })?;
    println!("{CHUNKS} chunks of {LEN} squares are right on {}", pro_que.device().name()?);
    Ok(())
}
