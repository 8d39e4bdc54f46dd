//! Page-locked host memory, which OpenCL offers as a mapped `ALLOC_HOST_PTR` buffer.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};
use std::{fmt, slice};

use parking_lot::Mutex;

use crate::base::error::create;
use crate::base::{Error, MemFlags, OclPrm, Result, ffi};
use crate::device::{Context, DeviceId};
use crate::memory::Mem;
use crate::order::CommandQueue;

const CALL: &str = "clEnqueueMapBuffer";

/// Where each [`PinnedMem`] begins and ends.
static PINNED: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

/// Whether `pointer` is inside a [`PinnedMem`].
pub(super) fn is_pinned(pointer: *const u8) -> bool {
    PINNED.lock().range(..=pointer.addr()).next_back().is_some_and(|(_, &end)| pointer.addr() < end)
}

/// A slice of page-locked host memory.
///
/// A discrete device transfers it faster than ordinary memory, and without blocking the host. It is
/// slow to allocate and cannot be swapped out, so keep a little of it and reuse that.
pub struct PinnedMem<T: OclPrm> {
    start: NonNull<T>,
    len: usize,
    /// Mapped for as long as this lives, and never part of another command.
    buffer: Mem,
    /// The library's own, so that mapping and unmapping wait for none of the user's commands.
    queue: CommandQueue,
}

// SAFETY: this owns its elements as a box does, and they are `Send` and `Sync`.
unsafe impl<T: OclPrm> Send for PinnedMem<T> {}
// SAFETY: as above.
unsafe impl<T: OclPrm> Sync for PinnedMem<T> {}

impl<T: OclPrm> PinnedMem<T> {
    /// `len` zeroed elements, for transfers to and from `device`, which is one of the context's.
    pub fn new(context: &Context, device: DeviceId, len: usize) -> Result<Self> {
        // SAFETY: the `len` elements are ours to write, and zeros are a valid one.
        unsafe {
            let pinned =
                Self::uninitialized(context, CommandQueue::of_library(context, device)?, len)?;
            pinned.start.write_bytes(0, len);
            Ok(pinned)
        }
    }

    /// # Safety
    /// It is not dereferenced until every element has been written.
    pub(super) unsafe fn uninitialized(
        context: &Context,
        queue: CommandQueue,
        len: usize,
    ) -> Result<Self> {
        let flags = MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR;
        // SAFETY: there is no host pointer, and the contents are the caller's promise.
        let buffer = unsafe { Mem::with_host_ptr::<T>(context, &[], flags, len, ptr::null_mut()) }?;
        let (raw, size, access) =
            (buffer.raw(), buffer.size(), ffi::CL_MAP_READ | ffi::CL_MAP_WRITE);
        // SAFETY: the queue and the buffer are live, and the range is the whole buffer.
        let start = create(CALL, |status| unsafe {
            let (queue, waits, event) = (queue.raw(), ptr::null(), ptr::null_mut());
            ffi::clEnqueueMapBuffer(
                queue,
                raw,
                ffi::CL_TRUE,
                access,
                0,
                size,
                0,
                waits,
                event,
                status,
            )
        })?;
        let start = NonNull::new(start.cast()).ok_or_else(|| Error::bad_answer(CALL, "null"))?;
        let pinned = Self { start, len, buffer, queue };
        pinned.queue.raw_queue().end_blocking_call()?;
        if !start.is_aligned() {
            let problem = format!("{start:p} is not aligned to {} bytes", align_of::<T>());
            return Err(Error::bad_answer(CALL, problem));
        }
        PINNED.lock().insert(start.addr().get(), start.addr().get() + size);
        Ok(pinned)
    }

    pub(super) fn as_raw_slice(&self) -> *mut [T] {
        ptr::slice_from_raw_parts_mut(self.start.as_ptr(), self.len)
    }

    pub(super) fn queue(&self) -> &CommandQueue {
        &self.queue
    }
}

impl<T: OclPrm> Deref for PinnedMem<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are initialised, and stay mapped while `self` lives.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T: OclPrm> DerefMut for PinnedMem<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and nothing but `self` reaches them.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T: OclPrm> Drop for PinnedMem<T> {
    fn drop(&mut self) {
        let (queue, buffer, start) = (self.queue.raw(), self.buffer.raw(), self.start.as_ptr());
        PINNED.lock().remove(&start.addr());
        // SAFETY: this is the pointer of the one map. The driver keeps the buffer until the command
        // has run, which the flush sees to.
        unsafe {
            ffi::clEnqueueUnmapMemObject(
                queue,
                buffer,
                start.cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        };
        let _ = self.queue.flush();
    }
}

impl<T: OclPrm> fmt::Debug for PinnedMem<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PinnedMem").field("len", &self.len).finish_non_exhaustive()
    }
}
