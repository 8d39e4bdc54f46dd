//! Filling shared memory with one value.

use std::ffi::c_void;
use std::ops::Range;

use super::Svm;
use super::api::Api;
use crate::base::CommandType;
use crate::base::{OclPrm, Result};
use crate::memory::buffer::{BEST_PATTERN, MAX_PATTERN, Pattern, fill_buffer};
use crate::order::enqueue::Call;
use crate::order::{Event, Submission};

impl Svm {
    /// Sets the `len` elements at `offset` to `value`, whatever its size.
    pub fn fill_with<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        len: usize,
        value: T,
    ) -> Result<Event> {
        const CALL: &str = "filling shared memory";
        let bytes = self.bytes_on::<T>(CALL, on, offset, len)?;
        let (access, whole) = (self.writing(&bytes), self.whole());
        // SAFETY: `bytes` are whole elements of the allocation, which outlives its commands.
        on.enqueue((CALL, CommandType::SvmMemfill), [access], move |call| unsafe {
            whole.block.api.fill_with(call, whole.at(0), Pattern::of(&value), bytes.clone())
        })
    }
}

impl Api {
    /// Issues the calls that fill with a pattern of any size.
    ///
    /// # Safety
    /// `block` is an allocation of this API, and the command may write its `bytes`: one pattern or more.
    pub(super) unsafe fn fill_with(
        self,
        call: &mut Call<'_>,
        block: *mut c_void,
        pattern: Pattern<'_>,
        bytes: Range<usize>,
    ) -> Result<()> {
        let (start, size, element) =
            (block.wrapping_byte_add(bytes.start), bytes.len(), pattern.bytes().len());
        if call.context().leaks_with_each_svm_fill() && bytes.start.is_multiple_of(element) {
            // SAFETY: a buffer over SVM is that memory, and the driver keeps it for its commands.
            return unsafe {
                let buffer = call.buffer_over(block, bytes.end)?;
                fill_buffer(call, buffer.as_ptr(), pattern, bytes)
            };
        }
        let lowest_bit = |bits: usize| 1 << bits.trailing_zeros();
        let fill = |call: &mut Call<'_>, offset: usize, width: usize, size| {
            let wide = pattern.piece(offset, width);
            // SAFETY: both uses below stay inside the memory, with a width that divides both ends.
            unsafe { self.fill(call, start.byte_add(offset), wide.0.as_ptr().cast(), width, size) }
        };
        let widest = lowest_bit(start.addr() | size | MAX_PATTERN);
        if element.is_power_of_two() && element <= widest {
            return fill(call, 0, element.max(widest.min(BEST_PATTERN)), size);
        }

        // The first element is written in pieces that drivers take, and then doubled.
        call.expect_several();
        let mut done = 0;
        while done < element {
            let fitting = 1 << (element - done).ilog2();
            let width = lowest_bit((start.addr() + done) | fitting | MAX_PATTERN);
            fill(call, done, width, width)?;
            done += width;
        }
        while done < size {
            let step = done.min(size - done);
            // SAFETY: the copy stays inside the memory, and never reads where it writes.
            unsafe { self.copy(call, start.byte_add(done), start, step) }?;
            done += step;
        }
        Ok(())
    }
}
