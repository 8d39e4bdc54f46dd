//! The memory for the reports of a run of launches, and the host memory that they are read into.

use std::ops::Range;
use std::ptr::{self, null, null_mut};
use std::sync::Arc;

use ocl_dyn_checks::REPORT_WORDS;
use parking_lot::Mutex;

use super::Launches;
use crate::base::error::{check, create};
use crate::base::{Error, Result, ffi};
use crate::device::handle::{Handle, Kind, Raw};
use crate::order::queue::RawQueue;
use crate::order::{CommandQueue, Event};

const REPORT_BYTES: usize = REPORT_WORDS * size_of::<u32>();
const BYTES: usize = Page::LAUNCHES * REPORT_BYTES;

/// Clones share the memory.
#[derive(Clone)]
pub(super) struct Page(Arc<Memory>);

struct Memory {
    device: Handle,
    /// A mapped buffer, since a read into other host memory blocks on some drivers.
    pinned: Handle,
    host: Raw,
    queue: Handle,
    /// The reads that may still write to `host`.
    last_reads: Mutex<Vec<Event>>,
}

impl Page {
    pub(super) const LAUNCHES: usize = Launches::BITS as usize;

    /// A page of zeros for `queue`.
    pub(super) fn new(queue: &RawQueue) -> Result<Self> {
        let (context, mut zeros) = (queue.context(), vec![0u8; BYTES]);
        // SAFETY: the context is live, `host` is null or has the bytes to copy, and the new reference
        // is ours.
        let buffer = |flag, host| unsafe {
            let (flags, raw) = (ffi::CL_MEM_READ_WRITE | flag, context.as_ptr());
            create("clCreateBuffer", |status| ffi::clCreateBuffer(raw, flags, BYTES, host, status))
                .map(|raw| Handle::adopt(Kind::Mem, raw, context))
        };
        let device = buffer(ffi::CL_MEM_COPY_HOST_PTR, zeros.as_mut_ptr().cast())?;
        let pinned = buffer(ffi::CL_MEM_ALLOC_HOST_PTR, null_mut())?;
        let library = CommandQueue::of_library(context, queue.device())?;
        // SAFETY: both queues and the buffer are live, and the buffer has these bytes.
        let (queue, host) = unsafe {
            let queue = Handle::retain(Kind::Queue, queue.as_ptr(), context)?;
            let (on, mem, flags) =
                (library.raw(), pinned.as_ptr(), ffi::CL_MAP_READ | ffi::CL_MAP_WRITE);
            let map = |status| {
                ffi::clEnqueueMapBuffer(
                    on,
                    mem,
                    ffi::CL_TRUE,
                    flags,
                    0,
                    BYTES,
                    0,
                    null(),
                    null_mut(),
                    status,
                )
            };
            (queue, Raw(create("clEnqueueMapBuffer", map)?))
        };
        let page =
            Self(Arc::new(Memory { device, pinned, host, queue, last_reads: Mutex::default() }));
        library.raw_queue().end_blocking_call().map(|()| page)
    }

    pub(super) fn buffer(&self) -> &Raw {
        self.0.device.as_raw()
    }

    /// The word at which the report of a launch starts.
    pub(super) fn start_of(launch: usize) -> u32 {
        (launch * REPORT_WORDS) as u32
    }

    /// Enqueues a read of the reports of `launches`, after the event `after` unless that is null.
    pub(super) fn read(
        &self,
        queue: &RawQueue,
        launches: &Range<usize>,
        after: &Event,
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueReadBuffer";
        assert!(launches.end <= Self::LAUNCHES);
        let (start, len, wait) =
            (launches.start * REPORT_BYTES, launches.len() * REPORT_BYTES, after.raw());
        let (count, waits) = if wait.is_null() { (0, null()) } else { (1, ptr::from_ref(&wait)) };
        let mut event = null_mut();
        // SAFETY: the objects are live, both buffers have these bytes, and the map lasts until the
        // read has ended.
        check(CALL, unsafe {
            let (buffer, host) = (self.0.device.as_ptr(), self.0.host.0.byte_add(start));
            ffi::clEnqueueReadBuffer(
                queue.as_ptr(),
                buffer,
                ffi::CL_FALSE,
                start,
                len,
                host,
                count,
                waits,
                &mut event,
            )
        })
        .map_err(|error| queue.context().explain(error))?;
        if event.is_null() {
            return Err(Error::bad_answer(CALL, "the driver reported success and gave no event"));
        }
        // SAFETY: the call has just given us this event.
        Ok(Event::flushed_by_caller(unsafe { Handle::adopt(Kind::Event, event, queue.context()) }))
    }

    /// The report of a launch.
    ///
    /// # Safety
    /// A read of it has ended well, and no other is enqueued while the result lives.
    pub(super) unsafe fn report(&self, launch: usize) -> &[u32] {
        // SAFETY: a map is aligned for any type, and the rest is the caller's promise.
        unsafe {
            std::slice::from_raw_parts(
                self.0.host.0.byte_add(launch * REPORT_BYTES).cast(),
                REPORT_WORDS,
            )
        }
    }

    /// Keeps the host memory until `reads` have ended.
    pub(super) fn release_after(&self, reads: impl Iterator<Item = Event>) {
        self.0.last_reads.lock().extend(reads);
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let reads: Vec<_> = self.last_reads.get_mut().iter().map(Event::raw).collect();
        let list = if reads.is_empty() { null() } else { reads.as_ptr() };
        let (queue, buffer, count) =
            (self.queue.as_ptr(), self.pinned.as_ptr(), reads.len() as u32);
        // SAFETY: the objects are live, this is the buffer's one map, and the driver keeps the buffer
        // until its unmap has run.
        let status = unsafe {
            ffi::clEnqueueUnmapMemObject(queue, buffer, self.host.0, count, list, null_mut())
        };
        if status != ffi::CL_SUCCESS {
            // Nothing keeps the buffer now, so the reads must end first.
            // SAFETY: the queue is live.
            unsafe { ffi::clFlush(queue) };
            self.last_reads.get_mut().iter().for_each(|read| drop(read.wait_out()));
        }
    }
}
