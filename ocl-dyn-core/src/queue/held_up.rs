//! The queues that unset user events may be holding up, on the drivers where that matters.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::Lane;
use crate::enqueue::Call;
use crate::{Context, Event, Result};

/// A queue that was given something to wait for while a user event held up some command.
pub(crate) struct Wait {
    lane: Arc<Lane>,
    /// A marker just before the waiting command, if a failure would break the queue's order.
    before: Event,
}

#[derive(Default)]
pub(crate) struct HeldUp {
    /// Oldest first. Emptied when the last gate opens, since each entry keeps the context alive.
    waits: Mutex<Vec<Wait>>,
    /// Whether a user event has ever been failed. Locked for writing while one is.
    ever_failed: RwLock<bool>,
}

impl HeldUp {
    pub(crate) fn take(&self) -> Vec<Wait> {
        std::mem::take(&mut self.waits.lock())
    }
}

impl Wait {
    fn is_on(&self, lane: &Lane) -> bool {
        self.lane.id() == lane.id()
    }

    fn is_past(&self) -> bool {
        matches!(self.before.outcome(), Ok(Some(_)))
    }
}

impl Lane {
    /// Notes that the next command has a pending event to wait for. The caller has the lane's lock.
    pub(crate) fn note_wait(self: &Arc<Self>) -> Result<()> {
        let (context, releases) = (self.context(), self.context().releases());
        let before = match releases.is_gated() {
            true if self.is_in_order() && context.failure_breaks_order() => self.marker()?,
            true if context.flush_blocks() && !self.is_held_up() => Event::null(),
            _ => return Ok(()),
        };
        let mut past = Vec::new();
        let mut waits = releases.held_up().waits.lock();
        if waits.len() == waits.capacity() {
            past.extend(waits.extract_if(.., |wait| wait.is_past()));
            let len = waits.len();
            waits.reserve(len);
        }
        if releases.is_gated() {
            waits.push(Wait { lane: self.clone(), before });
        }
        Ok(())
    }

    /// Whether a user event may stand in the way, on a driver whose flush would block for it.
    pub(crate) fn is_held_up(&self) -> bool {
        self.context().releases().held_up().waits.lock().iter().any(|wait| wait.is_on(self))
    }
}

impl Context {
    /// Keeps user events from being failed while the result lives, on a driver that would never end
    /// a command enqueued just after one of `waits` has failed. If one has, that is the error.
    pub(crate) fn hold_off_failures(
        &self,
        waits: &[Event],
    ) -> Result<Option<RwLockReadGuard<'_, bool>>> {
        if waits.is_empty() || !self.failure_breaks_order() {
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
        let mut ever_failed = self.releases().held_up().ever_failed.write();
        *ever_failed = true;
        self.releases().note_failure();
        let waits = self.releases().held_up().waits.lock();
        let markers: Vec<_> =
            waits.iter().map(|wait| wait.before.clone()).filter(Event::is_valid).collect();
        drop(waits);
        let mut lanes: Vec<_> = markers.iter().filter_map(Event::lane).collect();
        lanes.sort_unstable_by_key(|lane| lane.id());
        lanes.dedup_by_key(|lane| lane.id());

        // A thread that learns of the failure must not enqueue before the queue is mended.
        let _locks: Vec<_> = lanes.iter().map(|lane| lane.lock()).collect();
        fail()?;
        for lane in lanes.iter().copied() {
            let own = markers.iter().filter(|it| it.lane().is_some_and(|it| Arc::ptr_eq(it, lane)));
            if let Some(last) = own.rev().find(|marker| matches!(marker.outcome(), Ok(None))) {
                // The event has been set, so this is no error of the caller's call.
                let _ = Call::new(lane, &[last.as_ptr()], false).marker();
            }
        }
        Ok(())
    }
}
