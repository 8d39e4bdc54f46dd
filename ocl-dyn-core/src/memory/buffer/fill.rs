//! Filling a buffer with one value.

use std::ops::Range;

use super::{Mem, Pattern};
use crate::base::CommandType;
use crate::base::ffi::{Function, cl_mem};
use crate::base::{OclPrm, Result};
use crate::order::enqueue::{Call, issue};
use crate::order::{Event, Submission};

/// The most host memory that a fill by copies takes, unless one element is larger.
const SEED_BYTES: usize = 64 << 10;

impl Mem {
    /// Sets the `len` elements at `offset` to `value`, whatever its size.
    pub fn fill_with<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        len: usize,
        value: T,
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueFillBuffer";
        let bytes = self.bytes_of::<T>(CALL, offset, len)?;
        let (access, buffer) = (self.view().write(bytes.len()), self.clone());
        // SAFETY: the buffer is live, and `bytes` are whole elements inside it.
        on.enqueue((CALL, CommandType::FillBuffer), [access], move |call| unsafe {
            fill_buffer(call, buffer.raw(), Pattern::of(&value), bytes.clone())
        })
    }
}

/// Issues the calls that fill `bytes` of `buffer`.
///
/// # Safety
/// `buffer` is live. `bytes` lie inside it, are not empty, and begin and end at multiples of the
/// pattern's size.
pub(crate) unsafe fn fill_buffer(
    call: &mut Call<'_>,
    buffer: cl_mem,
    pattern: Pattern<'_>,
    bytes: Range<usize>,
) -> Result<()> {
    let is_offered = call.context().supports(Function::clEnqueueFillBuffer);
    let Some((wide, width)) = pattern.widened(&bytes).filter(|_| is_offered) else {
        // SAFETY: the caller's promise.
        return unsafe { fill_by_copies(call, buffer, pattern, bytes) };
    };
    let width =
        if pattern.0.len() == 1 && call.context().fills_bytes_quickly() { 1 } else { width };
    // SAFETY: `width` divides both ends of `bytes`, and the driver copies the pattern in the call.
    unsafe {
        let wide = wide.0.as_ptr().cast();
        issue!(call, clEnqueueFillBuffer(buffer, wide, width, bytes.start, bytes.len()))
    }
}

/// For OpenCL 1.1, and for patterns that it refuses: copies a short run into place, then doubles it.
///
/// # Safety
/// As for [`fill_buffer`].
unsafe fn fill_by_copies(
    call: &mut Call<'_>,
    buffer: cl_mem,
    pattern: Pattern<'_>,
    bytes: Range<usize>,
) -> Result<()> {
    let size = pattern.0.len();
    let mut done = bytes.len().min(size * (SEED_BYTES / size).max(1));
    let seed = call.scratch(&pattern.repeated().take(done).collect::<Vec<_>>())?;
    call.expect_several();
    // SAFETY: the driver keeps the seed while a command needs it. Each copy lies inside `bytes`, and
    // from its start never reaches where it writes.
    unsafe {
        issue!(call, clEnqueueCopyBuffer(seed.as_ptr(), buffer, 0, bytes.start, done))?;
        while done < bytes.len() {
            let step = done.min(bytes.len() - done);
            issue!(
                call,
                clEnqueueCopyBuffer(buffer, buffer, bytes.start, bytes.start + done, step)
            )?;
            done += step;
        }
    }
    Ok(())
}
