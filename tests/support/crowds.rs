//! Very many commands, events and guards at once. The tests check each result, and a benchmark how
//! the time grows.

use ocl_dyn::{Buffer, CommandQueueProperties, ErrorKind, Event, Queue, Result};

pub struct Crowd {
    pub name: &'static str,
    /// A size that users have met.
    pub size: usize,
    pub run: fn(&Queue, usize) -> Result<()>,
}

macro_rules! crowds {
    ($($name:ident: $size:literal,)+) => {
        pub const CROWDS: &[Crowd] = &[$(Crowd { name: stringify!($name), size: $size, run: $name }),+];
    };
}

crowds! {
    overlapping_frames: 1_000,
    buffers_after_a_failure: 1_000,
    fills_behind_a_dropped_event: 15_000,
    fills_out_of_order: 1_000,
    pending_readers: 20_000,
    sub_buffers_behind_an_event: 10_000,
    map_guards: 20_000,
    dropped_events: 1_000,
    markers_among_cancelled_commands: 5_000,
}

fn zeros(queue: &Queue, len: usize) -> Result<Buffer<u32>> {
    Buffer::builder().queue(queue.clone()).len(len).build()
}

/// An out-of-order queue beside `queue`, or an in-order one if the device has no other.
fn beside(queue: &Queue) -> Result<Queue> {
    let has_them = queue.device().supports_out_of_order_queues();
    let properties = has_them.then(|| CommandQueueProperties::new().out_of_order());
    Queue::new(&queue.context(), queue.device(), properties)
}

fn assert_cancelled<T>(result: Result<T>) {
    assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::CommandFailed));
}

/// Frames of 1 MiB, each behind a user event that is set only once the next frame has its own.
pub fn overlapping_frames(queue: &Queue, count: usize) -> Result<()> {
    let mut previous: Option<(Event, Event)> = None;
    for frame in 0..count as u32 {
        let gate = Event::user(queue)?;
        let filled = zeros(queue, 1 << 18)?.cmd().fill(frame, Some(1)).ewait(&gate).enq_async()?;
        if let Some((gate, filled)) = previous.replace((gate, filled)) {
            gate.set_complete()?;
            filled.wait()?;
        }
    }
    previous.iter().try_for_each(|(gate, _)| gate.set_complete())?;
    queue.finish()
}

pub fn buffers_after_a_failure(queue: &Queue, count: usize) -> Result<()> {
    zeros(queue, 1)?.cmd().fill(1, None).ewait(&Event::user(queue)?).enq()?;
    assert_cancelled(queue.finish());
    let buffers = (0..count).map(|_| zeros(queue, 4)).collect::<Result<Vec<_>>>()?;
    for buffer in &buffers {
        assert_eq!(buffer.to_vec()?, [0; 4]);
    }
    Ok(())
}

fn fills_behind_a_dropped_event(queue: &Queue, count: usize) -> Result<()> {
    let (buffer, mut last) = (zeros(queue, 4)?, Event::user(queue)?);
    let gate = last.clone();
    for _ in 0..count {
        last = buffer.cmd().fill(1, None).ewait(&last).enq_async()?;
    }
    drop(gate);
    assert_cancelled(last.wait());
    assert_eq!(buffer.to_vec()?, [0; 4]);
    queue.finish()
}

fn fills_out_of_order(queue: &Queue, count: usize) -> Result<()> {
    let (buffer, gate) = (zeros(&beside(queue)?, 4)?, Event::user(queue)?);
    (1..=count as u32).try_for_each(|it| buffer.cmd().fill(it, None).ewait(&gate).enq())?;
    gate.set_complete()?;
    assert_eq!(buffer.to_vec()?, [count as u32; 4]);
    Ok(())
}

fn pending_readers(queue: &Queue, count: usize) -> Result<()> {
    let (buffer, gate, other) = (zeros(queue, 1)?, Event::user(queue)?, beside(queue)?);
    buffer.cmd().fill(7, None).ewait(&gate).enq()?;
    let reads: Vec<_> = (0..count).map(|_| buffer.cmd().queue(&other).read_async([0])).collect();
    buffer.cmd().fill(8, None).enq()?;
    gate.set_complete()?;
    for read in reads {
        assert_eq!(read?.wait()?, [7]);
    }
    assert_eq!(buffer.to_vec()?, [8]);
    Ok(())
}

fn sub_buffers_behind_an_event(queue: &Queue, count: usize) -> Result<()> {
    let step = zeros(queue, 1)?.sub_buffer_alignment()? / 4;
    let (root, gate) = (zeros(queue, count * step)?, Event::user(queue)?);
    let first = zeros(queue, 1)?;
    for index in 0..count {
        let part = root.create_sub_buffer(None, index * step, 1)?;
        part.cmd().fill(index as u32, None).ewait(&gate).enq()?;
        root.copy(&first, None, Some(1)).enq()?;
    }
    gate.set_complete()?;
    assert!(root.to_vec()?.into_iter().step_by(step).eq(0..count as u32));
    Ok(())
}

fn map_guards(queue: &Queue, count: usize) -> Result<()> {
    let buffer = zeros(queue, count)?;
    let mut guards = (0..count).map(|at| buffer.map_write(at..=at)).collect::<Result<Vec<_>>>()?;
    (0..).zip(&mut guards).for_each(|(index, guard)| guard[0] = index);
    drop(guards);
    assert!(buffer.to_vec()?.into_iter().eq(0..count as u32));
    Ok(())
}

fn dropped_events(queue: &Queue, count: usize) -> Result<()> {
    let buffer = zeros(queue, 4)?;
    let gates = (0..count).map(|_| Event::user(queue)).collect::<Result<Vec<_>>>()?;
    gates.iter().try_for_each(|gate| buffer.cmd().fill(1, None).ewait(gate).enq())?;
    gates.into_iter().rev().for_each(drop);
    assert_cancelled(buffer.to_vec());
    assert_eq!(buffer.to_vec()?, [0; 4]);
    queue.finish()
}

fn markers_among_cancelled_commands(queue: &Queue, count: usize) -> Result<()> {
    let (buffer, copy, gate) = (zeros(queue, 1)?, zeros(queue, 1)?, Event::user(queue)?);
    let mut markers = Vec::new();
    for _ in 0..count {
        buffer.cmd().fill(1, None).ewait(&gate).enq()?;
        buffer.copy(&copy, None, None).enq()?;
        markers.push(queue.enqueue_marker(None::<()>)?);
    }
    drop(gate);
    markers.iter().for_each(|marker| assert_cancelled(marker.wait()));
    assert_eq!([buffer.to_vec()?, copy.to_vec()?], [[0]; 2]);
    queue.finish()
}
