//! Submitting and cancelling the commands that an event frees, in order and without recursion.

use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::graph::{GRAPH, Held, Ready};
use super::{Detour, Due, Issue, Pending, Place, Work};
use crate::base::Result;
use crate::order::enqueue::{Command, Stop, Submission, leave_failure};
use crate::order::event::Resolved;
use crate::order::failure::{Failure, Moment};
use crate::order::{CommandQueue, Event, queue};

/// Submits or cancels all that `event` frees, directly or not. The caller holds no lock but a
/// kernel's.
pub(crate) fn release(event: Resolved) {
    Release { resolved: vec![event], ..Release::default() }.run();
}

/// Gives the commands that are `ready` their turns.
pub(super) fn start(ready: Ready) {
    Release { ready, ..Release::default() }.run();
}

/// Ends the turn of a command that has been on a detour. Without an `outcome` it goes to the driver now.
pub(super) fn conclude(place: &Place, pending: Pending, outcome: Option<Result<()>>) {
    let mut release = Release::default();
    release.submit(place, pending, None, outcome);
    GRAPH.lock().remove(place, &mut release.ready);
    release.run();
}

/// The turn of a blocking call. Dropping it releases the commands that follow the call.
pub(crate) struct Turn(Place);

impl Turn {
    pub(crate) fn moment(&self) -> Moment {
        self.0.moment
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut release = Release::default();
        GRAPH.lock().remove(&self.0, &mut release.ready);
        release.run();
    }
}

#[derive(Default)]
struct Release {
    /// The events whose waiters have not been told yet.
    resolved: Vec<Resolved>,
    ready: Ready,
    /// The queues that were given a command. Their owners may have flushed them long ago.
    to_flush: BTreeMap<u64, CommandQueue>,
    /// What may wait for the device when it is dropped, and so must not keep a command waiting.
    with_jobs: Vec<Resolved>,
    with_closures: Vec<Issue>,
    detours: Vec<(Detour, Due)>,
}

impl Release {
    fn run(mut self) {
        loop {
            if let Some(event) = self.resolved.pop() {
                self.tell_waiters(event);
            } else if let Some((_, held)) = self.ready.pop_first() {
                self.take_turn(held);
            } else {
                break;
            }
        }
        // An error here comes again, to whoever waits.
        self.to_flush.values().for_each(|queue| drop(queue.flush().or_else(|_| queue.flush())));
        std::mem::take(&mut self.detours).into_iter().for_each(|(detour, due)| detour(due));
    }

    fn tell_waiters(&mut self, event: Resolved) {
        let Some((id, failure)) = event.outcome() else { return };
        let cancelled = GRAPH.lock().resolve(id, failure.as_ref(), &mut self.ready);
        for (work, failure) in cancelled {
            match work {
                Work::Submit(Pending { event, issue, .. }, _) => {
                    self.resolved.push(event.resolve(Event::null(), Some(failure)));
                    self.with_closures.push(issue);
                }
                Work::Wake(caller) => drop(caller.send(Err(failure))),
            }
        }
        self.with_jobs.extend(Some(event).filter(Resolved::has_jobs));
    }

    fn take_turn(&mut self, Held { place, work, failure }: Held) {
        match work {
            Some(Work::Wake(caller)) => return drop(caller.send(Ok(Turn(place)))),
            Some(Work::Submit(pending, Some(detour))) if !queue::is_exiting() => {
                return self.detours.push((detour, Due::new(place, pending)));
            }
            Some(Work::Submit(pending, _)) => self.submit(&place, pending, failure, None),
            None => failure
                .iter()
                .for_each(|it| leave_failure(&place.queue, place.tracked(), place.moment, it)),
        }
        GRAPH.lock().remove(&place, &mut self.ready);
    }

    /// `passed_on` is a failure of its wait list that does not cancel it. With an `outcome`, the work has
    /// been done on a detour.
    fn submit(
        &mut self,
        place: &Place,
        pending: Pending,
        passed_on: Option<Arc<Failure>>,
        outcome: Option<Result<()>>,
    ) {
        let Pending { label, waits, event, mut issue } = pending;
        let submission = Submission::on(&place.queue).after(&waits).with_event(event.is_valid());
        let accesses: SmallVec<[_; 16]> = place.accesses().collect();
        let command = Command {
            moment: place.moment,
            ..Command::new(submission, label, &accesses, place.mode)
        };
        let (submitted, failure) = match outcome.map_or_else(
            || command.submit(&mut issue),
            |it| it.map(|()| Event::null()).map_err(Stop::Refused),
        ) {
            Ok(submitted) => (submitted, passed_on.or_else(|| command.gathered_failure())),
            Err(stop) => (Event::null(), Some(command.cancel(stop))),
        };
        self.to_flush.entry(place.queue.raw_queue().id()).or_insert_with(|| place.queue.clone());
        self.resolved.push(event.resolve(submitted, failure));
        self.with_closures.push(issue);
    }
}
