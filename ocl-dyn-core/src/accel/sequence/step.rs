//! One recorded command.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::base::Result;
use crate::compute::kernel::RecordedLaunch;
use crate::memory::Mem;
use crate::memory::buffer::{Pattern, fill_buffer};
use crate::order::enqueue::{Call, issue};

/// Each range lies inside its buffer, and that of a fill is whole patterns.
pub(super) enum Step {
    Launch(RecordedLaunch),
    Copy { source: Mem, start: usize, target: Mem, bytes: Range<usize> },
    Fill { target: Mem, bytes: Range<usize>, pattern: Box<[MaybeUninit<u8>]> },
}

impl Step {
    /// # Safety
    /// As for [`Sequence::replay`](super::Sequence::replay) and [`RecordedLaunch::prepare`].
    #[inline]
    pub(super) unsafe fn issue(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: the step keeps its objects alive and its ranges inside them, and the rest is the
        // caller's promise.
        unsafe {
            match self {
                Self::Launch(launch) => launch.issue(call),
                Self::Copy { source, start, target, bytes } => {
                    let (source, target) = (source.raw(), target.raw());
                    issue!(
                        call,
                        clEnqueueCopyBuffer(source, target, *start, bytes.start, bytes.len())
                    )
                }
                Self::Fill { target, bytes, pattern } => {
                    fill_buffer(call, target.raw(), Pattern(pattern), bytes.clone())
                }
            }
        }
    }
}
