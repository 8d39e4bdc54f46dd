//! One command on its way to the driver, and what becomes of it if it does not get there.

use std::sync::Arc;

use super::{Access, Submission};
use crate::base::{CommandType, Error, Result};
use crate::order::failure::{Failure, Moment};
use crate::order::queue::RawQueue;
use crate::order::{CommandQueue, Event};

/// What a command is called in errors, and what its event says that it is while it is held.
pub(crate) type Label = (&'static str, CommandType);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Queued,
    Blocking,
    Mapping,
    /// It is never cancelled.
    Unmapping,
    /// A marker or barrier. With no wait list, it follows all earlier commands of its queue.
    Marker {
        is_barrier: bool,
        has_list: bool,
    },
    /// The zeroing of new memory, which does not count as a use by its queue.
    Zeroing,
}

#[derive(Clone, Copy)]
pub(crate) struct Command<'a> {
    pub(crate) submission: Submission<'a>,
    pub(crate) label: Label,
    pub(crate) accesses: &'a [Access<'a>],
    pub(crate) mode: Mode,
    /// When it was enqueued, if it has been held since.
    pub(crate) moment: Moment,
}

/// Why a command did not reach the driver, or not all of it.
pub(crate) enum Stop {
    Refused(Error),
    /// The event at this index of its wait list has failed.
    Wait(usize, Arc<Failure>),
    /// It reads memory that these should have written. There is at least one.
    Memory(Vec<Arc<Failure>>),
}

impl Mode {
    pub(crate) fn follows_queue(self) -> bool {
        matches!(self, Self::Marker { has_list: false, .. })
    }

    pub(crate) fn holds_up_queue(self) -> bool {
        matches!(self, Self::Marker { is_barrier: true, .. })
    }

    pub(super) fn is_of_map(self) -> bool {
        matches!(self, Self::Mapping | Self::Unmapping)
    }

    /// On a queue that has opted out of ordering, only maps and zeroing are still tracked.
    pub(crate) fn tracks_memory(self, queue: &CommandQueue) -> bool {
        queue.is_ordered() || self.is_of_map()
    }
}

impl<'a> Command<'a> {
    pub(crate) fn new(
        submission: Submission<'a>,
        label: Label,
        accesses: &'a [Access<'a>],
        mode: Mode,
    ) -> Self {
        Self { submission, label, accesses, mode, moment: Moment::NOW }
    }

    pub(super) fn raw_queue(&self) -> &'a Arc<RawQueue> {
        self.submission.queue.raw_queue()
    }

    /// The accesses by which it is ordered.
    pub(crate) fn tracked(&self) -> impl Iterator<Item = Access<'a>> + use<'a> {
        let is_tracked = self.mode.tracks_memory(self.submission.queue);
        self.accesses.iter().copied().filter(move |_| is_tracked)
    }

    /// Refuses memory and events of another context than its queue's.
    pub(crate) fn check_contexts(&self) -> Result<()> {
        let (context, (what, _)) = (self.raw_queue().context(), self.label);
        if self.accesses.iter().any(|access| access.view.allocation.context != *context) {
            return Err(Error::invalid(what, "its memory and its queue are of different contexts"));
        }
        match self.submission.waits.iter().position(|it| it.is_valid() && !it.is_in(context)) {
            Some(index) => {
                let problem = format!("event {index} of its wait list is of another context");
                Err(Error::invalid(what, problem))
            }
            None => Ok(()),
        }
    }

    /// Keeps the later commands of its queue and its memory off the short paths, now that it is
    /// going to be held. A map that conflicts with it is an error now, and not in its turn.
    pub(crate) fn announce_hold(&self) -> Result<()> {
        for access in self.tracked().filter(|access| !access.is_held()) {
            access.view.allocation.history.lock().spoiled.forget_heard(access.range());
        }
        // A map that is claimed after the check below sees these, and so is held too.
        self.tracked().for_each(Access::begin_hold);
        let checked = self.tracked().try_for_each(|access| {
            let history = access.view.allocation.history.lock();
            history.withdraw_stamps();
            if self.mode.is_of_map() { Ok(()) } else { history.claims.check(self.label.0, access) }
        });
        checked.inspect_err(|_| self.tracked().for_each(Access::end_hold))?;
        self.raw_queue().begin_hold();
        Ok(())
    }

    /// An unresolved event for it, or a null one if it is to give none.
    pub(crate) fn host_event(&self) -> Event {
        let queue = self.raw_queue();
        let new = || Event::of_host(queue.context(), Some(queue), self.label.1);
        self.submission.wants_event.then(new).unwrap_or_default()
    }

    /// The failure that it reports although it has been submitted: that of the commands which a
    /// marker stands for.
    pub(crate) fn gathered_failure(&self) -> Option<Arc<Failure>> {
        self.mode.follows_queue().then(|| self.raw_queue().unheard_failure()).flatten()
    }

    /// Makes it a failed command, whose caller has been told that it was enqueued.
    pub(crate) fn cancel(&self, stop: Stop) -> Arc<Failure> {
        let earlier = match stop {
            Stop::Refused(error) => vec![Failure::because(error)],
            Stop::Wait(_, failure) => vec![failure],
            Stop::Memory(failures) => failures,
        };
        let failure = Failure::after(Some(self.label.0), earlier);
        leave_failure(self.submission.queue, self.tracked(), self.moment, &failure);
        failure
    }
}

/// Leaves the failure of a cancelled command with its queue, and with the memory that it would have
/// written.
pub(crate) fn leave_failure<'a>(
    queue: &CommandQueue,
    accesses: impl Iterator<Item = Access<'a>>,
    moment: Moment,
    failure: &Arc<Failure>,
) {
    for access in accesses.filter(|access| access.writes()) {
        let mut history = access.view.allocation.history.lock();
        history.spoiled.add(access.range(), failure.clone(), moment);
        history.withdraw_stamps();
    }
    queue.raw_queue().note_failure(failure.clone());
}

impl Stop {
    /// The error for the caller of the command.
    #[cold]
    pub(crate) fn report(self, (what, _): Label) -> Error {
        match self {
            Self::Refused(error) => error,
            Self::Wait(index, failure) => {
                failure.report(what).with_detail(format!("it is event {index} of the wait list"))
            }
            Self::Memory(failures) => Failure::after(None, failures)
                .report(what)
                .with_detail("the memory lacks that command's result"),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}
