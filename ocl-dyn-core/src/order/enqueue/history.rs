//! What an allocation remembers: its last writers, and its readers since.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::claim::Claim;
use super::waits::Waits;
use super::{Access, Zeroer};
use crate::base::Result;
use crate::order::Event;
use crate::order::queue::{Epoch, RawQueue};

/// How many records may gather before the ended ones are looked for.
const PRUNE_AT: usize = 32;

/// What stands for a command.
#[derive(Clone)]
pub(super) enum Source {
    Epoch(Arc<Epoch>),
    Event(Event),
}

/// Sources that were removed under a lock, and are dropped after it: the last one releases a queue.
pub(super) type Retired = SmallVec<[Source; 4]>;

struct Record {
    range: Range<usize>,
    writes: bool,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Users {
    None,
    RawQueue(u64),
    Several,
}

pub(super) struct History {
    records: Vec<Record>,
    /// Records that a later command stands for, kept while a user event could fail that command:
    /// it would then end before them.
    shadowed: VecDeque<Record>,
    prune_at: usize,
    users: Users,
    pub(super) claims: Vec<Claim>,
    /// Present until the memory has been zeroed or overwritten.
    pub(super) zeroer: Option<Zeroer>,
    /// The zeroing, if it went to a queue of its own.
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

    pub(super) fn has_ended(&self) -> bool {
        self.event().is_some_and(|event| matches!(event.outcome(), Ok(Some(_))))
    }

    fn is_same_epoch(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Epoch(a), Self::Epoch(b)) if Arc::ptr_eq(a, b))
    }
}

impl History {
    pub(super) fn new(zeroer: Option<Zeroer>) -> Self {
        Self {
            records: Vec::new(),
            shadowed: VecDeque::new(),
            prune_at: PRUNE_AT,
            users: Users::None,
            claims: Vec::new(),
            zeroer,
            zeroing: Event::null(),
        }
    }

    /// Whether only `queue` has used the allocation, and nothing else stands in its way.
    pub(super) fn is_only_of(&self, queue: &RawQueue) -> bool {
        self.users == Users::RawQueue(queue.id())
            && self.claims.is_empty()
            && self.zeroer.is_none()
            && self.shadowed.is_empty()
            && self.records.iter().all(|record| record.source.is_on(queue))
    }

    /// Gives up all that it remembers.
    pub(super) fn take_sources(&mut self) -> Retired {
        self.unshadow();
        self.records.drain(..).map(|record| record.source).collect()
    }

    #[inline]
    fn unshadow(&mut self) {
        if !self.shadowed.is_empty() {
            self.records.extend(self.shadowed.drain(..));
        }
    }

    /// Remembers `sources` as writers of all `size` bytes.
    pub(super) fn inherit(&mut self, mut sources: Retired, size: usize) {
        sources.dedup_by(|a, b| a.is_same_epoch(b));
        let record = |source| Record { range: 0..size, writes: true, source };
        self.records.extend(sources.into_iter().map(record));
    }

    /// Notes a use by `queue`, and tells whether another queue has ever used the allocation.
    pub(super) fn note_user(&mut self, queue: &RawQueue) -> bool {
        let only = Users::RawQueue(queue.id());
        self.users = if [Users::None, only].contains(&self.users) { only } else { Users::Several };
        self.users == Users::Several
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
        if for_host || !access.view.allocation.context.releases().is_gated_with_no_failure() {
            self.unshadow();
        }
        let in_order = queue.filter(|queue| queue.is_in_order());
        let mut index = 0;
        while let Some(Record { range, writes, source }) = self.records.get(index) {
            index += 1;
            let follows = in_order.is_some_and(|queue| source.is_on(queue))
                && (!for_host || source.event().is_none());
            if follows || !access.conflicts(range, *writes) {
                continue;
            }
            let event = source.closed()?;
            let Some(outcome) = event.outcome()? else {
                waits.add_pending(event);
                continue;
            };
            // A failed command is no reason to fail the ones that are enqueued after it has ended.
            if outcome.is_err() {
                self.unshadow();
            }
            index -= 1;
            retired.push(self.records.swap_remove(index).source);
        }
        Ok(())
    }

    /// Forgets the commands that one with `access` on `queue` has been ordered after and stands for.
    pub(super) fn supersede(
        &mut self,
        access: Access<'_>,
        queue: &RawQueue,
        retired: &mut Retired,
    ) {
        let own = &access.view.range;
        let queued_behind = |record: &Record| queue.is_in_order() && record.source.is_on(queue);
        let is_superseded = |record: &mut Record| {
            let rereads = !record.writes && queued_behind(record);
            (access.writes() || rereads)
                && own.start <= record.range.start
                && record.range.end <= own.end
        };
        let releases = queue.context().releases();
        let (gated, at_risk) = (releases.is_gated(), releases.may_doom_commands());
        for record in self.records.extract_if(.., is_superseded) {
            // A failure that is passed on after its gate has opened keeps the order of one queue.
            let may_be_overtaken = gated || (at_risk && !queued_behind(&record));
            // Nothing in an open epoch can be overtaken by a failure: its queue has been given
            // nothing to wait for since.
            if may_be_overtaken && record.source.event().is_some() {
                self.shadowed.push_back(record);
            } else {
                retired.push(record.source);
            }
        }
        if self.shadowed.len() >= PRUNE_AT {
            while self.shadowed.front().is_some_and(|record| record.source.has_ended()) {
                retired.extend(self.shadowed.pop_front().map(|record| record.source));
            }
        }
    }

    pub(super) fn record(&mut self, access: Access<'_>, source: &Source, retired: &mut Retired) {
        let (range, writes) = (access.view.range.clone(), access.writes());
        if self.records.len() >= self.prune_at {
            let ended = self.records.extract_if(.., |record| record.source.has_ended());
            retired.extend(ended.map(|record| record.source));
            self.prune_at = PRUNE_AT.max(2 * self.records.len());
        }
        // An epoch of very many views is remembered by their span, which bounds the records.
        let crowded = self.records.len() >= 8 * PRUNE_AT;
        let joins = |record: &&mut Record| {
            let alike = record.writes == writes && record.source.is_same_epoch(source);
            alike && (crowded || record.range == range)
        };
        match self.records.iter_mut().rfind(joins) {
            Some(Record { range: span, .. }) => {
                *span = span.start.min(range.start)..span.end.max(range.end);
            }
            None => self.records.push(Record { range, writes, source: source.clone() }),
        }
    }
}
