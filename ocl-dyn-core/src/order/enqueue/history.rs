//! What an allocation remembers: its last writers, and its readers since.

use std::ops::Range;
use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::claim::Claims;
use super::spoiled::Spoiled;
use super::waits::Waits;
use super::{Access, Effect, Zeroer};
use crate::base::Result;
use crate::base::by_range::{ByRange, contains};
use crate::order::Event;
use crate::order::event::Progress;
use crate::order::failure::{Failure, Moment};
use crate::order::queue::{Epoch, RawQueue};
use crate::order::reports::Suspects;

/// How many commands may be recorded before the ended ones are looked for.
const PRUNE_AT: usize = 32;
/// Past this many ranges, an epoch is remembered for the whole allocation, which bounds the records.
const MOST_RANGES: usize = 256;
/// How many of the latest readers a new one tries to stand for.
const RECENT: usize = 8;
const FIRST_PATIENCE: u32 = 32;
const EVERYTHING: Range<usize> = 0..usize::MAX;

/// What stands for a command.
#[derive(Clone)]
pub(super) enum Source {
    Epoch(Arc<Epoch>),
    Event(Event),
}

/// Sources that were removed under a lock, and are dropped after it: the last one releases a queue.
pub(super) type Retired = SmallVec<[Source; 4]>;

/// The commands on one range.
#[derive(Default)]
struct Records {
    writers: SmallVec<[Source; 1]>,
    readers: SmallVec<[Source; 1]>,
}

pub(super) struct History {
    records: ByRange<Records>,
    /// How many more commands may be recorded before the next pruning.
    credit: usize,
    /// The one queue that may have stamped its views. At first that is the first to use it.
    owner: Option<(u64, Weak<RawQueue>)>,
    has_other_users: bool,
    /// The queue of the latest commands, and how many those are.
    streak: (u64, u32),
    /// How long a streak makes its queue the only user again.
    patience: u32,
    pub(super) claims: Claims,
    pub(super) spoiled: Spoiled,
    /// The checked launches that its contents depend on. No view is stamped while there are any.
    pub(super) suspects: ByRange<Suspects>,
    /// Present until the memory has been zeroed or overwritten.
    pub(super) zeroer: Option<Zeroer>,
    /// The zeroing, if it went to the context's own queue.
    pub(super) zeroing: Event,
}

impl Source {
    pub(super) fn is_on(&self, queue: &RawQueue) -> bool {
        let own = match self {
            Self::Epoch(epoch) => Some(epoch.raw_queue()),
            Self::Event(event) => event.raw_queue(),
        };
        own.is_some_and(|own| own.id() == queue.id())
    }

    /// Its event, or `None` for an open epoch.
    fn event(&self) -> Option<&Event> {
        match self {
            Self::Epoch(epoch) => epoch.marker(),
            Self::Event(event) => Some(event),
        }
    }

    /// Its event, for which an open epoch is closed.
    pub(super) fn closed(&self) -> Result<&Event> {
        match self {
            Self::Epoch(epoch) => epoch.close(),
            Self::Event(event) => Ok(event),
        }
    }

    pub(super) fn is_same_epoch(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Epoch(a), Self::Epoch(b)) if Arc::ptr_eq(a, b))
    }
}

impl Records {
    fn is_used(&self) -> bool {
        !self.writers.is_empty() || !self.readers.is_empty()
    }

    fn all(&self) -> impl Iterator<Item = &Source> {
        self.writers.iter().chain(&self.readers)
    }
}

impl History {
    pub(super) fn new(zeroer: Option<Zeroer>) -> Self {
        Self {
            records: ByRange::new(),
            credit: PRUNE_AT,
            owner: None,
            has_other_users: false,
            streak: (0, 0),
            patience: FIRST_PATIENCE,
            claims: Claims::default(),
            spoiled: Spoiled::default(),
            suspects: ByRange::new(),
            zeroer,
            zeroing: Event::null(),
        }
    }

