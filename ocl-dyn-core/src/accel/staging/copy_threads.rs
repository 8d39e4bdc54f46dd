//! Threads that share the copying of a transfer's chunks, piece by piece and in order.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::ring::PLACES;
use crate::base::ffi;

/// How long a helper looks for work before it sleeps: a few chunks' time on a fast bus.
const LINGER: Duration = Duration::from_micros(500);

/// Helpers, which sleep between transfers. Starting them anew would cost a tenth of a large one.
pub(super) struct CopyThreads(Vec<(mpsc::Sender<Arc<Job>>, JoinHandle<()>)>);

/// One transfer's copying. Once this is dropped, no piece is being copied, and none will be.
pub(super) struct CopyJob<'a> {
    job: Arc<Job>,
    threads: &'a CopyThreads,
}

struct Job {
    /// Copies the piece of this number, and does not panic.
    copy: Box<dyn Fn(usize) + Send + Sync>,
    pieces_per_chunk: usize,
    /// The pieces below this number may be copied.
    offered: AtomicUsize,
    /// The pieces below this number have been begun.
    taken: AtomicUsize,
    /// For each place of the ring, the offered pieces that are not done.
    unfinished: [AtomicUsize; PLACES],
    over: AtomicBool,
}

impl CopyThreads {
    /// With the caller, up to `threads`. If one cannot be started, the others do its share.
    pub(super) fn new(threads: usize) -> Self {
        let start = |_| {
            let (sender, jobs) = mpsc::channel::<Arc<Job>>();
            let builder = thread::Builder::new().name("ocl-dyn-staging".into());
            Some((sender, builder.spawn(move || jobs.iter().for_each(|job| job.help())).ok()?))
        };
        Self((1..threads).map_while(start).collect())
    }

    /// Calls the helpers to a job whose pieces `copy` copies.
    pub(super) fn begin(
        &mut self,
        pieces_per_chunk: usize,
        copy: impl Fn(usize) + Send + Sync + 'static,
    ) -> CopyJob<'_> {
        let (copy, (offered, taken, unfinished, over)) = (Box::new(copy), Default::default());
        let job = Arc::new(Job { copy, pieces_per_chunk, offered, taken, unfinished, over });
        self.0.iter().for_each(|(sender, _)| drop(sender.send(job.clone())));
        CopyJob { job, threads: self }
    }
}

impl Drop for CopyThreads {
    fn drop(&mut self) {
        let helpers: Vec<_> = self.0.drain(..).map(|(_, helper)| helper).collect();
        // A forked child has none of them.
        match ffi::loading::is_forked() {
            true => std::mem::forget(helpers),
            false => helpers.into_iter().for_each(|helper| drop(helper.join())),
        }
    }
}

impl CopyJob<'_> {
    /// Lets the `pieces` of the next chunk be copied. The chunk that had its place is finished.
    pub(super) fn offer(&self, pieces: Range<usize>) {
        self.job.unfinished_of(pieces.start).store(pieces.len(), Relaxed);
        self.job.offered.store(pieces.end, Release);
        self.wake();
    }

    /// Helps with the `pieces` of an offered chunk until they are all done.
    pub(super) fn finish(&self, pieces: Range<usize>) {
        self.job.help_until_done(self.job.unfinished_of(pieces.start), pieces.end);
    }

    fn wake(&self) {
        self.threads.0.iter().for_each(|(_, helper)| helper.thread().unpark());
    }
}

impl Drop for CopyJob<'_> {
    fn drop(&mut self) {
        // Only an error or a panic leaves pieces, and no more than fill the ring.
        let offered = self.job.offered.load(Relaxed);
        self.job.unfinished.iter().for_each(|place| self.job.help_until_done(place, offered));
        self.job.over.store(true, Release);
        self.wake();
    }
}

impl Job {
    fn help(&self) {
        let mut last_busy = Instant::now();
        while !self.over.load(Acquire) {
            if self.copy_one_below(self.offered.load(Acquire)) {
                last_busy = Instant::now();
            } else if last_busy.elapsed() < LINGER {
                thread::yield_now();
            } else {
                thread::park();
            }
        }
    }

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
        &self.unfinished[piece / self.pieces_per_chunk % PLACES]
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn each_offered_piece_is_copied_once_and_none_after_a_panic() {
        let mut threads = CopyThreads::new(5);
        for _ in 0..3 {
            let counts = Arc::new([(); 40].map(|()| AtomicUsize::new(0)));
            let assert_copied = |end| {
                let seen = counts.each_ref().map(|count| count.load(Relaxed));
                assert_eq!(seen, std::array::from_fn(|piece| usize::from(piece < end)));
            };
            let copied = counts.clone();
            let job = threads.begin(4, move |piece| {
                thread::sleep(LINGER);
                copied[piece].fetch_add(1, Relaxed);
            });
            for end in (4..=24).step_by(4) {
                job.offer(end - 4..end);
                job.finish(end - 4..end);
                assert_copied(end);
            }
            let halfway = move || {
                [24..28, 28..32].into_iter().for_each(|pieces| job.offer(pieces));
                panic!("on purpose")
            };
            assert!(catch_unwind(AssertUnwindSafe(halfway)).is_err());
            assert_copied(32);
        }
    }
}
