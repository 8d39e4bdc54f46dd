//! A cancelled command does not run, and somebody hears of it.

use futures::executor::block_on;
use ocl_dyn::ErrorKind::{CommandFailed, Mapped};
use ocl_dyn::{Buffer, Event, Queue, Result, Sequence};
use testkit::{Driver, driver, within};

use crate::crowds::CROWDS;
use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, out_of_order, pro_que, queue, sub_buffer_step};

/// A buffer of ones that a cancelled fill should have overwritten.
fn spoiled(queue: &Queue, len: usize) -> Buffer<u32> {
    let buffer = holding(queue, &vec![1; len]);
    buffer.cmd().fill(9, None).ewait(Event::user(queue).unwrap()).enq().unwrap();
    buffer
}

#[test]
fn each_way_to_the_result_of_a_cancelled_launch_is_an_error_once() {
    type Way = fn(&Queue, &Buffer<u32>) -> Result<()>;
    let ways: [Way; 7] = [
        |_, buffer| buffer.to_vec().map(drop),
        |_, buffer| buffer.map_read(..).map(drop),
        |_, buffer| block_on(buffer.map_write_async(..)?).map(drop),
        |_, buffer| Ok(block_on(buffer.read_async([0; 4])?).map(drop)?),
        |own, buffer| buffer.read(&mut [0; 4]).queue(&queue(&own.context())).enq(),
        |queue, _| queue.finish(),
        |queue, _| queue.enqueue_marker(None::<()>)?.wait(),
    ];
    for way in ways {
        let pro_que = pro_que(4);
        let (buffer, add) = (holding(&pro_que, &[1u32; 4]), bare(&pro_que, "add"));
        // SAFETY: the buffer has an element for each work-item.
        let launch = |gate: Option<&Event>| unsafe { add.cmd().ewait(gate).launch((&buffer, 1)) };
        launch(None).unwrap();
        launch(Some(&Event::user(pro_que.queue()).unwrap())).unwrap();
        let words = ["clEnqueueNDRangeKernel did not run", "cancelled.rs", "dropped"];
        within(20, || assert_error(way(&pro_que, &buffer), CommandFailed, &words));
        pro_que.finish().unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [2; 4]);
    }
}

#[test]
fn the_error_names_the_user_event_and_its_status() {
    let queue = lone_queue();
    let (gate, line) = (Event::user(&queue).unwrap(), line!());
    let filled = holding(&queue, &[0u8]).cmd().fill(1, None).ewait(&gate).enq_async().unwrap();
    gate.set_failed(-1234).unwrap();
    let made_at = format!("the user event made at {}:{line}", file!());
    assert_error(filled.wait(), CommandFailed, &[&made_at, "status -1234"]);
    queue.finish().unwrap();
}

#[test]
fn a_cancelled_fill_leaves_the_data_on_every_kind_of_queue() {
    let first = lone_queue();
    let queues =
        [Some(first.clone()), Some(queue(&first.context())), out_of_order(&first.context())];
    for queue in queues.iter().flatten() {
        let (buffer, gate) = (holding(&first, &[1u32; 4]), Event::user(queue).unwrap());
        let earlier = first.enqueue_marker(Some(&gate)).unwrap();
        let filled = buffer.cmd().fill(9, None).queue(queue).ewait([&gate, &earlier]).enq_async();
        gate.set_failed(-5).unwrap();
        assert_error(filled.unwrap().wait(), CommandFailed, &[]);
        assert_eq!(buffer.to_vec().unwrap(), [1; 4]);
    }
}

#[test]
fn what_needs_the_result_fails_in_turn_and_the_rest_goes_on() {
    for fails_first in [false, true] {
        let queue = lone_queue();
        let [a, b, c, unrelated] = [1u32, 2, 3, 4].map(|value| holding(&queue, &[value]));
        let mut gate = Some(Event::user(&queue).unwrap());
        a.cmd().fill(9, None).ewait(gate.as_ref()).enq().unwrap();
        gate.take_if(|_| fails_first);
        a.copy(&b, None, None).enq().unwrap();
        b.copy(&c, None, None).enq().unwrap();
        unrelated.cmd().fill(5, None).enq().unwrap();
        drop(gate);
        assert_eq!(unrelated.to_vec().unwrap(), [5]);
        // To hear of a failure is to hear of its causes, and not of its effects.
        assert_error(b.to_vec(), CommandFailed, &["clEnqueueCopyBuffer did not run"]);
        assert_eq!([a.to_vec().unwrap(), b.to_vec().unwrap()], [[1], [2]]);
        assert_error(c.to_vec(), CommandFailed, &[]);
        assert_eq!(c.to_vec().unwrap(), [3]);
        queue.finish().unwrap();
    }
}

#[test]
fn a_held_command_fails_though_the_failure_is_heard_before_its_turn() {
    let queue = lone_queue();
    let [a, b] = [1u32, 2].map(|value| holding(&queue, &[value]));
    let [doomed, slow] = [(); 2].map(|()| Event::user(&queue).unwrap());
    let filled = a.cmd().fill(9, None).ewait(&doomed).enq_async().unwrap();
    a.copy(&b, None, None).ewait(&slow).enq().unwrap();
    drop(doomed);
    assert_error(filled.wait(), CommandFailed, &[]);
    slow.set_complete().unwrap();
    assert_error(b.to_vec(), CommandFailed, &[]);
    assert_eq!(b.to_vec().unwrap(), [2]);
}

