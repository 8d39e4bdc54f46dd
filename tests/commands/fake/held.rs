//! What the driver sees of held commands, and what they keep.

use std::ptr;
use std::sync::mpsc;
use std::thread::{self, ThreadId};

use fake_driver::Platform;
use ocl_dyn::ErrorKind::CommandFailed;
use ocl_dyn::ffi::CL_OUT_OF_RESOURCES;
use ocl_dyn::{Event, PinnedBuffer, ffi};
use testkit::{Config, on_fake, spawn_until_blocked, within};

use super::pro_que;
use crate::crowds::{buffers_after_a_failure, overlapping_frames};
use crate::errors::assert_error;
use crate::setup::{bare, holding, out_of_order, queue, zeros};

#[test]
fn the_driver_hears_of_a_held_command_only_if_it_is_to_run() {
    on_fake(Config::new(), |fake| {
        for is_set in [true, false] {
            let pro_que = pro_que();
            let (buffer, add) = (holding(&pro_que, &[1u32; 64]), bare(&pro_que, "add"));
            // SAFETY: the fake's kernels do nothing.
            let launch = || unsafe { add.launch((&buffer, 1)) }.unwrap();
            (0..2).for_each(|_| launch());
            let gate = Event::user(pro_que.queue()).unwrap();
            assert!(!gate.as_ptr().is_null());
            fake.reset_calls();
            buffer.cmd().fill(2, None).queue(&queue(pro_que.context())).ewait(&gate).enq().unwrap();
            launch();
            let commands =
                || ["clEnqueueFillBuffer", "clEnqueueNDRangeKernel"].map(|it| fake.count(it));
            drop((buffer, add, pro_que));
            assert_eq!((commands(), fake.count("clReleaseMemObject")), ([0; 2], 0));
            if is_set { gate.set_complete() } else { gate.set_failed(-5) }.unwrap();
            assert_eq!(commands(), [usize::from(is_set); 2]);
            drop(gate);
            fake.assert_clean();
        }
    });
}

#[test]
fn overlapping_user_events_keep_only_their_own_frames() {
    on_fake(Config::new().memory_limit(2 << 20), |fake| {
        overlapping_frames(pro_que().queue(), 100).unwrap();
        fake.assert_clean();
    });
}

#[test]
fn no_buffer_gets_a_queue_of_its_own() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        fake.reset_calls();
        buffers_after_a_failure(&pro_que, 100).unwrap();
        let new = || (PinnedBuffer::<u8>::new(&pro_que, 8).unwrap(), zeros::<u8>(&pro_que, 8));
        let kept: Vec<_> = (0..100).map(|_| new()).collect();
        assert!(kept.iter().all(|(_, buffer)| !buffer.as_ptr().is_null()));
        assert_eq!(fake.count("clCreateCommandQueueWithProperties"), 1);
    });
}

#[test]
fn a_blocking_call_keeps_its_place_among_held_commands() {
    on_fake(Config::new(), |_| {
        let pro_que = pro_que();
        let (buffer, gate) = (holding(&pro_que, &[0u32]), Event::user(pro_que.queue()).unwrap());
        buffer.cmd().fill(1, None).ewait(&gate).enq().unwrap();
        thread::scope(|scope| {
            let reader = spawn_until_blocked(scope, || buffer.to_vec().unwrap());
            buffer.cmd().fill(2, None).queue(&queue(pro_que.context())).enq().unwrap();
            gate.set_complete().unwrap();
            assert_eq!(within(20, || reader.join().unwrap()), [1]);
        });
        assert_eq!(buffer.to_vec().unwrap(), [2]);
    });
}

#[test]
fn a_command_fails_with_one_of_its_own_queue_on_a_driver_that_ignores_those() {
    let amd = Platform::new().name("AMD Accelerated Parallel Processing");
    on_fake(Config::new().platform(amd).ignores_own_events(true), |fake| {
        let pro_que = pro_que();
        for by_driver in [false, true] {
            let [a, b] = [0u32; 2].map(|value| holding(&pro_que, &[value]));
            let gate = (!by_driver).then(|| Event::user(pro_que.queue()).unwrap());
            fake.pause();
            if by_driver {
                fake.fail_command("clEnqueueFillBuffer", CL_OUT_OF_RESOURCES);
            }
            let first = a.cmd().fill(1, None).ewait(gate.as_ref()).enq_async().unwrap();
            let second = b.cmd().fill(1, None).ewait(&first).enq_async().unwrap();
            drop(gate);
            fake.resume();
            assert_error(second.wait(), CommandFailed, &[]);
            assert_eq!(b.to_vec().unwrap(), [0]);
        }
    });
}

#[test]
fn a_write_that_the_driver_fails_spoils_its_memory_for_other_queues() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let (buffer, other) = (holding(&pro_que, &[1u32]), queue(pro_que.context()));
        let read = || buffer.read(&mut [0]).queue(&other).enq();
        read().unwrap();
        fake.fail_command("clEnqueueFillBuffer", CL_OUT_OF_RESOURCES);
        buffer.cmd().fill(2, None).enq().unwrap();
        assert_error(read(), CommandFailed, &["CL_OUT_OF_RESOURCES"]);
        read().unwrap();
    });
}

#[test]
fn a_marker_behind_a_user_event_keeps_a_wait_list_on_an_out_of_order_queue() {
    on_fake(Config::new(), |fake| {
        let queue = out_of_order(pro_que().context()).unwrap();
        let gate = Event::user(&queue).unwrap();
        let marker = queue.enqueue_marker(Some(&gate)).unwrap();
        gate.set_complete().unwrap();
        marker.wait().unwrap();
        assert_eq!(fake.arguments("clEnqueueMarkerWithWaitList").unwrap()[1], 1);
    });
}

#[test]
fn the_memory_of_a_dropped_transfer_is_not_dropped_by_whoever_cancels_it() {
    struct Telling(mpsc::Sender<ThreadId>);
    impl AsRef<[u32]> for Telling {
        fn as_ref(&self) -> &[u32] {
            &[1]
        }
    }
    impl Drop for Telling {
        fn drop(&mut self) {
            self.0.send(thread::current().id()).unwrap();
        }
    }
    on_fake(Config::new(), |_| {
        let (pro_que, (sender, dropped_on)) = (pro_que(), mpsc::channel());
        let gate = Event::user(pro_que.queue()).unwrap();
        drop(zeros(&pro_que, 1).cmd().ewait(&gate).write_async(Telling(sender)).unwrap());
        drop(gate);
        assert_ne!(within(20, || dropped_on.recv().unwrap()), thread::current().id());
    });
}

#[test]
fn c_code_may_follow_a_held_command_from_another_queue_and_be_left_waiting_at_the_exit() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let other = queue(pro_que.context());
        let follow = || {
            let gate = Event::user(&other).unwrap();
            let held = pro_que.enqueue_marker(Some(&gate)).unwrap();
            // SAFETY: the queue and the one event are live.
            let status = unsafe {
                ffi::clEnqueueMarkerWithWaitList(other.as_ptr(), 1, &held.as_ptr(), ptr::null_mut())
            };
            assert_eq!((status, fake.pending()), (0, 1));
            gate
        };
        follow().set_complete().unwrap();
        within(20, || other.finish().unwrap());
        let _unset = follow();
        std::process::exit(0);
    });
}
