//! Where and when a command runs, and the path that needs no bookkeeping.

use smallvec::SmallVec;

use super::history::Retired;
use super::{Access, Call, Command, Label, MapClaim, Mode, Stop, blocking};
use crate::base::{CommandType, Result};
use crate::device::Context;
use crate::order::failure::Moment;
use crate::order::held::{self, Turn};
use crate::order::{CommandQueue, Event};

/// Where a command goes, what it waits for, and whether it gives an event.
///
/// Every command takes one, and returns its event, or a null one if none was asked for. Besides its
/// wait list, a command waits for the earlier commands on the same memory, whatever their queue.
///
/// A command that must wait for an unset [user event](Event::user), directly or not, is held on the
/// host. If the driver then refuses it, it fails as a cancelled command does.
#[derive(Clone, Copy, Debug)]
pub struct Submission<'a> {
    pub(super) queue: &'a CommandQueue,
    pub(super) waits: &'a [Event],
    pub(super) wants_event: bool,
}

impl<'a> Submission<'a> {
    /// For a command on `queue`, with no wait list and no event.
    #[inline(always)]
    pub fn on(queue: &'a CommandQueue) -> Self {
        Self { queue, waits: &[], wants_event: false }
    }

    /// Sets the wait list.
    #[inline(always)]
    pub fn after(self, waits: &'a [Event]) -> Self {
        Self { waits, ..self }
    }

    /// Sets whether the command gives an event.
    #[inline(always)]
    pub fn with_event(self, wants_event: bool) -> Self {
        Self { wants_event, ..self }
    }

