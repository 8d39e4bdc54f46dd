//! The bookkeeping of a command: what it must wait for, and what it leaves for later ones.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::MutexGuard;
use smallvec::SmallVec;

use super::claim::Holder;
use super::history::{History, Retired, Source};
use super::waits::Waits;
use super::{Access, Allocation, Call, Effect, Submission, View, blocking};
use crate::base::{Error, Result};
use crate::order::Event;
use crate::order::queue::RawQueue;

/// How long a command lets another thread's blocking transfer run before it concludes that the
/// transfer has reached its queue, where a marker can follow it.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) type Issue<'a> = &'a mut dyn FnMut(&mut Call<'_>) -> Result<()>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Queued,
    Blocking,
    Mapping,
    /// The zeroing of new memory, which does not count as a use by its queue.
    Zeroing,
}

#[derive(Clone, Copy)]
pub(super) struct Command<'a> {
    pub(super) submission: Submission<'a>,
    pub(super) what: &'static str,
    pub(super) accesses: &'a [Access<'a>],
    pub(super) mode: Mode,
}

/// The histories of a command's allocations, locked and sorted by address.
struct Locked<'a>(SmallVec<[(&'a Arc<Allocation>, MutexGuard<'a, History>); 16]>);

impl<'a> Locked<'a> {
    #[inline]
    fn new(accesses: &[Access<'a>]) -> Self {
        if let [Access { view: View { allocation, .. }, .. }] = accesses {
            let mut one = SmallVec::new();
            one.push((allocation, allocation.history.lock()));
            return Self(one);
        }
        let mut allocations: SmallVec<[_; 16]> =
            accesses.iter().map(|access| &access.view.allocation).collect();
        allocations.sort_unstable_by_key(|allocation| Arc::as_ptr(allocation));
        allocations.dedup_by_key(|allocation| Arc::as_ptr(allocation));
        Self(allocations.into_iter().map(|it| (it, it.history.lock())).collect())
    }

    /// The history of one of the accesses that this was made from.
    fn of(&mut self, access: Access<'_>) -> &mut History {
        let address = Arc::as_ptr(&access.view.allocation);
        let index = self.0.partition_point(|(allocation, _)| Arc::as_ptr(allocation) < address);
        &mut self.0[index].1
    }
}

pub(super) fn run(command: Command<'_>, issue: Issue<'_>) -> Result<Event> {
    let (queue, what) = (command.raw_queue(), command.what);
    if command.accesses.iter().any(|access| access.view.allocation.context != *queue.context()) {
        return Err(Error::invalid(what, "its memory and its queue are of different contexts"));
    }
    // What may release a driver's object is declared before the locks, and so dropped after them.
    let mut retired = Retired::new();
    let mut waits = Waits::given(what, queue, command.submission.waits)?;
    let command = command.without_untracked_memory()?;
    let mut locked = command.lock(&mut waits)?;
    command.zero_new_memory(&mut locked, &mut retired)?;
    let shared = command.find_waits(&mut locked, &mut waits, &mut retired)?;

    // A blocking call is faster than a wait for an event, but does not report a failed wait list.
    let blocking = command.mode == Mode::Blocking;
    let direct = blocking
        && queue.is_in_order()
        && !waits.any_pending()
        && !queue.context().releases().is_gated();
    let (result, event) = if direct {
        let list = waits.prepare(queue)?;
        let held =
            command.accesses.first().copied().zip(locked.0.pop().map(|(_, history)| history));
        blocking::issue(command.submission, held, list, shared, &mut retired, issue)
    } else {
        let issued = command.issue(&mut locked, &waits, shared, &mut retired, issue)?;
        drop(locked);
        issued
    };
    let waited = if blocking && !direct && event.is_valid() { event.wait_out() } else { Ok(()) };
    result.and(waited)?;
    Ok(if command.submission.wants_event { event } else { Event::null() })
}

/// Zeroes `allocation` on a queue of its own, unless its contents have been settled.
pub(super) fn zero(allocation: &Arc<Allocation>, submission: Submission<'_>) -> Result<()> {
    let mut retired = Retired::new();
    let whole = View::of(allocation.clone(), 0..allocation.size);
    let access = whole.access(Effect::Write);
    zero_locked(access, submission.with_event(true), &mut Locked::new(&[access]), &mut retired)
}

fn zero_locked(
    whole: Access<'_>,
    submission: Submission<'_>,
    locked: &mut Locked<'_>,
    retired: &mut Retired,
) -> Result<()> {
    let Some(mut zeroer) = locked.of(whole).zeroer.take() else { return Ok(()) };
    let command = Command { submission, what: "zeroing", accesses: &[whole], mode: Mode::Zeroing };
    let mut waits = Waits::default();
    let issued = command
        .find_waits(locked, &mut waits, retired)
        .and_then(|_| command.issue(locked, &waits, submission.wants_event, retired, &mut zeroer));
    match issued.and_then(|(result, event)| result.map(|()| event)) {
        Ok(event) if submission.wants_event => locked.of(whole).zeroing = event,
        Ok(_) => {}
        Err(error) => {
            locked.of(whole).zeroer = Some(zeroer);
            return Err(error.with_detail("zeroing new memory"));
        }
    }
    Ok(())
}

impl<'a> Command<'a> {
    fn raw_queue(&self) -> &'a Arc<RawQueue> {
        self.submission.queue.raw_queue()
    }

