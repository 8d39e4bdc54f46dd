//! A pipeline beside the same work done chunk by chunk, with the kernel tuned to take as long as the
//! two transfers of a chunk.
//!
//! `cargo bench --bench stream [-- MEBIBYTES_A_CHUNK CHUNKS]`

use std::time::{Duration, Instant};

use futures::executor::block_on_stream;
use futures::stream;
use ocl_dyn::{
    Buffer, Event, Kernel, Pipeline, PipelineChunk, PipelineStep, ProQue, Queue, Result,
};

const SOURCE: &str = "
    kernel void churn(global const uint* input, global uint* output, uint rounds) {
        uint x = input[get_global_id(0)];
        for (uint i = 0; i < rounds; i++) x = (x ^ (x >> 7)) * 747796405u + 1;
        output[get_global_id(0)] = x;
    }";
/// The source is this many different chunks, over and over, so that no cache holds it.
const DISTINCT: usize = 32;
const SAMPLES: usize = 3;

struct Work {
    queue: Queue,
    kernel: Kernel,
    data: Vec<u32>,
    len: usize,
    count: usize,
    rounds: u32,
}

impl Work {
    fn chunks(&self) -> impl Iterator<Item = &[u32]> {
        self.data.chunks(self.len).cycle().take(self.count)
    }

    fn launch(&self, input: &Buffer<u32>, output: &Buffer<u32>) -> Result<Event> {
        let cmd = self.kernel.cmd().global_work_size(self.len);
        // SAFETY: there is one work-item for each element of both buffers.
        unsafe { cmd.launch_async((input, output, self.rounds)) }
    }

    /// Checks one element of each result, which leaves the host nearly as idle as no check.
    fn check(&self, index: usize, result: &[u32]) {
        let place = index * 7919 % self.len;
        let churn = |x: u32, _| (x ^ (x >> 7)).wrapping_mul(747_796_405).wrapping_add(1);
        let input = self.data[index % DISTINCT * self.len + place];
        assert_eq!(result[place], (0..self.rounds).fold(input, churn), "chunk {index}");
    }

    /// Gives the time spent in transfers, and in kernels.
    fn chunk_by_chunk(&self) -> Result<[Duration; 2]> {
        let buffer = || Buffer::builder().queue(self.queue.clone()).len(self.len).build();
        let (input, output, mut result) = (buffer()?, buffer()?, vec![0; self.len]);
        let (start, mut computing) = (Instant::now(), Duration::ZERO);
        for (index, chunk) in self.chunks().enumerate() {
            input.write(chunk).enq()?;
            computing += time(|| Ok(self.launch(&input, &output)?.wait_for()?))?;
            output.read(&mut result).enq()?;
            self.check(index, &result);
        }
        Ok([start.elapsed() - computing, computing])
    }

    fn pipeline(&self) -> Result<Pipeline<'_, u32, u32>> {
        Pipeline::new([&self.queue], |step: PipelineStep<u32, u32>| {
            self.launch(step.input, step.output)
        })
    }

    fn drain(&self, results: impl Iterator<Item = Result<PipelineChunk<u32>>>) -> Result<()> {
        results.enumerate().try_for_each(|(index, result)| result.map(|it| self.check(index, &it)))
    }
}

fn time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

/// A pipeline's time includes making it, pinning its memory and freeing that.
fn compare(pro_que: &ProQue, mebibytes: usize, count: usize) -> Result<()> {
    let (queue, len) = (pro_que.queue().clone(), mebibytes << 18);
    let kernel = pro_que.kernel_builder("churn").defer_args().build()?;
    let data = (0..(DISTINCT * len) as u32).collect();
    let mut work = Work { queue, kernel, data, len, count: DISTINCT, rounds: 16 };
    for _ in 0..5 {
        let [transfers, computing] = work.chunk_by_chunk()?;
        work.rounds =
            (f64::from(work.rounds) * transfers.div_duration_f64(computing)).ceil() as u32;
    }

    work.count = count;
    let mut samples = [const { Vec::new() }; 4];
    for _ in 0..SAMPLES {
        let [transfers, computing] = work.chunk_by_chunk()?;
        let blocking = time(|| work.drain(work.pipeline()?.run(work.chunks())))?;
        let chunks = stream::iter(work.chunks());
        let awaited = time(|| work.drain(block_on_stream(work.pipeline()?.run_async(chunks))))?;
        let times = [transfers, computing, blocking, awaited];
        samples.iter_mut().zip(times).for_each(|(samples, time)| samples.push(time));
    }
    let [transfers, computing, blocking, awaited] =
        samples.map(|mut samples| *samples.select_nth_unstable(SAMPLES / 2).1);
    let gain = |time| (transfers + computing).div_duration_f64(time);
    println!("{count} chunks of {mebibytes} MiB");
    println!("  chunk by chunk: {transfers:.2?} of transfers and {computing:.2?} of kernels");
    println!("  run:       {blocking:.2?}, {:.2} times as fast", gain(blocking));
    println!("  run_async: {awaited:.2?}, {:.2} times as fast", gain(awaited));
    Ok(())
}

fn main() -> Result<()> {
    let pro_que = ProQue::builder().src(SOURCE).build()?;
    println!("{}", pro_que.device().name()?);
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    compare(&pro_que, numbers.next().unwrap_or(4), numbers.next().unwrap_or(1024))
}
