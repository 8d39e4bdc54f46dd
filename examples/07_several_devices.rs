//! Streams chunks over every device of the machine. A lone device is split in two, if it can be.
//!
//! `07_several_devices [CHUNKS]`

use ocl_dyn::{Device, Kernel, Partition, Pipeline, PipelineStep, ProQue, Queue, Result};

const SOURCE: &str = "
    kernel void scramble(global const uint* input, global uint* output) {
        uint x = input[get_global_id(0)];
        output[get_global_id(0)] = (x ^ (x >> 15)) * 2654435761u;
    }";
const LEN: u32 = 4096;

fn scramble(x: u32) -> u32 {
    (x ^ (x >> 15)).wrapping_mul(2_654_435_761)
}

fn numbers(chunk: usize) -> Vec<u32> {
    (0..LEN).map(|i| (chunk as u32).wrapping_mul(LEN).wrapping_add(i)).collect()
}

fn devices() -> Result<Vec<Device>> {
    let all = Device::all()?;
    if let [only] = all[..]
        && let Ok(halves) = only.partition(&Partition::Equally(only.max_compute_units()? / 2))
    {
        return Ok(halves);
    }
    Ok(all)
}

/// Each device has a context of its own, so they may be of different platforms.
fn prepare(device: Device) -> Result<(Queue, Kernel)> {
    let pro_que =
        ProQue::builder().platform(device.platform()).device(device).src(SOURCE).build()?;
    Ok((pro_que.queue().clone(), pro_que.kernel_builder("scramble").defer_args().build()?))
}

fn main() -> Result<()> {
    let chunks = std::env::args().nth(1).map_or(Ok(24), |text| text.parse());
    let chunks: usize = chunks.map_err(|error| format!("the number of chunks: {error}"))?;
    let (queues, kernels): (Vec<_>, Vec<_>) =
        devices()?.into_iter().map(prepare).collect::<Result<_>>()?;

    let mut counts = vec![0; queues.len()];
    let pipeline = Pipeline::new(&queues, |step: PipelineStep<u32, u32>| {
        counts[step.queue_index] += 1;
        let cmd = step.cmd(&kernels[step.queue_index]);
        // SAFETY: there is one work-item for each element of both buffers.
        unsafe { cmd.launch_async((step.input, step.output)) }
    })?;

    // Results come in order, whichever device was faster.
    for (chunk, result) in pipeline.run((0..chunks).map(numbers)).enumerate() {
        let expected: Vec<_> = numbers(chunk).into_iter().map(scramble).collect();
        assert!(*result? == expected, "chunk {chunk} is wrong");
    }

    assert_eq!(counts.iter().sum::<usize>(), chunks);
    for (queue, count) in queues.iter().zip(counts) {
        println!("{count} chunks are right on {}", queue.device().name()?);
    }
    Ok(())
}