    /// Whether only `queue` has used the allocation, and nothing else stands in the way of `range`.
    pub(super) fn is_only_of(&self, queue: &RawQueue, range: &Range<usize>) -> bool {
        let mut sources = self.records.overlapping(range).flat_map(|(_, records)| records.all());
        self.owner.as_ref().is_some_and(|(id, _)| *id == queue.id())
            && !self.has_other_users
            && self.claims.is_empty()
            && self.spoiled.is_empty()
            && self.suspects.is_empty()
            && self.zeroer.is_none()
            && sources.by_ref().take(RECENT).all(|source| source.is_on(queue))
            && sources.next().is_none()
    }

    /// Gives up all that it remembers.
    pub(super) fn take_sources(&mut self) -> Retired {
        let mut sources = Retired::new();
        self.records.retain_overlapping(&EVERYTHING, |_, records| {
            sources.extend(records.writers.drain(..).chain(records.readers.drain(..)));
            false
        });
        sources
    }

    /// Remembers `sources` as writers of all `size` bytes.
    pub(super) fn inherit(&mut self, mut sources: Retired, size: usize) {
        sources.dedup_by(|a, b| a.is_same_epoch(b));
        if !sources.is_empty() {
            self.records.entry(&(0..size), Records::default).writers.extend(sources);
        }
    }

    /// Notes a use by `queue`, and tells whether other queues use the allocation too.
    ///
    /// Commands on shared memory get events, so that another queue waits for no more than it must. After
    /// a long streak they stop. If that was wrong, the next streak must be longer.
    pub(super) fn note_user(&mut self, queue: &Arc<RawQueue>) -> bool {
        let own = || (queue.id(), Arc::downgrade(queue));
        self.has_other_users |= self.owner.get_or_insert_with(own).0 != queue.id();
        let earlier = if self.streak.0 == queue.id() { self.streak.1 } else { 0 };
        self.streak = (queue.id(), earlier.saturating_add(1));
        if self.has_other_users && earlier >= self.patience {
            self.withdraw_stamps();
            (self.owner, self.has_other_users) = (Some(own()), false);
            self.patience = self.patience.saturating_mul(8);
        }
        self.has_other_users
    }

    /// Sends the next command on each of its views through the bookkeeping.
    pub(super) fn withdraw_stamps(&self) {
        if let Some(queue) = self.owner.as_ref().and_then(|(_, queue)| queue.upgrade()) {
            queue.lock().restamp();
        }
    }

    /// Adds to `waits` what `access` must wait for on `queue`, or on the host if there is none.
    ///
    /// With `for_host`, the host is going to touch the memory, so it is not left to an in-order
    /// queue to keep its order after a failed command.
    pub(super) fn collect(
        &mut self,
        access: Access<'_>,
        queue: Option<&RawQueue>,
        for_host: bool,
        waits: &mut Waits,
        retired: &mut Retired,
    ) -> Result<()> {
        let in_order = queue.filter(|queue| queue.is_in_order());
        // Such a write stands for all before it, so nothing is gained by knowing which have ended.
        let asks = for_host
            || access.range().len() < access.view.allocation.size
            || !(access.writes() && in_order.is_some_and(|it| it.context().fails_as_a_whole()));
        let mut result = Ok(());
        self.sift(access.range(), access.writes(), retired, |source| {
            let follows = in_order.is_some_and(|queue| source.is_on(queue))
                && (!for_host || source.event().is_none());
            if follows || result.is_err() {
                return Progress::Pending;
            }
            let progress = source.closed().and_then(|event| {
                let asks = asks || event.may_stall() || event.is_settled();
                let progress = if asks { event.progress()? } else { Progress::Pending };
                if matches!(progress, Progress::Pending) {
                    waits.add_pending(event);
                }
                Ok(progress)
            });
            progress.unwrap_or_else(|error| {
                result = Err(error);
                Progress::Pending
            })
        });
        result
    }

