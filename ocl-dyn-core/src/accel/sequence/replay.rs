//! Replaying recorded commands.

use std::sync::Arc;

use super::native::CommandBuffer;
use super::step::Step;
use crate::base::CommandType;
use crate::base::lock::{LAUNCHES, Ranked};
use crate::base::{Error, Result};
use crate::compute::kernel::{RecordedLaunch, not_checked};
use crate::order::enqueue::{Call, Uses};
use crate::order::{CommandQueue, Event, Submission};

const CALL: &str = "a recorded sequence";

/// Commands that were recorded once, and are enqueued together as one.
pub struct Sequence(Arc<Recording>);

struct Recording {
    /// Released before the objects that it names.
    native: Option<CommandBuffer>,
    queue: CommandQueue,
    /// This is the lock of the steps' kernels.
    steps: Ranked<Vec<Step>, LAUNCHES>,
    uses: Uses,
    has_checks: bool,
    may_fault: bool,
    /// The name of its first kernel that is not checked.
    unchecked: Option<String>,
}

impl Sequence {
    pub(super) fn new(queue: CommandQueue, steps: Vec<Step>, uses: Uses, native: bool) -> Self {
        let native = native.then(|| CommandBuffer::record(queue.raw_queue(), &steps)).flatten();
        let launches = || {
            steps.iter().filter_map(|it| if let Step::Launch(it) = it { Some(it) } else { None })
        };
        let has_checks = launches().any(|launch| launch.unchecked_name().is_none());
        let may_fault = launches().any(RecordedLaunch::may_fault);
        let unchecked = launches().find_map(RecordedLaunch::unchecked_name).map(String::from);
        Self(Arc::new(Recording {
            native,
            queue,
            steps: Ranked::new(steps),
            uses,
            has_checks,
            may_fault,
            unchecked,
        }))
    }

    /// The queue that it was recorded for.
    pub fn queue(&self) -> &CommandQueue {
        &self.0.queue
    }

    /// Whether it is a command buffer of the driver's. Otherwise, and on any other queue, the host
    /// enqueues each command.
    pub fn is_native(&self) -> bool {
        self.0.native.is_some()
    }

    /// Like [`replay`](Self::replay) for a sequence whose kernels are all checked.
    pub fn run(&self, on: Submission<'_>) -> Result<Event> {
        if let Some(name) = &self.0.unchecked {
            return Err(not_checked(name));
        }
        // SAFETY: each launch was prepared as `KernelGuard::run` does, and has its own arguments.
        unsafe { self.replay(on) }
    }

    /// Enqueues the commands, each after the one before.
    ///
    /// # Safety
    /// Each launch is as [`KernelGuard::launch`](crate::KernelGuard::launch) requires.
    pub unsafe fn replay(&self, on: Submission<'_>) -> Result<Event> {
        if on.context() != self.0.queue.as_context() {
            return Err(Error::invalid(CALL, "the queue is of another context"));
        }
        if self.0.has_checks && on.queue().device_id() != self.0.queue.device_id() {
            return Err(Error::invalid(
                CALL,
                "its checked kernels were recorded for another device",
            ));
        }
        let (recording, is_own) = (self.0.clone(), *on.queue() == self.0.queue);
        let kind = match is_own && self.is_native() {
            true => CommandType::CommandBufferKhr,
            false => CommandType::NdrangeKernel,
        };
        // SAFETY: the caller's promise.
        let issue = move |call: &mut Call<'_>| unsafe { recording.issue(call, is_own) };
        match self.0.may_fault {
            true => on.enqueue_watched((CALL, kind), self.0.uses.iter(), issue),
            false => on.enqueue((CALL, kind), self.0.uses.iter(), issue),
        }
    }
}

impl Recording {
    /// # Safety
    /// As for [`Sequence::replay`]. `is_own` tells whether `call` is on the recording's queue.
    unsafe fn issue(&self, call: &mut Call<'_>, is_own: bool) -> Result<()> {
        let steps = self.steps.lock();
        let issue = |call: &mut Call<'_>, steps: &[Step]| {
            // SAFETY: the steps are locked and issued in order, and the rest is the caller's promise.
            steps.iter().try_for_each(|step| unsafe { step.issue(call) })
        };
        match (self.native.as_ref().filter(|_| is_own), steps.len()) {
            // SAFETY: the caller's promise.
            (Some(native), _) => unsafe { native.issue(call) },
            (None, 0) => call.marker(),
            (None, len) => {
                call.expect_several();
                // If the wait list fails, the event of the first command passes that on.
                let first = usize::from(call.has_waits()).min(len - 1);
                issue(call, &steps[..first])?;
                call.quietly(|call| issue(call, &steps[first..len - 1]))?;
                issue(call, &steps[len - 1..]).inspect_err(|_| drop(call.marker()))
            }
        }
    }
}

impl std::fmt::Debug for Sequence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sequence").field("is_native", &self.is_native()).finish_non_exhaustive()
    }
}
