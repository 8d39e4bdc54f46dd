//! Uses of memory that last longer than an enqueue: maps, and blocking transfers.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::MutexGuard;

use super::allocation::overlap;
use super::history::History;
use super::{Access, Allocation, Effect, View};
use crate::base::{Error, Result};
use crate::order::queue::RawQueue;

/// An entry in an allocation's history.
pub(super) struct Claim {
    pub(super) id: u64,
    /// The view's range, which is what commands conflict with.
    range: Range<usize>,
    /// The view's address, which tells two objects over the same bytes apart.
    object: usize,
    writes: bool,
    pub(super) holder: Holder,
}

pub(super) enum Holder {
    /// These bytes are mapped. Other maps conflict only with them.
    Map(Range<usize>),
    /// A thread is in a blocking call on this queue, with no lock held.
    Transfer(Arc<RawQueue>),
    /// Such a call that stands in for the zeroing of new memory, so that no command may pass it.
    FirstWrite(Arc<RawQueue>),
    /// A [`ExclusiveClaim`](super::ExclusiveClaim), which no marker can follow and nothing can hold up.
    Exclusive,
}

impl Claim {
    pub(super) fn new(access: Access<'_>, holder: Holder) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        let object = std::ptr::from_ref(access.view).addr();
        Self { id, range: access.view.range.clone(), object, writes: access.writes(), holder }
    }

    pub(super) fn conflicts(&self, access: Access<'_>) -> bool {
        access.conflicts(&self.range, self.writes)
    }

    #[cold]
    pub(super) fn refusal(&self, what: &str, mapped: &Range<usize>) -> Error {
        let purpose = if self.writes { "writing" } else { "reading" };
        Error::Mapped(format!(
            "{what}: bytes {mapped:?} of its memory are mapped for {purpose}; drop that guard first"
        ))
    }
}

impl Allocation {
    /// Locks the history, once no blocking transfer conflicts with `access`.
    pub(super) fn lock_between_transfers(&self, access: Access<'_>) -> MutexGuard<'_, History> {
        let mut history = self.history.lock();
        self.transfer_ended.wait_while(&mut history, |history| {
            let is_transfer = |claim: &&Claim| !matches!(claim.holder, Holder::Map(_));
            history.claims.iter().filter(is_transfer).any(|claim| claim.conflicts(access))
        });
        history
    }
}

/// The host's right to bytes of a view. While it lives, conflicting commands and claims are errors.
///
/// Commands that were enqueued before it may still be running. The host must wait for a command
/// from [`enqueue_mapping`](super::Submission::enqueue_mapping).
pub(crate) struct MapClaim {
    view: View,
    effect: Effect,
    id: u64,
}

impl MapClaim {
    /// Claims `bytes`, which lie inside the view and are counted from its start. A conflicting
    /// blocking transfer of another thread is waited for.
    pub(crate) fn new(what: &str, access: Access<'_>, bytes: Range<usize>) -> Result<Self> {
        let (allocation, mapped) = (&access.view.allocation, access.view.part(bytes).range);
        let mut history = allocation.lock_between_transfers(access);
        let claim = Claim::new(access, Holder::Map(mapped.clone()));
        for other in history.claims.iter().filter(|other| other.conflicts(access)) {
            // Two parts of one object may be mapped together, but not a buffer and its sub-buffer.
            if let Holder::Map(bytes) = &other.holder
                && (overlap(bytes, &mapped) || other.object != claim.object)
            {
                return Err(other.refusal(what, bytes));
            }
        }
        let (view, id) = (View::of(allocation.clone(), claim.range.clone()), claim.id);
        history.claims.push(claim);
        Ok(Self { view, effect: access.effect, id })
    }

    pub(super) fn access(&self) -> Access<'_> {
        self.view.access(self.effect)
    }
}

impl Drop for MapClaim {
    fn drop(&mut self) {
        self.view.allocation.history.lock().claims.retain(|claim| claim.id != self.id);
    }
}
