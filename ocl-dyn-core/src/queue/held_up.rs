//! The commands that unset user events may be holding up, on the drivers where that matters.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::Lane;
use super::casualty::{self, Casualties};
use crate::enqueue::Call;
use crate::{Context, Event, Result};

/// A command that was enqueued while a user event held up some command.
#[derive(Clone)]
pub(crate) struct Wait {
    lane: Arc<Lane>,
    /// Its event. The rest is empty too where only the queue matters.
    event: Event,
    dependencies: Vec<Event>,
    /// On an in-order queue, a marker just before it.
    before: Event,
}

#[derive(Default)]
pub(crate) struct HeldUp {
    /// Oldest first. Emptied when the last gate opens, since each entry keeps the context alive.
    waits: Mutex<Vec<Wait>>,
    /// Whether a user event has ever been failed. Locked for writing while one is.
    ever_failed: RwLock<bool>,
    pub(super) casualties: Casualties,
}

impl HeldUp {
    pub(crate) fn take(&self) -> Vec<Wait> {
        std::mem::take(&mut self.waits.lock())
    }
}

fn is_pending(event: &Event) -> bool {
    event.is_valid() && matches!(event.outcome(), Ok(None))
}

impl Wait {
    fn is_on(&self, lane: &Lane) -> bool {
        self.lane.id() == lane.id()
    }

    fn is_past(&self) -> bool {
        self.event.is_valid() && !is_pending(&self.event) && !is_pending(&self.before)
    }
}

impl Lane {
    /// Notes that `call` is about to wait for `pending`. The caller has the lane's lock.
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
        }
        Ok(())
    }

    /// Whether each command must have an event now, for [`note_event`](Self::note_event).
    pub(crate) fn needs_events(&self) -> bool {
        self.context().releases().is_gated() && self.context().frees_failing_commands()
    }

    /// Keeps the event of a new command while a user event could fail it, if the driver needs that.
    pub(crate) fn note_event(self: &Arc<Self>, event: &Event) {
        if self.needs_events() {
            self.remember(event.clone(), &[], Event::null());
        }
    }

    /// Notes that the command of `event` has been enqueued to wait for `pending`.
    pub(crate) fn note_waiter(self: &Arc<Self>, event: &Event, pending: &[Event]) {
        if self.context().failure_breaks_order() && !self.is_in_order() && event.is_valid() {
            self.remember(event.clone(), pending, Event::null());
        }
    }

    fn remember(self: &Arc<Self>, event: Event, pending: &[Event], before: Event) {
        let dependencies = pending.iter().chain([&before]).filter_map(Event::onlooker).collect();
        let wait = Wait { lane: self.clone(), event, dependencies, before };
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
    /// the lane's lock.
    fn mend(self: &Arc<Self>, marker: &Event) -> Result<()> {
        let joint = Call::new(self, &[marker.as_ptr()], true).marker_for_waits()?;
        self.remember(joint, &[], marker.clone());
        Ok(())
    }
}

impl Context {
    /// Keeps user events from being failed while the result lives, on a driver that would crash, or
    /// never end a command enqueued just after one of `waits` has failed. If one has, that is the error.
    pub(crate) fn hold_off_failures(
        &self,
        waits: &[Event],
    ) -> Result<Option<RwLockReadGuard<'_, bool>>> {
        let could_hang = !waits.is_empty() && self.failure_breaks_order();
        if !could_hang && !self.failure_breaks_enqueues() {
            return Ok(None);
        }
        let ever_failed = self.releases().held_up().ever_failed.read();
        for event in waits.iter().filter(|_| *ever_failed) {
            event.outcome()?.transpose()?;
        }
        Ok(Some(ever_failed))
    }

    /// Runs `fail`, which fails a user event, so that the later commands of each in-order queue still
    /// follow those from before the ones that fail with it.
    pub(crate) fn keeping_order(&self, fail: impl FnOnce() -> Result<()>) -> Result<()> {
        let held_up = self.releases().held_up();
        let mut ever_failed = held_up.ever_failed.write();
        *ever_failed = true;
        self.releases().note_failure();
        let waits = held_up.waits.lock().clone();
        let at_risk: Vec<_> = waits.iter().filter(|wait| is_pending(&wait.event)).collect();
        let mut lanes: Vec<_> = at_risk.iter().map(|wait| &wait.lane).collect();
        lanes.sort_unstable_by_key(|lane| lane.id());
        lanes.dedup_by_key(|lane| lane.id());

        // A thread that learns of the failure must not enqueue before the queue is mended.
        let locks: Vec<_> = lanes.iter().map(|lane| lane.lock()).collect();
        let _alive = held_up.waits.lock().clone();
        fail()?;
        let has_failed = |wait: &&Wait| matches!(wait.event.outcome(), Ok(Some(Err(_))));
        let failed: Vec<_> = at_risk.iter().copied().filter(has_failed).collect();
        for lane in &lanes {
            let mut cuts = failed.iter().rev().filter(|wait| wait.is_on(lane));
            if let Some(cut) = cuts.find(|wait| is_pending(&wait.before)) {
                // The event has been set, so this is no error of the caller's call.
                let _ = lane.mend(&cut.before);
            }
        }
        drop((locks, ever_failed));
        for wait in failed.iter().filter(|wait| !wait.dependencies.is_empty()) {
            casualty::keep(wait.event.clone(), &wait.dependencies);
        }
        Ok(())
    }
}
