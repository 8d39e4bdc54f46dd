//! Commands on one buffer from several queues, where user events could tie them in a knot.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use ocl_dyn::{ErrorKind, Event, Queue};
use testkit::{skip_on, spawn_until_blocked, within};

use crate::setup::{
    bare, holding, lone_queue, out_of_order, pro_que, queue, sub_buffer_step, zeros,
};

fn two_queues() -> (Queue, Queue, Event) {
    let first = lone_queue();
    let context = first.context();
    (first, queue(&context), Event::user(&context).unwrap())
}

#[test]
fn a_bridge_does_not_wait_for_a_later_gated_command() {
    let (first, second, gate) = two_queues();
    let (a, b) = (zeros::<u32>(&first, 4), zeros::<u32>(&first, 4));
    a.cmd().fill(1, None).enq().unwrap();
    b.cmd().fill(2, None).ewait(&gate).enq().unwrap();
    let mut data = [0; 4];
    within(20, || a.read(&mut data).queue(&second).enq().unwrap());
    assert_eq!(data, [1; 4]);
    gate.set_complete().unwrap();
    b.read(&mut data).queue(&second).enq().unwrap();
    assert_eq!(data, [2; 4]);
}

#[test]
fn another_queue_waits_for_a_gated_write() {
    let (first, second, gate) = two_queues();
    let (from, to, mut copied) =
        (zeros::<u32>(&first, 4), zeros::<u32>(&second, 4), Event::empty());
    from.cmd().fill(1, None).ewait(&gate).enq().unwrap();
    from.copy(&to, None, None).queue(&second).enew(&mut copied).enq().unwrap();
    from.cmd().fill(2, None).enq().unwrap();
    assert!(!copied.is_complete().unwrap());
    gate.set_complete().unwrap();
    assert_eq!((to.to_vec().unwrap(), from.to_vec().unwrap()), (vec![1; 4], vec![2; 4]));
}

#[test]
fn readers_and_disjoint_sub_buffers_run_together() {
    let (first, second, gate) = two_queues();
    let step = sub_buffer_step(&first);
    let (root, read) = (zeros::<u32>(&first, 2 * step), zeros::<u32>(&first, 4));
    let [low, high] = [0, step].map(|offset| root.create_sub_buffer(None, offset, 4).unwrap());
    read.copy(&low, None, None).ewait(&gate).enq().unwrap();
    let mut data = [9; 4];
    within(20, || {
        read.read(&mut data).queue(&second).enq().unwrap();
        assert_eq!(data, [0; 4]);
        high.write(&[5; 4]).queue(&second).enq().unwrap();
    });
    gate.set_complete().unwrap();
    assert_eq!(root.to_vec().unwrap()[step - 1..][..5], [0, 5, 5, 5, 5]);
}

#[test]
fn new_memory_is_zeros_after_its_first_write_has_failed() {
    let (first, second, gate) = two_queues();
    holding(&second, &[0xA5u8; 4096]).to_vec().unwrap();
    let (buffer, mut filled) = (zeros::<u8>(&second, 4096), Event::empty());
    buffer.cmd().fill(1, None).queue(&first).ewait(&gate).enew(&mut filled).enq().unwrap();
    gate.set_failed(-5).unwrap();
    filled.wait_for().unwrap_err();
    let data = within(20, || buffer.to_vec().unwrap());
    assert!(data == [0; 4096]);
}

#[test]
fn a_blocked_thread_holds_up_no_enqueue() {
    let (first, second, gate) = two_queues();
    let buffer = zeros::<u32>(&first, 4);
    buffer.cmd().fill(1, None).ewait(&gate).enq().unwrap();
    thread::scope(|scope| {
        let reader = spawn_until_blocked(scope, || buffer.to_vec().unwrap());
        within(20, || {
            buffer.cmd().fill(1, None).enq().unwrap();
            buffer.cmd().fill(1, None).queue(&second).enq().unwrap();
        });
        gate.set_complete().unwrap();
        assert_eq!(reader.join().unwrap(), [1; 4]);
    });
}

#[test]
fn dropping_everything_with_work_pending_loses_none() {
    let (first, second, gate) = two_queues();
    let target = zeros::<u32>(&second, 4);
    holding(&first, &[4u32; 4]).copy(&target, None, None).ewait(&gate).enq().unwrap();
    within(20, || drop(first));
    gate.set_complete().unwrap();
    assert_eq!(within(20, || target.to_vec().unwrap()), [4; 4]);
}

