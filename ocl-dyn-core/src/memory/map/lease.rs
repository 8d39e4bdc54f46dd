//! One map, from its command to its unmap.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr, slice};

use super::{MapMode, Rows};
use crate::base::ffi::{self, cl_command_queue, cl_event, cl_int, cl_uint};
use crate::base::{CommandType, MapFlags};
use crate::base::{Error, ErrorKind, Result};
use crate::device::handle::Raw;
use crate::order::enqueue::{Call, MapClaim};
use crate::order::event::Thread;
use crate::order::{CommandQueue, Event, Submission};

const UNMAP: &str = "an unmap";

/// The bytes that a map covers. It keeps their memory alive.
pub(crate) trait Target: Send + Sync {
    /// Issues the map, and says where the bytes will lie.
    fn map(&self, call: &mut Call<'_>, flags: MapFlags) -> Result<(*mut c_void, Rows)>;

    /// The type of the unmap.
    fn unmap_type(&self) -> CommandType {
        CommandType::UnmapMemObject
    }

    /// Issues the unmap.
    ///
    /// # Safety
    /// `start` is the pointer of a map of these bytes that has not been unmapped.
    unsafe fn unmap(&self, call: &mut Call<'_>, start: *mut c_void) -> Result<()>;

    /// Issues the calls that zero the bytes.
    fn zero(&self, call: &mut Call<'_>) -> Result<()>;

    /// Whether [`zero`](Self::zero) works while the map is pending.
    fn zeroes_early(&self) -> bool {
        true
    }

    /// Whether the driver knows of the map, and so must be told of its end.
    fn needs_unmap(&self) -> bool {
        true
    }
}

/// Makes a `clEnqueueMap*` call, which also gets a place for its status. The pointer is never null.
pub(crate) fn issue_map(
    call: &mut Call<'_>,
    name: &'static str,
    map: impl FnOnce(
        cl_command_queue,
        cl_uint,
        *const cl_event,
        *mut cl_event,
        *mut cl_int,
    ) -> *mut c_void,
) -> Result<*mut c_void> {
    let mut start = ptr::null_mut();
    call.make(name, |queue, count, waits, event| {
        let mut status = ffi::CL_SUCCESS;
        start = map(queue, count, waits, event, &mut status);
        status
    })?;
    if start.is_null() {
        return Err(Error::bad_answer(name, "the driver reported success and returned null"));
    }
    Ok(start)
}

/// A map that has been enqueued. Dropping it enqueues the unmap.
pub(super) struct Lease {
    /// `None` once it has ended. Dropped before the target, whose memory it is a claim on.
    claim: Option<MapClaim>,
    pub(super) target: Arc<dyn Target>,
    /// Null until the driver has been given the map.
    pub(super) start: Raw,
    pub(super) mode: MapMode,
    pub(super) queue: CommandQueue,
    /// The map's event, until it is known to have ended well.
    pub(super) arrival: Event,
    /// Whether the driver may have put any bytes there, and the host has not replaced them.
    pub(super) is_stale: bool,
    is_unmapped: bool,
}

impl Lease {
    pub(super) fn new(
        claim: MapClaim,
        target: Arc<dyn Target>,
        mode: MapMode,
        queue: &CommandQueue,
        arrival: Event,
    ) -> Self {
        let (claim, queue, is_stale) = (Some(claim), queue.clone(), mode == MapMode::Discard);
        let start = Raw(ptr::null_mut());
        Self { claim, target, start, mode, queue, arrival, is_stale, is_unmapped: false }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.is_unmapped
    }

    /// Enqueues the unmap, and zeros over stale bytes. After an error it can be called again.
    pub(super) fn end(&mut self, on: Submission<'_>) -> Result<Event> {
        let Some(claim) = &self.claim else {
            return Err(Error::invalid(UNMAP, "the memory has been unmapped already"));
        };
        let (target, start, is_stale) = (self.target.clone(), self.start, self.is_stale);
        let is_unmapped = Arc::new(AtomicBool::new(self.is_unmapped));
        let noted = is_unmapped.clone();
        let event = on.enqueue_mapping((UNMAP, target.unmap_type()), claim, move |call| {
            if !noted.load(Ordering::Relaxed) {
                // SAFETY: this is the map's pointer, and this call has not succeeded before.
                let unmapped = unsafe { target.unmap(call, start.get()) };
                // With a bad answer the driver has taken the command, and given no event.
                noted.store(
                    matches!(unmapped, Ok(()) | Err(Error::BadAnswer(_))),
                    Ordering::Relaxed,
                );
                unmapped?;
            }
            if is_stale { target.zero(call) } else { Ok(()) }
        });
        self.is_unmapped = event.is_ok() || is_unmapped.load(Ordering::Relaxed);
        let event = event?;
        self.claim = None;
        Ok(event)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.claim.is_none()
            || self.start.0.is_null()
            || !(self.target.needs_unmap() || self.is_stale)
        {
            return;
        }
        let context = self.queue.as_context();
        if context.refuses_early_unmaps() && self.arrival.is_valid() && !self.arrival.has_ended() {
            if self.arrival.may_stall() {
                // Waiting might never end, so the memory stays claimed until the map has run.
                let (target, queue) = (self.target.clone(), self.queue.clone());
                let (claim, arrival) = (self.claim.take(), self.arrival.clone());
                return self
                    .arrival
                    .drop_on(Thread::Watcher, Self { claim, target, queue, arrival, ..*self });
            }
            let _ = self.arrival.set_going().and_then(|()| self.arrival.wait_quietly());
        }
        // The unmap waits for the map, and so fails with it.
        let (queue, arrival) = (self.queue.clone(), mem::take(&mut self.arrival));
        let on = Submission::on(&queue).after(slice::from_ref(&arrival));
        match self.end(on).or_else(|_| self.end(on)) {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::CommandFailed => {
                self.is_stale = false;
                if self.mode == MapMode::Read || queue.device_id().maps_in_place() {
                    let _ = self.end(Submission::on(&queue));
                }
            }
            // The claim stays, so that nothing ever reads what the unmap has left.
            Err(_) if self.is_unmapped && self.is_stale => mem::forget(self.claim.take()),
            Err(_) => {}
        }
    }
}
