//! What awaiting costs: beside a blocking wait, during a long kernel, and with 10,000 futures.
//!
//! `scripts/with-driver pocl cargo bench --bench futures`

use std::task::{self, Waker};
use std::thread;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::executor::block_on;
use ocl_dyn::{DeviceType, Event, EventList, Kernel, ProQue, Result};

const SOURCE: &str = "
    kernel void churn(global uint* state, uint rounds) {
        uint x = *state;
        for (uint i = 0; i < rounds; i++) x = (x ^ (x >> 7)) * 747796405u + 1;
        *state = x;
    }";
const BATCHES: usize = 41;
const BATCH: Duration = Duration::from_millis(10);
const PENDING: usize = 10_000;

fn launch(kernel: &Kernel) -> Result<Event> {
    let mut event = Event::empty();
    // SAFETY: one work-item uses the buffer's one element.
    unsafe { kernel.cmd().enew(&mut event).enq() }?;
    Ok(event)
}

/// How long `work` takes, and the percentage of a core that the process uses meanwhile.
fn load(work: impl FnOnce() -> Result<()>) -> Result<(Duration, f64)> {
    let (start, used) = (Instant::now(), cpu_time::ProcessTime::now());
    work()?;
    Ok((start.elapsed(), 100.0 * used.elapsed().div_duration_f64(start.elapsed())))
}

/// Each figure is the median, over interleaved batches, of a batch's mean.
fn tiny_kernel(kernel: &Kernel) -> Result<()> {
    let waits: [fn(Event) -> Result<()>; 2] = [|event| Ok(event.wait_for()?), block_on];
    let mut means = [Vec::new(), Vec::new()];
    for _ in 0..BATCHES {
        for (wait, means) in waits.iter().zip(&mut means) {
            let (start, mut launches) = (Instant::now(), 0);
            while start.elapsed() < BATCH {
                wait(launch(kernel)?)?;
                launches += 1;
            }
            means.push(start.elapsed() / launches);
        }
    }
    let [blocking, awaited] = means.map(|mut means| *means.select_nth_unstable(BATCHES / 2).1);
    let ratio = awaited.div_duration_f64(blocking);
    println!("tiny kernel: {blocking:.1?} blocking, {awaited:.1?} awaited, {ratio:.2} times");
    Ok(())
}

fn long_kernel(kernel: &Kernel) -> Result<()> {
    const TRIAL: u32 = 10_000_000;
    kernel.set_arg(1, TRIAL)?;
    let (trial, _) = load(|| Ok(launch(kernel)?.wait_for()?))?;
    kernel.set_arg(1, (f64::from(TRIAL) / trial.as_secs_f64()) as u32)?;
    let (length, blocking) = load(|| Ok(launch(kernel)?.wait_for()?))?;
    let (time, awaited) = load(|| block_on(launch(kernel)?))?;
    println!("long kernel, blocking: {length:.3?}, {blocking:.2}% of a core");
    println!("long kernel, awaited:  {time:.3?}, {awaited:.2}% of a core");
    Ok(())
}

fn many_futures(pro_que: &ProQue) -> Result<()> {
    let gate = Event::user(pro_que.context())?;
    let mut events = EventList::new();
    for index in 0..PENDING {
        let mut event = pro_que.queue().enqueue_marker((index == 0).then_some(&gate))?;
        assert!(event.poll_unpin(&mut task::Context::from_waker(Waker::noop())).is_pending());
        events.push(event);
    }
    let (_, idle) = load(|| {
        thread::sleep(Duration::from_secs(2));
        Ok(())
    })?;
    let threads = testkit::library_threads().len();
    gate.set_complete()?;
    block_on(events)?;
    println!("{PENDING} pending futures: {threads} threads of ours, {idle:.2}% of a core");
    Ok(())
}

fn main() -> Result<()> {
    let pro_que = ProQue::builder().src(SOURCE).dims(1).build()?;
    let state = pro_que.create_buffer::<u32>()?;
    let kernel = pro_que.kernel_builder("churn").arg(&state).arg(1u32).build()?;
    launch(&kernel)?.wait_for()?;
    println!(
        "{}: {} threads of ours before any await",
        pro_que.device().name()?,
        testkit::library_threads().len()
    );

    tiny_kernel(&kernel)?;
    // A CPU device would count the kernel itself as the process's time.
    if !pro_que.device().device_type()?.contains(DeviceType::CPU) {
        long_kernel(&kernel)?;
    }
    many_futures(&pro_que)
}
