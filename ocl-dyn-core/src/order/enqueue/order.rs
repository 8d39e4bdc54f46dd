//! The bookkeeping of a command: what it must wait for, and what it leaves for later ones.

use std::sync::Arc;

use smallvec::SmallVec;

use super::history::{History, Retired, Source};
use super::waits::Waits;
use super::{Access, Allocation, Call, Command, Effect, Mode, Stop, Submission, View, blocking};
use crate::base::lock::{Guard, HISTORY};
use crate::base::{CommandType, Result};
use crate::order::Event;
use crate::order::failure::Moment;
use crate::order::queue::note_thread;
use crate::order::reports::Suspects;

pub(super) type Issue<'a> = &'a mut dyn FnMut(&mut Call<'_>) -> Result<()>;

/// The histories of a command's allocations, locked and sorted by address.
struct Locked<'a>(SmallVec<[(&'a Arc<Allocation>, Guard<'a, History, HISTORY>); 16]>);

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

/// Zeroes `allocation`, with an event, unless its contents have been settled.
pub(super) fn zero(allocation: &Arc<Allocation>, submission: Submission<'_>) -> Result<()> {
    let mut retired = Retired::new();
    let whole = View::of(allocation.clone(), 0..allocation.size);
    let access = whole.access(Effect::PartialWrite);
    zero_locked(access, submission.with_event(true), &mut Locked::new(&[access]), &mut retired)
}

fn zero_locked(
    whole: Access<'_>,
    submission: Submission<'_>,
    locked: &mut Locked<'_>,
    retired: &mut Retired,
) -> Result<()> {
    let Some(mut zeroer) = locked.of(whole).zeroer.take() else { return Ok(()) };
    let (label, accesses) = (("zeroing", CommandType::FillBuffer), [whole]);
    let command = Command::new(submission, label, &accesses, Mode::Zeroing);
    let mut waits = Waits::default();
    let issued = command.find_waits(locked, &mut waits, retired).and_then(|_| {
        command.issue(
            locked,
            &waits,
            submission.wants_event,
            Suspects::default(),
            retired,
            &mut zeroer,
        )
    });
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
    /// Gives the driver this command, which no held command or user event of ours stands before.
    pub(crate) fn submit(self, issue: Issue<'_>) -> std::result::Result<Event, Stop> {
        let queue = self.raw_queue();
        note_thread();
        // What may release a driver's object is declared before the locks, and so dropped after them.
        let mut retired = Retired::new();
        let mut waits = Waits::given(&self)?;
        let command = self.without_untracked_memory()?;
        let mut locked = command.lock()?;
        command.zero_new_memory(&mut locked, &waits, &mut retired)?;
        let shared = command.find_waits(&mut locked, &mut waits, &mut retired)?;
        if waits.is_too_long(queue) {
            drop(locked);
            waits.wait()?;
            return self.submit(issue);
        }
        command.refuse_spoiled_memory(&mut locked)?;
        let suspects = command.suspects(&mut locked);

        // A blocking call is faster than a wait for an event, but does not report a failed wait list.
        let blocking = command.mode == Mode::Blocking;
        let direct = blocking && queue.is_in_order() && !waits.any_pending() && !queue.may_stall();
        let (result, event) = if direct {
            let list = waits.prepare(queue)?;
            suspects.request()?;
            let memory =
                command.accesses.first().copied().zip(locked.0.pop().map(|(_, history)| history));
            let (result, event) =
                blocking::issue(command.submission, memory, list, shared, &mut retired, issue);
            (result.and_then(|()| suspects.confirm(command.label.0)), event)
        } else {
            let issued =
                command.issue(&mut locked, &waits, shared, suspects, &mut retired, issue)?;
            drop(locked);
            issued
        };
        let waited =
            if blocking && !direct && event.is_valid() { event.wait_out() } else { Ok(()) };
        result.and(waited)?;
        Ok(if command.submission.wants_event { event } else { Event::null() })
    }

    fn without_untracked_memory(self) -> Result<Self> {
        if self.mode.tracks_memory(self.submission.queue) {
            return Ok(self);
        }
        self.accesses.iter().try_for_each(|access| access.view.initialize())?;
        Ok(Self { accesses: &[], ..self })
    }

    /// Locks the histories, once no other thread's blocking transfer stands in the way.
    fn lock(&self) -> Result<Locked<'a>> {
        // A map checks its own claim, and a held command was checked when it was enqueued.
        let heeds_maps = !self.mode.is_of_map() && self.moment == Moment::NOW;
        let own = Some(self.raw_queue().id());
        let is_in_the_way = |history: &mut History, access| {
            history.claims.transfers(access).any(|transfer| transfer.queue != own)
        };
        'again: loop {
            let mut locked = Locked::new(self.accesses);
            for &access in self.accesses {
                let history = locked.of(access);
                if history.claims.is_empty() {
                    continue;
                }
                if heeds_maps {
                    history.claims.check(self.label.0, access)?;
                }
                if is_in_the_way(history, access) {
                    drop(locked);
                    let Allocation { history, transfer_ended, .. } = &*access.view.allocation;
                    history.lock().wait_while(transfer_ended, |it| is_in_the_way(it, access));
                    continue 'again;
                }
            }
            return Ok(locked);
        }
    }

    fn zero_new_memory(
        &self,
        locked: &mut Locked<'_>,
        waits: &Waits,
        retired: &mut Retired,
    ) -> Result<()> {
        for &access in self.accesses {
            // A command that waits for another fails with it, and then overwrites nothing.
            let is_replaced = access.replaces_allocation() && !waits.any_pending();
            if locked.of(access).zeroer.is_some() && !is_replaced {
                let allocation = &access.view.allocation;
                let whole = View::of(allocation.clone(), 0..allocation.size);
                let submission = Submission::on(self.submission.queue);
                zero_locked(whole.access(Effect::PartialWrite), submission, locked, retired)?;
            }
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
            history.collect(access, Some(queue), self.mode.is_of_map(), waits, retired)?;
            shared |= self.mode != Mode::Zeroing && history.note_user(queue);
        }
        Ok(shared)
    }

    /// Stops a command that reads what a failed one should have written, unless that failure had
    /// been heard when it was enqueued.
    fn refuse_spoiled_memory(&self, locked: &mut Locked<'_>) -> std::result::Result<(), Stop> {
        let mut failures = Vec::new();
        for &access in self.accesses {
            let spoiled = &mut locked.of(access).spoiled;
            if spoiled.is_empty() {
                continue;
            }
            if !access.is_held() {
                spoiled.forget_heard(access.range());
            }
            if access.reads() && self.mode != Mode::Unmapping {
                failures.extend(spoiled.unheard(access.range(), self.moment));
            }
        }
        if failures.is_empty() { Ok(()) } else { Err(Stop::Memory(failures)) }
    }

    /// The checked launches that it depends on, and that may have faulted.
    fn suspects(&self, locked: &mut Locked<'_>) -> Suspects {
        let mut all = if self.mode.follows_queue() {
            self.raw_queue().suspects()
        } else {
            Suspects::default()
        };
        self.submission.waits.iter().filter_map(Event::suspects).for_each(|it| all.add(it));
        all.forget_cleared();
        for &access in self.accesses {
            let is_read = access.reads() && self.mode != Mode::Unmapping;
            let into = if is_read { &mut all } else { &mut Suspects::default() };
            locked.of(access).add_suspects(access.range(), into);
        }
        all
    }

    /// Makes the calls with the locks held, and records them. The inner error is that of a call; the
    /// calls before it stand, and the event is the last one's.
    fn issue(
        &self,
        locked: &mut Locked<'_>,
        waits: &Waits,
        shared: bool,
        mut suspects: Suspects,
        retired: &mut Retired,
        issue: Issue<'_>,
    ) -> Result<(Result<()>, Event)> {
        let queue = self.raw_queue();
        let list = waits.prepare(queue)?;
        let mut tail = queue.lock();
        // The marker that the next command puts after a lone one stands for it as an event would.
        let is_alone = !queue.is_in_order()
            && std::mem::take(&mut tail.is_idle)
            && !queue.may_stall()
            && !queue.context().is_exposed();
        let evented = self.mode == Mode::Blocking
            || self.mode.is_of_map()
            || (!self.accesses.is_empty()
                && (shared || waits.any_pending() || !(queue.is_in_order() || is_alone)));
        let mut call = Call::new(queue, list, evented || self.submission.wants_event);
        if waits.any_pending() || !queue.is_in_order() {
            // A marker that came later would wait for this command, and so for its wait list.
            tail.close_epoch()?;
        }
        let result = call.run(&mut |call| issue(call));
        suspects.add(&call.suspects);
        let event = call.into_event();
        event.set_chain(waits.chain());
        if !suspects.is_empty() && (self.submission.wants_event || self.mode == Mode::Blocking) {
            // An error here comes again, to whoever waits.
            let _ = suspects.request();
            event.set_suspects(suspects.clone());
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
            history.note_write(access);
            if access.writes() && !suspects.is_empty() {
                if history.suspects.is_empty() {
                    tail.restamp();
                }
                history.suspects.entry(access.range(), Suspects::default).add(&suspects);
            }
            let is_plain = !evented
                && queue.is_in_order()
                && !queue.holds_commands()
                && !access.is_held()
                && history.suspects.is_empty();
            if is_plain && self.mode != Mode::Zeroing && !history.spoiled.overlaps(access.range()) {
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
