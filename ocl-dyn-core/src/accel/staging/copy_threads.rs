//! Threads that share the copying of a transfer's chunks, piece by piece and in order.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::ring::PLACES;
use crate::base::ffi;

/// How long a helper looks for work before it sleeps: a few chunks' time on a fast bus.
const LINGER: Duration = Duration::from_micros(300);

/// The pieces of a chunk, each of which one thread copies. The usual numbers of threads divide it.
pub(super) const PIECES: usize = 24;

/// The part of a chunk of `bytes` that is the piece of this number. No two share a line of the cache.
pub(super) fn bytes_of_piece(piece: usize, bytes: usize) -> Range<usize> {
    let start = |piece: usize| (piece * bytes.div_ceil(PIECES).next_multiple_of(64)).min(bytes);
    start(piece)..start(piece + 1)
}

/// Helpers, which sleep between transfers. Starting them anew would cost a tenth of a large one.
pub(super) struct CopyThreads {
    shared: Arc<Shared>,
    helpers: Vec<JoinHandle<()>>,
}

/// These locks are the standard library's, which wake all sleepers with one call.
#[derive(Default)]
struct Shared {
    /// One for each transfer that is running, or `None` once the helpers are to end.
    jobs: Mutex<Option<Vec<Arc<Job>>>>,
    /// Counts the changes of `jobs`.
    version: AtomicUsize,
    sleepers: AtomicUsize,
    wake: Condvar,
}

/// One transfer's copying. Once this is dropped, no piece is being copied, and none will be.
pub(super) struct CopyJob<'a> {
    job: Arc<Job>,
    shared: &'a Shared,
    /// Whether its own thread copies too. Of two transfers only one does, to keep to the limit.
    helps: bool,
}

struct Job {
    /// Copies the piece of this number, and does not panic.
    copy: Box<dyn Fn(usize) + Send + Sync>,
    /// The pieces below this number may be copied.
    offered: AtomicUsize,
    /// The pieces below this number have been begun.
    taken: AtomicUsize,
    /// For each place of the ring, the offered pieces that are not done.
    unfinished: [AtomicUsize; PLACES],
}

impl CopyThreads {
    /// With the caller, up to `threads`. If one cannot be started, the others do its share.
    pub(super) fn new(threads: usize) -> Self {
        let shared = Arc::new(Shared { jobs: Mutex::new(Some(Vec::new())), ..Shared::default() });
        let start = |_| {
            let shared = shared.clone();
            thread::Builder::new().name("ocl-dyn-staging".into()).spawn(move || shared.help()).ok()
        };
        Self { helpers: (1..threads).map_while(start).collect(), shared }
    }

    /// Calls the helpers to a job whose pieces `copy` copies.
    pub(super) fn begin(&self, copy: impl Fn(usize) + Send + Sync + 'static) -> CopyJob<'_> {
        let (copy, (offered, taken, unfinished)) = (Box::new(copy), Default::default());
        let job = Arc::new(Job { copy, offered, taken, unfinished });
        let mut helps = true;
        self.shared.change(|jobs| {
            helps = self.helpers.is_empty() || jobs.as_ref().is_none_or(Vec::is_empty);
            jobs.iter_mut().for_each(|jobs| jobs.push(job.clone()));
        });
        self.shared.wake_all();
        CopyJob { job, shared: &self.shared, helps }
    }
}

impl Drop for CopyThreads {
    fn drop(&mut self) {
        // A forked child has none of them.
        if ffi::loading::is_forked() {
            return std::mem::forget(std::mem::take(&mut self.helpers));
        }
        self.shared.change(|jobs| *jobs = None);
        self.shared.wake_all();
        self.helpers.drain(..).for_each(|helper| drop(helper.join()));
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Option<Vec<Arc<Job>>>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Option<Vec<Arc<Job>>>)) {
        let mut jobs = self.lock();
        change(&mut jobs);
        self.version.fetch_add(1, SeqCst);
    }

    fn wake_all(&self) {
        if self.sleepers.load(SeqCst) != 0 {
            // A helper that has counted itself has the lock until it sleeps.
            drop(self.lock());
            self.wake.notify_all();
        }
    }

