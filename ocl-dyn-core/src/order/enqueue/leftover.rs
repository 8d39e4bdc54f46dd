//! What is still pending on storage that passes from one buffer to the next.

use std::sync::Arc;

use super::history::Retired;
use super::{Allocation, View};
use crate::base::Result;
use crate::order::Event;
use crate::order::queue::RawQueue;

/// The commands of a buffer that is gone.
#[derive(Default)]
pub(crate) struct Leftover(Retired);

impl Leftover {
    /// Takes them from an allocation that no buffer has any more, unless it is still mapped.
    pub(crate) fn of(allocation: &Allocation) -> Option<Self> {
        let mut history = allocation.history.lock();
        history.claims.is_empty().then(|| Self(history.take_sources()))
    }

    /// Whether commands on `queue` would wait for all of them anyway. This makes no driver call.
    pub(crate) fn precedes(&self, queue: &RawQueue) -> bool {
        self.0.iter().all(|source| queue.is_in_order() && source.is_on(queue))
    }

    /// Whether they have all ended. If not, they are made to end with no further call.
    pub(crate) fn has_ended(&mut self) -> Result<bool> {
        self.0.iter().try_for_each(|source| source.closed()?.set_going())?;
        self.0.retain(|source| !source.closed().is_ok_and(Event::has_ended));
        Ok(self.0.is_empty())
    }

    /// Blocks until they have ended, well or not, unless that might never be.
    pub(crate) fn wait(&self) {
        for event in self.0.iter().filter_map(|source| source.closed().ok()) {
            if !event.may_stall() {
                let _ = event.wait_quietly();
            }
        }
    }
}

impl View {
    /// Orders every command on this new allocation after `leftover`, and returns the allocation.
    pub(crate) fn inherit(&self, leftover: Leftover) -> Arc<Allocation> {
        self.allocation.history.lock().inherit(leftover.0, self.allocation.size);
        self.allocation.clone()
    }
}
