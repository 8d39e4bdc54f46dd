//! User events, wait lists, markers and times.

use ocl_dyn::ErrorKind::{CommandFailed, Driver, InvalidInput};
use ocl_dyn::core::{CommandType, EventInfo, EventInfoResult};
use ocl_dyn::{CommandQueueProperties, Event, EventArray, EventList, Queue};
use testkit::{require, spawn_until_blocked, within};

use crate::errors::assert_error;
use crate::setup::{holding, lone_queue, out_of_order, queue, zeros};

#[test]
fn every_form_of_a_wait_list_holds_the_command_back() {
    let queue = lone_queue();
    let buffer = zeros::<usize>(&queue, 1);
    for form in 0..8 {
        let (gate, mut done) = (Event::user(&queue).unwrap(), Event::empty());
        let list = EventList::from([Event::empty(), gate.clone()]);
        let (core, fill) =
            ([gate.as_core().clone()], buffer.cmd().fill(form, None).enew(&mut done));
        match form {
            0 => fill.ewait(&gate),
            1 => fill.ewait(gate.clone()),
            2 => fill.ewait(Some(&gate)),
            3 => fill.ewait(&list),
            4 => fill.ewait(&list[..]),
            5 => fill.ewait(&core[..]),
            6 => fill.ewait([None, Some(&gate)]),
            _ => fill.ewait(EventArray::from(&gate)),
        }
        .enq()
        .unwrap();
        assert!(!done.is_complete().unwrap(), "form {form}");
        gate.set_complete().unwrap();
        done.wait_for().unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [form]);
    }
}

#[test]
fn misuse_of_an_event_is_an_error() {
    let queue = lone_queue();
    let (user, marker) = (Event::user(&queue).unwrap(), queue.enqueue_marker(None::<()>).unwrap());
    assert_error(user.set_failed(1), InvalidInput, &["not negative"]);
    user.set_complete().unwrap();
    assert_error(user.set_complete(), InvalidInput, &["already"]);
    assert_error(user.queue_core(), InvalidInput, &["has none"]);
    assert_error(marker.set_complete(), InvalidInput, &["Event::user"]);
    assert_error(Event::empty().wait_for(), InvalidInput, &["empty"]);
    assert_error(Event::empty().info(EventInfo::Context), InvalidInput, &["empty"]);
    assert_error(lone_queue().enqueue_marker(Some(&marker)), InvalidInput, &["another context"]);
    assert_error(marker.profile(), Driver, &["PROFILING_ENABLE"]);
}

#[test]
fn a_failed_command_is_an_error_and_the_buffer_stays_usable() {
    for dropped in [false, true] {
        let first = lone_queue();
        let buffer = holding(&first, &[1u32; 4]);
        let (gate, mut done) = (Event::user(&first).unwrap(), Event::empty());
        buffer.cmd().fill(2, None).ewait(&gate).enew(&mut done).enq().unwrap();
        if dropped {
            drop(gate)
        } else {
            gate.set_failed(-5).unwrap()
        }
        within(20, || {
            assert_error(done.wait_for(), CommandFailed, &[]);
            assert_error(done.is_complete(), CommandFailed, &[]);
            assert_error(EventList::from(&done).wait_for(), CommandFailed, &[]);
            let (second, mut data) = (queue(&first.context()), [0; 4]);
            assert_error(
                buffer.read(&mut data).queue(&second).ewait(&done).enq(),
                CommandFailed,
                &["event 0"],
            );
            buffer.write(&[3; 4]).queue(&second).enq().unwrap();
            buffer.read(&mut data).queue(&second).enq().unwrap();
            assert_eq!(data, [3; 4]);
        });
    }
}

#[test]
fn a_blocking_read_behind_a_failure_is_an_error() {
    let queue = lone_queue();
    let (buffer, gate) = (holding(&queue, &[1u32; 4]), Event::user(&queue).unwrap());
    std::thread::scope(|scope| {
        let reader = spawn_until_blocked(scope, || buffer.read(&mut [0; 4]).ewait(&gate).enq());
        gate.set_failed(-5).unwrap();
        assert_error(within(20, || reader.join().unwrap()), CommandFailed, &["status -5"]);
    });
}

#[test]
fn markers_and_barriers_wait_for_their_lists() {
    let context = lone_queue().context();
    for queue in [Some(queue(&context)), out_of_order(&context)].iter().flatten() {
        let (gate, mut filled) = (Event::user(&context).unwrap(), Event::empty());
        let buffer = holding(queue, &[0u8]);
        let marker = queue.enqueue_marker(Some(&gate)).unwrap();
        let barrier = queue.enqueue_barrier(Some(&gate)).unwrap();
        buffer.cmd().fill(1, None).enew(&mut filled).enq().unwrap();
        let mut all =
            EventList::from([marker, barrier, filled, queue.enqueue_marker(None::<()>).unwrap()]);
        all.clear_completed().unwrap();
        assert_eq!(all.len(), 4);
        gate.set_complete().unwrap();
        within(20, || all.wait_for().unwrap());
        all.clear_completed().unwrap();
        assert!(all.is_empty());
    }
}

#[test]
fn a_marker_after_ended_events_waits_for_nothing_else() {
    let context = lone_queue().context();
    let queue = out_of_order(&context);
    require!(queue.is_some(), "out-of-order queues", Rusticl: "has none");
    let (queue, gate) = (queue.unwrap(), Event::user(&context).unwrap());
    let ended = queue.enqueue_marker(None::<()>).unwrap();
    ended.wait_for().unwrap();
    holding(&queue, &[0u8]).cmd().fill(1, None).ewait(&gate).enq().unwrap();
    within(20, || queue.enqueue_marker(Some(&ended)).unwrap().wait_for().unwrap());
    gate.set_complete().unwrap();
}

#[test]
fn times_come_in_order() {
    let context = lone_queue().context();
    let profiling = Some(CommandQueueProperties::new().profiling());
    let queue = Queue::new(&context, context.devices()[0], profiling).unwrap();
    let (from, to) = (holding(&queue, &vec![1u8; 1 << 22]), zeros::<u8>(&queue, 1 << 22));
    let mut event = Event::empty();
    from.copy(&to, None, None).enew(&mut event).enq().unwrap();
    let profile = event.profile();
    if testkit::driver() == testkit::Driver::Rusticl {
        return assert_error(profile, ocl_dyn::ErrorKind::Unsupported, &["measures no times"]);
    }
    let profile = profile.unwrap();
    assert!(profile.queued <= profile.started && profile.started < profile.ended, "{profile:?}");
    assert_eq!(profile.duration(), profile.ended - profile.started);
    assert_eq!(event.command_type().unwrap(), CommandType::CopyBuffer);
    let own = event.info(EventInfo::CommandQueue).unwrap();
    assert!(matches!(own, EventInfoResult::CommandQueue(own) if own == *queue.as_core()));
}

#[test]
fn an_array_holds_eight() {
    let queue = lone_queue();
    let events: Vec<_> = (0..9).map(|_| Event::user(&queue).unwrap()).collect();
    let mut array = EventArray::new();
    events[..8].iter().for_each(|event| array.push(event).unwrap());
    assert_eq!(array.push(&events[8]), Err(events[8].clone()));
    assert_eq!(
        [array.remove(1), array.swap_remove(0), array.remove(6)],
        [&events[1], &events[0], &Event::empty()].map(Event::from)
    );
    assert_eq!(array[..2], [events[7].clone(), events[2].clone()]);
}
