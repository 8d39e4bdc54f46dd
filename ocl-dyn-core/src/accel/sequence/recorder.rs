//! Collecting the commands of a sequence.

use super::Sequence;
use super::step::Step;
use crate::base::{Error, OclPrm, Result};
use crate::compute::kernel::{Recorded, RecordedLaunch};
use crate::compute::{Kernel, NdRange};
use crate::memory::Mem;
use crate::memory::buffer::Pattern;
use crate::order::enqueue::{Effect, Uses};
use crate::order::{CommandQueue, Submission};

const CALL: &str = "recording";

/// Collects the commands of a [`Sequence`], and enqueues none. After an error it is as before.
pub struct Recorder {
    queue: CommandQueue,
    steps: Vec<Step>,
    kernels: Vec<Recorded>,
    uses: Uses,
}

impl Recorder {
    /// An empty recording for `queue`.
    pub fn new(queue: &CommandQueue) -> Self {
        Self { queue: queue.clone(), steps: Vec::new(), kernels: Vec::new(), uses: Uses::default() }
    }

    /// Adds a launch of `kernel` with the arguments that it has now.
    pub fn launch(&mut self, kernel: &Kernel, range: &NdRange) -> Result<()> {
        let on = Submission::on(&self.queue);
        let launch = RecordedLaunch::new(kernel, on, range, &mut self.kernels, &mut self.uses)?;
        self.steps.extend(launch.map(Step::Launch));
        Ok(())
    }

    /// Adds a command like [`Mem::copy_to`].
    pub fn copy<T: OclPrm>(
        &mut self,
        source: &Mem,
        offset: usize,
        target: &Mem,
        target_offset: usize,
        len: usize,
    ) -> Result<()> {
        let from = source.bytes_of::<T>(CALL, offset, len)?;
        let bytes = target.bytes_of::<T>(CALL, target_offset, len)?;
        source.refuse_overlap(CALL, &from, target, &bytes)?;
        let uses = [(source, Effect::Read), (target, target.view().write(bytes.len()).effect())];
        let step =
            Step::Copy { source: source.clone(), start: from.start, target: target.clone(), bytes };
        self.add(step, &uses)
    }

    /// Adds a command like [`Mem::fill_with`].
    pub fn fill<T: OclPrm>(
        &mut self,
        target: &Mem,
        offset: usize,
        len: usize,
        value: T,
    ) -> Result<()> {
        let (bytes, pattern) =
            (target.bytes_of::<T>(CALL, offset, len)?, Pattern::of(&value).0.into());
        let uses = [(target, target.view().write(bytes.len()).effect())];
        self.add(Step::Fill { target: target.clone(), bytes, pattern }, &uses)
    }

    fn add(&mut self, step: Step, uses: &[(&Mem, Effect)]) -> Result<()> {
        if uses.iter().any(|(mem, _)| mem.context() != self.queue.as_context()) {
            return Err(Error::invalid(CALL, "the buffer and the queue are of different contexts"));
        }
        uses.iter().for_each(|(mem, effect)| self.uses.add(mem.view().access(*effect)));
        self.steps.push(step);
        Ok(())
    }

    /// The sequence. With `native`, it is a command buffer of the driver's where that can be had.
    pub fn finish(self, native: bool) -> Sequence {
        Sequence::new(self.queue, self.steps, self.uses, native)
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").field("commands", &self.steps.len()).finish_non_exhaustive()
    }
}
