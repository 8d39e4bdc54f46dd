//! Async transfers through the pinned ring, which a thread of the library carries.

use ocl_dyn::{CommandQueueProperties as Properties, ErrorKind, Event};
use testkit::{require, skip_on, within};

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
fn more_transfers_than_workers_all_end_on_an_out_of_order_queue() {
    skip_on!(Oclgrind: ONE_THREAD);
    let queue = staging_queue();
    require!(queue.device().supports_out_of_order_queues(), "out-of-order queues", Rusticl: "has none");
    let queue = beside(&queue, Properties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let start = |seed| {
        let buffer = zeros(&queue, LEN);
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
