//! Filling shared memory with one value.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::Svm;
use super::api::Api;
use crate::enqueue::Call;
use crate::mem::Pattern;
use crate::{Event, OclPrm, Result, Submission};

/// The widest pattern that drivers take.
const MAX_PATTERN: usize = 128;
/// The width that a narrower pattern is repeated to, where it can be.
const BEST_PATTERN: usize = 8;

/// A pattern as drivers read it: they load it as a vector of its size.
#[repr(C, align(128))]
struct Aligned([MaybeUninit<u8>; MAX_PATTERN]);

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
        // SAFETY: `bytes` are whole elements of the allocation, which outlives its commands.
        on.enqueue(CALL, [self.writing(&bytes)], |call| unsafe {
            self.api().fill_with(call, self.at(bytes.start), Pattern::of(&value), bytes.len())
        })
    }
}

impl Api {
    /// Issues the calls that fill with a pattern of any size.
    ///
    /// # Safety
    /// The command may write `size` bytes of this API's memory at `start`: one pattern or more.
    pub(super) unsafe fn fill_with(
        self,
        call: &mut Call<'_>,
        start: *mut c_void,
        pattern: Pattern<'_>,
        size: usize,
    ) -> Result<()> {
        let pattern = pattern.bytes();
        let lowest_bit = |bits: usize| 1 << bits.trailing_zeros();
        let fill = |call: &mut Call<'_>, offset: usize, width: usize, size| {
            let mut wide = Aligned([MaybeUninit::uninit(); MAX_PATTERN]);
            let bytes = pattern.iter().cycle().skip(offset);
            wide.0[..width].iter_mut().zip(bytes).for_each(|(place, byte)| *place = *byte);
            // SAFETY: both uses below stay inside the memory, with a width that divides both ends.
            unsafe { self.fill(call, start.byte_add(offset), wide.0.as_ptr().cast(), width, size) }
        };
        let widest = lowest_bit(start.addr() | size | MAX_PATTERN);
        if pattern.len().is_power_of_two() && pattern.len() <= widest {
            return fill(call, 0, pattern.len().max(widest.min(BEST_PATTERN)), size);
        }

        // The first element is written in pieces that drivers take, and then doubled.
        call.expect_several();
        let mut done = 0;
        while done < pattern.len() {
            let fitting = 1 << (pattern.len() - done).ilog2();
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
