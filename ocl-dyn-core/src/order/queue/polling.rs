//! Waiting for commands without waiting in the driver, on the queues where that can deadlock.

use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::raw::flush;
use crate::base::error::check;
use crate::base::{Result, ffi};
use crate::device::handle::{Handle, Kind, non_null};
use crate::order::event;

/// Until then the thread only yields, since the shortest sleep outlasts a tiny command.
const SLEEP_AFTER: Duration = Duration::from_micros(100);
/// A sleep lasts this part of the time waited so far, up to the next limit.
const LATENESS: u32 = 16;
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// Returns when the flushed command of `event` has ended, or when the driver will not say.
pub(crate) fn poll(event: &Handle) {
    poll_while(|| matches!(event::query_status(event), Ok(1..)));
}

/// Waits with little use of the processor, and ends little later than `is_pending` turns false.
pub(crate) fn poll_while(is_pending: impl Fn() -> bool) {
    let start = Instant::now();
    while is_pending() {
        match start.elapsed() {
            waited if waited < SLEEP_AFTER => thread::yield_now(),
            waited => thread::sleep(LONGEST_SLEEP.min(waited / LATENESS)),
        }
    }
}

/// A marker after all that `queue` holds, which will end with no further call.
pub(super) fn flushed_marker(queue: &Handle) -> Result<Handle> {
    let (context, mut raw) = (queue.context(), ptr::null_mut());
    // SAFETY: the queue is live and `raw` is writable. Success gives us a reference to an event.
    let marker = unsafe {
        match context.supports(ffi::Function::clEnqueueMarkerWithWaitList) {
            true => check(
                "clEnqueueMarkerWithWaitList",
                ffi::clEnqueueMarkerWithWaitList(queue.as_ptr(), 0, ptr::null(), &mut raw),
            ),
            false => check("clEnqueueMarker", ffi::clEnqueueMarker(queue.as_ptr(), &mut raw)),
        }?;
        non_null(Kind::Event, raw)?;
        // It may be kept in the context's slots.
        Handle::adopt(Kind::Event, raw, &context.detached())
    };
    flush(queue).map(|()| marker)
}

/// Does the work of `clFinish` with a marker. After an error, commands may still run.
pub(super) fn finish(queue: &Handle) -> Result<()> {
    let marker = flushed_marker(queue)?;
    poll(&marker);
    // SAFETY: the list is one live event. Only a wait makes the commands' writes visible.
    check("clWaitForEvents", unsafe { ffi::clWaitForEvents(1, &marker.as_ptr()) })
}
