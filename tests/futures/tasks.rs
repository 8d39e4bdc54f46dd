//! Many tasks on tokio's multi-threaded runtime.

use std::time::Duration;

use futures::{StreamExt, stream};
use ocl_dyn::{ErrorKind, Pipeline};
use testkit::skip_on;
use tokio::task::JoinSet;

use super::*;

fn on_tokio<F: Future>(future: F) -> F::Output {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    within(60, || runtime.worker_threads(4).enable_time().build().unwrap().block_on(future))
}

#[test]
fn tasks_share_one_queue_and_kernel() {
    skip_on!(Oclgrind: "is not thread-safe");
    let adder = Adder::shared();
    let task = |n| async move {
        let (input, output) = (buffer(&adder.queue, &[0; 8]), buffer(&adder.queue, &[0; 8]));
        let data = input.write_async(vec![n; 8])?.await?;
        adder.launch(&input, &output, n)?.await?;
        assert_eq!(output.read_async(data)?.await?, [2 * n; 8]);
        Result::Ok(())
    };
    let results = on_tokio(async { (0..200).map(task).collect::<JoinSet<_>>().join_all().await });
    assert_eq!(results.into_iter().map(Result::unwrap).count(), 200);
}

#[test]
fn every_task_on_one_event_hears_of_its_outcome() {
    for expected in [None, Some(ErrorKind::CommandFailed)] {
        let (gate, mut filled, _data) = gated_fill(&new_queue());
        on_tokio(async {
            let tasks: JoinSet<_> = (0..100).map(|_| filled.clone()).collect();
            tokio::time::timeout(Duration::from_millis(20), &mut filled).await.unwrap_err();
            if expected.is_none() { gate.set_complete() } else { gate.set_failed(-5) }.unwrap();
            for outcome in tasks.join_all().await.into_iter().chain([filled.await]) {
                assert_eq!(outcome.err().map(|error| error.kind()), expected);
            }
        });
    }
}

#[test]
fn an_aborted_task_loses_no_memory() {
    skip_on!(Oclgrind: "is not thread-safe");
    let (gate, _filled, data) = gated_fill(&new_queue());
    let (memory, dropped) = Telling::new(4);
    on_tokio(async {
        let task = tokio::spawn(data.read_async(memory).unwrap());
        task.abort();
        assert!(task.await.is_err_and(|error| error.is_cancelled()));
    });
    gate.set_complete().unwrap();
    assert_eq!(receive(&dropped), [7; 4]);
}

#[test]
fn a_pipeline_can_be_spawned() {
    skip_on!(Oclgrind: "is not thread-safe");
    let adder = Adder::shared();
    let pipeline = Pipeline::new([&adder.queue], adder.step()).unwrap();
    let results = pipeline.run_async(stream::repeat([100]).take(20));
    let firsts = results.map(|chunk| chunk.unwrap()[0]).collect::<Vec<_>>();
    let firsts = on_tokio(async { tokio::spawn(firsts).await.unwrap() });
    assert_eq!(firsts, Vec::from_iter(100..120));
}
