//! Streaming chunks through a kernel.

use std::cell::Cell;

use futures::{StreamExt, stream};
use ocl_dyn::{ErrorKind, Pipeline, PipelineChunk};

use super::*;

/// Chunks that grow, shrink and are empty, and what [`Adder::step`] makes of them.
fn chunks_and_results() -> (Vec<Vec<i32>>, Vec<Vec<i32>>) {
    let lens = [8, 8, 8, 8, 8, 3, 0, 300, 1, 8, 299, 8, 8, 5, 8, 301, 0];
    let chunk = |(index, len)| (0..len).map(|i| index * 1000 + i).collect::<Vec<i32>>();
    let chunks: Vec<_> = (0..).zip(lens).map(chunk).collect();
    let results = (0..).zip(&chunks).map(|(index, it)| it.iter().map(|x| x + index).collect());
    (chunks.clone(), results.collect())
}

fn unwrapped(result: Result<PipelineChunk<i32>>) -> Vec<i32> {
    result.unwrap().into_vec()
}

#[test]
fn results_come_in_order_for_any_window() {
    let (adder, (chunks, expected)) = (Adder::shared(), chunks_and_results());
    let queues = [sibling(&adder.queue), sibling(&adder.queue), sibling(&adder.queue)];
    for (count, in_flight) in [(1, 0), (1, 4), (3, 2), (2, usize::MAX)] {
        let pipeline =
            || Pipeline::new(&queues[..count], adder.step()).unwrap().in_flight(in_flight);
        // One run drops each result before the next, and the other keeps them all.
        let blocking = pipeline().run(&chunks).map(|chunk| chunk.unwrap().to_vec());
        assert_eq!(within(60, || blocking.collect::<Vec<_>>()), expected);
        let kept = block_on(pipeline().run_async(stream::iter(&chunks)).collect::<Vec<_>>());
        assert_eq!(kept.into_iter().map(unwrapped).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn queues_of_different_contexts_take_turns() {
    let queues = [new_queue(), new_queue()];
    let step = |step: PipelineStep<u8, i32>| {
        assert_eq!(*step.queue, queues[step.index % 2]);
        assert_eq!((step.input.len(), step.output.len()), (3, 2));
        step.output.cmd().fill(step.queue_index as i32 + 1, Some(1)).enq()?;
        Ok(Event::empty())
    };
    let pipeline = Pipeline::new(&queues, step).unwrap().output_len(|len| len - 1);
    let results: Vec<_> = pipeline.run([[0; 3]; 3]).map(unwrapped).collect();
    assert_eq!(results, [[1, 0], [2, 0], [1, 0]]);
}

#[test]
fn no_more_chunks_are_taken_than_the_window_holds() {
    let (adder, taken) = (Adder::shared(), Cell::new(0));
    let pipeline = || Pipeline::new([&adder.queue; 2], adder.step()).unwrap().in_flight(3);
    let endless = || std::iter::repeat([1]).inspect(|_| taken.set(taken.get() + 1));
    let mut results = pipeline().run_async(stream::iter(endless()));
    let awaited = std::iter::from_fn(|| block_on(results.next()));
    let runs: [&mut dyn Iterator<Item = _>; 2] = [&mut pipeline().run(endless()), &mut { awaited }];
    for run in runs {
        taken.set(0);
        for (given, chunk) in (0..10).zip(run) {
            assert_eq!((chunk.unwrap()[0], taken.get()), (given + 1, given + 6));
        }
    }
    adder.queue.finish().unwrap();
}

#[test]
fn a_result_does_not_wait_for_the_next_chunk() {
    let (adder, (sender, chunks)) = (Adder::shared(), futures::channel::mpsc::unbounded());
    let mut results = Pipeline::new([&adder.queue], adder.step()).unwrap().run_async(chunks);
    for index in 0..3 {
        let send = || sender.unbounded_send([10]).unwrap();
        assert_eq!(*block_on_after(results.next(), send).unwrap().unwrap(), [10 + index]);
    }
    drop(sender);
    assert!(block_on(results.next()).is_none());
}

#[test]
fn a_failed_step_is_an_error_in_its_place() {
    let adder = Adder::shared();
    let mut add = adder.step();
    let step =
        |step: PipelineStep<i32, i32>| if step.index == 1 { Err("no".into()) } else { add(step) };
    let results = Pipeline::new([&adder.queue], step).unwrap().run([[5]; 3]);
    let results: Vec<_> = results.map(|it| it.map(|it| it[0]).map_err(String::from)).collect();
    assert_eq!(results, [Ok(5), Err("no".to_owned()), Ok(7)]);
}

#[test]
fn impossible_pipelines_are_errors() {
    let adder = Adder::shared();
    let error = Pipeline::new(Vec::<Queue>::new(), adder.step()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    for len in [0, usize::MAX] {
        let pipeline =
            Pipeline::new([&adder.queue], adder.step()).unwrap().output_len(move |_| len);
        let error = pipeline.run([[1]]).next().unwrap().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
    }
}