    /// Asks `progress` about the writers in `range`, and about the readers too if so told, and forgets
    /// those that have ended. A writer that the driver has failed spoils its bytes.
    fn sift(
        &mut self,
        range: &Range<usize>,
        with_readers: bool,
        retired: &mut Retired,
        mut progress: impl FnMut(&Source) -> Progress,
    ) {
        let mut failed: Vec<(Range<usize>, Arc<Failure>)> = Vec::new();
        self.records.retain_overlapping(range, |range, records| {
            let lists = [(true, &mut records.writers), (false, &mut records.readers)];
            for (writes, list) in lists.into_iter().take(1 + usize::from(with_readers)) {
                list.retain(|source| {
                    match progress(source) {
                        Progress::Pending => return true,
                        Progress::Failed(failure) if writes => {
                            failed.push((range.clone(), failure))
                        }
                        _ => {}
                    }
                    retired.push(source.clone());
                    false
                });
            }
            records.is_used()
        });
        for (range, failure) in failed {
            if !failure.is_heard() {
                self.spoiled.add(&range, failure, Moment::NOW);
                self.withdraw_stamps();
            }
        }
    }

    /// Adds to `all` the suspects of the bytes in `range`, and forgets those that are cleared.
    pub(super) fn add_suspects(&mut self, range: &Range<usize>, all: &mut Suspects) {
        if !self.suspects.is_empty() {
            self.suspects.retain_overlapping(range, |_, own| {
                own.forget_cleared();
                all.add(own);
                !own.is_empty()
            });
        }
    }

    /// Notes that a command with `access` has been given to the driver.
    pub(super) fn note_write(&mut self, access: Access<'_>) {
        self.zeroer = None;
        if access.effect() == Effect::Overwrite && !self.suspects.is_empty() {
            let own = access.range();
            self.suspects.retain_overlapping(own, |range, _| !contains(own, range));
        }
        if access.effect() == Effect::Overwrite && !self.spoiled.is_empty() {
            self.spoiled.clear(access.range());
        }
    }

    /// Forgets the commands that one with `access` on `queue` has been ordered after and stands for.
    pub(super) fn supersede(
        &mut self,
        access: Access<'_>,
        queue: &RawQueue,
        retired: &mut Retired,
    ) {
        let own = access.range();
        if access.writes() {
            self.records.retain_overlapping(own, |range, records| {
                if contains(own, range) {
                    retired.extend(records.writers.drain(..).chain(records.readers.drain(..)));
                }
                records.is_used()
            });
        } else if queue.is_in_order() {
            self.records.update(own, |records| {
                let mut recent = (0..records.readers.len()).rev().take(RECENT);
                let queued = recent.find(|&index| records.readers[index].is_on(queue));
                retired.extend(queued.map(|index| records.readers.swap_remove(index)));
                records.is_used()
            });
        }
    }

    pub(super) fn record(&mut self, access: Access<'_>, source: &Source, retired: &mut Retired) {
        if self.credit == 0 {
            self.prune(retired);
        }
        self.credit -= 1;
        let is_crowded = self.records.len() >= MOST_RANGES && source.event().is_none();
        let whole = 0..access.view.allocation.size;
        let range = if is_crowded { &whole } else { access.range() };
        let records = self.records.entry(range, Records::default);
        let list = if access.writes() { &mut records.writers } else { &mut records.readers };
        if !list.last().is_some_and(|last| last.is_same_epoch(source)) {
            list.push(source.clone());
        }
    }

    fn prune(&mut self, retired: &mut Retired) {
        let count = |records: &ByRange<Records>| -> usize {
            records.overlapping(&EVERYTHING).map(|(_, records)| records.all().count()).sum()
        };
        if count(&self.records) >= PRUNE_AT {
            self.sift(&EVERYTHING, true, retired, |source| {
                source.event().and_then(|event| event.progress().ok()).unwrap_or(Progress::Pending)
            });
        }
        self.credit = PRUNE_AT.max(count(&self.records));
    }
}
