//! Replaying recorded commands.

use std::sync::Arc;

use super::SequenceBuilder;
use crate::schedule::{Schedule, schedule_methods};
use crate::{Queue, Result, core};

/// Launches, copies and fills that were recorded once, and are enqueued together as often as needed.
///
/// It is a command buffer where the driver has `cl_khr_command_buffer` in a known revision. Elsewhere
/// the host replays it, with no check and no argument that has not changed. It keeps its memory
/// alive, and is ordered with other commands as one command that uses all of it. Clones share it.
///
/// ```
/// use ocl_dyn::{ProQue, Sequence};
///
/// let source = "kernel void add(global int* data, int amount) { data[get_global_id(0)] += amount; }";
/// let pro_que = ProQue::builder().src(source).dims(2).build()?;
/// let data = pro_que.create_buffer::<i32>()?;
/// let add = pro_que.kernel_builder("add").arg(&data).arg(0).build()?;
///
/// let mut steps = Sequence::builder(&pro_que);
/// for amount in 1..=4 {
///     add.set_arg(1, amount)?;
///     add.cmd().record(&mut steps)?;
/// }
/// let sequence = steps.build()?;
///
/// for _ in 0..3 {
///     // SAFETY: each work-item uses its own element of `data`.
///     unsafe { sequence.enq()? };
/// }
/// assert_eq!(data.to_vec()?, [30, 30]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence(pub(super) Arc<core::Sequence>);

impl Sequence {
    /// Starts a recording for `queue`.
    pub fn builder(queue: &Queue) -> SequenceBuilder {
        SequenceBuilder::new(queue)
    }

    /// Whether it is a command buffer of the driver's.
    pub fn is_native(&self) -> bool {
        self.0.is_native()
    }

    /// Enqueues the commands, if all of their kernels are checked. See [`Kernel::run`](crate::Kernel::run).
    pub fn run(&self) -> Result<()> {
        self.cmd().run()
    }

    /// Starts a replay with events, or on another queue, where the host replays it.
    pub fn cmd(&self) -> SequenceCmd<'_> {
        let schedule = Schedule { queue: Some(self.0.queue()), ..Schedule::new(None) };
        SequenceCmd { sequence: &self.0, schedule }
    }

    /// Enqueues the commands, each after the one before. After an error, some may have been.
    ///
    /// # Safety
    /// Each launch is as [`Kernel::enq`](crate::Kernel::enq) requires.
    pub unsafe fn enq(&self) -> Result<()> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.cmd().enq() }
    }
}

/// One replay of a sequence, from [`Sequence::cmd`].
#[derive(Debug)]
#[must_use = "nothing is enqueued until `run` or `enq`"]
pub struct SequenceCmd<'s> {
    sequence: &'s core::Sequence,
    schedule: Schedule<'s>,
}

impl<'s> SequenceCmd<'s> {
    schedule_methods!('s, schedule);

    /// Enqueues the commands, as [`Sequence::run`] does.
    pub fn run(self) -> Result<()> {
        self.schedule.run("Sequence::run", |on| self.sequence.run(on))
    }

    /// Enqueues the commands.
    ///
    /// # Safety
    /// As for [`Sequence::enq`].
    pub unsafe fn enq(self) -> Result<()> {
        // SAFETY: the caller makes the same promise.
        self.schedule.run("Sequence::enq", |on| unsafe { self.sequence.replay(on) })
    }
}