#[test]
fn a_queue_that_opts_out_waits_only_for_its_list() {
    let (first, second, gate) = two_queues();
    let (buffer, mut data) = (zeros::<u32>(&first, 4), [9; 4]);
    // SAFETY: the read has ended before the gate lets the fill run.
    let unordered = unsafe { second.without_ordering() };
    buffer.cmd().fill(1, None).ewait(&gate).enq().unwrap();
    within(20, || buffer.read(&mut data).queue(&unordered).enq().unwrap());
    gate.set_complete().unwrap();
    assert_eq!((data.to_vec(), buffer.to_vec().unwrap()), (vec![0; 4], vec![1; 4]));
}

#[test]
fn a_queue_keeps_its_order_across_a_command_that_fails_early() {
    let (first, _, slow) = two_queues();
    let (doomed, mut overwritten) = (Event::user(&first).unwrap(), Event::empty());
    let [a, b] = [0u32; 2].map(|value| holding(&first, &[value; 4]));
    a.cmd().fill(1, None).ewait(&slow).enq().unwrap();
    for _ in 0..2 {
        b.cmd().fill(9, None).ewait(&doomed).enq().unwrap();
    }
    drop(doomed);

    a.cmd().fill(2, None).enew(&mut overwritten).enq().unwrap();
    assert!(!overwritten.is_complete().unwrap());
    slow.set_complete().unwrap();
    assert_eq!(within(20, || a.to_vec().unwrap()), [2; 4]);
}

#[test]
fn a_failed_write_does_not_hide_the_one_that_it_waited_for() {
    let (first, second, slow) = two_queues();
    let (doomed, mut overwritten) = (Event::user(&first).unwrap(), Event::empty());
    let buffer = holding(&second, &[0u32; 4]);
    buffer.cmd().fill(1, None).queue(&first).ewait(&slow).enq().unwrap();
    buffer.cmd().fill(9, None).ewait(&doomed).enq().unwrap();
    drop(doomed);

    buffer.cmd().fill(2, None).enew(&mut overwritten).enq().unwrap();
    assert!(!overwritten.is_complete().unwrap());
    slow.set_complete().unwrap();
    assert_eq!(within(20, || buffer.to_vec().unwrap()), [2; 4]);
}

#[test]
fn a_write_that_fails_late_does_not_hide_the_one_that_it_waited_for() {
    let (first, second, gate) = two_queues();
    let (third, fourth) = (queue(&first.context()), queue(&first.context()));
    let buffer = holding(&third, &[0u32; 4]);
    let ballast = [&first, &third].map(|queue| zeros::<u32>(queue, 1 << 22));
    let delay = |index: usize, fills| {
        (0..fills).for_each(|value| ballast[index].cmd().fill(value, None).enq().unwrap());
    };
    delay(1, 16);
    buffer.cmd().fill(1, None).enq().unwrap();
    delay(0, 2);
    let doomed = first.enqueue_marker(Some(&gate)).unwrap();
    drop(gate);

    let (mut filled, mut data) = (Event::empty(), [0; 4]);
    let taken = buffer.cmd().fill(9, None).queue(&second).ewait(&doomed).enew(&mut filled).enq();
    within(60, || {
        assert!(taken.is_err() || filled.wait_for().is_err());
        buffer.read(&mut data).queue(&fourth).enq().unwrap();
    });
    assert_eq!(data, [1; 4]);
}

/// Finishes `queue`, whose commands may have been cancelled.
pub fn finish_after_failure(queue: &Queue) {
    if let Err(error) = queue.finish() {
        assert_eq!(error.kind(), ErrorKind::CommandFailed, "{error}");
        queue.finish().unwrap();
    }
}

#[test]
fn waits_for_an_out_of_order_queue_end_while_other_threads_wait() {
    skip_on!(Oclgrind: "is not thread-safe");
    let (pro_que, is_over) = (pro_que(1 << 16), AtomicBool::new(false));
    let context = pro_que.context();
    let rounds = if out_of_order(context).is_some() { 1000 } else { 50 };
    let (data, add) = (zeros::<u32>(&pro_que, 1 << 16), bare(&pro_que, "add"));
    add.set_arg(0, &data).and(add.set_arg(1, 1)).unwrap();
    let read_meanwhile = || {
        let buffer = zeros::<u8>(&queue(context), 64);
        while !is_over.load(Relaxed) {
            buffer.to_vec().unwrap();
        }
    };
    let launch_and_wait = |round| {
        let own = out_of_order(context).unwrap_or_else(|| queue(context));
        let mut event = Event::empty();
        for _ in 0..8 {
            // SAFETY: the buffer has an element for each work-item.
            unsafe { add.cmd().queue(&own).enew(&mut event).enq() }.unwrap();
        }
        if round % 2 == 0 { event.wait() } else { own.finish() }.unwrap();
        assert!(event.is_complete().unwrap());
    };
    within(60, || {
        thread::scope(|scope| {
            scope.spawn(read_meanwhile);
            scope.spawn(read_meanwhile);
            let result = scope.spawn(|| (0..rounds).for_each(launch_and_wait)).join();
            is_over.store(true, Relaxed);
            result.unwrap();
        });
    });
    assert!(data.to_vec().unwrap().iter().all(|&sum| sum == 8 * rounds));
}

