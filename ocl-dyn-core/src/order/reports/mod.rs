//! The reports in which checked kernels leave their faults.
//!
//! A launch that may fault gets a place in a page of its queue, and nothing waits for it. What depends
//! on the launch carries it among its [`Suspects`]: the memory that it writes, the commands that read
//! that, and their events. When the host waits for one of those, the reports are read too.

mod log;
mod page;

use std::sync::Arc;

use parking_lot::Mutex;

pub(crate) use self::log::{Log, Watched};
use super::Event;
use super::failure::Failure;
use super::queue::RawQueue;
use crate::base::Result;

/// A set of the launches in one page.
type Launches = u128;

/// How many pages with faults a set keeps. Later faults are still reported by their queues and events.
const MOST_FAULTY_PAGES: usize = 8;

/// What is known of the launches in one page.
#[derive(Default)]
struct Outcomes {
    /// Those whose reports have been read.
    read: Launches,
    /// Those that failed, as a set and in order.
    failed: Launches,
    failures: Vec<(Launches, Arc<Failure>)>,
}

#[derive(Clone)]
struct Group {
    queue: Arc<RawQueue>,
    outcomes: Arc<Mutex<Outcomes>>,
    launches: Launches,
}

/// Launches that may have faulted, or that have and nobody has been told.
#[derive(Clone, Default)]
pub(crate) struct Suspects(Vec<Group>);

impl Suspects {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, others: &Self) {
        // Two sets mostly list the same pages in the same order.
        let mut next = 0;
        for other in &others.0 {
            let is_same = |&at: &usize| Arc::ptr_eq(&self.0[at].outcomes, &other.outcomes);
            let found = (next..self.0.len()).chain((0..next).rev()).find(is_same);
            match found {
                Some(at) => self.0[at].launches |= other.launches,
                None => self.0.push(other.clone()),
            }
            next = found.map_or(self.0.len(), |at| at + 1);
        }
    }

    /// Drops the launches that are known to have ended well, or whose faults have been told.
    pub(crate) fn forget_cleared(&mut self) {
        let mut faulty = 0;
        self.0.retain_mut(|group| {
            let outcomes = group.outcomes.lock();
            let own = outcomes.failures.iter().filter(|(launch, _)| group.launches & launch != 0);
            let told = own.take_while(|(_, failure)| failure.is_told());
            let failed = told.fold(outcomes.failed, |all, (launch, _)| all & !launch);
            let unread = group.launches & !outcomes.read;
            group.launches &= unread | failed;
            faulty += usize::from(group.launches & failed != 0);
            unread != 0 || (group.launches != 0 && faulty <= MOST_FAULTY_PAGES)
        });
    }

    /// Has the reports read as soon as their launches end.
    pub(crate) fn request(&self) -> Result<()> {
        let unread =
            self.0.iter().filter(|group| group.launches & !group.outcomes.lock().read != 0);
        unread.into_iter().try_for_each(|group| group.queue.reports().request(&group.queue))
    }

    /// Takes in the reports that have arrived, and returns the read of one that has not.
    /// All of the launches have ended.
    pub(crate) fn awaited(&self) -> Result<Option<Event>> {
        for group in &self.0 {
            if group.launches & !group.outcomes.lock().read != 0
                && let Some(read) = group.queue.reports().awaited(group)?
            {
                return group.queue.flush().map(|()| Some(read));
            }
        }
        Ok(None)
    }

    /// Blocks until the reports have been read. All of the launches have ended.
    pub(crate) fn wait(&self) -> Result<()> {
        while let Some(read) = self.awaited()? {
            read.wait_quietly()?;
        }
        Ok(())
    }

    /// The error for the first fault that is untold, or else the last. All count as told from now on.
    pub(crate) fn report(&self, call: &'static str) -> Result<()> {
        let mut failures = Vec::new();
        for group in &self.0 {
            let outcomes = group.outcomes.lock();
            let own = outcomes.failures.iter().filter(|(launch, _)| group.launches & launch != 0);
            failures.extend(own.map(|(_, failure)| failure.clone()));
        }
        let Some(last) = failures.len().checked_sub(1) else { return Ok(()) };
        let first = failures.iter().position(|failure| !failure.is_told()).unwrap_or(last);
        failures.iter().for_each(|failure| failure.tell());
        failures.swap(0, first);
        Err(Failure::after(None, failures).report(call))
    }

    /// [`wait`](Self::wait) and then [`report`](Self::report).
    pub(crate) fn confirm(&self, call: &'static str) -> Result<()> {
        self.wait().and_then(|()| self.report(call))
    }
}
