//! Commands whose work a thread of the library does. Each is held until that work has ended.

use std::cell::Cell;

use parking_lot::{Condvar, Mutex};

use super::graph::GRAPH;
use super::{Issue, Pending, Place, Work, release};
use crate::base::{Result, ffi};
use crate::device::Context;
use crate::order::enqueue::{Access, Command};
use crate::order::{Event, Submission};

struct UnderWay {
    /// The address of the context of each command that is on a detour.
    contexts: Vec<usize>,
    /// How many detours have ended.
    ended: u64,
}

static UNDER_WAY: Mutex<UnderWay> = Mutex::new(UnderWay { contexts: Vec::new(), ended: 0 });
static ENDED: Condvar = Condvar::new();

thread_local!(static IS_CONCLUDING: Cell<bool> = const { Cell::new(false) });

/// A command whose turn has come. The commands that follow it are held until this is dropped. The driver
/// then gets it as it would any other, unless its work has been [done](Self::finish).
pub(crate) struct Due {
    place: Place,
    /// Present until the drop.
    pending: Option<Pending>,
    outcome: Option<Result<()>>,
}

impl Due {
    pub(super) fn new(place: Place, pending: Pending) -> Self {
        UNDER_WAY.lock().contexts.push(place.queue.as_context().as_ptr().addr());
        Self { place, pending: Some(pending), outcome: None }
    }

    /// Its queue and its wait list, whose events are resolved.
    pub(crate) fn submission(&self) -> Submission<'_> {
        Submission::on(&self.place.queue).after(self.pending.as_ref().map_or(&[], |it| &it.waits))
    }

    pub(crate) fn accesses(&self) -> impl Iterator<Item = Access<'_>> {
        self.place.accesses()
    }

    /// Ends the command. With an error it fails as a cancelled one does.
    pub(crate) fn finish(mut self, outcome: Result<()>) {
        self.outcome = Some(outcome);
    }
}

impl Drop for Due {
    fn drop(&mut self) {
        let was_concluding = IS_CONCLUDING.replace(true);
        if let Some(pending) = self.pending.take() {
            release::conclude(&self.place, pending, self.outcome.take());
        }
        IS_CONCLUDING.set(was_concluding);
        let (own, mut all) = (self.place.queue.as_context().as_ptr().addr(), UNDER_WAY.lock());
        if let Some(at) = all.contexts.iter().position(|&it| it == own) {
            all.contexts.swap_remove(at);
        }
        all.ended += 1;
        ENDED.notify_all();
    }
}

/// Holds `command`, and gives its event. In its turn it goes to `detour`, which does not wait. The work on
/// it must be sure to end.
pub(crate) fn hold_for_detour(
    command: &Command<'_>,
    issue: Issue,
    detour: impl FnOnce(Due) + Send + 'static,
) -> Result<Event> {
    let pending = Pending::new(command, issue);
    let event = pending.event.clone();
    let mut graph = GRAPH.lock();
    let ready = graph
        .admit(command, true)?
        .map(|it| graph.insert(it, Work::Submit(pending, Some(Box::new(detour)))));
    drop(graph);
    ready.into_iter().for_each(release::start);
    Ok(event)
}

/// Blocks for as long as a command of `context`, or else of any, is on a detour and `matters` is true.
pub(crate) fn wait_for_detours(context: Option<&Context>, matters: impl Fn() -> bool) {
    if IS_CONCLUDING.try_with(Cell::get).unwrap_or(false) || ffi::loading::is_forked() {
        return;
    }
    let is_meant = |&address: &usize| context.is_none_or(|it| it.as_ptr().addr() == address);
    let ended_so_far = || {
        let all = UNDER_WAY.lock();
        all.contexts.iter().any(is_meant).then_some(all.ended)
    };
    // `matters` may release held commands, so it runs without the lock.
    while let Some(seen) = ended_so_far().filter(|_| matters()) {
        ENDED.wait_while(&mut UNDER_WAY.lock(), |all| all.ended == seen);
    }
}
