//! What the threads of a staged transfer gain.

use std::time::Duration;

use ocl_dyn::{Buffer, Staging};

use crate::Result;
use crate::measure::{header, medians, row};
use crate::rig::Rig;

const BYTES: usize = 256 << 20;

pub fn run(_: &[String]) -> Result {
    let rig = Rig::open()?;
    let (context, mut host) = (rig.queue.context(), vec![1u8; BYTES]);
    let buffer = Buffer::builder().queue(rig.queue.clone()).copy_host_slice(&host).build()?;
    let rate = |[micros]: [f64; 1]| BYTES as f64 / micros / 1e3;
    let budget = Duration::from_millis(200);

    header(&["256 MiB, threads", "Write, GB/s", "Read, GB/s"]);
    for threads in [0, 1, 2, 4, 8, 12] {
        context.set_staging(Staging::always().max_threads(threads));
        let write = medians(budget, [&mut || Ok(buffer.write(&host).enq()?)])?;
        let read = medians(budget, [&mut || Ok(buffer.read(&mut host).enq()?)])?;
        let label = if threads == 0 { "off".into() } else { threads.to_string() };
        row(&label, &[rate(write), rate(read)]);
    }
    Ok(())
}
