//! The driver calls that make up one command.

use std::ptr;
use std::sync::Arc;

use crate::base::error::{check, refuse_after_fork};
use crate::base::ffi::{self, cl_bool, cl_command_queue, cl_event, cl_int, cl_uint};
use crate::base::{Error, Result};
use crate::device::Context;
use crate::order::Event;
use crate::order::hooks::SpareMemory;
use crate::order::queue::RawQueue;
use crate::order::reports::Suspects;

/// Supplies a command's calls with their queue, wait list and event.
///
/// Most commands make one call. If there are [several](Self::expect_several), each runs after the one
/// before, and the command's event is that of the last.
pub(crate) struct Call<'a> {
    queue: &'a Arc<RawQueue>,
    /// Live events, no more than a `cl_uint` counts.
    waits: &'a [cl_event],
    wants_event: bool,
    blocking: bool,
    /// Whether a call has succeeded.
    begun: bool,
    event: Event,
    /// Its own launches that may fault.
    pub(crate) suspects: Suspects,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(queue: &'a Arc<RawQueue>, waits: &'a [cl_event], wants_event: bool) -> Self {
        let (event, suspects) = (Event::null(), Suspects::default());
        Self { queue, waits, wants_event, blocking: false, begun: false, event, suspects }
    }

    pub(crate) fn blocking(self) -> Self {
        let wants_event = self.wants_event || self.context().finish_skips_flushed();
        Self { blocking: true, wants_event, ..self }
    }

    pub(crate) fn raw_queue(&self) -> &'a Arc<RawQueue> {
        self.queue
    }

    pub(crate) fn context(&self) -> &'a Context {
        self.queue.context()
    }

    /// Announces more than one call, which an out-of-order queue needs events to keep in order.
    pub(crate) fn expect_several(&mut self) {
        self.wants_event |= !self.queue.is_in_order();
    }

    /// Makes the calls of `body`, which more calls follow, without the cost of an event each where
    /// the queue keeps their order by itself.
    pub(crate) fn quietly(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let wanted = self.wants_event;
        self.wants_event &= !self.queue.is_in_order();
        let result = body(self);
        self.wants_event = wanted;
        if wanted && result.is_err() {
            // The command's event must still come after the calls that were made.
            let _ = self.marker();
        }
        result
    }

    pub(crate) fn has_waits(&self) -> bool {
        !self.waits.is_empty() || self.event.is_valid()
    }

    /// The `blocking_*` argument of a transfer. When it is true no lock is held, the queue is in
    /// order and the wait list has ended, so the command may wait as it likes.
    pub(crate) fn blocking_flag(&self) -> cl_bool {
        if self.blocking { ffi::CL_TRUE } else { ffi::CL_FALSE }
    }

    /// Makes one call. `enqueue` gets a live queue, a valid wait list with its length, and null or
    /// a place for an event. It is usually written with [`issue!`].
    #[inline(always)]
    pub(crate) fn make(
        &mut self,
        name: &'static str,
        enqueue: impl FnOnce(cl_command_queue, cl_uint, *const cl_event, *mut cl_event) -> cl_int,
    ) -> Result<()> {
        let previous = [self.event.raw()];
        let waits = if self.event.is_valid() { &previous } else { self.waits };
        let list = if waits.is_empty() { ptr::null() } else { waits.as_ptr() };
        let mut raw = ptr::null_mut();
        let place = if self.wants_event { &raw mut raw } else { ptr::null_mut() };
        // The functions of extensions are called at the driver's own addresses.
        refuse_after_fork()?;
        check(name, enqueue(self.queue.as_ptr(), waits.len() as cl_uint, list, place))
            .map_err(|error| self.context().explain(error))?;
        self.begun = true;
        if self.wants_event {
            self.event = adopt(name, raw, self.queue)?;
        }
        Ok(())
    }

    /// Runs `issue`, and once more if its first call lacked memory that a pool could free.
    pub(crate) fn run(&mut self, issue: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let result = match issue(self) {
            Err(error) if !self.begun && self.context().free_spare_memory(&error) => issue(self),
            result => result,
        };
        if self.blocking && self.context().finish_skips_flushed() && self.event.is_valid() {
            return result.and(self.event.wait_out());
        }
        result
    }

    /// The event of the last call that succeeded, or a null one.
    pub(crate) fn last_event(&self) -> &Event {
        &self.event
    }

    /// The same, when the command is complete.
    #[inline(always)]
    pub(crate) fn into_event(self) -> Event {
        self.event
    }
}

fn adopt(name: &str, raw: cl_event, queue: &Arc<RawQueue>) -> Result<Event> {
    if raw.is_null() {
        // The command cannot be followed, and may be using host memory.
        let _ = queue.finish();
        return Err(Error::bad_answer(name, "the driver reported success and gave no event"));
    }
    // SAFETY: a call on this queue has just given us this event.
    Ok(unsafe { Event::of_command(raw, queue) })
}

/// Calls a `clEnqueue*` function with the arguments between its queue and its wait list.
macro_rules! issue {
    ($call:expr, $function:ident($($argument:expr),* $(,)?)) => {
        $call.make(stringify!($function), |queue, count, waits, event| {
            $crate::base::ffi::$function(queue, $($argument,)* count, waits, event)
        })
    };
}
pub(crate) use issue;
