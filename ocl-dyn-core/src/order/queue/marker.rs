//! Markers and barriers.

use std::sync::Arc;

use super::RawQueue;
use crate::base::CommandType;
use crate::base::Result;
use crate::base::error::check;
use crate::base::ffi::{self, Function};
use crate::order::enqueue::{Call, issue};
use crate::order::{Event, Submission};

impl Submission<'_> {
    /// Enqueues a command that does nothing, and so ends when its wait list has; with an empty wait
    /// list, when all earlier commands of the queue have. It always gives an event.
    ///
    /// With an empty wait list it reports a failure as [`finish`](super::CommandQueue::finish) does.
    pub fn marker(self) -> Result<Event> {
        self.enqueue_marker(("a marker", CommandType::Marker), |call| call.marker())
    }

    /// Like [`marker`](Self::marker), and no later command of the queue starts before it has ended.
    pub fn barrier(self) -> Result<Event> {
        self.enqueue_marker(("a barrier", CommandType::Barrier), |call| {
            if call.context().supports(Function::clEnqueueBarrierWithWaitList) {
                // SAFETY: the call has only the arguments that `issue!` supplies.
                return unsafe { issue!(call, clEnqueueBarrierWithWaitList()) };
            }
            call.marker()?;
            // SAFETY: the queue is live.
            check("clEnqueueBarrier", unsafe { ffi::clEnqueueBarrier(call.raw_queue().as_ptr()) })
        })
    }
}

impl RawQueue {
    /// A marker after all that the queue holds, outside any bookkeeping.
    pub(crate) fn marker(self: &Arc<Self>) -> Result<Event> {
        let mut call = Call::new(self, &[], true);
        call.marker().map(|()| call.into_event())
    }
}

impl Call<'_> {
    /// Issues a command that does nothing.
    pub(crate) fn marker(&mut self) -> Result<()> {
        if self.context().supports(Function::clEnqueueMarkerWithWaitList) {
            // SAFETY: the call has only the arguments that `issue!` supplies.
            return unsafe { issue!(self, clEnqueueMarkerWithWaitList()) };
        }
        if self.has_waits() {
            // OpenCL 1.1's marker takes no wait list, and drivers abort in `clEnqueueWaitForEvents`.
            // A copy of one byte does the job.
            let scratch = self.scratch(&[0u8; 2])?;
            // SAFETY: the two bytes are inside the buffer, which the driver keeps while it needs it.
            return unsafe {
                issue!(self, clEnqueueCopyBuffer(scratch.as_ptr(), scratch.as_ptr(), 0, 1, 1))
            };
        }
        self.make("clEnqueueMarker", |queue, _, _, event| match event.is_null() {
            true => ffi::CL_SUCCESS,
            // SAFETY: the queue is live and `event` is writable.
            false => unsafe { ffi::clEnqueueMarker(queue, event) },
        })
    }
}
