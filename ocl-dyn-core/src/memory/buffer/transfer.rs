//! Reading and writing a run of a buffer's elements.

use std::ops::Range;

use super::Mem;
use crate::base::CommandType;
use crate::base::{OclPrm, Result};
use crate::device::handle::Raw;
use crate::order::enqueue::Label;
use crate::order::enqueue::{Access, Call, issue};
use crate::order::{Event, Submission};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// A run of a buffer's bytes, and as many at `host`.
#[derive(Clone)]
pub(crate) struct Transfer<'a> {
    pub(crate) mem: &'a Mem,
    pub(crate) direction: Direction,
    /// Not empty, and inside the buffer.
    pub(crate) bytes: Range<usize>,
    pub(crate) host: *mut u8,
}

/// What a transfer asks of staging, which is on the top floor and implements this.
pub(crate) trait Stage {
    /// Makes this blocking transfer through pinned memory, or returns `None` to leave it to the
    /// driver.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns.
    unsafe fn stage(&self, on: Submission<'_>) -> Result<Option<Event>>;
}

impl Mem {
    /// Reads the elements at `offset` into `data`, and blocks until they are there. A large read may
    /// be [staged](crate::Staging).
    pub fn read_into<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: &mut [T],
    ) -> Result<Event> {
        // SAFETY: `data` takes any bit pattern, and is borrowed for the whole call.
        unsafe { self.transfer(Direction::Read, offset, data)?.run(on) }
    }

    /// Writes `data` at `offset`, and blocks until the driver is done with `data`. A large write may
    /// be [staged](crate::Staging).
    pub fn write_from<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: &[T],
    ) -> Result<Event> {
        let data = std::ptr::from_ref(data).cast_mut();
        // SAFETY: `data` is only read, and is borrowed for the whole call.
        unsafe { self.transfer(Direction::Write, offset, data)?.run(on) }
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
        // SAFETY: the caller's promise.
        unsafe { self.transfer(Direction::Read, offset, data)?.start(on) }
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
        // SAFETY: the caller's promise.
        unsafe { self.transfer(Direction::Write, offset, data.cast_mut())?.start(on) }
    }

    fn transfer<T>(
        &self,
        direction: Direction,
        offset: usize,
        data: *mut [T],
    ) -> Result<Transfer<'_>> {
        let (call, writes) = (label(direction).0, matches!(direction, Direction::Write));
        let bytes = self.bytes_of::<T>(call, offset, data.len())?;
        self.mem_flags().check_host_access(call, writes)?;
        Ok(Transfer { mem: self, direction, bytes, host: data.cast() })
    }
}

fn label(direction: Direction) -> Label {
    match direction {
        Direction::Read => ("clEnqueueReadBuffer", CommandType::ReadBuffer),
        Direction::Write => ("clEnqueueWriteBuffer", CommandType::WriteBuffer),
    }
}

impl Transfer<'_> {
    pub(crate) fn label(&self) -> Label {
        label(self.direction)
    }

    pub(crate) fn access(&self) -> Access<'_> {
        match self.direction {
            Direction::Read => self.mem.view().read(),
            Direction::Write => self.mem.view().write(self.bytes.len()),
        }
    }

    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns.
    unsafe fn run(&self, on: Submission<'_>) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.stage(on)?.map_or_else(|| self.run_directly(on), Ok) }
    }

    /// # Safety
    /// As for [`run`](Self::run).
    pub(crate) unsafe fn run_directly(&self, on: Submission<'_>) -> Result<Event> {
        // SAFETY: the driver is done with the host memory when this returns.
        on.enqueue_blocking(self.label(), self.access(), |call| unsafe { self.issue(call) })
    }

    /// # Safety
    /// As for [`issue`](Self::issue).
    unsafe fn start(&self, on: Submission<'_>) -> Result<Event> {
        let (mem, bytes, host) = (self.mem.clone(), self.bytes.clone(), Raw(self.host.cast()));
        let direction = self.direction;
        // SAFETY: the caller's promise.
        on.enqueue(label(direction), [self.access()], move |call| unsafe {
            Transfer { mem: &mem, direction, bytes: bytes.clone(), host: host.get().cast() }
                .issue(call)
        })
    }

    /// # Safety
    /// The host memory may be used in the transfer's direction until the command has ended.
    pub(crate) unsafe fn issue(&self, call: &mut Call<'_>) -> Result<()> {
        let (raw, blocking, host) = (self.mem.raw(), call.blocking_flag(), self.host.cast());
        let (offset, len) = (self.bytes.start, self.bytes.len());
        // SAFETY: the buffer is live and has these bytes, and the rest is the caller's promise.
        unsafe {
            match self.direction {
                Direction::Read => {
                    issue!(call, clEnqueueReadBuffer(raw, blocking, offset, len, host))
                }
                Direction::Write => {
                    issue!(call, clEnqueueWriteBuffer(raw, blocking, offset, len, host))
                }
            }
        }
    }
}
