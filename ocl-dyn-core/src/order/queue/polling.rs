//! Waiting for commands without waiting in the driver, on the queues where that can deadlock.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::raw::flush;
use crate::base::Result;
use crate::base::error::check;
use crate::base::ffi::{self, c_void, cl_int};
use crate::device::handle::{Handle, Kind, non_null};
use crate::order::event;

/// Until then the thread only yields, since the shortest sleep outlasts a tiny command.
const SLEEP_AFTER: Duration = Duration::from_micros(100);
/// A sleep lasts this part of the time waited so far, up to the next limit.
const LATENESS: u32 = 16;
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// The final status of the flushed command of `event`, once it has ended, unless the driver will not say.
///
/// A query calls a failed command complete, and a wait can deadlock even now. A callback has neither fault.
pub(crate) fn poll(event: &Handle) -> Option<cl_int> {
    extern "system" fn note(_event: ffi::cl_event, status: cl_int, place: *mut c_void) {
        // SAFETY: this is the one call, and `place` is the reference that was given up for it.
        let _ = unsafe { Arc::from_raw(place.cast::<OnceLock<cl_int>>()) }.set(status);
    }
    poll_while(|| matches!(event::query_status(event), Ok(1..)));
    if let failure @ ..0 = event::query_status(event).ok()? {
        return Some(failure);
    }
    let status = Arc::new(OnceLock::<cl_int>::new());
    let place = Arc::into_raw(status.clone()).cast_mut();
    // SAFETY: the event is live. The reference goes to the callback, or else is taken back.
    unsafe {
        if ffi::clSetEventCallback(event.as_ptr(), ffi::CL_COMPLETE, Some(note), place.cast())
            != ffi::CL_SUCCESS
        {
            drop(Arc::from_raw(place));
            return None;
        }
    }
    poll_while(|| status.get().is_none());
    status.get().copied()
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
    if poll(&marker) == Some(ffi::CL_COMPLETE) {
        return Ok(());
    }
    // SAFETY: the list is one live event.
    check("clWaitForEvents", unsafe { ffi::clWaitForEvents(1, &marker.as_ptr()) })
}
