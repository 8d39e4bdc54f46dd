//! Uses of memory that last longer than an enqueue: maps, and blocking transfers.

use std::collections::BTreeMap;
use std::ops::Range;

use super::history::History;
use super::{Access, Allocation, Effect, View};
use crate::base::by_range::ByRange;
use crate::base::lock::{Guard, HISTORY};
use crate::base::{Error, Result};
use crate::order::failure::Moment;

/// The claims on one allocation.
#[derive(Default)]
pub(super) struct Claims {
    /// For reading and for writing: by the range of the view, which is what commands conflict with.
    maps: [ByRange<Maps>; 2],
    /// One for each thread that is in a blocking transfer, with no lock held.
    transfers: Vec<Transfer>,
}

/// For each view over one range, by its address: how often each run of bytes is mapped.
type Maps = BTreeMap<usize, ByRange<usize>>;

pub(super) struct Transfer {
    pub(super) id: Moment,
    range: Range<usize>,
    writes: bool,
    /// The queue whose own order covers the transfer, so that its commands need not wait.
    pub(super) queue: Option<u64>,
}

impl Claims {
    pub(super) fn is_empty(&self) -> bool {
        self.transfers.is_empty() && self.maps.iter().all(ByRange::is_empty)
    }

    pub(super) fn begin_transfer(&mut self, access: Access<'_>, queue: Option<u64>) -> Moment {
        let (id, range, writes) = (Moment::next(), access.range().clone(), access.writes());
        self.transfers.push(Transfer { id, range, writes, queue });
        id
    }

    pub(super) fn end_transfer(&mut self, id: Moment) {
        self.transfers.retain(|transfer| transfer.id != id);
    }

    /// The blocking transfers that conflict with `access`.
    pub(super) fn transfers(&self, access: Access<'_>) -> impl Iterator<Item = &Transfer> {
        self.transfers.iter().filter(move |it| access.conflicts(&it.range, it.writes))
    }

    /// Refuses a command with `access` if a map conflicts with it.
    pub(super) fn check(&self, what: &str, access: Access<'_>) -> Result<()> {
        self.check_beside(what, access, None)
    }

    /// Like [`check`](Self::check). With `bytes`, the command is a map of them: two parts of one
    /// object may be mapped together, but not a buffer and its sub-buffer.
    fn check_beside(
        &self,
        what: &str,
        access: Access<'_>,
        bytes: Option<&Range<usize>>,
    ) -> Result<()> {
        for writes in [true, false].into_iter().filter(|&writes| writes || access.writes()) {
            let views = self.maps[usize::from(writes)].overlapping(access.range());
            for (&object, runs) in views.flat_map(|(_, views)| views) {
                let conflicting = bytes.filter(|_| object == address(access.view));
                if let Some((mapped, _)) =
                    runs.overlapping(conflicting.unwrap_or(&(0..usize::MAX))).next()
                {
                    return Err(refusal(what, &mapped, writes));
                }
            }
        }
        Ok(())
    }
}

fn address(view: &View) -> usize {
    std::ptr::from_ref(view).addr()
}

#[cold]
fn refusal(what: &str, mapped: &Range<usize>, writes: bool) -> Error {
    let purpose = if writes { "writing" } else { "reading" };
    Error::Mapped(format!(
        "{what}: bytes {mapped:?} of its memory are mapped for {purpose}; drop that guard first"
    ))
}

impl Allocation {
    /// Locks the history, once no blocking transfer conflicts with `access`.
    pub(super) fn lock_between_transfers(&self, access: Access<'_>) -> Guard<'_, History, HISTORY> {
        let mut history = self.history.lock();
        history.wait_while(&self.transfer_ended, |it| it.claims.transfers(access).next().is_some());
        history
    }
}

/// The host's right to bytes of a view. While it lives, conflicting commands and claims are errors.
///
/// Commands that were enqueued before it may still be held or running. The host must wait for a
/// command from [`enqueue_mapping`](super::Submission::enqueue_mapping).
pub(crate) struct MapClaim {
    view: View,
    effect: Effect,
    object: usize,
    bytes: Range<usize>,
}

impl MapClaim {
    /// Claims `bytes`, which lie inside the view and are counted from its start. A conflicting
    /// blocking transfer of another thread is waited for.
    pub(crate) fn new(what: &str, access: Access<'_>, bytes: Range<usize>) -> Result<Self> {
        let (object, bytes) = (address(access.view), access.view.part(bytes).range);
        let mut history = access.view.allocation.lock_between_transfers(access);
        history.claims.check_beside(what, access, Some(&bytes))?;
        let maps = &mut history.claims.maps[usize::from(access.writes())];
        *maps.entry(access.range(), Maps::new).entry(object).or_default().entry(&bytes, || 0) += 1;
        let (view, effect) = access.detach();
        Ok(Self { view, effect, object, bytes })
    }

    pub(super) fn access(&self) -> Access<'_> {
        self.view.access(self.effect)
    }
}

impl Drop for MapClaim {
    fn drop(&mut self) {
        let mut history = self.view.allocation.history.lock();
        let maps = &mut history.claims.maps[usize::from(self.access().writes())];
        maps.update(&self.view.range, |views| {
            let runs = views.entry(self.object).or_default();
            runs.update(&self.bytes, |count| {
                *count -= 1;
                *count != 0
            });
            if runs.is_empty() {
                views.remove(&self.object);
            }
            !views.is_empty()
        });
    }
}
