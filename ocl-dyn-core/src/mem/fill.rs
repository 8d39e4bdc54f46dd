//! Filling a buffer with one value.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::Mem;
use crate::enqueue::{Call, issue};
use crate::ffi::{Function, cl_mem};
use crate::{Event, OclPrm, Result, Submission};

/// The widest pattern that `clEnqueueFillBuffer` takes.
const MAX_PATTERN: usize = 128;
/// The width that drivers fill fastest with: on a GPU, three times as fast as single bytes.
const BEST_PATTERN: usize = 8;
/// The most host memory that a fill by copies takes, unless one element is larger.
const SEED_BYTES: usize = 64 << 10;

/// The bytes of a value, which may include padding.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a>(pub(crate) &'a [MaybeUninit<u8>]);

/// A pattern as drivers read it: they load it as a vector of its size.
#[repr(C, align(128))]
pub(crate) struct Aligned(pub(crate) [MaybeUninit<u8>; MAX_PATTERN]);

impl<'a> Pattern<'a> {
    #[inline(always)]
    pub(crate) fn of<T: Copy>(value: &'a T) -> Self {
        // SAFETY: these are the bytes of `value`, and `MaybeUninit` claims nothing about them.
        Self(unsafe { std::slice::from_raw_parts((&raw const *value).cast(), size_of::<T>()) })
    }

    #[inline(always)]
    pub(crate) fn bytes(self) -> &'a [MaybeUninit<u8>] {
        self.0
    }

    /// The pattern to give a driver for filling `bytes`, and its width, if a driver takes one.
    pub(crate) fn widened(self, bytes: &Range<usize>) -> Option<(Aligned, usize)> {
        let size =
            Some(self.0.len()).filter(|&size| size.is_power_of_two() && size <= MAX_PATTERN)?;
        let width = size.max(1 << (bytes.start | bytes.len() | BEST_PATTERN).trailing_zeros());
        let mut wide = Aligned([MaybeUninit::uninit(); MAX_PATTERN]);
        wide.0[..width].iter_mut().zip(self.repeated()).for_each(|(place, byte)| *place = byte);
        Some((wide, width))
    }

    fn repeated(self) -> impl Iterator<Item = MaybeUninit<u8>> {
        self.0.iter().copied().cycle()
    }
}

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
        // SAFETY: the buffer is live, and `bytes` are whole elements inside it.
        on.enqueue(CALL, [self.view().write(bytes.len())], |call| unsafe {
            fill_buffer(call, self.raw(), Pattern::of(&value), bytes.clone())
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
