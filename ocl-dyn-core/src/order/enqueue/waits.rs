//! The wait list of one command.

use smallvec::SmallVec;

use crate::base::ffi::{cl_event, cl_uint};
use crate::base::{Error, Result};
use crate::order::Event;
use crate::order::queue::RawQueue;

/// The caller's events, and those that the command's memory adds.
#[derive(Default)]
pub(super) struct Waits {
    /// The handles of `pending`, and of the caller's events that have ended. Those stay because a
    /// marker with no wait list means something else.
    raw: SmallVec<[cl_event; 8]>,
    pending: SmallVec<[Event; 4]>,
}

impl Waits {
    /// Checks the caller's list, which must outlive the result.
    ///
    /// An event that has failed already is an error here, since drivers variously run, drop or hang
    /// a command that is given one.
    pub(super) fn given(what: &str, queue: &RawQueue, events: &[Event]) -> Result<Self> {
        let mut waits = Self::default();
        for (index, event) in events.iter().enumerate().filter(|(_, event)| event.is_valid()) {
            if !event.is_in(queue.context()) {
                let problem = format!("event {index} of its wait list is of another context");
                return Err(Error::invalid(what, problem));
            }
            let outcome = event.outcome()?;
            let is_pending = outcome.is_none();
            outcome.unwrap_or_else(|| event.verdict()).map_err(|error| {
                error.with_detail(format!("it is event {index} of the wait list of {what}"))
            })?;
            if is_pending {
                event.shut_gate();
                waits.pending.push(event.clone());
            }
            waits.raw.push(event.as_ptr());
        }
        Ok(waits)
    }

    pub(super) fn add_pending(&mut self, event: &Event) {
        // Repeats are harmless, and come from one command's records, which lie close together.
        if !self.pending.iter().rev().take(8).any(|known| known == event) {
            self.raw.push(event.as_ptr());
            self.pending.push(event.clone());
        }
    }

    pub(super) fn pending(&self) -> &[Event] {
        &self.pending
    }

    pub(super) fn any_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The list for a call on `queue`. Flushes the other queues in it, or it might never end.
    pub(super) fn prepare(&self, queue: &RawQueue) -> Result<&[cl_event]> {
        if cl_uint::try_from(self.raw.len()).is_err() {
            return Err(Error::invalid("a wait list", format!("{} is too long", self.raw.len())));
        }
        if self.any_pending() && !queue.context().flush_blocks() {
            let is_foreign =
                |event: &&Event| event.raw_queue().is_some_and(|it| it.id() != queue.id());
            self.pending.iter().filter(is_foreign).try_for_each(Event::flush)?;
        }
        Ok(&self.raw)
    }

    pub(super) fn into_vec(self) -> Vec<Event> {
        self.pending.into_vec()
    }
}
