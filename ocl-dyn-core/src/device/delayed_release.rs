//! Releases that are put off, because the driver goes on using an object for a moment after it has
//! reported the end of its commands. Nothing tells when that is over, so the driver is given time.

use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

type Release = Box<dyn FnOnce() + Send>;

const DELAY: Duration = Duration::from_secs(1);
/// The same when the context goes, whose drop waits for this.
const LAST_DELAY: Duration = Duration::from_millis(50);

/// A context's releases of this kind, the oldest first. None of them keeps the context.
#[derive(Default)]
pub(crate) struct DelayedReleases(Mutex<VecDeque<(Instant, Release)>>);

impl DelayedReleases {
    /// Takes `release`, and runs those whose time is up.
    pub(crate) fn put_off(&self, release: Release) {
        let mut kept = self.0.lock();
        let now = Instant::now();
        let old = kept.partition_point(|&(since, _)| now - since > DELAY);
        let old: Vec<_> = kept.drain(..old).collect();
        kept.push_back((now, release));
        drop(kept);
        old.into_iter().for_each(|(_, release)| release());
    }
}

impl Drop for DelayedReleases {
    fn drop(&mut self) {
        let kept = self.0.get_mut();
        if let Some((since, _)) = kept.back() {
            thread::sleep(LAST_DELAY.saturating_sub(since.elapsed()));
        }
        kept.drain(..).for_each(|(_, release)| release());
    }
}