#[test]
fn finish_waits_for_commands_that_were_flushed() {
    skip_on!(Oclgrind: "is not thread-safe");
    let (first, _, gate) = two_queues();
    let mut filled = Event::empty();
    holding(&first, &[0u32]).cmd().fill(1, None).ewait(&gate).enew(&mut filled).enq().unwrap();
    first.flush().unwrap();
    thread::scope(|scope| {
        let finisher = spawn_until_blocked(scope, || first.finish().map(|()| filled.is_complete()));
        gate.set_complete().unwrap();
        assert!(within(20, || finisher.join()).unwrap().unwrap().unwrap());
    });
}

#[test]
fn a_command_that_races_with_a_failure_still_ends() {
    skip_on!(Oclgrind: "is not thread-safe");
    let (first, second, _) = two_queues();
    let [a, b] = [0u8; 2].map(|value| holding(&first, &[value; 64]));
    within(60, || {
        for round in 0..100 {
            let gate = Event::user(&first).unwrap();
            a.cmd().fill(1, None).ewait(&gate).enq().unwrap();
            thread::scope(|scope| {
                let mut gate = Some(gate);
                for step in 0..12 {
                    if let Some(gate) = gate.take_if(|_| step == round % 12) {
                        scope.spawn(|| drop(gate));
                    }
                    a.copy(&b, None, None).queue(&second).enq().unwrap();
                    a.cmd().fill(2, None).enq().unwrap();
                }
            });
            [&first, &second].into_iter().for_each(finish_after_failure);
            b.cmd().fill(round, None).enq().unwrap();
            assert_eq!(b.to_vec().unwrap(), [round; 64]);
        }
    });
}

#[test]
fn commands_that_fail_early_outlive_what_else_they_waited_for() {
    let (first, _, slow) = two_queues();
    let [a, b] = [0u8; 2].map(|value| holding(&first, &[value; 4]));
    a.cmd().fill(1, None).ewait(&slow).enq().unwrap();
    for _ in 0..100 {
        let doomed = Event::user(&first).unwrap();
        b.cmd().fill(9, None).ewait([&doomed, &slow]).enq().unwrap();
    }
    slow.set_complete().unwrap();
    assert_eq!(within(20, || a.to_vec().unwrap()), [1; 4]);
}

#[test]
fn a_long_chain_of_commands_across_two_queues_is_freed() {
    let (first, second, gate) = two_queues();
    let (buffer, mut last) = (zeros::<u32>(&first, 1), gate.clone());
    for (value, queue) in (1..=20_000).zip([&first, &second].into_iter().cycle()) {
        last = buffer.cmd().fill(value, None).queue(queue).ewait(&last).enq_async().unwrap();
    }
    gate.set_complete().unwrap();
    assert_eq!(within(120, || buffer.to_vec().unwrap()), [20_000]);
}

#[test]
fn a_read_has_its_data_while_another_thread_flushes_the_queue() {
    skip_on!(Oclgrind: "is not thread-safe");
    let (queue, is_done) = (lone_queue(), AtomicBool::new(false));
    let buffer = holding(&queue, &[7u32; 4]);
    // It outlives the queue's commands, so that a late write harms nothing.
    let mut results = vec![[0; 4]; 3000];
    let wrong = thread::scope(|scope| {
        scope.spawn(|| {
            // NVIDIA's driver lets hardly any read through meanwhile, so this stops by itself.
            let start = std::time::Instant::now();
            while !is_done.load(Relaxed) && start.elapsed().as_secs() < 2 {
                let _ = queue.flush();
                thread::yield_now();
            }
        });
        let is_wrong =
            |data: &mut [u32; 4]| buffer.read(&mut data[..]).enq().is_err() || *data != [7; 4];
        let wrong = results.iter_mut().map(is_wrong).filter(|wrong| *wrong).count();
        is_done.store(true, Relaxed);
        wrong
    });
    queue.finish().unwrap();
    assert_eq!(wrong, 0);
}
