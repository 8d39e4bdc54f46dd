//! The commands that unset user events may be holding up, on the drivers where that matters.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use parking_lot::{Mutex, RwLock};

use super::RawQueue;
use crate::base::Result;
use crate::order::Event;
use crate::order::enqueue::Call;

/// A command that was enqueued while a user event held up some command.
#[derive(Clone)]
pub(crate) struct Wait {
    pub(super) queue: Arc<RawQueue>,
    /// Its event. The rest is empty too where only the queue matters.
    pub(super) event: Event,
    pub(super) dependencies: Vec<Event>,
    /// On an in-order queue, a marker just before it.
    pub(super) before: Event,
}

#[derive(Default)]
pub(crate) struct HeldUp {
    /// Oldest first. Emptied when the last gate opens, since each entry keeps the context alive.
    waits: Mutex<Vec<Wait>>,
    /// Whether a user event has ever been failed. Locked for writing while one is.
    pub(super) ever_failed: RwLock<bool>,
    /// How many user events are being completed, where a failure must [avoid that](super::lull).
    pub(super) completing: AtomicUsize,
}

impl HeldUp {
    pub(crate) fn take(&self) -> Vec<Wait> {
        std::mem::take(&mut self.waits.lock())
    }

    pub(super) fn pending(&self) -> Vec<Wait> {
        let mut waits = self.waits.lock().clone();
        waits.retain(|wait| is_pending(&wait.event));
        waits
    }
}

pub(super) fn is_pending(event: &Event) -> bool {
    event.is_valid() && matches!(event.outcome(), Ok(None))
}

impl Wait {
    pub(super) fn is_on(&self, queue: &RawQueue) -> bool {
        self.queue.id() == queue.id()
    }

    fn is_past(&self) -> bool {
        self.event.is_valid() && !is_pending(&self.event) && !is_pending(&self.before)
    }
}

impl RawQueue {
    /// Notes that `call` is about to wait for `pending`. The caller has the queue's lock.
    pub(crate) fn note_wait(
        self: &Arc<Self>,
        call: &mut Call<'_>,
        pending: &[Event],
    ) -> Result<()> {
        let context = self.context();
        if !context.releases().is_gated() {
            return Ok(());
        }
        if context.flush_blocks() && !self.is_held_up() {
            self.remember(Event::null(), &[], Event::null());
        } else if context.failure_breaks_order() && self.is_in_order() {
            let before = self.marker()?;
            // The command then follows this marker alone, so only the marker can fail early.
            let marker = call.marker_for_waits()?;
            self.remember(marker, pending, before);
        } else if context.failure_breaks_order() && self.needs_events() {
            // Later markers also depend on the commands from before the gate. This stands for them.
            self.marker()?;
        }
        Ok(())
    }

    /// Whether each command must have an event now, for [`note_event`](Self::note_event). The
    /// answer holds for a command that is enqueued under the same hold of the queue's lock.
    #[inline]
    pub(crate) fn needs_events(&self) -> bool {
        self.context().releases().is_gated() && self.context().frees_failing_commands()
    }

    /// Keeps the event of a new command while a user event could fail it, if the driver needs that.
    pub(crate) fn note_event(self: &Arc<Self>, event: &Event) {
        if self.needs_events() {
            self.remember(event.clone(), &[], Event::null());
        }
    }

    /// Whether a command that has something to wait for must have an event now, for
    /// [`note_waiter`](Self::note_waiter).
    pub(crate) fn notes_waiters(&self) -> bool {
        let context = self.context();
        context.releases().is_gated()
            && (context.failure_breaks_enqueues()
                || context.mishandles_dependents()
                || (context.failure_breaks_order() && !self.is_in_order()))
    }

    /// Notes that the command of `event` has been enqueued to wait for `pending`.
    pub(crate) fn note_waiter(self: &Arc<Self>, event: &Event, pending: &[Event]) {
        if event.is_valid() && self.notes_waiters() {
            self.remember(event.clone(), pending, Event::null());
        }
    }

    fn remember(self: &Arc<Self>, event: Event, pending: &[Event], before: Event) {
        let dependencies = pending.iter().chain([&before]).filter_map(Event::onlooker).collect();
        let wait = Wait { queue: self.clone(), event, dependencies, before };
        let (releases, mut past) = (self.context().releases(), Vec::new());
        let mut waits = releases.held_up().waits.lock();
        if waits.len() == waits.capacity() {
            past.extend(waits.extract_if(.., |wait| wait.is_past()));
            let len = waits.len();
            waits.reserve(len);
        }
        if releases.is_gated() {
            waits.push(wait);
        }
    }

    /// Whether a user event may stand in the way, on a driver whose flush would block for it.
    pub(crate) fn is_held_up(&self) -> bool {
        self.context().releases().held_up().waits.lock().iter().any(|wait| wait.is_on(self))
    }

    /// Has later commands follow `marker`, which a failure may have cut off from them. The caller has
    /// the queue's lock.
    pub(super) fn mend(self: &Arc<Self>, marker: &Event) -> Result<()> {
        let joint = Call::new(self, &[marker.as_ptr()], true).marker_for_waits()?;
        self.remember(joint, &[], marker.clone());
        Ok(())
    }
}
