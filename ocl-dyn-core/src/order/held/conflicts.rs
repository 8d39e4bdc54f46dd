//! Which held commands a new one must follow, for its queue and for its memory.

use std::collections::{BTreeMap, BTreeSet};

use super::Place;
use crate::base::by_range::{ByRange, contains};
use crate::order::enqueue::{Access, Mode};
use crate::order::failure::Moment;
use crate::order::queue::RawQueue;

/// The held commands of one range of memory, or of one queue. Those that `last` follows are left
/// out, so that each command is named by few others.
#[derive(Default)]
struct Users {
    /// All later commands follow this one: a writer, or a command that holds up its queue.
    last: Option<Moment>,
    /// These need not follow each other.
    others: BTreeSet<Moment>,
}

pub(super) struct Conflicts {
    queues: BTreeMap<u64, Users>,
    /// By the address of the allocation, which each of its commands keeps alive.
    memory: BTreeMap<usize, Memory>,
}

struct Memory {
    ranges: ByRange<Users>,
    /// The in-order queue of all these commands, whose order then covers them.
    only_queue: Option<u64>,
}

impl Users {
    /// Those that a command follows, which does or does not wait for `all`.
    fn before(&self, all: bool) -> impl Iterator<Item = Moment> {
        let others = all.then_some(&self.others).into_iter().flatten();
        self.last.into_iter().chain(others.copied())
    }

    /// Forgets `moment`, and tells whether any command is left.
    fn remove(&mut self, moment: Moment) -> bool {
        self.last.take_if(|last| *last == moment);
        self.others.remove(&moment);
        self.last.is_some() || !self.others.is_empty()
    }
}

impl Conflicts {
    pub(super) const fn new() -> Self {
        Self { queues: BTreeMap::new(), memory: BTreeMap::new() }
    }

    /// The held commands that a command must follow.
    pub(super) fn before<'a>(
        &self,
        queue: &RawQueue,
        mode: Mode,
        accesses: impl Iterator<Item = Access<'a>>,
    ) -> Vec<Moment> {
        let mut earlier = Vec::new();
        if let Some(users) = self.queues.get(&queue.id()) {
            earlier.extend(users.before(mode.follows_queue()));
        }
        for access in accesses {
            let memory = self.memory.get(&access.allocation_address());
            let Some(memory) = memory.filter(|it| it.only_queue != Some(queue.id())) else {
                continue;
            };
            let users = memory.ranges.overlapping(access.range());
            earlier.extend(users.flat_map(|(_, users)| users.before(access.writes())));
        }
        earlier.sort_unstable();
        earlier.dedup();
        earlier
    }

    /// Adds a command that follows all those [`before`](Self::before) it.
    pub(super) fn add(&mut self, place: &Place) {
        let queue = place.queue.raw_queue();
        let users = self.queues.entry(queue.id()).or_default();
        if place.mode.follows_queue() {
            users.others.clear();
        }
        if queue.is_in_order() || place.mode.holds_up_queue() {
            users.last = Some(place.moment);
        } else {
            users.others.insert(place.moment);
        }
        for access in place.tracked() {
            let own = queue.is_in_order().then(|| queue.id());
            let new = || Memory { ranges: ByRange::new(), only_queue: own };
            let Memory { ranges, only_queue } =
                self.memory.entry(access.allocation_address()).or_insert_with(new);
            *only_queue = only_queue.filter(|&id| Some(id) == own);
            if access.writes() {
                ranges.retain_overlapping(access.range(), |range, _| {
                    !contains(access.range(), range)
                });
                ranges.entry(access.range(), Users::default).last = Some(place.moment);
            } else {
                ranges.entry(access.range(), Users::default).others.insert(place.moment);
            }
        }
    }

    pub(super) fn remove(&mut self, place: &Place) {
        let id = place.queue.raw_queue().id();
        if self.queues.get_mut(&id).is_some_and(|users| !users.remove(place.moment)) {
            self.queues.remove(&id);
        }
        for access in place.tracked() {
            let address = access.allocation_address();
            let Some(Memory { ranges, .. }) = self.memory.get_mut(&address) else { continue };
            ranges.update(access.range(), |users| users.remove(place.moment));
            if ranges.is_empty() {
                self.memory.remove(&address);
            }
        }
    }
}
