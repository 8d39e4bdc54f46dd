//! A pipeline's memory, its overlap, and its failures.

use futures::{StreamExt, stream};
use ocl_dyn::ffi::{CL_DEVICE_HOST_UNIFIED_MEMORY, CL_OUT_OF_RESOURCES};
use ocl_dyn::{ErrorKind, Pipeline, PipelineChunk};
use testkit::{Config, Device, FailedEvents, Schedule, on_fake};

use super::*;

fn device(shares_host_memory: bool) -> Config {
    let answer = u32::from(shares_host_memory);
    Config::new().devices([Device::new().answer(CL_DEVICE_HOST_UNIFIED_MEMORY, answer)])
}

fn copying(queue: &Queue) -> Result<Pipeline<'static, i32, i32>> {
    Pipeline::new([queue], |step: PipelineStep<i32, i32>| {
        let mut copied = Event::empty();
        step.input.copy(step.output, None, None).enew(&mut copied).enq()?;
        Ok(copied)
    })
}

fn chunks(count: i32) -> impl Iterator<Item = [i32; 64]> {
    (0..count).map(|index| [index; 64])
}

#[test]
fn memory_stays_flat_over_ten_times_the_chunks() {
    on_fake(device(false), |fake| {
        let cost = |count, keeps: bool| {
            let (mut kept, mut peak) = (Vec::new(), (0, 0));
            fake.reset_calls();
            for (index, chunk) in (0..).zip(copying(&new_queue()).unwrap().run(chunks(count))) {
                let chunk = chunk.unwrap();
                assert_eq!(*chunk, [index; 64]);
                peak = (peak.0.max(fake.memory_used()), peak.1.max(fake.live().len()));
                kept.extend(keeps.then_some(chunk));
            }
            assert!((0..).zip(&kept).all(|(index, chunk)| **chunk == [index; 64]));
            drop(kept);
            fake.assert_clean();
            assert!(fake.count("clEnqueueMapBuffer") > 0, "nothing was pinned");
            (peak, fake.count("clCreateBuffer"))
        };
        assert_eq!(cost(20, false), cost(200, false));
        assert_eq!(cost(20, true), cost(200, true));
    });
}

#[test]
fn a_whole_window_is_enqueued_before_the_first_wait() {
    on_fake(device(true).needs_flush(true).schedule(Schedule::Background), |fake| {
        let stall = |step: PipelineStep<i32, i32>| {
            fake.pause();
            step.input.copy(step.output, None, None).enq().map(|()| Event::empty())
        };
        let pipeline = Pipeline::new([new_queue()], stall).unwrap().in_flight(3);
        let mut results = pipeline.run_async(stream::iter(chunks(3)));
        let first = block_on_after(results.next(), || {
            assert_eq!(fake.count("clEnqueueReadBuffer"), 3);
            let queue_of = |call| fake.arguments(call).unwrap()[0];
            let queues = ["clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueReadBuffer"];
            assert_eq!(std::collections::HashSet::from(queues.map(queue_of)).len(), 3);
            fake.resume();
        });
        assert_eq!(*first.unwrap().unwrap(), [0; 64]);
        drop(results);
        fake.assert_clean();
    });
}

#[test]
fn a_failed_command_fails_its_own_chunk() {
    on_fake(device(false).failed_events(FailedEvents::LikeIntelCpu), |fake| {
        for call in ["clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueReadBuffer"] {
            let chunks = chunks(8).inspect(|chunk| {
                if chunk[0] == 2 {
                    fake.fail_command(call, CL_OUT_OF_RESOURCES);
                }
            });
            let results = copying(&new_queue()).unwrap().run_async(stream::iter(chunks));
            let results = results.map(|it| it.map(|it| it[0]).map_err(|error| error.kind()));
            let expected =
                (0..8).map(|n| if n == 2 { Err(ErrorKind::CommandFailed) } else { Ok(n) });
            assert_eq!(block_on(results.collect::<Vec<_>>()), expected.collect::<Vec<_>>());
        }
        fake.assert_clean();
    });
}

#[test]
fn each_failed_call_gives_an_error_or_the_right_result() {
    on_fake(device(false).needs_flush(true), |fake| {
        let queue = new_queue();
        let run = || {
            let results = copying(&queue).into_iter().flat_map(|it| it.in_flight(2).run(chunks(3)));
            (0..)
                .zip(results)
                .filter_map(|(index, it)| Some((index, PipelineChunk::into_vec(it.ok()?))))
        };
        fake.reset_calls();
        assert_eq!(run().count(), 3);
        for n in 1..=fake.total() {
            fake.fail_nth(n, CL_OUT_OF_RESOURCES);
            within(30, || run().for_each(|(index, it)| assert_eq!(it, [index; 64], "call {n}")));
            fake.heal();
        }
        drop(queue);
        fake.assert_clean();
    });
}
