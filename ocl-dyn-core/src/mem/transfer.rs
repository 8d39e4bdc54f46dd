//! Reading and writing a run of a buffer's elements.

use std::ffi::c_void;
use std::ops::Range;

use super::Mem;
use crate::enqueue::{Call, issue};
use crate::{Event, OclPrm, Result, Submission};

const READ: &str = "clEnqueueReadBuffer";
const WRITE: &str = "clEnqueueWriteBuffer";

impl Mem {
    /// Reads the elements at `offset` into `data`, and blocks until they are there.
    pub fn read_into<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: &mut [T],
    ) -> Result<Event> {
        let (bytes, host) = (self.bytes_of::<T>(READ, offset, data.len())?, data.as_mut_ptr());
        // SAFETY: `data` is as long as `bytes`, takes any bit pattern, and is borrowed until the
        // driver is done with it.
        on.enqueue_blocking(READ, self.view().read(), |call| unsafe {
            self.issue_read(call, &bytes, host.cast())
        })
    }

    /// Writes `data` at `offset`, and blocks until the driver is done with `data`.
    pub fn write_from<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        data: &[T],
    ) -> Result<Event> {
        let bytes = self.bytes_of::<T>(WRITE, offset, data.len())?;
        // SAFETY: `data` is as long as `bytes`, and is borrowed until the driver is done with it.
        on.enqueue_blocking(WRITE, self.view().write(bytes.len()), |call| unsafe {
            self.issue_write(call, &bytes, data.as_ptr().cast())
        })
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
        let bytes = self.bytes_of::<T>(READ, offset, data.len())?;
        // SAFETY: `data` is as long as `bytes`, and the rest is the caller's promise.
        on.enqueue(READ, [self.view().read()], |call| unsafe {
            self.issue_read(call, &bytes, data.cast())
        })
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
        let bytes = self.bytes_of::<T>(WRITE, offset, data.len())?;
        // SAFETY: `data` is as long as `bytes`, and the rest is the caller's promise.
        on.enqueue(WRITE, [self.view().write(bytes.len())], |call| unsafe {
            self.issue_write(call, &bytes, data.cast())
        })
    }

    /// # Safety
    /// `bytes` lie inside this buffer, and the command may write as many at `host`.
    unsafe fn issue_read(
        &self,
        call: &mut Call<'_>,
        bytes: &Range<usize>,
        host: *mut c_void,
    ) -> Result<()> {
        let blocking = call.blocking_flag();
        // SAFETY: the buffer is live, and the rest is the caller's promise.
        unsafe {
            issue!(call, clEnqueueReadBuffer(self.raw(), blocking, bytes.start, bytes.len(), host))
        }
    }

    /// # Safety
    /// `bytes` lie inside this buffer, and the command may read as many at `host`.
    unsafe fn issue_write(
        &self,
        call: &mut Call<'_>,
        bytes: &Range<usize>,
        host: *const c_void,
    ) -> Result<()> {
        let blocking = call.blocking_flag();
        // SAFETY: the buffer is live, and the rest is the caller's promise.
        unsafe {
            issue!(call, clEnqueueWriteBuffer(self.raw(), blocking, bytes.start, bytes.len(), host))
        }
    }
}
