//! The builder of any command on shared memory.

use std::ops::RangeBounds;

use super::Svm;
use crate::core::{self, MapMode, Mapping, MemMigrationFlags};
use crate::map::{elements, map_methods};
use crate::schedule::{Schedule, schedule_methods};
use crate::{Error, InFlight, MapFuture, OclPrm, ReadMap, Result, TransferError, WriteMap};

const CALL: &str = "SvmCmd::enq";
const TWO_JOBS: &str = "it was given two things to do";

#[derive(Debug)]
enum Job<'c, T> {
    Unspecified,
    Read(&'c mut [T]),
    Write(&'c [T]),
    Fill(T, Option<usize>),
    Copy { target: &'c core::Svm, target_offset: usize, len: Option<usize> },
    Migrate(MemMigrationFlags),
    Several,
}

/// A command on shared memory, from [`Svm::cmd`]. Choose what it does, then call `enq`.
///
/// Only reads and writes block.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq`"]
pub struct SvmCmd<'c, T: OclPrm> {
    memory: &'c Svm<T>,
    schedule: Schedule<'c>,
    offset: usize,
    job: Job<'c, T>,
}

impl<'c, T: OclPrm> SvmCmd<'c, T> {
    pub(super) fn new(memory: &'c Svm<T>) -> Self {
        let schedule = Schedule::new(Some(memory.default_queue()));
        Self { memory, schedule, offset: 0, job: Job::Unspecified }
    }

    /// Reads as many elements as `target` has.
    pub fn read(self, target: &'c mut [T]) -> Self {
        self.choose(Job::Read(target))
    }

    /// Writes the elements of `source`.
    pub fn write(self, source: &'c [T]) -> Self {
        self.choose(Job::Write(source))
    }

    /// Sets `len` elements, or all from the [offset](Self::offset) on, to `value`.
    pub fn fill(self, value: T, len: Option<usize>) -> Self {
        self.choose(Job::Fill(value, len))
    }

    /// Copies `len` elements, or all from the [offset](Self::offset) on, to `target_offset` or the
    /// start of `target`. The two must not overlap, and must both be SVM or both be USM.
    pub fn copy(
        self,
        target: &'c Svm<T>,
        target_offset: Option<usize>,
        len: Option<usize>,
    ) -> Self {
        self.choose(Job::Copy { target, target_offset: target_offset.unwrap_or(0), len })
    }

    /// Moves the elements from the [offset](Self::offset) on to the queue's device ahead of their
    /// use, or with `OBJECT_HOST` to the host. This is a hint.
    pub fn migrate(self, flags: MemMigrationFlags) -> Self {
        self.choose(Job::Migrate(flags))
    }

    fn choose(self, job: Job<'c, T>) -> Self {
        Self { job: if matches!(self.job, Job::Unspecified) { job } else { Job::Several }, ..self }
    }

    /// Starts at this element.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    schedule_methods!('c, schedule);

    /// Enqueues the command.
    pub fn enq(self) -> Result<()> {
        let Self { memory, schedule, offset, job } = self;
        // Past the end this is 1, so that the error names the offset.
        let rest = memory.len().saturating_sub(offset).max(1);
        schedule.run(CALL, |on| match job {
            Job::Read(target) => memory.read_into(on, offset, target),
            Job::Write(source) => memory.write_from(on, offset, source),
            Job::Fill(value, len) => memory.fill_with(on, offset, len.unwrap_or(rest), value),
            Job::Copy { target, target_offset, len } => {
                memory.copy_to::<T>(on, offset, target, target_offset, len.unwrap_or(rest))
            }
            Job::Migrate(flags) => memory.part::<T>(offset, rest)?.migrate(on, flags),
            Job::Unspecified => Err(core::Error::invalid(CALL, "it was given nothing to do")),
            Job::Several => Err(core::Error::invalid(CALL, TWO_JOBS)),
        })
    }

    /// Enqueues a read of as many elements as `target` has, and returns a future that gives it back
    /// filled. `target` is a `Vec`, a boxed slice, or any other owner of a slice.
    pub fn read_async<M>(self, target: M) -> std::result::Result<InFlight<M>, TransferError<M>>
    where
        M: AsMut<[T]> + Send + 'static,
    {
        const CALL: &str = "Svm::read_async";
        let (memory, offset) = (self.memory, self.sole_offset(CALL));
        InFlight::start(CALL, self.schedule, target, |on, target| {
            // SAFETY: the owner of the slice stays untouched until the command has ended.
            Ok(unsafe { memory.start_read::<T>(on, offset?, target.as_mut()) }?)
        })
    }

    /// Enqueues a write of `source`, and returns a future that gives it back. `source` is a `Vec`, an
    /// `Arc<[T]>`, or any other owner of a slice.
    pub fn write_async<M>(self, source: M) -> std::result::Result<InFlight<M>, TransferError<M>>
    where
        M: AsRef<[T]> + Send + 'static,
    {
        const CALL: &str = "Svm::write_async";
        let (memory, offset) = (self.memory, self.sole_offset(CALL));
        InFlight::start(CALL, self.schedule, source, |on, source| {
            // SAFETY: the owner of the slice stays untouched until the command has ended.
            Ok(unsafe { memory.start_write::<T>(on, offset?, M::as_ref(source)) }?)
        })
    }

    map_methods!(ReadMap, WriteMap, "`range`, counted from the [offset](Self::offset),", range);

    fn start_map<G: 'static>(
        self,
        mode: MapMode,
        wrap: fn(Mapping<T>) -> G,
        range: impl RangeBounds<usize>,
    ) -> Result<MapFuture<T, G>> {
        const CALL: &str = "mapping shared memory";
        let (offset, len) = elements(CALL, range, self.sole_offset(CALL)?, self.memory.len())?;
        MapFuture::start(
            CALL,
            self.schedule,
            |on| self.memory.map_elements(on, mode, offset, len),
            wrap,
        )
    }

    pub(crate) fn borrows_host(&self) -> bool {
        matches!(self.job, Job::Read(_) | Job::Write(_))
    }

    /// The offset, for a command that is its own job.
    fn sole_offset(&self, call: &str) -> Result<usize> {
        match self.job {
            Job::Unspecified => Ok(self.offset),
            _ => Err(Error::invalid(call, TWO_JOBS)),
        }
    }
}
