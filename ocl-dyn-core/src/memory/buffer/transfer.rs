//! Reading and writing a run of a buffer's elements.

use std::ffi::c_void;
use std::ops::Range;

use super::Mem;
use crate::base::{CommandType, OclPrm, Result};
use crate::memory::transfer::{Direction, Part, Rows, Stage, Transfer};
use crate::order::enqueue::{Call, Label, issue};
use crate::order::{Event, Submission};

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
        unsafe { self.transfer(on, Direction::Read, true, offset, data) }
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
        unsafe { self.transfer(on, Direction::Write, true, offset, data) }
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
        // SAFETY: the caller's promise.
        unsafe { self.transfer(on, Direction::Write, false, offset, data.cast_mut()) }
    }

    /// # Safety
    /// The command may use `data` in this direction until it has ended.
    unsafe fn transfer<T>(
        &self,
        on: Submission<'_>,
        direction: Direction,
        blocking: bool,
        offset: usize,
        data: *mut [T],
    ) -> Result<Event> {
        let call = label(direction).0;
        let bytes = self.bytes_of::<T>(call, offset, data.len())?;
        self.mem_flags().check_host_access(call, direction == Direction::Write)?;
        let (transfer, issue) = self.run(direction, bytes, data.cast());
        // SAFETY: the caller's promise.
        unsafe { transfer.enqueue(on, blocking, issue) }
    }

    /// Gives a new buffer its contents.
    ///
    /// # Safety
    /// `host` has as many bytes as the buffer.
    pub(super) unsafe fn load(&self, host: *mut c_void) -> Result<()> {
        let (transfer, issue) = self.run(Direction::Write, 0..self.size(), host);
        // SAFETY: the caller's promise.
        unsafe { transfer.load(&issue) }
    }

    /// The transfer of `bytes`, which lie inside this buffer, and what issues its parts.
    fn run(
        &self,
        direction: Direction,
        bytes: Range<usize>,
        host: *mut c_void,
    ) -> (Transfer<'_>, impl Fn(&mut Call<'_>, Part) -> Result<()> + Clone + use<>) {
        let (buffer, host) = (self.clone(), Rows::run(host, bytes.len()));
        let issue = move |call: &mut Call<'_>,
                          Part { tile: [[start, ..], [len, ..]], host, .. }| {
            let (raw, blocking, offset) = (buffer.raw(), call.blocking_flag(), bytes.start + start);
            // SAFETY: the buffer is live and has these bytes, and a part's host memory may be used.
            unsafe {
                match direction {
                    Direction::Read => {
                        issue!(call, clEnqueueReadBuffer(raw, blocking, offset, len, host))
                    }
                    Direction::Write => {
                        issue!(call, clEnqueueWriteBuffer(raw, blocking, offset, len, host))
                    }
                }
            }
        };
        (self.transfer_of(label(direction), direction, host), issue)
    }

    /// A transfer between `host` and as many bytes of this object.
    pub(crate) fn transfer_of(
        &self,
        label: Label,
        direction: Direction,
        host: Rows,
    ) -> Transfer<'_> {
        let access = match direction {
            Direction::Read => self.view().read(),
            Direction::Write => self.view().write(host.bytes()),
        };
        Transfer {
            label,
            direction,
            access,
            host,
            stays_on_host: self.mem_flags().are_of_host_memory(),
        }
    }
}

fn label(direction: Direction) -> Label {
    match direction {
        Direction::Read => ("clEnqueueReadBuffer", CommandType::ReadBuffer),
        Direction::Write => ("clEnqueueWriteBuffer", CommandType::WriteBuffer),
    }
}
