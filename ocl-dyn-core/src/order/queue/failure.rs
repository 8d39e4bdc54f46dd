//! Failing a user event, on drivers that mishandle the commands that fail with it.

use std::collections::HashSet;

use parking_lot::RwLockReadGuard;

use super::held_up::{Wait, is_pending};
use super::{casualty, lull};
use crate::base::Result;
use crate::base::ffi::cl_event;
use crate::device::Context;
use crate::order::Event;

/// What the driver is to be told of a user event that fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tell {
    Failure,
    /// It would not survive the failure. The commands run, and their events report a failure.
    Completion,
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
            if let Some(Err(error)) = event.outcome()?
                && !event.has_run()
            {
                return Err(error);
            }
        }
        Ok(Some(ever_failed))
    }

    /// Completes a user event with `set`, at a time when no other is being failed if that matters.
    pub(crate) fn complete_user_event(&self, set: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.failure_races_completion() {
            lull::disturb(self.releases().held_up(), set)
        } else {
            set()
        }
    }

    /// Fails the user `event` with `set`, so that the later commands of each in-order queue still
    /// follow those from before the ones that fail with it.
    pub(crate) fn fail_user_event(
        &self,
        event: cl_event,
        set: impl FnOnce(Tell) -> Result<()>,
    ) -> Result<()> {
        let held_up = self.releases().held_up();
        let mut ever_failed = held_up.ever_failed.write();
        *ever_failed = true;
        self.releases().note_failure();
        if self.failure_races_completion() && !dependents(event, &held_up.pending()).is_empty() {
            lull::wait(held_up);
        }
        let mut queues: Vec<_> = held_up.pending().into_iter().map(|wait| wait.queue).collect();
        queues.sort_unstable_by_key(|queue| queue.id());
        queues.dedup_by_key(|queue| queue.id());

        // No command joins these queues during the failure, or before they are mended.
        let locks: Vec<_> = queues.iter().map(|queue| queue.lock()).collect();
        let at_risk = held_up.pending();
        if self.mishandles_dependents() {
            let doomed = dependents(event, &at_risk);
            doomed.iter().for_each(|wait| wait.event.condemn());
            let may_fail_twice =
                |wait: &Wait| wait.dependencies.iter().filter(|it| is_pending(it)).count() > 1;
            if doomed.iter().any(|wait| !wait.queue.is_in_order() || may_fail_twice(wait)) {
                return set(Tell::Completion);
            }
        }
        set(Tell::Failure)?;
        let has_failed = |wait: &&Wait| matches!(wait.event.outcome(), Ok(Some(Err(_))));
        let (failed, spared): (Vec<_>, Vec<_>) = at_risk.iter().partition(has_failed);
        for queue in &queues {
            let mut cuts = failed.iter().rev().filter(|wait| wait.is_on(queue));
            if let Some(cut) = cuts.find(|wait| is_pending(&wait.before)) {
                // The event has been set, so this is no error of the caller's call.
                let _ = queue.mend(&cut.before);
            }
        }
        drop((locks, ever_failed));
        if self.frees_failing_commands() && !failed.is_empty() {
            // Beside its wait list, a command depends on earlier ones of its queue.
            let listed = failed.iter().flat_map(|wait| &wait.dependencies);
            let dependencies = listed.chain(spared.iter().map(|wait| &wait.event));
            casualty::keep(failed.iter().map(|wait| wait.event.clone()).collect(), dependencies);
        }
        Ok(())
    }
}

/// The commands among `waits` that fail with `event`. Each was enqueued after what it waits for.
fn dependents(event: cl_event, waits: &[Wait]) -> Vec<&Wait> {
    let mut doomed = HashSet::from([event]);
    let joins = |wait: &&Wait| {
        wait.dependencies.iter().any(|it| doomed.contains(&it.as_ptr()))
            && doomed.insert(wait.event.as_ptr())
    };
    waits.iter().filter(joins).collect()
}
