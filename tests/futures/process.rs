//! What the library's threads cost a process, and its exit.

use ocl_dyn::Pipeline;
use testkit::isolated;

use super::closures::outcome_of;
use super::*;

#[test]
fn a_program_with_no_await_and_no_callback_starts_no_thread() {
    isolated(&[], || {
        let queue = new_queue();
        let (gate, filled, data) = gated_fill(&queue);
        gate.set_complete().unwrap();
        filled.wait_for().unwrap();
        assert_eq!(data.read_async([0; 4]).unwrap().wait().unwrap(), [7; 4]);
        let copy = |step: PipelineStep<i32, i32>| {
            step.input.copy(step.output, None, None).enq().map(|()| Event::empty())
        };
        let results = Pipeline::new([&queue], copy).unwrap().run([[1], [2]]);
        assert_eq!(results.map(|chunk| chunk.unwrap()[0]).collect::<Vec<_>>(), [1, 2]);
        assert_eq!(testkit::library_threads(), [""; 0]);

        receive(&outcome_of(&filled)).unwrap();
        assert_eq!(testkit::library_threads().len(), 2);
    });
}

#[test]
fn a_process_exits_cleanly_with_futures_pending() {
    let child = testkit::Isolated::new().env_remove("OCL_DYN_LAYERS").run(|| {
        let data = buffer(&new_queue(), &[0; 1 << 16]);
        for _ in 0..200 {
            drop(data.read_async(vec![0; 1 << 16]).unwrap());
        }
    });
    child.assert_success();
}
