//! Waits that the driver refuses, and enqueues during the failing of a user event.

use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use fake_driver::Platform;
use ocl_dyn::ffi::CL_OUT_OF_RESOURCES;
use ocl_dyn::{ErrorKind, Event};
use testkit::{Config, on_fake, within};

use super::pro_que;
use crate::errors::assert_error;
use crate::setup::{holding, out_of_order};

const MOMENT: Duration = Duration::from_millis(100);

#[test]
fn a_transfer_keeps_its_slice_while_the_driver_can_neither_wait_nor_finish() {
    on_fake(Config::new().needs_flush(true), |fake| {
        let buffer = holding(&out_of_order(pro_que().context()).unwrap(), &[7u8]);
        fake.pause();
        fake.fail("clWaitForEvents", CL_OUT_OF_RESOURCES);
        fake.fail("clFinish", CL_OUT_OF_RESOURCES);
        let mut data = [0];
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(MOMENT);
                fake.resume();
            });
            let result = within(20, || buffer.read(&mut data).enq());
            assert_error(result, ErrorKind::OutOfMemory, &["clWaitForEvents"]);
            assert_eq!((fake.pending(), data), (0, [7]));
        });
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
            let waits = || fake.count("clWaitForEvents") + fake.count("clFinish");
            let before = waits();
            thread::scope(|scope| {
                let meanwhile = scope.spawn(|| {
                    thread::sleep(MOMENT);
                    let meanwhile = waits();
                    fake.resume();
                    meanwhile
                });
                within(20, || match way {
                    0 => marker.wait().unwrap(),
                    1 => queue.finish().unwrap(),
                    _ => drop((queue, marker)),
                });
                assert_eq!(fake.pending(), 0, "way {way}");
                assert_eq!(meanwhile.join().unwrap(), before, "way {way}");
            });
        }
    });
}

#[test]
fn intels_driver_gets_no_command_while_it_fails_one_of_that_queue() {
    on_fake(Config::new().platform(Platform::new().name("Intel(R) OpenCL")), |&fake| {
        let pro_que = pro_que();
        let (buffer, doomed) = (holding(&pro_que, &[0u8]), Event::user(pro_que.context()).unwrap());
        pro_que.enqueue_marker(Some(&doomed)).unwrap();
        buffer.cmd().fill(1, None).enq().unwrap();
        let (sender, fills) = channel();
        fake.before("clSetUserEventStatus", move || {
            sender.send(fake.count("clEnqueueFillBuffer")).unwrap();
            thread::sleep(MOMENT);
            sender.send(fake.count("clEnqueueFillBuffer")).unwrap();
        });
        thread::scope(|scope| {
            scope.spawn(|| doomed.set_failed(-5).unwrap());
            let before = fills.recv().unwrap();
            buffer.cmd().fill(2, None).enq().unwrap();
            assert_eq!(fills.recv().unwrap(), before);
        });
    });
}
