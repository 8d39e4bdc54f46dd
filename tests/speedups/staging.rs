//! Transfers through the pinned ring, which these tests force on every driver.

use std::thread;

use ocl_dyn::core::CommandType;
use ocl_dyn::{Buffer, CommandQueueProperties as Properties, ErrorKind, Event, Staging};
use testkit::{require, skip_on, spawn_until_blocked, within};

use crate::errors::assert_error;
use crate::setup::{LEN, RING_BYTES, beside, lone_queue, numbers, staged, staging_queue, zeros};

#[test]
fn every_byte_arrives_and_no_other_changes() {
    let queue = lone_queue();
    let data: Vec<u8> = numbers(400_000, 0).iter().map(|&number| (number >> 24) as u8).collect();
    for (threads, ring) in [(1, RING_BYTES), (3, 200_003), (64, 2 << 20)] {
        queue.context().set_staging(Staging::always().max_threads(threads).max_pinned_bytes(ring));
        for (offset, len) in [(0, 65_536), (1, 65_537), (4095, 131_071), (77, 399_923)] {
            let buffer = Buffer::<u8>::builder().queue(queue.clone()).len(400_000).build().unwrap();
            let (part, mut back) = (&data[3..][..len], vec![9; len + 2]);
            let ((), bytes) = staged(&queue, || {
                buffer.write(part).offset(offset).enq().unwrap();
                buffer.read(&mut back[1..=len]).offset(offset).enq().unwrap();
            });
            assert_eq!(bytes, 2 * len);
            assert!(back == [&[9], part, &[9]].concat(), "{len} bytes at {offset}");

            let whole = buffer.read_async(vec![9; 400_000]).unwrap().wait().unwrap();
            let (before, after) = (vec![0; offset], vec![0; 400_000 - offset - len]);
            assert!(whole == [&before, part, &after].concat(), "{len} bytes at {offset}");
        }
    }
}

#[test]
fn the_default_settings_carry_a_large_buffer() {
    let (queue, len) = (lone_queue(), (8 << 20) + 5);
    let (buffer, data) = (zeros(&queue, len), vec![0x0102_0304; len]);
    // A discrete device stages after a few rounds, and any other never does.
    let discrete = !queue.device().host_unified_memory().unwrap();
    for _ in 0..if discrete { 8 } else { 1 } {
        buffer.write(&data).enq().unwrap();
        assert!(buffer.read_async(vec![0; len]).unwrap().wait().unwrap() == data);
    }
    let enough_cores = thread::available_parallelism().unwrap().get() >= 4;
    assert_eq!(queue.context().staged_bytes() != 0, discrete && enough_cores);
}

#[test]
fn new_memory_reads_as_zeros_and_a_sub_buffer_keeps_its_place() {
    let queue = staging_queue();
    let (read, bytes) = staged(&queue, || zeros(&queue, LEN).to_vec().unwrap());
    assert!(read == [0; LEN] && bytes == 4 * LEN);

    let (buffer, data) = (zeros(&queue, LEN + 8192), numbers(LEN, 1));
    buffer.create_sub_buffer(None, 4096, LEN).unwrap().write(&data).enq().unwrap();
    assert!(buffer.to_vec().unwrap() == [&[0; 4096], &data[..], &[0; 4096]].concat());
}

#[test]
fn it_keeps_its_place_among_the_commands_of_two_queues() {
    let first = staging_queue();
    let second = beside(&first, Properties::empty());
    let (buffer, copy, mut read) = (zeros(&first, LEN), zeros(&first, LEN), vec![0; LEN]);
    for (round, other) in [&first, &first, &second, &second].into_iter().enumerate() {
        let (value, data) = (round as u32 + 1, numbers(LEN, round as u32));
        buffer.cmd().queue(other).fill(value, None).enq().unwrap();
        buffer.read(&mut read).enq().unwrap();
        assert!(read == [value; LEN]);

        buffer.copy(&copy, None, None).queue(other).enq().unwrap();
        buffer.write(&data).enq().unwrap();
        assert!(copy.to_vec().unwrap() == [value; LEN]);
        buffer.copy(&copy, None, None).queue(other).enq().unwrap();
        assert!(copy.to_vec().unwrap() == data);
    }
    assert_eq!(first.context().staged_bytes(), 4 * 4 * 4 * LEN as u64);
}

