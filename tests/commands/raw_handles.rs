//! Handles that go out to C code and come back.

use std::ptr;

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{Buffer, Event, Kernel, Queue, core, ffi};
use testkit::{skip_on, within};

use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, pro_que, zeros};

#[test]
fn what_c_writes_into_new_memory_is_not_zeroed_later() {
    let queue = lone_queue();
    holding(&queue, &[0xA5u8; 256]).to_vec().unwrap();
    let (buffer, value, mut raw) = (zeros::<u8>(&queue, 256), 7u8, ptr::null_mut());
    // SAFETY: the handles are live, the byte is in the buffer, and the event's reference is ours.
    let event = unsafe {
        let (queue, data) = (queue.as_ptr(), (&raw const value).cast());
        let status = ffi::clEnqueueWriteBuffer(
            queue,
            buffer.as_ptr(),
            1,
            0,
            1,
            data,
            0,
            ptr::null(),
            &mut raw,
        );
        assert_eq!(status, 0);
        Event::from_raw(raw)
    };
    event.wait_for().unwrap();
    let data = buffer.to_vec().unwrap();
    assert!(data[0] == 7 && data[1..] == [0; 255]);
}

#[test]
fn shared_handles_outlive_the_originals() {
    let pro_que = pro_que(2);
    let (buffer, add) = (holding(&pro_que, &[1u32, 2]), bare(&pro_que, "add"));
    // SAFETY: each handle is live, and its original is not used again.
    let (buffer, add, queue) = unsafe {
        let queue = Queue::retain_raw(pro_que.as_ptr()).unwrap();
        let shared = Buffer::<u32>::retain_raw(buffer.as_ptr(), Some(queue.clone())).unwrap();
        let kernel = core::Kernel::from_raw_copied_ptr(add.as_ptr()).unwrap();
        assert_eq!((&queue, &queue.context()), (pro_que.queue(), pro_que.context()));
        drop((buffer, add, pro_que));
        (shared, Kernel::from(kernel), queue)
    };
    // SAFETY: there is one element for each work-item.
    unsafe { add.cmd().queue(&queue).global_work_size(2).launch((&buffer, 5)) }.unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [6, 7]);
}

#[test]
fn a_user_event_that_is_handed_over_is_not_failed() {
    let queue = lone_queue();
    let raw = Event::user(&queue).unwrap().into_raw();
    // SAFETY: the reference is ours.
    let event = unsafe { Event::from_raw(raw) };
    assert!(!event.is_complete().unwrap());
    event.set_complete().unwrap();
    assert!(event.is_complete().unwrap());
}

#[test]
fn null_handles_are_errors() {
    let null = ptr::null_mut();
    // SAFETY: null is allowed.
    unsafe {
        assert_error(Queue::retain_raw(null), InvalidInput, &["null"]);
        assert_error(Buffer::<u8>::retain_raw(null, None), InvalidInput, &["null"]);
        assert_error(core::Kernel::from_raw_copied_ptr(null), InvalidInput, &["null"]);
        assert!(Event::from_raw(null).is_empty());
    }
}

#[test]
fn c_code_may_set_a_user_event_and_wait_for_a_held_command() {
    skip_on!(Oclgrind: "is not thread-safe");
    for status in [0, -5] {
        let queue = lone_queue();
        let (buffer, gate) = (holding(&queue, &[1u8]), Event::user(&queue).unwrap());
        let filled = buffer.cmd().fill(2, None).ewait(&gate).enq_async().unwrap();
        assert_eq!(filled.command_type().unwrap(), core::CommandType::FillBuffer);
        // SAFETY: both handles are live, and the first is a user event that nothing else sets.
        within(20, || unsafe {
            let mirror = filled.as_ptr();
            assert_eq!(Event::retain_raw(mirror).unwrap(), filled);
            assert_eq!(ffi::clSetUserEventStatus(gate.as_ptr(), status), 0);
            let (waited, mut ended) = (ffi::clWaitForEvents(1, &mirror), 1);
            let (name, place) = (ffi::CL_EVENT_COMMAND_EXECUTION_STATUS, (&raw mut ended).cast());
            ffi::clGetEventInfo(mirror, name, 4, place, ptr::null_mut());
            assert_eq!((waited, ended) == (0, 0), status == 0);
        });
        assert_error(gate.set_complete(), InvalidInput, &["already"]);
        assert_eq!(filled.wait().is_ok(), status == 0);
        assert_eq!(buffer.to_vec().unwrap(), [if status == 0 { 2 } else { 1 }]);
    }
}

#[test]
fn a_user_event_that_c_code_made_goes_to_the_driver() {
    let queue = lone_queue();
    let buffer = holding(&queue, &[1u8]);
    // SAFETY: the context is live, and the new event's reference is ours.
    let gate = unsafe {
        Event::from_raw(ffi::clCreateUserEvent(queue.context().as_ptr(), ptr::null_mut()))
    };
    let mut filled = Event::empty();
    buffer.cmd().fill(2, None).ewait(&gate).enew(&mut filled).enq().unwrap();
    // SAFETY: the event is live, and nothing else sets it.
    assert_eq!(unsafe { ffi::clSetUserEventStatus(gate.as_ptr(), 0) }, 0);
    filled.wait().unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [2]);
}
