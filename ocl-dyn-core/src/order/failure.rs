//! Why a command failed, and whether anybody has been told.

use std::collections::VecDeque;
use std::fmt::Display;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;

use crate::base::ffi::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST as FAILED;
use crate::base::{Error, KernelFault};

/// A point in the order of held commands, user events and reports. No two have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment(u64);

impl Moment {
    /// After all that has happened so far.
    pub(crate) const NOW: Self = Self(u64::MAX - 1);

    pub(crate) fn next() -> Self {
        static CLOCK: AtomicU64 = AtomicU64::new(0);
        Self(CLOCK.fetch_add(1, Ordering::SeqCst))
    }
}

/// The failure of one command or user event. Its event, its queue and the memory that it would have
/// written share this, and each of them may report it.
pub(crate) struct Failure {
    cancelled: Cancelled,
    /// What began it all.
    cause: Cause,
    heard_at: AtomicU64,
    /// The failures that led to this one. To hear of this one is to hear of them.
    covers: Mutex<Vec<Arc<Self>>>,
}

#[derive(Clone)]
enum Cause {
    Text(Arc<str>),
    /// With whether it [has been told](Failure::is_told).
    Kernel(Arc<(KernelFault, AtomicBool)>),
}

/// The commands that did not run.
#[derive(Clone, Copy)]
enum Cancelled {
    None,
    One(&'static str),
    /// The first of a chain, and the last.
    Chain(&'static str, &'static str),
}

impl Failure {
    fn new(cancelled: Cancelled, cause: Cause, covers: Vec<Arc<Self>>) -> Arc<Self> {
        Arc::new(Self { cancelled, cause, heard_at: u64::MAX.into(), covers: covers.into() })
    }

    /// A failure that began with `cause`.
    pub(crate) fn because(cause: impl Display) -> Arc<Self> {
        Self::new(Cancelled::None, Cause::Text(cause.to_string().into()), Vec::new())
    }

    /// The failure of a checked launch.
    pub(crate) fn of_kernel(fault: KernelFault) -> Arc<Self> {
        Self::new(Cancelled::None, Cause::Kernel((fault, false.into()).into()), Vec::new())
    }

    /// The failure of a command that did not run for the `earlier` ones, of which there is at
    /// least one. With no `command`, it only passes them on.
    pub(crate) fn after(command: Option<&'static str>, earlier: Vec<Arc<Self>>) -> Arc<Self> {
        let cancelled = match (earlier[0].cancelled, command) {
            (cancelled, None) => cancelled,
            (Cancelled::None, Some(last)) => Cancelled::One(last),
            (Cancelled::One(first) | Cancelled::Chain(first, _), Some(last)) => {
                Cancelled::Chain(first, last)
            }
        };
        Self::new(cancelled, earlier[0].cause.clone(), earlier)
    }

    pub(crate) fn is_heard(&self) -> bool {
        self.was_heard_by(Moment::NOW)
    }

    /// Whether the memory of a checked launch can be read again. A queue names one fault and is then
    /// quiet about all, which is not enough for the memory of the others.
    pub(crate) fn is_told(&self) -> bool {
        match &self.cause {
            Cause::Text(_) => self.is_heard(),
            Cause::Kernel(fault) => fault.1.load(Ordering::SeqCst),
        }
    }

    pub(crate) fn tell(&self) {
        if let Cause::Kernel(fault) = &self.cause {
            fault.1.store(true, Ordering::SeqCst);
        }
    }

    pub(crate) fn was_heard_by(&self, moment: Moment) -> bool {
        self.heard_at.load(Ordering::SeqCst) <= moment.0
    }

    /// The error that `call` gives for it. From now on it counts as heard.
    pub(crate) fn report(&self, call: &'static str) -> Error {
        let now = Moment::next();
        let hear = |failure: &Self| {
            failure.heard_at.fetch_min(now.0, Ordering::SeqCst);
            mem::take(&mut *failure.covers.lock())
        };
        let mut covered = hear(self);
        while let Some(failure) = covered.pop() {
            covered.extend(hear(&failure));
        }
        let cause = match &self.cause {
            Cause::Text(cause) => cause,
            Cause::Kernel(fault) => {
                self.tell();
                return Error::KernelFault(Box::new(fault.0.clone()));
            }
        };
        Error::api(call, FAILED).with_detail(match self.cancelled {
            Cancelled::None => cause.to_string(),
            Cancelled::One(command) => format!("{command} did not run, because {cause}"),
            Cancelled::Chain(first, last) => {
                format!("{first} did not run, because {cause}; so {last} did not run either")
            }
        })
    }
}

/// A chain of failures may be as long as a queue, so it is not dropped by recursion.
impl Drop for Failure {
    fn drop(&mut self) {
        let mut covered = mem::take(self.covers.get_mut());
        while let Some(failure) = covered.pop() {
            if let Some(mut failure) = Arc::into_inner(failure) {
                covered.append(failure.covers.get_mut());
            }
        }
    }
}

/// The failures that a queue, or a range of memory, has yet to report. The oldest comes first.
#[derive(Clone, Default)]
pub(crate) struct Unheard {
    failures: VecDeque<Arc<Failure>>,
    /// What covers all of them but the last `fresh`.
    summary: Option<Arc<Failure>>,
    fresh: usize,
}

impl Unheard {
    /// Adds `failure`. Those that had been heard by `moment` may be forgotten.
    pub(crate) fn add(&mut self, failure: Arc<Failure>, moment: Moment) {
        if self.failures.len() == self.failures.capacity() {
            // Of those that only this list can still report, the first stands for the rest.
            let (mut has_own, _) = (false, self.summary.take());
            self.failures.retain(|failure| {
                let mut is_spare =
                    || Arc::strong_count(failure) == 1 && mem::replace(&mut has_own, true);
                !(failure.was_heard_by(moment) || (!failure.is_heard() && is_spare()))
            });
            self.failures.reserve(self.failures.len());
            self.fresh = self.failures.len();
        }
        self.failures.push_back(failure);
        self.fresh += 1;
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.fresh += other.failures.len();
        self.failures.extend(other.failures);
    }

    /// Forgets failures that have been heard, and tells whether an unheard one is left.
    pub(crate) fn forget_heard(&mut self) -> bool {
        while self.failures.front().is_some_and(|failure| failure.is_heard()) {
            self.failures.pop_front();
        }
        if self.failures.len() <= self.fresh {
            (self.summary, self.fresh) = (None, self.failures.len());
        }
        !self.failures.is_empty()
    }

    /// One failure that covers them all, if there is one that nobody had heard of at `moment`.
    pub(crate) fn summary(&mut self, moment: Moment) -> Option<Arc<Failure>> {
        let first = self.failures.iter().find(|failure| !failure.was_heard_by(moment))?;
        if self.fresh != 0 {
            let fresh = self.failures.iter().rev().take(mem::take(&mut self.fresh));
            let covered = [first].into_iter().chain(&self.summary).chain(fresh).cloned().collect();
            self.summary = Some(Failure::after(None, covered));
        }
        self.summary.clone()
    }
}
