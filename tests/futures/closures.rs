//! Closures and C functions as callbacks, and relays.

use std::ffi::c_void;

use ocl_dyn::ErrorKind;
use ocl_dyn::ffi::cl_event;
use testkit::{Isolated, skip_on};

use super::*;

/// Gives `event` a closure that sends its outcome.
pub fn outcome_of(event: &Event) -> mpsc::Receiver<Result<()>> {
    let (sender, receiver) = mpsc::channel();
    event.on_complete(move |outcome| sender.send(outcome).unwrap()).unwrap();
    receiver
}

#[test]
fn a_closure_runs_after_the_command_though_the_event_is_gone() {
    let (gate, filled, _data) = gated_fill(&new_queue());
    let outcome = outcome_of(&filled);
    drop(filled);
    assert!(outcome.try_recv().is_err());
    gate.set_complete().unwrap();
    receive(&outcome).unwrap();
}

#[test]
fn a_closure_on_an_ended_event_runs_on_the_callback_thread() {
    let marker = new_queue().enqueue_marker(None::<Event>).unwrap();
    marker.wait_for().unwrap();
    let (sender, name) = mpsc::channel();
    marker.on_complete(move |_| sender.send(thread::current()).unwrap()).unwrap();
    assert_eq!(receive(&name).name(), Some("ocl-dyn-callbacks"));
}

#[test]
fn a_closure_hears_of_a_failure() {
    let (gate, filled, _data) = gated_fill(&new_queue());
    let outcome = outcome_of(&filled);
    gate.set_failed(-5).unwrap();
    assert_eq!(receive(&outcome).unwrap_err().kind(), ErrorKind::CommandFailed);
}

#[test]
fn a_closure_does_not_keep_an_unset_user_event_from_failing() {
    let outcome = outcome_of(&Event::user(&new_queue()).unwrap());
    assert_eq!(receive(&outcome).unwrap_err().kind(), ErrorKind::CommandFailed);
}

#[test]
fn a_closure_may_block_and_await() {
    let queue = new_queue();
    let (data, start) = (buffer(&queue, &[0; 4]), Event::user(&queue).unwrap());
    let (sender, values) = mpsc::channel();
    let closure = move |_| {
        let (gate, filled, _other) = gated_fill(&queue);
        block_on_after(filled, || gate.set_complete().unwrap()).unwrap();
        data.cmd().fill(2, None).enq().unwrap();
        queue.finish().unwrap();
        sender.send(data.to_vec().unwrap()).unwrap();
    };
    start.on_complete(closure).unwrap();
    start.set_complete().unwrap();
    assert_eq!(receive(&values), [2; 4]);
}

#[test]
fn a_panic_in_a_closure_is_contained_and_reported() {
    let child = Isolated::new().run(|| {
        let marker = new_queue().enqueue_marker(None::<Event>).unwrap();
        marker.on_complete(|_| panic!("the closure's own words")).unwrap();
        receive(&outcome_of(&marker)).unwrap();
    });
    child.assert_success();
    assert!(child.stderr.contains("a callback panicked"), "{}", child.stderr);
}

#[test]
fn a_c_function_gets_the_event_and_its_status() {
    type Sender = mpsc::Sender<(usize, i32)>;
    extern "C" fn tell(event: cl_event, status: i32, sender: *mut c_void) {
        // SAFETY: this is the box below, and is called once for it.
        unsafe { Box::from_raw(sender.cast::<Sender>()) }.send((event.addr(), status)).unwrap();
    }
    for status in [0, -5] {
        let (event, (sender, told)) = (Event::user(&new_queue()).unwrap(), mpsc::channel());
        let sender = Box::into_raw(Box::<Sender>::new(sender));
        // SAFETY: `tell` takes this box, on any thread.
        unsafe { event.set_callback(tell, sender.cast()) }.unwrap();
        if status == 0 { event.set_complete() } else { event.set_failed(status) }.unwrap();
        assert_eq!(receive(&told), (event.as_ptr().addr(), status));
    }
}

#[test]
fn a_relay_passes_an_outcome_to_another_context() {
    let (here, there) = (new_queue(), new_queue());
    for succeeds in [true, false] {
        let (source, target) = (Event::user(&here).unwrap(), Event::user(&there).unwrap());
        source.register_event_relay(target.clone()).unwrap();
        let set = || if succeeds { source.set_complete() } else { source.set_failed(-5) }.unwrap();
        assert_eq!(block_on_after(target, set).is_ok(), succeeds);
    }
    let marker = here.enqueue_marker(None::<Event>).unwrap();
    let error = marker.register_event_relay(marker.clone()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_closure_may_read_a_buffer_that_waits_on_a_relayed_event() {
    skip_on!(Oclgrind: "is not thread-safe");
    let queue = new_queue();
    let ((relayed, _, data), source) = (gated_fill(&queue), Event::user(&queue).unwrap());
    let ((entered, has_entered), (sender, read)) = (mpsc::channel(), mpsc::channel());
    let reader = move |_| {
        entered.send(()).unwrap();
        let values = data.to_vec();
        drop(data);
        sender.send(values).unwrap();
    };
    source.register_event_relay(relayed).unwrap();
    sibling(&queue).enqueue_marker(None::<Event>).unwrap().on_complete(reader).unwrap();
    receive(&has_entered);
    source.set_complete().unwrap();
    assert_eq!(receive(&read).unwrap(), [7; 4]);
}