    /// On a queue that has opted out of ordering, only maps and zeroing are still tracked.
    fn without_untracked_memory(self) -> Result<Self> {
        if self.submission.queue.is_ordered() || self.mode == Mode::Mapping {
            return Ok(self);
        }
        self.accesses.iter().try_for_each(|access| access.view.initialize())?;
        Ok(Self { accesses: &[], ..self })
    }

    /// Locks the histories, once no claim stands in the way.
    fn lock(&self, waits: &mut Waits) -> Result<Locked<'a>> {
        let mut deadline = None;
        'again: loop {
            let mut locked = Locked::new(self.accesses);
            for &access in self.accesses {
                for claim in locked.of(access).claims.iter().filter(|it| it.conflicts(access)) {
                    let other = match &claim.holder {
                        // The claim of this map was checked against the others when it was made.
                        Holder::Map(_) if self.mode == Mode::Mapping => continue,
                        Holder::Map(bytes) => return Err(claim.refusal(self.what, bytes)),
                        Holder::Transfer(queue) if queue.id() == self.raw_queue().id() => continue,
                        Holder::Transfer(queue) => Some(queue),
                        // Behind a user event, that write might be waiting for this thread.
                        Holder::FirstWrite(queue) => {
                            Some(queue).filter(|queue| queue.context().releases().is_gated())
                        }
                        Holder::Exclusive => None,
                    };
                    let fresh = Instant::now() + PATIENCE;
                    let deadline = other.map_or(fresh, |_| *deadline.get_or_insert(fresh));
                    if let Some(other) = other.filter(|_| Instant::now() >= deadline) {
                        let _tail = other.lock();
                        waits.add_pending(&other.marker()?);
                        continue;
                    }
                    let (id, allocation) = (claim.id, &access.view.allocation);
                    drop(locked);
                    let is_running = |it: &mut History| it.claims.iter().any(|it| it.id == id);
                    let mut history = allocation.history.lock();
                    allocation.transfer_ended.wait_while_until(&mut history, is_running, deadline);
                    continue 'again;
                }
            }
            return Ok(locked);
        }
    }

    fn zero_new_memory(&self, locked: &mut Locked<'_>, retired: &mut Retired) -> Result<()> {
        for &access in self.accesses {
            if locked.of(access).zeroer.is_none() {
                continue;
            }
            // Behind a user event, a command may never run, and must hold up no other queue.
            let at_risk = self.raw_queue().context().releases().may_doom_commands();
            if access.replaces_allocation() && !at_risk {
                continue;
            }
            let allocation = &access.view.allocation;
            let private = if at_risk { Some(allocation.private_queue()?) } else { None };
            let queue = private.as_ref().unwrap_or(self.submission.queue);
            let whole = View::of(allocation.clone(), 0..allocation.size);
            let submission = Submission::on(queue).with_event(at_risk);
            zero_locked(whole.access(Effect::Write), submission, locked, retired)?;
        }
        Ok(())
    }

    /// Adds the conflicting commands to `waits`, and tells whether other queues use the memory.
    fn find_waits(
        &self,
        locked: &mut Locked<'_>,
        waits: &mut Waits,
        retired: &mut Retired,
    ) -> Result<bool> {
        let (queue, mut shared) = (self.raw_queue(), false);
        for &access in self.accesses {
            let history = locked.of(access);
            history.collect(access, Some(queue), self.mode == Mode::Mapping, waits, retired)?;
            shared |= self.mode != Mode::Zeroing && history.note_user(queue);
        }
        Ok(shared)
    }

    /// Makes the calls with the locks held, and records them. The inner error is that of a call; the
    /// calls before it stand, and the event is the last one's.
    fn issue(
        &self,
        locked: &mut Locked<'_>,
        waits: &Waits,
        shared: bool,
        retired: &mut Retired,
        issue: Issue<'_>,
    ) -> Result<(Result<()>, Event)> {
        let queue = self.raw_queue();
        let list = waits.prepare(queue)?;
        let _steady = queue.context().hold_off_failures(waits.pending())?;
        let mut tail = queue.lock();
        let evented = matches!(self.mode, Mode::Blocking | Mode::Mapping)
            || queue.needs_events()
            || (waits.any_pending() && queue.notes_waiters())
            || (!self.accesses.is_empty()
                && (shared || waits.any_pending() || !queue.is_in_order()));
        let mut call = Call::new(queue, list, evented || self.submission.wants_event);
        if waits.any_pending() {
            // A marker that came later would wait for this command, and so for its wait list.
            tail.close_epoch()?;
            queue.note_wait(&mut call, waits.pending())?;
        }
        let result = call.run(&mut |call| issue(call));
        let event = call.into_event();
        if waits.any_pending() {
            queue.note_waiter(&event, waits.pending());
        }
        if self.accesses.is_empty() || (evented && event.is_null()) {
            return Ok((result, event));
        }
        let source = if evented {
            tail.restamp();
            Source::Event(event.clone())
        } else {
            Source::Epoch(tail.open_epoch(queue))
        };
        for &access in self.accesses.iter().filter(|_| result.is_ok()) {
            let history = locked.of(access);
            history.supersede(access, queue, retired);
            history.zeroer = None;
            if !evented {
                access.set_stamp(tail.stamp());
            }
        }
        drop(tail);
        for &access in self.accesses {
            locked.of(access).record(access, &source, retired);
        }
        Ok((result, event))
    }
}
