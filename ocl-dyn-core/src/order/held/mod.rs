//! Commands that wait on the host, so that no driver is given one that waits on a user event of ours.
//!
//! A command is *held* when it waits on an unset user event or on a held command: by its wait list,
//! its memory or its queue. [`graph`] keeps these commands and what they wait for. [`release`]
//! submits them when their turn comes, by the path of every other command, or cancels them.

mod conflicts;
mod detour;
mod graph;
mod release;

use std::sync::Arc;

use super::enqueue::{Access, Call, Command, Effect, Label, Mode, View};
use super::failure::{Failure, Moment};
use super::{CommandQueue, Event};
use crate::base::Result;
pub(crate) use detour::{Due, hold_for_detour, wait_for_detours};
use graph::GRAPH;
pub(crate) use release::{Turn, release};

/// Makes the driver calls of a command, and owns all that they use.
pub(crate) type Issue = Box<dyn FnMut(&mut Call<'_>) -> Result<()> + Send>;

/// Takes a command whose turn has come to another thread. It does not wait.
type Detour = Box<dyn FnOnce(Due) + Send>;

/// Where a held command stands among the others.
struct Place {
    moment: Moment,
    queue: CommandQueue,
    mode: Mode,
    uses: Vec<(View, Effect)>,
}

/// What happens in a held command's turn.
enum Work {
    /// It goes to the driver, or to what takes it on a detour.
    Submit(Pending, Option<Detour>),
    /// A thread waits to make a blocking call, which therefore needs no owned form.
    Wake(std::sync::mpsc::Sender<std::result::Result<Turn, Arc<Failure>>>),
}

/// All that submitting a held command needs beside its place.
struct Pending {
    label: Label,
    waits: Vec<Event>,
    event: Event,
    issue: Issue,
}

impl Pending {
    fn new(command: &Command<'_>, issue: Issue) -> Self {
        let waits = command.submission.waits().iter().map(Event::observer).collect();
        Self { label: command.label, waits, event: command.host_event(), issue }
    }
}

impl Place {
    fn accesses(&self) -> impl Iterator<Item = Access<'_>> {
        self.uses.iter().map(|(view, effect)| view.access(*effect))
    }

    /// Those by which it is ordered.
    fn tracked(&self) -> impl Iterator<Item = Access<'_>> {
        self.accesses().filter(|_| self.mode.tracks_memory(&self.queue))
    }
}

/// Holds `command` if it must wait, and gives its event. Otherwise it gives `issue` back.
pub(crate) fn hold<I>(command: &Command<'_>, issue: I) -> Result<std::result::Result<Event, I>>
where
    I: FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
{
    let mut graph = GRAPH.lock();
    let Some(admission) = graph.admit(command, false)? else { return Ok(Err(issue)) };
    let pending = Pending::new(command, Box::new(issue));
    let event = pending.event.clone();
    graph.insert(admission, Work::Submit(pending, None));
    Ok(Ok(event))
}

/// Blocks until no held command or user event stands before `command`. If there was one, the
/// commands that must follow it are held until the result is dropped.
pub(crate) fn wait_for_turn(command: &Command<'_>) -> Result<Option<Turn>> {
    let mut graph = GRAPH.lock();
    let Some(admission) = graph.admit(command, false)? else { return Ok(None) };
    let (sender, receiver) = std::sync::mpsc::channel();
    graph.insert(admission, Work::Wake(sender));
    drop(graph);
    let lost = |_| Err(Failure::because("a thread panicked while it submitted held commands"));
    let turn = receiver.recv().unwrap_or_else(lost);
    turn.map(Some).map_err(|failure| failure.report(command.label.0))
}