#[test]
fn its_event_is_that_of_a_transfer_on_its_queue() {
    let queue = staging_queue();
    let (buffer, mut data) = (zeros(&queue, LEN), numbers(LEN, 2));
    let (mut wrote, mut read) = (Event::empty(), Event::empty());
    buffer.write(&data).enew(&mut wrote).enq().unwrap();
    buffer.read(&mut data).ewait(&wrote).enew(&mut read).enq().unwrap();
    assert_eq!(queue.context().staged_bytes(), 8 * LEN as u64);
    for (event, kind) in [(wrote, CommandType::WriteBuffer), (read, CommandType::ReadBuffer)] {
        assert!(event.is_complete().unwrap());
        assert_eq!(event.command_type().unwrap(), kind);
        assert_eq!(event.queue().unwrap().as_ptr(), queue.as_ptr());
    }
}

#[test]
fn a_conflicting_map_refuses_it() {
    let queue = staging_queue();
    let (buffer, data) = (zeros(&queue, LEN), numbers(LEN, 5));
    let guard = buffer.map_read(..1).unwrap();
    assert_error(buffer.write(&data).enq(), ErrorKind::Mapped, &["mapped for reading"]);
    assert_eq!(staged(&queue, || buffer.to_vec().unwrap()), (vec![0; LEN], 4 * LEN));
    drop(guard);
    buffer.write(&data).enq().unwrap();
    assert!(buffer.to_vec().unwrap() == data);
}

#[test]
fn a_profiled_transfer_stays_one_command() {
    let queue = beside(&staging_queue(), Properties::PROFILING_ENABLE);
    let (buffer, data, mut event) = (zeros(&queue, LEN), numbers(LEN, 3), Event::empty());
    assert_eq!(staged(&queue, || buffer.write(&data).enew(&mut event).enq().unwrap()).1, 0);
    assert_eq!(staged(&queue, || buffer.write(&data).enq().unwrap()).1, 4 * LEN);
}

#[test]
fn it_waits_for_its_wait_list_and_fails_with_it() {
    let queue = staging_queue();
    let (buffer, data) = (zeros(&queue, LEN), numbers(LEN, 4));
    for fails in [false, true] {
        let (gate, ones) = (Event::user(&queue.context()).unwrap(), vec![1; LEN]);
        let source = if fails { &ones } else { &data };
        let result = within(30, || {
            thread::scope(|scope| {
                let write = spawn_until_blocked(scope, || buffer.write(source).ewait(&gate).enq());
                assert!(!write.is_finished());
                if fails { gate.set_failed(-5) } else { gate.set_complete() }.unwrap();
                write.join().unwrap()
            })
        });
        match fails {
            true => assert_error(result, ErrorKind::CommandFailed, &[]),
            false => result.unwrap(),
        }
    }
    assert_eq!(queue.context().staged_bytes(), 4 * LEN as u64);
    let (fresh, mut read) = (beside(&queue, Properties::empty()), vec![0; LEN]);
    buffer.read(&mut read).queue(&fresh).enq().unwrap();
    assert!(read == data);
}

#[test]
fn it_works_on_an_out_of_order_queue() {
    let queue = staging_queue();
    require!(
        queue.device().supports_out_of_order_queues(),
        "out-of-order queues",
        Rusticl: "has none"
    );
    let queue = beside(&queue, Properties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let buffer = zeros(&queue, LEN);
    for value in 1..4 {
        buffer.cmd().fill(value, None).enq().unwrap();
        let (read, bytes) = staged(&queue, || buffer.to_vec().unwrap());
        assert!(read == [value; LEN] && bytes == 4 * LEN);
    }
}

#[test]
fn threads_that_share_a_buffer_never_see_half_a_transfer() {
    skip_on!(Oclgrind: "is not thread-safe");
    let queue = staging_queue();
    let buffer = zeros(&queue, LEN);
    let work = |value: u32, queue: ocl_dyn::Queue| {
        let mut data = vec![0; LEN];
        for round in 0..6 {
            data.fill(value);
            match round % 2 {
                0 => buffer.write(&data).queue(&queue).enq().unwrap(),
                _ => buffer.cmd().queue(&queue).fill(value, None).enq().unwrap(),
            }
            buffer.read(&mut data).queue(&queue).enq().unwrap();
            assert!(data == [data[0]; LEN] && data[0] != 0);
        }
    };
    let queues = [queue.clone(), queue.clone(), beside(&queue, Properties::empty())];
    within(60, || {
        thread::scope(|scope| {
            (1..)
                .zip(queues)
                .for_each(|(value, queue)| _ = scope.spawn(move || work(value, queue)));
        });
    });
    assert_eq!(queue.context().staged_bytes(), 3 * 9 * 4 * LEN as u64);
}
