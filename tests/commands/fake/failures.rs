//! Waits and calls that the driver refuses.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};

use fake_driver::Platform;
use ocl_dyn::ffi::{CL_OUT_OF_RESOURCES, clEnqueueMarkerWithWaitList};
use ocl_dyn::{ErrorKind, Event};
use testkit::{Config, Fake, on_fake, within};

use super::pro_que;
use crate::errors::assert_error;
use crate::setup::{holding, out_of_order};

/// Lets the paused device go on at the tenth query about a command, and tells how many waits in the
/// driver there had been by then.
fn resume_after_polls(fake: Fake) -> Receiver<usize> {
    let ((sender, waits), polls) = (channel(), AtomicUsize::new(0));
    fake.before("clGetEventInfo", move || {
        if polls.fetch_add(1, Relaxed) == 9 {
            let _ = sender.send(fake.count("clWaitForEvents") + fake.count("clFinish"));
            fake.resume();
        }
    });
    waits
}

#[test]
fn a_transfer_keeps_its_slice_while_the_driver_can_neither_wait_nor_finish() {
    on_fake(Config::new().needs_flush(true), |fake| {
        let buffer = holding(&out_of_order(pro_que().context()).unwrap(), &[7u8]);
        fake.pause();
        fake.fail("clWaitForEvents", CL_OUT_OF_RESOURCES);
        fake.fail("clFinish", CL_OUT_OF_RESOURCES);
        let mut data = [0];
        resume_after_polls(*fake);
        let result = within(20, || buffer.read(&mut data).enq());
        assert_error(result, ErrorKind::OutOfMemory, &["clWaitForEvents"]);
        assert_eq!((fake.pending(), data), (0, [7]));
    });
}

#[test]
fn intels_driver_is_never_left_to_wait_for_an_out_of_order_queue() {
    let config = Config::new().platform(Platform::new().name("Intel(R) OpenCL")).needs_flush(true);
    on_fake(config, |&fake| {
        let pro_que = pro_que();
        for way in 0..3 {
            let queue = out_of_order(pro_que.context()).unwrap();
            fake.pause();
            let marker = queue.enqueue_marker(None::<&Event>).unwrap();
            fake.reset_calls();
            let waits = resume_after_polls(fake);
            within(20, || match way {
                0 => marker.wait().unwrap(),
                1 => queue.finish().unwrap(),
                _ => drop((queue, marker)),
            });
            assert_eq!((fake.pending(), waits.try_recv()), (0, Ok(0)), "way {way}");
            assert_eq!(fake.count("clWaitForEvents") + fake.count("clFinish"), 0, "way {way}");
        }
    });
}

#[test]
fn a_wait_on_intels_driver_flushes_a_command_that_c_code_has_not() {
    let config = Config::new().platform(Platform::new().name("Intel(R) OpenCL")).needs_flush(true);
    on_fake(config, |fake| {
        let (pro_que, mut raw) = (pro_que(), std::ptr::null_mut());
        // SAFETY: the queue is live, and the new event's reference is handed over.
        let marker = unsafe {
            clEnqueueMarkerWithWaitList(pro_que.queue().as_ptr(), 0, std::ptr::null(), &mut raw);
            Event::from_raw(raw)
        };
        assert_eq!(fake.pending(), 1);
        within(20, || marker.wait_for()).unwrap();
    });
}

#[test]
fn a_polled_command_that_a_query_calls_complete_still_fails() {
    let intel = Platform::new().name("Intel(R) OpenCL");
    on_fake(
        Config::new().platform(intel).failed_events(testkit::FailedEvents::LikeIntelCpu),
        |fake| {
            let queue = out_of_order(pro_que().context()).unwrap();
            fake.fail_command("clEnqueueMarkerWithWaitList", CL_OUT_OF_RESOURCES);
            let outcome = queue.enqueue_marker(None::<&Event>).unwrap().wait();
            assert_error(outcome, ErrorKind::CommandFailed, &["CL_OUT_OF_RESOURCES"]);
        },
    );
}

#[test]
fn nvidias_status_after_a_kernels_fault_is_explained() {
    on_fake(Config::new().platform(Platform::new().name("NVIDIA CUDA")), |fake| {
        let buffer = holding(&pro_que(), &[0u8]);
        fake.fail_once("clEnqueueReadBuffer", CL_OUT_OF_RESOURCES);
        assert_error(buffer.to_vec(), ErrorKind::OutOfMemory, &["probably went out of bounds"]);
    });
}
