//! Mapping a run of a buffer's elements.

use std::ffi::c_void;
use std::ops::Range;

use super::{MapMode, PendingMap, Rows, Target, issue_map};
use crate::base::CommandType;
use crate::base::{MapFlags, OclPrm, Result, ffi};
use crate::memory::Mem;
use crate::memory::buffer::{Pattern, fill_buffer};
use crate::order::Submission;
use crate::order::enqueue::{Call, MapClaim, issue};

const CALL: &str = "clEnqueueMapBuffer";

/// Bytes that lie inside a buffer, and are not empty.
pub(crate) struct BufferRun {
    pub(crate) buffer: Mem,
    pub(crate) bytes: Range<usize>,
}

impl Mem {
    /// Enqueues a map of the `len` elements at `offset`.
    pub fn map_elements<T: OclPrm>(
        &self,
        on: Submission<'_>,
        mode: MapMode,
        offset: usize,
        len: usize,
    ) -> Result<PendingMap<T>> {
        let run = BufferRun { buffer: self.clone(), bytes: self.bytes_of::<T>(CALL, offset, len)? };
        let flags = mode.flags(CALL, self.context(), self.mem_flags())?;
        let claim = MapClaim::new(CALL, self.view().access(mode.effect()), run.bytes.clone())?;
        // SAFETY: the claim, the target and the map are of the same whole elements.
        unsafe {
            PendingMap::enqueue(on, (CALL, CommandType::MapBuffer), claim, (mode, flags), run)
        }
    }
}

impl Target for BufferRun {
    fn map(&self, call: &mut Call<'_>, flags: MapFlags) -> Result<(*mut c_void, Rows)> {
        let (buffer, offset, size) = (self.buffer.raw(), self.bytes.start, self.bytes.len());
        // SAFETY: the buffer is live and the bytes lie inside it. `issue_map` supplies the rest.
        let start = issue_map(call, CALL, |queue, count, waits, event, status| unsafe {
            let (blocking, flags) = (ffi::CL_FALSE, flags.bits());
            ffi::clEnqueueMapBuffer(
                queue, buffer, blocking, flags, offset, size, count, waits, event, status,
            )
        })?;
        Ok((start, Rows::one(size)))
    }

    unsafe fn unmap(&self, call: &mut Call<'_>, start: *mut c_void) -> Result<()> {
        // SAFETY: the buffer is live, and the rest is the caller's promise.
        unsafe { issue!(call, clEnqueueUnmapMemObject(self.buffer.raw(), start)) }
    }

    fn zero(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: the buffer is live, and the bytes lie inside it and are not empty.
        unsafe { fill_buffer(call, self.buffer.raw(), Pattern::of(&0u8), self.bytes.clone()) }
    }
}
