//! Copying a run of elements between buffers.

use std::ops::Range;

use super::Mem;
use crate::base::CommandType;
use crate::base::by_range::overlap;
use crate::base::{Error, OclPrm, Result};
use crate::order::enqueue::issue;
use crate::order::{Event, Submission};

impl Mem {
    /// Copies `len` elements `T` at `offset` to `target_offset` of `target`. The two runs must not
    /// overlap.
    pub fn copy_to<T: OclPrm>(
        &self,
        on: Submission<'_>,
        offset: usize,
        target: &Self,
        target_offset: usize,
        len: usize,
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueCopyBuffer";
        let from = self.bytes_of::<T>(CALL, offset, len)?;
        let to = target.bytes_of::<T>(CALL, target_offset, len)?;
        self.refuse_overlap(CALL, &from, target, &to)?;
        let accesses = [self.view().read(), target.view().write(to.len())];
        let (source, target) = (self.clone(), target.clone());
        // SAFETY: both buffers are live, and each run lies inside its buffer.
        on.enqueue((CALL, CommandType::CopyBuffer), accesses, move |call| unsafe {
            issue!(
                call,
                clEnqueueCopyBuffer(source.raw(), target.raw(), from.start, to.start, to.len())
            )
        })
    }

    /// Refuses `bytes` of this buffer that are also `other_bytes` of `other`. Not every driver sees
    /// that through sub-buffers.
    pub(crate) fn refuse_overlap(
        &self,
        call: &str,
        bytes: &Range<usize>,
        other: &Self,
        other_bytes: &Range<usize>,
    ) -> Result<()> {
        let [from, to] = [(self, bytes), (other, other_bytes)].map(|(mem, bytes)| {
            let start = mem.view().range().start;
            start + bytes.start..start + bytes.end
        });
        if self.view().shares_allocation(other.view()) && overlap(&from, &to) {
            return Err(Error::invalid(
                call,
                format!("bytes {from:?} and {to:?} of one buffer overlap"),
            ));
        }
        Ok(())
    }
}
