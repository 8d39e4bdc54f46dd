//! The wait list of one command, as the driver gets it.

use smallvec::SmallVec;

use super::{Call, Command, Mode, Stop};
use crate::base::ffi::{cl_event, cl_uint};
use crate::base::{Error, Result};
use crate::order::Event;
use crate::order::event::Progress;
use crate::order::failure::Moment;
use crate::order::queue::RawQueue;

/// The caller's events, and those that the command's memory adds.
#[derive(Default)]
pub(super) struct Waits {
    /// The handles of `pending`, and for a marker on an out-of-order queue perhaps that of an event
    /// which has ended. A marker with no wait list means something else there.
    raw: SmallVec<[cl_event; 8]>,
    pending: SmallVec<[Event; 4]>,
}

impl Waits {
    /// The caller's list for `command`. Its events are resolved, and outlive the result.
    ///
    /// No driver is given an event that has failed, since they variously run, drop or hang such a
    /// command.
    pub(super) fn given(command: &Command<'_>) -> std::result::Result<Self, Stop> {
        let (queue, events) = (command.raw_queue(), command.submission.waits);
        let must_run = command.mode == Mode::Unmapping && command.moment != Moment::NOW;
        let keeps_ended = matches!(command.mode, Mode::Marker { .. }) && !queue.is_in_order();
        let mut waits = Self::default();
        for (index, event) in events.iter().enumerate().filter(|(_, event)| event.is_valid()) {
            match event
                .known_failure()
                .map_or_else(|| event.progress(), |it| Ok(Progress::Failed(it)))?
            {
                Progress::Failed(failure) if !must_run => return Err(Stop::Wait(index, failure)),
                Progress::Pending => waits.add_pending(&Self::heeded(queue, event)?),
                Progress::Done if keeps_ended && waits.raw.is_empty() => {
                    waits.raw.extend(Some(event.as_ptr()).filter(|raw| !raw.is_null()));
                }
                _ => {}
            }
        }
        Ok(waits)
    }

    /// An event that ends with the pending `event`, and whose failure `queue` does not ignore.
    fn heeded(queue: &RawQueue, event: &Event) -> Result<Event> {
        let is_own = event.raw_queue().is_some_and(|own| own.id() == queue.id());
        if !is_own || !queue.context().ignores_events_of_own_queue() {
            return Ok(event.clone());
        }
        event.set_going()?;
        let list = [event.raw()];
        let mut call = Call::new(queue.companion()?, &list, true);
        call.marker().map(|()| call.into_event())
    }

    pub(super) fn add_pending(&mut self, event: &Event) {
        // Repeats are harmless, and come from one command's records, which lie close together.
        if !self.raw.iter().rev().take(8).any(|&known| known == event.raw()) {
            self.raw.push(event.raw());
            self.pending.push(event.clone());
        }
    }

    pub(super) fn any_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// How many commands in a row, each waiting on the one before, lead up to this one.
    pub(super) fn chain(&self) -> u32 {
        self.pending.iter().map(|event| event.chain().saturating_add(1)).max().unwrap_or(0)
    }

    /// Whether the host must wait for these events, since the driver takes no longer chain.
    pub(super) fn is_too_long(&self, queue: &RawQueue) -> bool {
        queue.context().longest_event_chain().is_some_and(|longest| self.chain() > longest)
            && !self.pending.iter().any(Event::may_stall)
    }

    pub(super) fn wait(&self) -> Result<()> {
        self.pending.iter().try_for_each(Event::set_going)?;
        self.pending.iter().try_for_each(|event| event.wait_quietly().map(drop))
    }

    /// The list for a call on `queue`. Flushes the other queues in it, or it might never end.
    pub(super) fn prepare(&self, queue: &RawQueue) -> Result<&[cl_event]> {
        if cl_uint::try_from(self.raw.len()).is_err() {
            return Err(Error::invalid("a wait list", format!("{} is too long", self.raw.len())));
        }
        if self.pending.iter().any(Event::may_stall) {
            queue.note_stalling();
        }
        if self.any_pending() && queue.context().needs_flush_for_other_queues() {
            let is_foreign =
                |event: &&Event| event.raw_queue().is_some_and(|it| it.id() != queue.id());
            self.pending.iter().filter(is_foreign).try_for_each(Event::set_going)?;
        }
        Ok(&self.raw)
    }

    pub(super) fn into_vec(self) -> Vec<Event> {
        self.pending.into_vec()
    }
}
