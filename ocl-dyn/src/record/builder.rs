//! Recording commands.

use super::Sequence;
use crate::buffer::{BufferCmd, BufferCmdKind, Shape};
use crate::core::Recorder;
use crate::kernel::KernelCmd;
use crate::schedule::Schedule;
use crate::{Error, OclPrm, Queue, Result};

const CALL: &str = "record";

/// Collects the commands of a [`Sequence`], from [`KernelCmd::record`] and [`BufferCmd::record`].
#[derive(Debug)]
#[must_use = "nothing is made until `build`"]
pub struct SequenceBuilder {
    recorder: Recorder,
    native: bool,
}

impl SequenceBuilder {
    pub(super) fn new(queue: &Queue) -> Self {
        Self { recorder: Recorder::new(queue), native: true }
    }

    /// Has the host enqueue each command, even where the driver has command buffers.
    pub fn replay_on_host(self) -> Self {
        Self { native: false, ..self }
    }

    /// Ends the recording.
    pub fn build(self) -> Result<Sequence> {
        Ok(Sequence(self.recorder.finish(self.native).into()))
    }

    fn recorder_for(&mut self, schedule: &Schedule<'_>) -> Result<&mut Recorder> {
        if schedule.event.is_wanted() || !schedule.waits.as_core().is_empty() {
            return Err(Error::invalid(
                CALL,
                "give `ewait` and `enew` to the sequence, not to its commands",
            ));
        }
        Ok(&mut self.recorder)
    }
}

impl KernelCmd<'_> {
    /// Adds this launch to `sequence`, with the arguments that the kernel has now, and enqueues
    /// nothing. It will run on the sequence's queue.
    pub fn record(self, sequence: &mut SequenceBuilder) -> Result<()> {
        Ok(sequence.recorder_for(&self.schedule)?.launch(self.kernel, &self.range()?)?)
    }
}

impl<T: OclPrm> BufferCmd<'_, T> {
    /// Adds this copy or fill to `sequence`, and enqueues nothing. It will run on the sequence's
    /// queue.
    pub fn record(self, sequence: &mut SequenceBuilder) -> Result<()> {
        let (buffer, recorder) = (self.buffer, sequence.recorder_for(&self.schedule)?);
        Ok(match (&self.kind, self.shape(CALL)?) {
            (&BufferCmdKind::Copy { dst_buffer, dst_offset, len }, Shape::Run(offset)) => {
                let len = buffer.len_or_rest(len, offset);
                recorder.copy::<T>(buffer, offset, dst_buffer, dst_offset.unwrap_or(0), len)
            }
            (&BufferCmdKind::Fill { pattern, len }, Shape::Run(offset)) => {
                recorder.fill(buffer, offset, buffer.len_or_rest(len, offset), pattern)
            }
            _ => {
                return Err(Error::invalid(
                    CALL,
                    "only a launch, or a copy or fill with no `rect`, can be recorded",
                ));
            }
        }?)
    }
}
