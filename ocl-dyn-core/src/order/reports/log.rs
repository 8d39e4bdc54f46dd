//! A queue's launches whose reports have yet to be read.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use ocl_dyn_checks::KernelFault;
use parking_lot::Mutex;

use super::page::Page;
use super::{Group, Launches, Outcomes, Suspects};
use crate::base::{Error, Result};
use crate::device::handle::Raw;
use crate::order::Event;
use crate::order::enqueue::Call;
use crate::order::event::Progress;
use crate::order::failure::Failure;
use crate::order::queue::RawQueue;

/// How many pages are kept for later launches.
const MOST_SPARES: usize = 8;

/// What makes a report into a fault.
pub(crate) type Watched = Arc<dyn Fn(&[u32]) -> Option<KernelFault> + Send + Sync>;

/// A page that is in use.
struct Open {
    page: Page,
    outcomes: Arc<Mutex<Outcomes>>,
    launches: Vec<Watched>,
    /// How many of those have had a read enqueued.
    requested: usize,
    /// The reads that have not been taken in.
    reads: VecDeque<(Range<usize>, Event)>,
    /// Whether it may hold anything but zeros.
    is_soiled: bool,
}

/// This is locked after any other lock, and never across a wait for its queue.
#[derive(Default)]
pub(crate) struct Log {
    open: VecDeque<Open>,
    spares: Vec<Page>,
}

fn set_of(range: &Range<usize>) -> Launches {
    range.clone().fold(0, |all, at| all | 1 << at)
}

impl Open {
    /// Enqueues a read of the reports that have none. On an out-of-order queue it needs `after`.
    fn request(&mut self, queue: &RawQueue, after: &Event) -> Result<()> {
        let range = self.requested..self.launches.len();
        if !range.is_empty() {
            self.reads.push_back((range.clone(), self.page.read(queue, &range, after)?));
            self.requested = range.end;
        }
        Ok(())
    }

    /// Takes in the read at `index`, if it has ended.
    fn take(&mut self, queue: &RawQueue, index: usize) -> Result<bool> {
        let lost = match self.reads[index].1.progress()? {
            Progress::Pending => return Ok(false),
            Progress::Done => None,
            Progress::Failed(failure) => Some(failure),
        };
        let range = self.reads.remove(index).map_or(0..0, |(range, _)| range);
        let mut outcomes = self.outcomes.lock();
        for at in range.clone() {
            // SAFETY: its read has ended, and there is no other until the page is used again.
            let fault = || self.launches[at](unsafe { self.page.report(at) });
            if let Some(failure) = lost.clone().or_else(|| fault().map(Failure::of_kernel)) {
                queue.note_failure(failure.clone());
                outcomes.failed |= 1 << at;
                outcomes.failures.push((1 << at, failure));
                self.is_soiled = true;
            }
        }
        outcomes.failures.sort_by_key(|&(launch, _)| launch);
        outcomes.read |= set_of(&range);
        Ok(true)
    }

    fn is_full(&self) -> bool {
        self.launches.len() == Page::LAUNCHES
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.page.release_after(self.reads.drain(..).map(|(_, read)| read));
    }
}

impl Log {
    /// Has all reports read as soon as their launches end. Only the last page can lack reads.
    pub(super) fn request(&mut self, queue: &RawQueue) -> Result<()> {
        self.open.back_mut().map_or(Ok(()), |open| open.request(queue, &Event::null()))
    }

    /// Takes in the reports of `group` that have arrived, and returns the read of one that has not.
    pub(super) fn awaited(&mut self, group: &Group) -> Result<Option<Event>> {
        let is_it = |open: &Open| Arc::ptr_eq(&open.outcomes, &group.outcomes);
        let Some(open) = self.open.iter_mut().find(|open| is_it(open)) else { return Ok(None) };
        open.request(&group.queue, &Event::null())?;
        let is_wanted = |(range, _): &(Range<usize>, Event)| set_of(range) & group.launches != 0;
        while let Some(index) = open.reads.iter().position(is_wanted) {
            if !open.take(&group.queue, index)? {
                return Ok(Some(open.reads[index].1.clone()));
            }
        }
        Ok(None)
    }

    /// Takes in the oldest reports for as long as they have arrived, and frees their pages.
    fn collect(&mut self, queue: &RawQueue) -> Result<()> {
        while let Some(open) = self.open.front_mut() {
            while !open.reads.is_empty() && open.take(queue, 0)? {}
            if !(open.is_full() && open.requested == Page::LAUNCHES && open.reads.is_empty()) {
                break;
            }
            if !open.is_soiled && self.spares.len() < MOST_SPARES {
                self.spares.push(open.page.clone());
            }
            self.open.pop_front();
        }
        Ok(())
    }

    /// The page that has room for the next launch.
    fn current(&mut self, queue: &RawQueue) -> Result<&mut Open> {
        if self.open.back().is_none_or(Open::is_full) {
            self.request(queue)?;
            self.collect(queue)?;
            let page = self.spares.pop().map_or_else(|| Page::new(queue), Ok)?;
            let (outcomes, launches, reads) = Default::default();
            self.open.push_back(Open {
                page,
                outcomes,
                launches,
                requested: 0,
                reads,
                is_soiled: false,
            });
        }
        self.open.back_mut().ok_or_else(|| Error::from("a queue has no page for reports"))
    }
}

impl RawQueue {
    /// All of its launches whose reports have not been read.
    pub(crate) fn suspects(self: &Arc<Self>) -> Suspects {
        let group = |open: &Open| {
            let launches = set_of(&(0..open.launches.len())) & !open.outcomes.lock().read;
            Some(Group { queue: self.clone(), outcomes: open.outcomes.clone(), launches })
                .filter(|_| launches != 0)
        };
        Suspects(self.reports().open.iter().filter_map(group).collect())
    }
}

impl Call<'_> {
    /// Issues a launch that may fault. `issue` gets the buffer for its report, and the word where
    /// that starts.
    pub(crate) fn watch(
        &mut self,
        launch: Watched,
        issue: impl FnOnce(&mut Self, &Raw, u32) -> Result<()>,
    ) -> Result<()> {
        let queue = self.raw_queue();
        let mut log = queue.reports();
        let open = log.current(queue)?;
        let at = open.launches.len();
        self.expect_several();
        issue(self, open.page.buffer(), Page::start_of(at))?;
        open.launches.push(launch);
        if !queue.is_in_order()
            && let Err(error) = open.request(queue, self.last_event())
        {
            // No later read would be sure to follow the launch, so the error stands for its report.
            (open.requested, open.is_soiled) = (at + 1, true);
            open.outcomes.lock().read |= 1 << at;
            return Err(error);
        }
        let group =
            Group { queue: queue.clone(), outcomes: open.outcomes.clone(), launches: 1 << at };
        self.suspects.add(&Suspects(vec![group]));
        Ok(())
    }
}
