//! When a context's objects may be released: not while a command waits on an unset user event.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::{Mutex, RwLock};

use crate::device::delayed_release::DelayedReleases;
use crate::order::queue::HeldUp;

pub(crate) type Release = Box<dyn FnOnce() + Send>;

/// The releases that a context holds back.
///
/// The specification leaves it undefined to release anything but an event while a command waits on
/// an unset user event, even an object that the command does not use. Some drivers also block in
/// such a release. Each such user event is a gate, and releases wait until no gate is shut. A shut
/// gate holds its context, so nothing is left here when the context goes.
#[derive(Default)]
pub(crate) struct Releases {
    /// Changed only with `deferred` locked.
    shut_gates: AtomicUsize,
    deferred: Mutex<Vec<Release>>,
    /// What runs after the deferred releases, with no lock held. Changed with `deferred` locked.
    afterwards: Mutex<Vec<Release>>,
    held_up: HeldUp,
    delayed: DelayedReleases,
    /// Whether a user event has failed since the gates were last all open.
    failed: AtomicBool,
    /// Whether one that a command waited on has ever failed.
    has_doomed: AtomicBool,
    /// Shared by the releases that are under way, so that shutting a gate can wait for them.
    under_way: RwLock<()>,
}

impl Releases {
    /// Runs `release` now, or when the last gate opens.
    pub(crate) fn run(&self, release: impl FnOnce() + Send + 'static) {
        let _under_way = self.under_way.read_recursive();
        if self.is_gated() {
            let mut deferred = self.deferred.lock();
            if self.is_gated() {
                deferred.push(Box::new(release));
                return;
            }
        }
        release();
    }

    /// Like [`run`](Self::run) for a job that may make any call, and so runs after the releases.
    pub(crate) fn run_afterwards(&self, job: impl FnOnce() + Send + 'static) {
        let deferred = self.deferred.lock();
        if self.is_gated() {
            return self.afterwards.lock().push(Box::new(job));
        }
        drop(deferred);
        job();
    }

    /// Whether some command waits on an unset user event.
    pub(crate) fn is_gated(&self) -> bool {
        self.shut_gates.load(Ordering::Acquire) != 0
    }

    /// Whether a command that a user event could still fail can be trusted not to have failed yet.
    pub(crate) fn is_gated_with_no_failure(&self) -> bool {
        self.is_gated() && !self.failed.load(Ordering::Acquire)
    }

    /// Whether a user event may keep a new command from ever running. Some drivers pass a failure on
    /// long after its gate has opened, and nothing tells when the last one has been.
    pub(crate) fn may_doom_commands(&self) -> bool {
        self.is_gated() || self.has_doomed.load(Ordering::Acquire)
    }

    /// Notes that a command waits on a user event that has failed, before its gate opens.
    pub(crate) fn note_doomed(&self) {
        self.has_doomed.store(true, Ordering::Release);
    }

    /// Notes that a user event is about to fail.
    pub(crate) fn note_failure(&self) {
        let _deferred = self.deferred.lock();
        self.failed.store(self.is_gated(), Ordering::Release);
    }

    pub(crate) fn held_up(&self) -> &HeldUp {
        &self.held_up
    }

    pub(crate) fn delayed(&self) -> &DelayedReleases {
        &self.delayed
    }

    /// Notes that a command is about to wait on an unset user event.
    pub(crate) fn shut_gate(&self) {
        let deferred = self.deferred.lock();
        self.shut_gates.fetch_add(1, Ordering::AcqRel);
        drop(deferred);
        drop(self.under_way.write());
    }

    /// Notes that such an event has been set.
    pub(crate) fn open_gate(&self) {
        let under_way = self.under_way.read_recursive();
        let mut deferred = self.deferred.lock();
        if self.shut_gates.fetch_sub(1, Ordering::AcqRel) == 1 {
            let (releases, _held_up) = (std::mem::take(&mut *deferred), self.held_up.take());
            self.failed.store(false, Ordering::Release);
            let afterwards = std::mem::take(&mut *self.afterwards.lock());
            drop(deferred);
            releases.into_iter().for_each(|release| release());
            drop(under_way);
            afterwards.into_iter().for_each(|job| job());
        }
    }
}

impl fmt::Debug for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Releases").field("shut_gates", &self.shut_gates).finish_non_exhaustive()
    }
}
