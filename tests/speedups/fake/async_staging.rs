//! What an async transfer's caller waits for, and what its failure leaves.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::Duration;

use ocl_dyn::{Buffer, CommandQueueProperties as Properties, ErrorKind, MemFlags, ffi};
use testkit::{Config, Isolated, Schedule, on_fake, within};

use crate::errors::assert_error;
use crate::setup::{LEN, beside, lone_queue, numbers, staged, staging_queue, zeros};

const WRITE: &str = "clEnqueueWriteBuffer";

#[test]
fn the_caller_goes_on_while_the_driver_has_a_chunk() {
    on_fake(Config::new().needs_flush(true).schedule(Schedule::Background), |fake| {
        let (queue, data) = (staging_queue(), numbers(LEN, 1));
        let (buffer, copy) = (zeros(&queue, LEN), zeros(&queue, LEN));
        let (meeting, has_met) = (Arc::new(Barrier::new(2)), AtomicBool::new(false));
        let other = meeting.clone();
        fake.before(WRITE, move || {
            if !has_met.swap(true, Ordering::SeqCst) {
                other.wait();
            }
        });
        within(60, || {
            let write = buffer.write_async(data.clone()).unwrap();
            buffer.copy(&copy, None, None).enq().unwrap();
            assert!(!write.event().is_complete().unwrap());
            assert_eq!(fake.count("clEnqueueCopyBuffer"), 0);
            meeting.wait();
            assert!(copy.to_vec().unwrap() == data);
        });
        drop((buffer, copy, queue));
        fake.assert_clean();
    });
}

#[test]
fn a_failed_chunk_fails_the_transfer_and_what_reads_its_memory() {
    on_fake(Config::new(), |fake| {
        let (queue, data) = (staging_queue(), numbers(LEN, 1));
        for is_refused in [true, false] {
            let buffer = zeros(&queue, LEN);
            match is_refused {
                true => fake.fail_once(WRITE, ffi::CL_INVALID_OPERATION),
                false => fake.fail_command(WRITE, ffi::CL_INVALID_OPERATION),
            }
            let write = buffer.write_async(data.clone()).unwrap();
            let read = buffer.read_async(vec![0; LEN]).unwrap();
            for transfer in [read, write] {
                let result = within(60, || transfer.wait());
                assert_error(result, ErrorKind::CommandFailed, &["INVALID_OPERATION"]);
            }
            buffer.write_async(data.clone()).unwrap().wait().unwrap();
            assert!(buffer.to_vec().unwrap() == data);
        }
        drop(queue);
        fake.assert_clean();
    });
}

#[test]
fn a_process_ends_only_after_its_transfers() {
    let outcome = Isolated::new().fake(&Config::new()).run_on_fake(Config::new(), |fake| {
        let buffer = zeros(&staging_queue(), LEN);
        fake.before(WRITE, || {
            thread::sleep(Duration::from_millis(10));
            eprintln!("a chunk");
        });
        let _write = buffer.write_async(numbers(LEN, 1)).unwrap();
        testkit::exit_as_from_main();
    });
    outcome.assert_success();
    assert_eq!(outcome.stderr.matches("a chunk").count(), 13);
}

#[test]
fn a_large_new_buffer_of_a_discrete_device_gets_its_data_by_a_write() {
    on_fake(Config::new(), |fake| {
        let data = numbers(2 * LEN, 1);
        let new = |queue: &ocl_dyn::Queue, flags| {
            Buffer::builder().queue(queue.clone()).flags(flags).copy_host_slice(&data).build()
        };
        let queue = staging_queue();
        let (buffer, bytes) = staged(&queue, || new(&queue, MemFlags::READ_ONLY).unwrap());
        assert!(bytes == 8 * LEN && buffer.to_vec().unwrap() == data);
        assert!(buffer.flags().unwrap().contains(MemFlags::COPY_HOST_PTR));
        let (sealed, bytes) = staged(&queue, || new(&queue, MemFlags::HOST_READ_ONLY).unwrap());
        assert!(bytes == 0 && sealed.to_vec().unwrap() == data);

        fake.fail_command(WRITE, ffi::CL_INVALID_OPERATION);
        assert!(new(&lone_queue(), MemFlags::READ_WRITE).is_err());
        drop((buffer, sealed, queue));
        fake.assert_clean();
    });
}

#[test]
fn threads_copy_every_byte_of_a_large_chunk() {
    on_fake(Config::new(), |_| {
        let (queue, data) = (staging_queue(), numbers(200_003, 1));
        let mut copy = vec![0; data.len() + 1];
        queue.as_core().copy_on_host(&data, &mut copy[..data.len()]).unwrap();
        assert!(copy == [&data[..], &[0]].concat());
    });
}

#[test]
fn an_exit_does_not_wait_for_transfers_that_keep_coming() {
    let outcome = Isolated::new().fake(&Config::new()).run_on_fake(Config::new(), |_| {
        let (queue, (sender, done)) = (staging_queue(), mpsc::channel());
        for _ in 0..3 {
            let (buffer, sender) =
                (zeros(&beside(&queue, Properties::empty()), LEN), sender.clone());
            thread::spawn(move || {
                while buffer.write_async(vec![1; LEN]).is_ok_and(|it| it.wait().is_ok()) {
                    let _ = sender.send(());
                }
            });
        }
        assert_eq!(done.iter().take(6).count(), 6);
        testkit::exit_as_from_main();
    });
    outcome.assert_success();
}

#[test]
fn transfers_that_wait_leave_the_workers_to_others() {
    on_fake(Config::new().schedule(Schedule::Background), |fake| {
        let queue = staging_queue();
        let buffers =
            Vec::from_iter((0..9).map(|_| zeros(&beside(&queue, Properties::empty()), LEN)));
        fake.pause();
        let writes = Vec::from_iter(buffers.iter().map(|it| it.write_async(vec![1; LEN]).unwrap()));
        // Each enqueues a marker when a worker first takes it.
        within(60, || {
            while fake.pending() < writes.len() {
                thread::yield_now();
            }
        });
        fake.resume();
        within(60, || writes.into_iter().for_each(|it| drop(it.wait().unwrap())));
        assert_eq!(queue.context().staged_bytes(), 9 * 4 * LEN as u64);
    });
}