#[test]
fn only_a_whole_overwrite_makes_memory_good_again() {
    let queue = lone_queue();
    let step = sub_buffer_step(&queue);
    let (buffer, other) = (spoiled(&queue, 2 * step), spoiled(&queue, 2));
    other.write(&[2]).enq().unwrap();
    assert_error(other.to_vec(), CommandFailed, &[]);
    assert_eq!(other.to_vec().unwrap(), [2, 1]);

    let [low, high] = [0, step].map(|at| buffer.create_sub_buffer(None, at, step).unwrap());
    low.cmd().fill(2, None).enq().unwrap();
    assert_eq!(low.to_vec().unwrap(), vec![2; step]);
    high.write(&vec![3; step]).enq().unwrap();
    assert_eq!(buffer.to_vec().unwrap()[step - 1..=step], [2, 3]);
    assert_error(queue.finish(), CommandFailed, &["clEnqueueFillBuffer did not run"]);
}

#[test]
fn held_launches_keep_the_arguments_that_they_had() {
    let pro_que = pro_que(2);
    let (gate, add) = (Event::user(pro_que.queue()).unwrap(), bare(&pro_que, "add"));
    let [a, b] = [0u32; 2].map(|value| holding(&pro_que, &[value; 2]));
    // SAFETY: each buffer has an element for each work-item.
    unsafe {
        add.launch((&b, 1)).unwrap();
        add.cmd().ewait(&gate).launch((&a, 10)).unwrap();
        add.launch((&b, 100)).unwrap();
        add.launch((&holding(&pro_que, &[0u32; 2]), 7)).unwrap();
        add.cmd().global_work_size(1).launch((&a, 1000)).unwrap();
    }
    drop(add);
    gate.set_complete().unwrap();
    assert_eq!([a.to_vec().unwrap(), b.to_vec().unwrap()], [[1010, 10], [101, 101]]);
}

#[test]
fn a_held_command_that_the_driver_refuses_is_heard() {
    let pro_que = pro_que(8);
    let (buffer, gate) = (holding(&pro_que, &[1u32; 8]), Event::user(pro_que.queue()).unwrap());
    let fours = bare(&pro_que, "fours");
    // SAFETY: the buffer has an element for each work-item.
    unsafe { fours.cmd().local_work_size(2).ewait(&gate).launch((&buffer,)) }.unwrap();
    gate.set_complete().unwrap();
    assert_error(buffer.to_vec(), CommandFailed, &["`fours`", "local size [2]"]);
    assert_eq!(buffer.to_vec().unwrap(), [1; 8]);
}

#[test]
fn a_map_comes_after_held_commands_and_refuses_later_ones() {
    let queue = lone_queue();
    let (buffer, gate) = (holding(&queue, &[1u32; 2]), Event::user(&queue).unwrap());
    buffer.cmd().fill(2, None).ewait(&gate).enq().unwrap();
    let pending = buffer.map_read_async(..).unwrap();
    assert_error(buffer.cmd().fill(3, None).enq(), Mapped, &[]);
    gate.set_complete().unwrap();
    assert_eq!(*pending.wait().unwrap(), [2; 2]);
}

#[test]
fn what_the_host_wrote_survives_the_failure_of_its_unmaps_wait_list() {
    let queue = lone_queue();
    let (buffer, gate) = (holding(&queue, &[1u32; 2]), Event::user(&queue).unwrap());
    // SAFETY: it is mapped for writing.
    let (mut map, mut unmapped) = (unsafe { buffer.map().write().enq() }.unwrap(), Event::empty());
    map[0] = 5;
    map.unmap().ewait(&gate).enew(&mut unmapped).enq().unwrap();
    gate.set_failed(-5).unwrap();
    assert_error(unmapped.wait(), CommandFailed, &["status -5"]);
    assert_eq!(buffer.to_vec().unwrap(), [5, 1]);
}

#[test]
fn crowds_of_commands_events_and_guards_give_the_right_results() {
    for crowd in CROWDS {
        // For each command on a buffer, PoCL 7.1 compares every pair of its sub-buffers.
        let is_slow = driver() == Driver::Pocl7 && crowd.name == "sub_buffers_behind_an_event";
        let size = if is_slow { 200 } else { crowd.size };
        within(120, || (crowd.run)(&lone_queue(), size)).expect(crowd.name);
    }
}

#[test]
fn to_hear_of_one_failure_is_not_to_hear_of_another_on_the_same_memory() {
    let queue = lone_queue();
    let buffer = spoiled(&queue, 2);
    let gate = Event::user(&queue).unwrap();
    let filled = buffer.cmd().fill(8, Some(1)).ewait(&gate).enq_async().unwrap();
    gate.set_failed(-5).unwrap();
    assert_error(filled.wait(), CommandFailed, &["status -5"]);
    assert_error(buffer.to_vec(), CommandFailed, &["dropped"]);
    assert_eq!(buffer.to_vec().unwrap(), [1; 2]);
}

#[test]
fn a_sequence_that_begins_with_an_overwrite_makes_memory_good_again() {
    let queue = lone_queue();
    let (buffer, copy, mut steps) =
        (spoiled(&queue, 2), holding(&queue, &[0; 2]), Sequence::builder(&queue));
    buffer.cmd().fill(3, None).record(&mut steps).unwrap();
    buffer.copy(&copy, None, None).record(&mut steps).unwrap();
    // SAFETY: there is no launch.
    unsafe { steps.build().unwrap().enq() }.unwrap();
    assert_eq!([buffer.to_vec().unwrap(), copy.to_vec().unwrap()], [[3; 2]; 2]);
}
