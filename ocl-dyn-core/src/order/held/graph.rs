//! The held commands, and what each of them still waits for.
//!
//! No driver call is made under this lock, and no command is dropped.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::conflicts::Conflicts;
use super::{Pending, Place, Work};
use crate::base::Result;
use crate::base::error::refuse_after_fork;
use crate::base::lock::{HELD, Ranked};
use crate::order::enqueue::{Command, Mode, Stop};
use crate::order::failure::{Failure, Moment};

pub(super) static GRAPH: Ranked<Graph, HELD> = Ranked::new(Graph {
    nodes: BTreeMap::new(),
    waiters: BTreeMap::new(),
    conflicts: Conflicts::new(),
});

pub(super) struct Graph {
    nodes: BTreeMap<Moment, Node>,
    /// For each unresolved event, the commands that have it in their wait lists.
    waiters: BTreeMap<Moment, Vec<Moment>>,
    conflicts: Conflicts,
}

/// A command, from when it is held until it has been submitted or has had its turn to fail.
struct Node {
    /// `None` once its turn has come.
    command: Option<Held>,
    /// How many events of its wait list are unresolved. A failure of one of them cancels it.
    events: usize,
    /// How many held commands it must follow. Those only order it.
    earlier: usize,
    followers: Vec<Moment>,
}

pub(super) struct Held {
    pub(super) place: Place,
    /// `None` once it has been cancelled. It keeps its place until its turn even so, since the
    /// commands after it rely on it to follow those before it.
    pub(super) work: Option<Work>,
    pub(super) failure: Option<Arc<Failure>>,
}

/// The commands whose turn has come, in the order of their enqueuing.
pub(super) type Ready = BTreeMap<Moment, Held>;

/// A command that is about to be inserted.
pub(super) struct Admission {
    place: Place,
    events: Vec<Moment>,
    earlier: Vec<Moment>,
}

impl Graph {
    /// Checks `command` and announces it to its queue and its memory, if it must be held or is
    /// `always`. It must then be [inserted](Self::insert) under the same hold of the lock.
    pub(super) fn admit(
        &mut self,
        command: &Command<'_>,
        always: bool,
    ) -> Result<Option<Admission>> {
        let (queue, mode) = (command.submission.queue(), command.mode);
        let mut events = Vec::new();
        for (index, event) in command.submission.waits().iter().enumerate() {
            // An event has its failure before it is resolved.
            let unresolved = event.unresolved();
            if let Some(failure) = event.known_failure() {
                return Err(Stop::Wait(index, failure).report(command.label));
            }
            events.extend(unresolved);
        }
        let earlier = self.conflicts.before(queue.raw_queue(), mode, command.tracked());
        if events.is_empty() && earlier.is_empty() && !always {
            return Ok(None);
        }
        refuse_after_fork()?;
        command.announce_hold()?;
        let uses = command.accesses.iter().map(|access| access.detach()).collect();
        let place = Place { moment: Moment::next(), queue: queue.clone(), mode, uses };
        Ok(Some(Admission { place, events, earlier }))
    }

    /// Gives the command back if it waits for nothing.
    pub(super) fn insert(
        &mut self,
        Admission { place, events, earlier }: Admission,
        work: Work,
    ) -> Ready {
        let moment = place.moment;
        for event in &events {
            self.waiters.entry(*event).or_default().push(moment);
        }
        for other in &earlier {
            self.nodes.get_mut(other).into_iter().for_each(|node| node.followers.push(moment));
        }
        self.conflicts.add(&place);
        let command = Some(Held { place, work: Some(work), failure: None });
        let (events, earlier) = (events.len(), earlier.len());
        let (mut node, mut ready) =
            (Node { command, events, earlier, followers: Vec::new() }, Ready::new());
        node.take_if_ready(&mut ready);
        self.nodes.insert(moment, node);
        ready
    }

    /// Notes that `event` is resolved, and gives the work that its `failure` cancels.
    pub(super) fn resolve(
        &mut self,
        event: Moment,
        failure: Option<&Arc<Failure>>,
        ready: &mut Ready,
    ) -> Vec<(Work, Arc<Failure>)> {
        let mut cancelled = Vec::new();
        for moment in self.waiters.remove(&event).unwrap_or_default() {
            let Some(node) = self.nodes.get_mut(&moment) else { continue };
            let Some(held) = node.command.as_mut().filter(|it| it.work.is_some()) else { continue };
            node.events -= 1;
            match failure {
                None => {}
                // The host has given up its access, so the memory must not stay mapped.
                Some(failure) if held.place.mode == Mode::Unmapping => {
                    held.failure = Some(Failure::after(None, vec![failure.clone()]));
                }
                Some(failure) => {
                    node.events = 0;
                    cancelled.extend(held.cancel(failure));
                }
            }
            node.take_if_ready(ready);
        }
        cancelled
    }

    /// Removes a command that has had its turn.
    pub(super) fn remove(&mut self, place: &Place, ready: &mut Ready) {
        self.conflicts.remove(place);
        for follower in self.nodes.remove(&place.moment).into_iter().flat_map(|it| it.followers) {
            if let Some(node) = self.nodes.get_mut(&follower) {
                node.earlier -= 1;
                node.take_if_ready(ready);
            }
        }
        place.queue.raw_queue().end_hold();
        place.tracked().for_each(|access| access.end_hold());
    }
}

impl Node {
    fn take_if_ready(&mut self, ready: &mut Ready) {
        let command = self.command.take_if(|_| self.events == 0 && self.earlier == 0);
        ready.extend(command.map(|held| (held.place.moment, held)));
    }
}

impl Held {
    fn cancel(&mut self, cause: &Arc<Failure>) -> Option<(Work, Arc<Failure>)> {
        let work = self.work.take()?;
        let Work::Submit(Pending { label, .. }, _) = &work else {
            return Some((work, cause.clone()));
        };
        let failure = Failure::after(Some(label.0), vec![cause.clone()]);
        self.failure = Some(failure.clone());
        Some((work, failure))
    }
}