    fn help(&self) {
        let (mut jobs, mut version, mut last_busy) = (Vec::new(), 0, Instant::now());
        loop {
            if version != self.version.load(SeqCst) {
                let all = self.lock();
                let Some(all) = &*all else { return };
                (jobs, version) = (all.clone(), self.version.load(SeqCst));
            }
            if jobs.iter().filter(|job| job.copy_one_below(job.offered.load(SeqCst))).count() != 0 {
                last_busy = Instant::now();
            } else if last_busy.elapsed() < LINGER {
                thread::yield_now();
            } else {
                let guard = self.lock();
                self.sleepers.fetch_add(1, SeqCst);
                let has_work =
                    jobs.iter().any(|job| job.taken.load(SeqCst) < job.offered.load(SeqCst));
                if !has_work && version == self.version.load(SeqCst) {
                    drop(self.wake.wait(guard));
                }
                self.sleepers.fetch_sub(1, SeqCst);
                last_busy = Instant::now();
            }
        }
    }
}

impl CopyJob<'_> {
    /// Lets the `pieces` of the next chunk be copied. The chunk that had its place is finished.
    pub(super) fn offer(&self, pieces: Range<usize>) {
        self.job.unfinished_of(pieces.start).store(pieces.len(), Relaxed);
        self.job.offered.store(pieces.end, SeqCst);
        self.shared.wake_all();
    }

    /// Helps with the `pieces` of an offered chunk until they are all done.
    pub(super) fn finish(&self, pieces: Range<usize>) {
        self.job.help_until_done(
            self.job.unfinished_of(pieces.start),
            if self.helps { pieces.end } else { 0 },
        );
    }
}

impl Drop for CopyJob<'_> {
    fn drop(&mut self) {
        // Only an error or a panic leaves pieces, and no more than fill the ring.
        let offered = self.job.offered.load(Relaxed);
        self.job.unfinished.iter().for_each(|place| self.job.help_until_done(place, offered));
        self.shared.change(|jobs| {
            jobs.iter_mut().for_each(|jobs| jobs.retain(|it| !Arc::ptr_eq(it, &self.job)))
        });
    }
}

impl Job {
    fn help_until_done(&self, unfinished: &AtomicUsize, end: usize) {
        while unfinished.load(Acquire) != 0 {
            if !self.copy_one_below(end) {
                thread::yield_now();
            }
        }
    }

    fn copy_one_below(&self, end: usize) -> bool {
        let next = |piece| (piece < end).then_some(piece + 1);
        let Ok(piece) = self.taken.fetch_update(Relaxed, Relaxed, next) else { return false };
        (self.copy)(piece);
        self.unfinished_of(piece).fetch_sub(1, Release);
        true
    }

    fn unfinished_of(&self, piece: usize) -> &AtomicUsize {
        &self.unfinished[piece / PIECES % PLACES]
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn each_offered_piece_is_copied_once_and_none_after_a_panic() {
        let threads = CopyThreads::new(5);
        for _ in 0..3 {
            let counts = Arc::new([(); 10 * PIECES].map(|()| AtomicUsize::new(0)));
            let assert_copied = |end| {
                let seen = counts.each_ref().map(|count| count.load(Relaxed));
                assert_eq!(seen, std::array::from_fn(|piece| usize::from(piece < end)));
            };
            let copied = counts.clone();
            let job = threads.begin(move |piece| {
                thread::sleep(LINGER);
                copied[piece].fetch_add(1, Relaxed);
            });
            for end in (PIECES..=6 * PIECES).step_by(PIECES) {
                job.offer(end - PIECES..end);
                job.finish(end - PIECES..end);
                assert_copied(end);
            }
            let halfway = move || {
                (6..8).for_each(|chunk| job.offer(chunk * PIECES..(chunk + 1) * PIECES));
                panic!("on purpose")
            };
            assert!(catch_unwind(AssertUnwindSafe(halfway)).is_err());
            assert_copied(8 * PIECES);
        }
    }
}
