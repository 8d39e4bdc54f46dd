//! Where and when a command runs, and the path that needs no bookkeeping.

use smallvec::SmallVec;

use super::history::Retired;
use super::order::{self, Command, Mode};
use super::{Access, Call, MapClaim, blocking};
use crate::base::Result;
use crate::device::Context;
use crate::order::{CommandQueue, Event};

/// Where a command goes, what it waits for, and whether it gives an event.
///
/// Every command takes one, and returns its event, or a null one if none was asked for. Besides its
/// wait list, a command waits for the earlier commands on the same memory, whatever their queue.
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

    /// Enqueues the command that `issue` makes, which uses `accesses` and is called `what` in
    /// errors. `issue` runs with locks held, so it must not wait.
    #[inline(always)]
    pub(crate) fn enqueue<'v>(
        self,
        what: &'static str,
        accesses: impl IntoIterator<Item = Access<'v>> + Clone,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        if self.waits.is_empty() {
            let queue = self.queue.raw_queue();
            let tail = queue.lock();
            if accesses.clone().into_iter().all(|access| access.has_stamp(tail.stamp())) {
                let mut call = Call::new(queue, &[], self.wants_event || queue.needs_events());
                issue(&mut call)?;
                return Ok(if self.wants_event { call.into_event() } else { Event::null() });
            }
        }
        self.enqueue_in_order(what, accesses, issue)
    }

    #[inline(never)]
    fn enqueue_in_order<'v>(
        self,
        what: &'static str,
        accesses: impl IntoIterator<Item = Access<'v>>,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        let accesses: SmallVec<[_; 16]> = accesses.into_iter().collect();
        order::run(
            Command { submission: self, what, accesses: &accesses, mode: Mode::Queued },
            &mut issue,
        )
    }

    /// Like [`enqueue`](Self::enqueue) for a transfer that takes
    /// [`blocking_flag`](Call::blocking_flag). When this returns, with an error too, the driver is
    /// done with the host's memory.
    pub(crate) fn enqueue_blocking(
        self,
        what: &'static str,
        access: Access<'_>,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        if let Some(history) = blocking::unhindered(self, access) {
            let (held, retired) = (Some((access, history)), &mut Retired::new());
            let (result, event) = blocking::issue(self, held, &[], false, retired, &mut issue);
            return result.map(|()| event);
        }
        order::run(
            Command { submission: self, what, accesses: &[access], mode: Mode::Blocking },
            &mut issue,
        )
    }

    /// [`enqueue_blocking`](Self::enqueue_blocking) or [`enqueue`](Self::enqueue).
    pub(crate) fn enqueue_transfer(
        self,
        what: &'static str,
        blocking: bool,
        access: Access<'_>,
        issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        match blocking {
            true => self.enqueue_blocking(what, access, issue),
            false => self.enqueue(what, [access], issue),
        }
    }

    /// Like [`enqueue`](Self::enqueue) for a command that maps or unmaps the bytes of `claim`. It
    /// always gives an event.
    pub(crate) fn enqueue_mapping(
        self,
        what: &'static str,
        claim: &MapClaim,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<()>,
    ) -> Result<Event> {
        let (submission, accesses) = (self.with_event(true), &[claim.access()]);
        order::run(Command { submission, what, accesses, mode: Mode::Mapping }, &mut issue)
    }
}
