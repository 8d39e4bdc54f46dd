//! Futures that are awaited, polled once or dropped, and pipelines.

use futures::executor::block_on;
use futures::{FutureExt, StreamExt, stream};
use ocl_dyn::{Event, Pipeline, PipelineStep, Queue, Result};

use super::{images, zeros};
use crate::step::same;

pub fn transfers(queue: &Queue) -> Result<()> {
    let buffer = step!(zeros(queue, 2));
    drop(step!(buffer.write_async(vec![1, 2])));
    same(step!(buffer.read_async(vec![9; 2]).and_then(block_on)), [1, 2])?;
    same(step!(buffer.read_async(vec![9; 1]).and_then(|read| read.wait())), [1])?;

    let gate = step!(Event::user(queue));
    let mut held = step!(buffer.cmd().ewait(&gate).read_async(vec![9; 2]));
    same(matches!((&mut held).now_or_never(), Some(Ok(_))), false)?;
    drop(held);
    let written = step!(buffer.write_async(vec![3, 4]));
    step!(gate.set_complete());
    step!(block_on(written.event().clone()));

    let image = step!(images::builder(queue).dims((2, 1)).build());
    drop(step!(image.write_async(vec![5, 6])));
    same(step!(image.read_async(vec![9; 2]).and_then(block_on)), [5, 6])?;
    same(step!(buffer.to_vec()), [3, 4])
}

pub fn pipeline(queue: &Queue) -> Result<()> {
    fn copy(step: PipelineStep<'_, u32, u32>) -> Result<Event> {
        let mut event = Event::empty();
        step.input.copy(step.output, None, None).enew(&mut event).enq().map(|()| event)
    }
    let chunks = [vec![1, 2], vec![3]];
    let blocking = || -> Result<Vec<_>> {
        let results = Pipeline::new([queue], copy)?.in_flight(1).run(&chunks);
        results.map(|chunk| Ok(chunk?.into_vec())).collect()
    };
    same(step!(blocking()), &chunks)?;
    // The second chunk is still in flight when this drops the stream.
    let first = || {
        let mut results = Pipeline::new([queue], copy)?.run_async(stream::iter(&chunks));
        block_on(results.next()).ok_or("there is no result")?
    };
    same(&*step!(first()), [1, 2])
}
