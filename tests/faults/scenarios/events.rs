//! Events, wait lists and closures.

use std::sync::mpsc;

use futures::executor::block_on;
use ocl_dyn::core::CommandType;
use ocl_dyn::{CommandQueueProperties, ErrorKind, Event, EventList, Queue, Result};

use super::{another_queue_in, zeros};
use crate::step::same;

/// Whether a command failed. The injected status is passed on: it is not the command's outcome.
fn has_failed(outcome: Result<()>) -> Result<bool> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::CommandFailed => Ok(true),
        other => other.map(|()| false),
    }
}

pub fn markers_and_times(queue: &Queue) -> Result<()> {
    let profiling = Some(CommandQueueProperties::new().profiling());
    let timed = step!(Queue::new(&queue.context(), queue.device(), profiling));
    let (buffer, mut events) = (step!(zeros(&timed, 2)), EventList::new());
    step!(buffer.cmd().fill(1, None).enew(&mut events).enq());
    events.push(step!(timed.enqueue_marker(None::<()>)));
    events.push(step!(queue.enqueue_barrier(Some(&events))));
    let last = step!(events.enqueue_marker(queue));
    step!(last.wait_for());
    step!(events.wait_for());
    same(step!(last.is_complete()), true)?;
    same(step!(events[1].command_type()), CommandType::Marker)?;
    let times = step!(events[0].profile());
    same(times.queued <= times.ended, true)?;
    step!(events.clear_completed());
    same(events.len(), 0)
}

pub fn user_events(queue: &Queue) -> Result<()> {
    let other = step!(another_queue_in(&queue.context()));
    let (early, late) = (step!(zeros(queue, 2)), step!(zeros(queue, 2)));
    let gate = step!(Event::user(queue));
    step!(early.cmd().fill(1, None).enq());
    step!(late.cmd().fill(2, Some(1)).ewait(&gate).enq());
    let mut read = [0; 2];
    step!(early.read(&mut read).queue(&other).enq());
    same(read, [1; 2])?;
    drop((early, other));
    step!(gate.set_complete());
    same(step!(late.to_vec()), [2, 0])?;

    let (gate, mut event) = (step!(Event::user(queue)), Event::empty());
    step!(late.cmd().fill(3, None).ewait(&gate).enew(&mut event).enq());
    drop(gate);
    same(step!(has_failed(event.wait_for().map_err(Into::into))), true)?;
    same(step!(late.to_vec()), [2, 0])
}

pub fn raw_user_events(queue: &Queue) -> Result<()> {
    let gate = step!(Event::user(queue));
    // The driver's own user event is made here, and set below. A failure gives null.
    let _ = gate.as_ptr();
    step!(gate.set_complete());
    same(step!(gate.is_complete()), true)
}

pub fn closures(queue: &Queue) -> Result<()> {
    let (buffer, mut event) = (step!(zeros(queue, 2)), Event::empty());
    let (gate, relayed) = (step!(Event::user(queue)), step!(Event::user(queue)));
    step!(buffer.cmd().fill(1, None).ewait(&gate).enew(&mut event).enq());
    let (sender, receiver) = mpsc::channel();
    step!({
        let sender = sender.clone();
        event.on_complete(move |outcome| _ = sender.send(outcome))
    });
    drop(sender);
    step!(event.register_event_relay(relayed.clone()));
    step!(gate.set_complete());
    receiver.recv().map_err(|_| "the closure was dropped")??;
    // After an outage nothing could set the relayed event, and this is where that shows.
    step!(queue.flush());
    step!(block_on(relayed.clone()));
    same(step!(buffer.to_vec()), [1; 2])
}
