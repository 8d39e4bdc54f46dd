//! Async transfers through the pinned ring, which a thread of the library carries.

use ocl_dyn::{
    CommandQueueProperties as Properties, ErrorKind, Event, Kernel, Pipeline, PipelineStep, Program,
};
use testkit::{skip_on, within};

use crate::errors::assert_error;
use crate::setup::{LEN, beside, numbers, staged, staging_queue, zeros};

const ONE_THREAD: &str = "takes calls from one thread only";

#[test]
fn later_commands_of_any_queue_wait_behind_the_chunks() {
    skip_on!(Oclgrind: ONE_THREAD);
    let first = staging_queue();
    let second = beside(&first, Properties::empty());
    let (buffer, copy) = (zeros(&first, LEN), zeros(&first, LEN));
    for (round, other) in (1..).zip([&first, &second, &first, &second]) {
        let data = numbers(LEN, round);
        let (results, bytes) = staged(&first, || {
            buffer.cmd().queue(other).fill(9, None).enq().unwrap();
            let write = buffer.write_async(data.clone()).unwrap();
            buffer.copy(&copy, None, None).queue(other).enq().unwrap();
            let copied = copy.read_async(vec![0; LEN]).unwrap();
            copy.cmd().queue(other).fill(round, None).enq().unwrap();
            let filled = copy.read_async(vec![0; LEN]).unwrap();
            within(60, || [filled, copied, write].map(|it| it.wait().unwrap()))
        });
        assert!(results == [vec![round; LEN], data.clone(), data]);
        assert_eq!(bytes, 3 * 4 * LEN);
    }
}

#[test]
fn a_finish_a_marker_and_a_map_wait_for_it() {
    skip_on!(Oclgrind: ONE_THREAD);
    let queue = staging_queue();
    let buffer = zeros(&queue, LEN);
    for way in 0..3 {
        let data = numbers(LEN, way);
        let write = buffer.write_async(data.clone()).unwrap();
        within(60, || match way {
            0 => queue.finish().unwrap(),
            1 => queue.enqueue_marker(None::<&Event>).unwrap().wait_for().unwrap(),
            _ => assert!(buffer.map_read(..).unwrap()[..] == data),
        });
        assert!(write.event().is_complete().unwrap(), "way {way}");
    }
    assert_eq!(queue.context().staged_bytes(), 3 * 4 * LEN as u64);
}

#[test]
fn it_waits_for_its_wait_list_and_fails_with_it() {
    skip_on!(Oclgrind: ONE_THREAD);
    let queue = staging_queue();
    let (buffer, data) = (zeros(&queue, LEN), numbers(LEN, 4));
    let gate = Event::user(&queue.context()).unwrap();
    let write = buffer.cmd().ewait(&gate).write_async(data.clone()).unwrap();
    let read = buffer.read_async(vec![0; LEN]).unwrap();
    assert_eq!(queue.context().staged_bytes(), 0);
    gate.set_complete().unwrap();
    assert!(within(60, || [read, write].map(|it| it.wait().unwrap())) == [data.clone(), data]);

    let gate = Event::user(&queue.context()).unwrap();
    let write = buffer.cmd().ewait(&gate).write_async(vec![1; LEN]).unwrap();
    let read = buffer.read_async(vec![0; LEN]).unwrap();
    gate.set_failed(-5).unwrap();
    for transfer in [read, write] {
        assert_error(transfer.wait(), ErrorKind::CommandFailed, &[]);
    }
    assert_eq!(queue.context().staged_bytes(), 2 * 4 * LEN as u64);
}

#[test]
fn more_transfers_than_workers_all_end() {
    skip_on!(Oclgrind: ONE_THREAD);
    let queue = staging_queue();
    let start = |seed| {
        let buffer = zeros(&beside(&queue, Properties::empty()), LEN);
        (buffer.write_async(numbers(LEN, seed)).unwrap(), buffer.read_async(vec![0; LEN]).unwrap())
    };
    for (write, read) in Vec::from_iter((0..12).map(start)) {
        within(60, || assert!(read.wait().unwrap() == write.wait().unwrap()));
    }
    assert_eq!(queue.context().staged_bytes(), 24 * 4 * LEN as u64);
}

#[test]
fn a_queue_that_other_code_has_keeps_every_command_in_the_driver() {
    skip_on!(Oclgrind: ONE_THREAD);
    let queue = staging_queue();
    let buffer = zeros(&queue, LEN);
    let before = buffer.write_async(numbers(LEN, 1)).unwrap();
    assert!(!queue.as_ptr().is_null());
    assert_eq!(queue.context().staged_bytes(), 4 * LEN as u64);
    let (read, bytes) = staged(&queue, || buffer.read_async(vec![0; LEN]).unwrap().wait().unwrap());
    assert!(read == before.wait().unwrap() && bytes == 0);
}

#[test]
fn a_pipeline_gives_every_chunk_whichever_way_it_takes() {
    let queue = staging_queue();
    let copy = |step: PipelineStep<u32, u32>| {
        let mut copied = Event::empty();
        step.input.copy(step.output, None, None).enew(&mut copied).enq().map(|()| copied)
    };
    let chunks = Vec::from_iter(
        (0..).zip([LEN, 7, 3 * LEN, LEN, 10_000, LEN]).map(|(seed, len)| numbers(len, seed)),
    );
    let results = Pipeline::new([&queue], copy).unwrap().run(&chunks);
    assert!(within(60, || Vec::from_iter(results.map(|it| it.unwrap().into_vec()))) == chunks);
    assert!(queue.context().staged_bytes() >= 6 * 4 * LEN as u64);
}

#[test]
fn a_launch_behind_it_is_refused_at_once_for_its_local_size() {
    let queue = staging_queue();
    let source = "kernel void next(global uint* x) { x[get_global_id(0)] += 1; }";
    let program = Program::builder().src(source).build(&queue.context()).unwrap();
    let buffer = zeros(&queue, 1 << 20);
    let kernel = Kernel::builder()
        .program(&program)
        .name("next")
        .queue(queue)
        .global_work_size(1 << 20)
        .arg(&buffer)
        .build()
        .unwrap();
    let _write = buffer.write_async(vec![1; 1 << 20]).unwrap();
    // SAFETY: there is one work-item for each element.
    assert!(unsafe { kernel.cmd().local_work_size(1 << 20).enq() }.is_err());
    assert!(buffer.to_vec().unwrap() == vec![1; 1 << 20]);
}
