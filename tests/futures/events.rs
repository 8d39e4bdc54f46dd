//! Events and their lists as futures.

use futures::future::{self, Either};
use ocl_dyn::{ErrorKind, Event, EventArray, EventList, InFlight};

use super::*;

#[test]
fn once_futures_are_send_and_static() {
    fn spawnable<F: Future<Output: Send> + Send + Sync + Unpin + 'static>() {}
    spawnable::<Event>();
    spawnable::<EventList>();
    spawnable::<EventArray>();
    spawnable::<InFlight<Vec<f32>>>();
    // An empty list is ready, and an empty event can never be.
    block_on(EventList::from([Event::empty()])).unwrap();
    assert_eq!(block_on(Event::empty()).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn an_await_flushes_the_queue() {
    let (data, mut filled) = (buffer(&new_queue(), &[0; 4]), Event::empty());
    data.cmd().fill(3, None).enew(&mut filled).enq().unwrap();
    block_on(&mut filled).unwrap();
    assert!(filled.is_complete().unwrap());
    block_on(filled).unwrap();
    assert_eq!(data.to_vec().unwrap(), [3; 4]);
}

#[test]
fn a_sleeping_task_is_woken() {
    let (gate, filled, data) = gated_fill(&new_queue());
    block_on_after(filled, || gate.set_complete().unwrap()).unwrap();
    assert_eq!(data.to_vec().unwrap(), [7; 4]);
}

#[test]
fn a_user_event_wakes_its_task() {
    let queue = new_queue();
    let (good, bad) = (Event::user(&queue).unwrap(), Event::user(&queue).unwrap());
    block_on_after(good.clone(), || good.set_complete().unwrap()).unwrap();
    let error = block_on_after(bad.clone(), || bad.set_failed(-5).unwrap()).unwrap_err();
    assert!(error.to_string().contains("CL_OUT_OF_RESOURCES"), "{error}");
}

#[test]
fn the_latest_task_to_poll_is_the_one_woken() {
    let (gate, mut filled, _data) = gated_fill(&new_queue());
    let mut abandoned = filled.clone();
    assert_pending(&mut filled);
    assert_pending(&mut abandoned);
    block_on_after(filled, || {
        drop(abandoned);
        gate.set_complete().unwrap();
    })
    .unwrap();
}

#[test]
fn a_failed_command_is_an_error() {
    let (gate, filled, _data) = gated_fill(&new_queue());
    let error = block_on_after(filled.clone(), || gate.set_failed(-5).unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CommandFailed);
    assert_eq!(filled.wait_for().unwrap_err().kind(), ErrorKind::CommandFailed);
}

#[test]
fn a_command_that_failed_before_the_wait_is_an_error() {
    for wait in [block_on::<Event>, |event: Event| Ok(within(30, || event.wait_for())?)] {
        let (gate, filled, _data) = gated_fill(&new_queue());
        gate.set_failed(-5).unwrap();
        assert_eq!(wait(filled).unwrap_err().kind(), ErrorKind::CommandFailed);
    }
}

#[test]
fn dropping_a_user_event_fails_the_await_behind_it() {
    let (gate, filled, _data) = gated_fill(&new_queue());
    let error = block_on_after(filled, || drop(gate)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CommandFailed);
}

#[test]
fn a_list_waits_for_every_event_and_gives_the_first_failure() {
    let queue = new_queue();
    let [first, slow, last] = [(); 3].map(|()| Event::user(&queue).unwrap());
    first.set_failed(-5).unwrap();
    last.set_failed(-6).unwrap();
    let list = EventList::from([&first, &Event::empty(), &slow, &last]);
    let error = block_on_after(list, || slow.set_complete().unwrap()).unwrap_err();
    assert!(error.to_string().contains("status -5"), "{error}");
}

#[test]
fn events_work_with_combinators() {
    let (queue, other) = (new_queue(), new_queue());
    let (gate, filled, _data) = gated_fill(&queue);
    let markers = (0..50).map(|_| other.enqueue_marker(None::<Event>).unwrap());
    block_on(async {
        let Either::Right((ended, filled)) =
            future::select(filled, future::try_join_all(markers)).await
        else {
            panic!("the fill ended before its gate was set");
        };
        assert_eq!(ended.unwrap().len(), 50);
        future::try_join(filled, async { Ok(gate.set_complete()?) }).await.unwrap();
    });
}

#[test]
fn a_gated_queue_does_not_hold_up_a_read_of_its_earlier_write() {
    let queue = new_queue();
    let (earlier, other) = (buffer(&queue, &[0; 4]), sibling(&queue));
    earlier.cmd().fill(1, None).enq().unwrap();
    let (gate, filled, _data) = gated_fill(&queue);
    let read = earlier.cmd().queue(&other).read_async(vec![0; 4]).unwrap();
    assert_eq!(block_on(read).unwrap(), [1; 4]);
    gate.set_complete().unwrap();
    block_on(filled).unwrap();
}

#[test]
fn an_owned_event_as_a_wait_list_is_waited_for() {
    let queue = new_queue();
    let (gate, data) = (Event::user(&queue).unwrap(), buffer(&queue, &[5]));
    let read = data.cmd().ewait(gate.clone()).read_async(vec![0]).unwrap();
    assert_eq!(block_on_after(read, || gate.set_complete().unwrap()).unwrap(), [5]);
}

#[test]
fn a_dropped_queue_still_runs_its_work() {
    let queue = new_queue();
    let (data, gate, mut filled) =
        (buffer(&queue, &[0; 4]), Event::user(&queue).unwrap(), Event::empty());
    data.cmd().queue(&sibling(&queue)).fill(9, None).ewait(&gate).enew(&mut filled).enq().unwrap();
    block_on_after(filled, || gate.set_complete().unwrap()).unwrap();
    assert_eq!(data.to_vec().unwrap(), [9; 4]);
}

#[test]
fn a_gate_holds_up_no_await_on_another_queue() {
    let queue = new_queue();
    let (gate, filled, _data) = gated_fill(&queue);
    let read = buffer(&sibling(&queue), &[5]).read_async(vec![0]).unwrap();
    assert_eq!(block_on(read).unwrap(), [5]);
    gate.set_complete().unwrap();
    block_on(filled).unwrap();
}

#[test]
fn on_oclgrind_transfers_and_relays_start_no_second_thread() {
    if testkit::driver() != testkit::Driver::Oclgrind {
        testkit::skip!("only Oclgrind must be kept to one thread");
    }
    testkit::isolated(&[], || {
        let queue = new_queue();
        let (gate, _filled, data) = gated_fill(&queue);
        let (target, dropped) = Telling::new(4);
        drop(data.read_async(target).unwrap());
        let source = sibling(&queue).enqueue_marker(None::<()>).unwrap();
        source.register_event_relay(gate).unwrap();
        assert_eq!(dropped.try_recv().unwrap(), [7; 4]);
        assert_eq!(testkit::library_threads(), [""; 0]);
    });
}
