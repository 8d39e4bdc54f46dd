//! Commands that a user event fails, in the ways that have crashed drivers.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{hint, thread};

use ocl_dyn::ErrorKind::CommandFailed;
use ocl_dyn::{Buffer, Event, ProQue, Queue, Sequence};
use testkit::{isolated, require, skip_on, within};

use crate::errors::assert_error;
use crate::ordering::finish_after_failure;
use crate::setup::{holding, lone_queue, out_of_order, queue};

/// Runs `body` where freed memory is unusable, so that a driver that uses it aborts.
fn perturbed(body: impl FnOnce()) {
    isolated(&[("MALLOC_PERTURB_", "165"), ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")], body)
}

fn assert_recovers(queue: &Queue, buffer: &Buffer<u8>, value: u8) {
    within(20, || {
        finish_after_failure(queue);
        buffer.cmd().fill(value, None).enq().unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [value; 4]);
    });
}

/// Has `enqueue` put commands behind a user event that then fails, while the command of the second
/// event is still held up.
fn fail_early(queue: &Queue, enqueue: impl Fn(&Buffer<u8>, &Event, &Event)) {
    let (slow, buffer) = (holding(queue, &vec![0u8; 1 << 20]), holding(queue, &[0u8; 4]));
    for round in 0..3 {
        let (gate, mut earlier) = (Event::user(queue).unwrap(), Event::empty());
        slow.cmd().fill(1, None).ewait(&gate).enew(&mut earlier).enq().unwrap();
        for _ in 0..10 {
            enqueue(&buffer, &Event::user(queue).unwrap(), &earlier);
        }
        gate.set_complete().unwrap();
        assert_recovers(queue, &buffer, round);
    }
}

#[test]
fn commands_without_events_may_follow_one_that_fails() {
    perturbed(|| {
        let queue = ProQue::builder().src("kernel void idle(int n) {}").dims(1).build().unwrap();
        let idle = queue.kernel_builder("idle").arg(0).build().unwrap();
        let (buffer, mut steps) = (holding(&queue, &[0u8; 4]), Sequence::builder(&queue));
        (0..3).for_each(|_| idle.cmd().record(&mut steps).unwrap());
        let sequence = steps.replay_on_host().build().unwrap();
        for round in 0..20 {
            let doomed = Event::user(queue.context()).unwrap();
            queue.enqueue_marker(Some(&doomed)).unwrap();
            // SAFETY: the kernel does nothing.
            let follow = |_| unsafe {
                match round % 4 {
                    0 => buffer.cmd().fill(99, None).enq(),
                    1 => idle.enq(),
                    2 => idle.launch((1,)),
                    _ => sequence.enq(),
                }
            };
            (0..3).try_for_each(follow).unwrap();
            drop(doomed);
            assert_recovers(&queue, &buffer, round);
        }
    });
}

#[test]
fn a_failure_is_passed_on_within_an_in_order_queue() {
    let queue = lone_queue();
    let (buffer, mut steps) = (holding(&queue, &[0u8; 4]), Sequence::builder(&queue));
    (0..3).for_each(|it| buffer.cmd().fill(it, None).record(&mut steps).unwrap());
    let sequence = steps.replay_on_host().build().unwrap();
    let (gate, mut replayed) = (Event::user(&queue).unwrap(), Event::empty());
    // SAFETY: there is no launch.
    unsafe { sequence.cmd().ewait(&gate).enew(&mut replayed).enq() }.unwrap();
    let marker = queue.enqueue_marker(Some(&replayed)).unwrap();
    drop(gate);
    for event in [replayed, marker] {
        assert_error(within(20, || event.wait_for()), CommandFailed, &[]);
    }
    assert_recovers(&queue, &buffer, 1);
}

#[test]
fn a_failure_reaches_an_out_of_order_queue_and_leaves_it_usable() {
    let first = lone_queue();
    let second = out_of_order(&first.context());
    require!(second.is_some(), "out-of-order queues", Rusticl: "has none");
    let (second, buffer) = (second.unwrap(), holding(&first, &[0u8; 4]));
    for (round, leading) in [(1, &first), (2, &second)] {
        let (gate, mut filled) = (Event::user(&first).unwrap(), [Event::empty(), Event::empty()]);
        buffer.cmd().fill(9, None).queue(leading).ewait(&gate).enew(&mut filled[0]).enq().unwrap();
        buffer
            .copy(&holding(&first, &[0u8; 4]), None, None)
            .queue(&second)
            .enew(&mut filled[1])
            .enq()
            .unwrap();
        gate.set_failed(-5).unwrap();
        for event in filled.iter().chain([&gate]) {
            assert_error(within(20, || event.wait_for()), CommandFailed, &[]);
        }
        finish_after_failure(&second);
        assert_recovers(&first, &buffer, round);
    }
}

#[test]
fn a_marker_of_an_out_of_order_queue_may_fail_early() {
    let has_queue = out_of_order(&lone_queue().context()).is_some();
    require!(has_queue, "out-of-order queues", Rusticl: "has none");
    perturbed(|| {
        let queue = out_of_order(&lone_queue().context()).unwrap();
        fail_early(&queue, |buffer, doomed, _| {
            buffer.cmd().fill(9, None).ewait(doomed).enq().unwrap();
            queue.enqueue_marker(None::<()>).unwrap();
            queue.enqueue_marker(Some(doomed)).unwrap();
        });
    });
}

#[test]
fn a_command_of_several_calls_may_fail_early() {
    perturbed(|| {
        let in_order = lone_queue();
        for queue in [out_of_order(&in_order.context()), Some(in_order)].iter().flatten() {
            fail_early(queue, |buffer, doomed, earlier| {
                let mut steps = Sequence::builder(queue);
                (0..4).for_each(|it| buffer.cmd().fill(it, None).record(&mut steps).unwrap());
                let sequence = steps.replay_on_host().build().unwrap();
                // SAFETY: there is no launch.
                unsafe { sequence.cmd().ewait([doomed, earlier]).enq() }.unwrap();
            });
        }
    });
}

#[test]
fn a_command_that_only_follows_its_queue_may_race_with_a_failure() {
    skip_on!(Oclgrind: "is not thread-safe");
    let queue = lone_queue();
    let buffer = holding(&queue, &[0u8; 4]);
    for round in 0..50 {
        let mut doomed = Some(Event::user(&queue).unwrap());
        queue.enqueue_marker(doomed.as_ref()).unwrap();
        thread::scope(|scope| {
            for step in 0..100 {
                if let Some(doomed) = doomed.take_if(|_| step == round) {
                    scope.spawn(|| drop(doomed));
                }
                buffer.cmd().fill(step, None).enq().unwrap();
            }
        });
        assert_eq!(buffer.to_vec().unwrap(), [99; 4]);
        assert_recovers(&queue, &buffer, round);
    }
}

/// Has a command wait for a user event and for the event that `other` gives, and then has `fail`
/// fail the first after a delay. The delays sweep the first 30 µs.
fn fail_beside(other: impl Fn(&Buffer<u8>) -> Event, fail: impl Fn(&Event, &Event, Duration)) {
    let first = lone_queue();
    let (earlier, buffer) = (holding(&first, &vec![0u8; 1 << 16]), holding(&first, &[0u8; 4]));
    for queue in [out_of_order(&first.context()), Some(first.clone())].iter().flatten() {
        for round in 0..1000 {
            let (doomed, mut filled) = (Event::user(queue).unwrap(), Event::empty());
            let waits = [&doomed, &other(&earlier)];
            buffer.cmd().fill(9, None).queue(queue).ewait(waits).enew(&mut filled).enq().unwrap();
            fail(waits[0], waits[1], Duration::from_nanos(round % 100 * 300));
            assert_error(within(20, || filled.wait_for()), CommandFailed, &[]);
            [queue, &first].into_iter().for_each(finish_after_failure);
        }
    }
    assert_recovers(&first, &buffer, 1);
}

fn spin_for(delay: Duration) {
    let start = Instant::now();
    while start.elapsed() < delay {}
}

fn fail_after(event: &Event, delay: Duration) {
    spin_for(delay);
    event.set_failed(-5).unwrap();
}

#[test]
fn a_user_event_may_fail_as_a_command_ends() {
    let fill = |buffer: &Buffer<u8>| {
        let mut filled = Event::empty();
        buffer.cmd().fill(1, None).enew(&mut filled).enq().unwrap();
        filled
    };
    perturbed(|| fail_beside(fill, |doomed, _, delay| fail_after(doomed, delay)));
}

#[test]
fn a_user_event_may_fail_as_another_thread_completes_one() {
    skip_on!(Oclgrind: "is not thread-safe");
    let gate = |buffer: &Buffer<u8>| Event::user(buffer.default_queue().unwrap()).unwrap();
    perturbed(|| {
        fail_beside(gate, |doomed, gate, delay| {
            // A barrier would wake the two threads too far apart.
            let is_running = AtomicBool::new(false);
            thread::scope(|scope| {
                scope.spawn(|| {
                    is_running.store(true, Relaxed);
                    spin_for(Duration::from_micros(15));
                    gate.set_complete().unwrap();
                });
                while !is_running.load(Relaxed) {
                    hint::spin_loop();
                }
                fail_after(doomed, delay);
            });
        });
    });
}

#[test]
fn random_commands_behind_failing_user_events_all_end() {
    perturbed(|| (1..=40).for_each(|seed| within(60, || run_at_random(seed))));
}

/// Any command may be refused, for a failure that it would have waited for.
fn run_at_random(mut state: u64) {
    eprintln!("seed {state}");
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let context = lone_queue().context();
    let queues = [Some(queue(&context)), Some(queue(&context)), out_of_order(&context)];
    let queues: Vec<_> = queues.into_iter().flatten().collect();
    let buffers = [(); 3].map(|()| holding(&queues[0], &[0u8; 4]));
    let mut gates = [(); 3].map(|()| Event::user(&context).unwrap());
    let mut events = [(); 4].map(|()| Event::empty());
    for _ in 0..60 {
        let (queue, at) = (&queues[below(queues.len())], below(3));
        let known = gates.iter().chain(&events);
        let waits: Vec<_> = known.filter(|_| below(6) == 0).cloned().collect();
        let (buffer, waits, event) = (&buffers[at], &waits[..], &mut events[below(4)]);
        let _ = match below(8) {
            0 => buffer.cmd().fill(1, None).queue(queue).enq(),
            1 => buffer.cmd().fill(2, None).queue(queue).ewait(waits).enew(event).enq(),
            2 => buffer.copy(&buffers[(at + 1) % 3], None, None).queue(queue).ewait(waits).enq(),
            3 => queue.enqueue_marker(Some(waits)).map(|marker| *event = marker),
            4 => queue.enqueue_barrier(Some(waits)).map(drop),
            5 => queue.flush(),
            choice => {
                let gate = std::mem::replace(&mut gates[at], Event::user(&context).unwrap());
                if choice == 6 { gate.set_complete() } else { gate.set_failed(-5) }.unwrap();
                Ok(())
            }
        };
    }
    drop(gates);
    queues.iter().for_each(finish_after_failure);
    buffers.iter().for_each(|buffer| assert_recovers(&queues[0], buffer, 7));
}