    /// The queue.
    #[inline(always)]
    pub fn queue(&self) -> &'a CommandQueue {
        self.queue
    }

    pub(crate) fn wants_event(&self) -> bool {
        self.wants_event
    }

    #[inline(always)]
    pub(crate) fn context(&self) -> &'a Context {
        self.queue.raw_queue().context()
    }

    pub(crate) fn waits(&self) -> &'a [Event] {
        self.waits
    }

    /// Whether a command with `accesses` might have to be held.
    #[inline]
    pub(crate) fn may_hold<'v>(&self, accesses: impl IntoIterator<Item = Access<'v>>) -> bool {
        self.queue.raw_queue().holds_commands()
            || self.waits.iter().any(Event::may_hold_commands)
            || accesses.into_iter().any(Access::is_held)
    }

    /// Enqueues the command that `issue` makes, which uses `accesses`.
    ///
    /// `issue` runs with locks held, so it must not wait. It may run later, on another thread, or
    /// never, so it owns the objects that it names and those of `accesses`.
    #[inline(always)]
    pub(crate) fn enqueue<'v>(
        self,
        label: Label,
        accesses: impl IntoIterator<Item = Access<'v>> + Clone,
        issue: impl FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        if self.may_hold(accesses.clone()) {
            let accesses: SmallVec<[_; 16]> = accesses.into_iter().collect();
            return Command::new(self, label, &accesses, Mode::Queued).hold_or_enqueue(issue);
        }
        self.enqueue_now(label, accesses, issue)
    }

    /// Like [`enqueue`](Self::enqueue) for a command with launches that it [watches](Call::watch),
    /// which the short path would not pass on.
    pub(crate) fn enqueue_watched<'v>(
        self,
        label: Label,
        accesses: impl IntoIterator<Item = Access<'v>>,
        issue: impl FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        let accesses: SmallVec<[_; 16]> = accesses.into_iter().collect();
        Command::new(self, label, &accesses, Mode::Queued).hold_or_enqueue(issue)
    }

    /// Like [`enqueue`](Self::enqueue), ahead of any held command. The wait list is resolved.
    #[inline(always)]
    pub(crate) fn enqueue_now<'v>(
        self,
        label: Label,
        accesses: impl IntoIterator<Item = Access<'v>> + Clone,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        if self.waits.is_empty() {
            let queue = self.queue.raw_queue();
            let tail = queue.lock();
            if accesses.clone().into_iter().all(|access| access.has_stamp(tail.stamp())) {
                let mut call = Call::new(queue, &[], self.wants_event);
                issue(&mut call)?;
                return Ok(call.into_event());
            }
        }
        let accesses: SmallVec<[_; 16]> = accesses.into_iter().collect();
        Command::new(self, label, &accesses, Mode::Queued).enqueue(&mut issue)
    }

    /// Like [`enqueue`](Self::enqueue) for a transfer that takes
    /// [`blocking_flag`](Call::blocking_flag). When this returns, with an error too, the driver is
    /// done with the host's memory.
    pub(crate) fn enqueue_blocking(
        self,
        label: Label,
        access: Access<'_>,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        let retired = &mut Retired::new();
        if let Some(history) = blocking::unhindered(self, access) {
            let memory = Some((access, history));
            let (result, event) = blocking::issue(self, memory, &[], false, retired, &mut issue);
            return result.map(|()| event);
        }
        let (turn, accesses) = (self.wait_for_turn(label, access)?, [access]);
        let moment = turn.as_ref().map_or(Moment::NOW, Turn::moment);
        let command = Command { moment, ..Command::new(self, label, &accesses, Mode::Blocking) };
        command.submit(&mut issue).map_err(|stop| stop.report(label))
    }

    /// Blocks until no held command or user event stands before a blocking transfer.
    pub(crate) fn wait_for_turn(self, label: Label, access: Access<'_>) -> Result<Option<Turn>> {
        let accesses = [access];
        let command = Command::new(self, label, &accesses, Mode::Blocking);
        command.check_contexts()?;
        if self.may_hold(accesses) { held::wait_for_turn(&command) } else { Ok(None) }
    }

    /// [`enqueue_blocking`](Self::enqueue_blocking) or [`enqueue`](Self::enqueue).
    pub(crate) fn enqueue_transfer(
        self,
        label: Label,
        blocking: bool,
        access: Access<'_>,
        issue: impl FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        match blocking {
            true => self.enqueue_blocking(label, access, issue),
            false => self.enqueue(label, [access], issue),
        }
    }

    /// Like [`enqueue`](Self::enqueue) for a command that maps or unmaps the bytes of `claim`. It
    /// always gives an event.
    pub(crate) fn enqueue_mapping(
        self,
        label: Label,
        claim: &MapClaim,
        issue: impl FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        let is_unmap = matches!(label.1, CommandType::UnmapMemObject | CommandType::SvmUnmap);
        let mode = if is_unmap { Mode::Unmapping } else { Mode::Mapping };
        Command::new(self.with_event(true), label, &[claim.access()], mode).hold_or_enqueue(issue)
    }

    /// Like [`enqueue`](Self::enqueue) for a marker or barrier. It always gives an event.
    pub(crate) fn enqueue_marker(
        self,
        label: Label,
        issue: impl FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        let has_list = self.waits.iter().any(Event::is_valid);
        let mode = Mode::Marker { is_barrier: label.1 == CommandType::Barrier, has_list };
        Command::new(self.with_event(true), label, &[], mode).hold_or_enqueue(issue)
    }
}

impl Command<'_> {
    fn hold_or_enqueue(
        self,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        if self.submission.may_hold(self.tracked()) {
            self.check_contexts()?;
            issue = match held::hold(&self, issue)? {
                Ok(event) => return Ok(event),
                Err(issue) => issue,
            };
        }
        self.enqueue(&mut issue)
    }

    /// Submits it now. If it needs the result of a failed command, it fails as it would have, had it
    /// been enqueued before that failure.
    #[inline(never)]
    fn enqueue(self, issue: &mut dyn FnMut(&mut Call<'_>) -> Result<()>) -> Result<Event> {
        self.check_contexts()?;
        let (submitted, failure) = match self.submit(issue) {
            Ok(event) => match self.gathered_failure() {
                None => return Ok(event),
                failure => (event, failure),
            },
            Err(stop @ Stop::Memory(_)) if self.mode == Mode::Queued => {
                (Event::null(), Some(self.cancel(stop)))
            }
            Err(stop) => return Err(stop.report(self.label)),
        };
        let event = self.host_event();
        event.resolve(submitted, failure);
        Ok(event)
    }
}
