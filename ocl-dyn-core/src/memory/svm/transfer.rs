//! Reading, writing, copying and migrating shared memory.

use super::map::refuse_coarse_map;
use super::{Svm, SvmKind};
use crate::base::CommandType;
use crate::base::by_range::overlap;
use crate::base::{Error, MemMigrationFlags, OclPrm, Result};
use crate::memory::transfer::{Direction, Part, Rows, Transfer};
use crate::order::enqueue::{Call, Effect};
use crate::order::{Event, Submission};

impl Svm {
    /// Reads the elements at `offset` into `data`, and blocks until they are there.
    pub fn read_into<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: &mut [T],
    ) -> Result<Event> {
        // SAFETY: `data` is borrowed until the driver is done with it.
        unsafe { self.transfer(on, Direction::Read, true, offset, data) }
    }

    /// Writes `data` at `offset`, and blocks until the driver is done with `data`.
    pub fn write_from<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: &[T],
    ) -> Result<Event> {
        // SAFETY: `data` is borrowed until the driver is done with it.
        unsafe {
            self.transfer(on, Direction::Write, true, offset, std::ptr::from_ref(data).cast_mut())
        }
    }

    /// Like [`read_into`](Self::read_into), without blocking.
    ///
    /// # Safety
    /// `data` stays valid, and nothing else uses it, until the command has ended.
    pub unsafe fn start_read<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: *mut [T],
    ) -> Result<Event> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.transfer(on, Direction::Read, false, offset, data) }
    }

    /// Like [`write_from`](Self::write_from), without blocking.
    ///
    /// # Safety
    /// `data` stays valid, and nothing writes to it, until the command has ended.
    pub unsafe fn start_write<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: *const [T],
    ) -> Result<Event> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.transfer(on, Direction::Write, false, offset, data.cast_mut()) }
    }

    /// Copies `len` elements `T` at `offset` to `target_offset` of `target`. The two runs must not
    /// overlap, and must both be SVM or both be USM.
    pub fn copy_to<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        target: &Self,
        target_offset: usize,
        len: usize,
    ) -> Result<Event> {
        const CALL: &str = "copying shared memory";
        let from = self.bytes_on::<T>(CALL, on, offset, len)?;
        let to = target.bytes_on::<T>(CALL, on, target_offset, len)?;
        if self.kind().is_usm() != target.kind().is_usm() {
            let problem = format!("{:?} cannot be copied to {:?}", self.kind(), target.kind());
            return Err(Error::invalid(CALL, format!("{problem}; read it and write it")));
        }
        if self.view().shares_allocation(target.view()) && overlap(&from, &to) {
            return Err(Error::invalid(CALL, format!("bytes {from:?} and {to:?} of it overlap")));
        }
        let accesses = [self.view().read(), target.writing(&to)];
        let (source, target) = (self.whole(), target.whole());
        // SAFETY: the runs are disjoint, and inside allocations that outlive their commands.
        on.enqueue((CALL, CommandType::SvmMemcpy), accesses, move |call| unsafe {
            source.block.api.copy(call, target.at(to.start), source.at(from.start), to.len())
        })
    }

    /// Moves these bytes to the queue's device, or with `OBJECT_HOST` to the host.
    ///
    /// This is only ever a hint, so memory that cannot move and OpenCL 2.0 get a marker in its place.
    /// `OBJECT_CONTENT_UNDEFINED` is ignored, since it could uncover what other memory once held.
    pub fn migrate(&self, on: Submission<'_>, flags: MemMigrationFlags) -> Result<Event> {
        const CALL: &str = "migrating shared memory";
        let (bytes, whole) = (self.bytes_on::<u8>(CALL, on, 0, self.size())?, self.whole());
        let flags = (flags & MemMigrationFlags::OBJECT_HOST).bits();
        let (label, api) = ((CALL, CommandType::SvmMigrateMem), self.api());
        on.enqueue(label, [self.view().access(Effect::PartialWrite)], move |call| {
            match whole.kind {
                SvmKind::UsmHost | SvmKind::UsmDevice => api.pass(call),
                // SAFETY: the bytes are inside the allocation, which outlives its commands.
                _ => unsafe { api.migrate(call, whole.at(bytes.start), bytes.len(), flags) },
            }
        })
    }

    /// # Safety
    /// The command may use `data` in this direction: during this call if it is `blocking`, else until
    /// it has ended.
    unsafe fn transfer<T: OclPrm>(
        &self,
        on: Submission<'_>,
        direction: Direction,
        blocking: bool,
        offset: usize,
        data: *mut [T],
    ) -> Result<Event> {
        let reads = direction == Direction::Read;
        let name = if reads { "reading shared memory" } else { "writing shared memory" };
        let (bytes, whole) = (self.bytes_on::<T>(name, on, offset, data.len())?, self.whole());
        refuse_coarse_map(name, data.cast_const().cast())?;
        let transfer = Transfer {
            label: (name, CommandType::SvmMemcpy),
            direction,
            access: if reads { self.view().read() } else { self.writing(&bytes) },
            host: Rows::run(data.cast(), bytes.len()),
            stays_on_host: !matches!(self.kind(), SvmKind::Coarse | SvmKind::UsmDevice),
        };
        let issue = move |call: &mut Call<'_>,
                          Part { tile: [[start, ..], [len, ..]], host, .. }| {
            let own = whole.at(bytes.start + start);
            let (to, from) = if reads { (host, own) } else { (own, host) };
            // SAFETY: the part is inside the allocation, and its host memory may be used. If that is a
            // map of these bytes, the command is refused.
            unsafe { whole.block.api.copy(call, to, from, len) }
        };
        // SAFETY: the caller's promise.
        unsafe { transfer.enqueue(on, blocking, issue) }
    }
}
