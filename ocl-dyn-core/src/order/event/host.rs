//! Events that the driver does not have: our user events, and those of held commands.
//!
//! Such an event is *resolved* when it is set, or when its command is submitted or cancelled. From
//! then on it has its final status, or follows the driver's event of its command.

use std::sync::{Arc, OnceLock};

use parking_lot::{Condvar, Mutex};

use super::handle::{Inner, Source};
use super::{Event, watcher};
use crate::base::ffi::{self, cl_int};
use crate::base::{CommandType, callback};
use crate::device::Context;
use crate::order::failure::{Failure, Moment};
use crate::order::queue::RawQueue;

type Job = Box<dyn FnOnce(&Event) + Send>;

pub(super) struct Host {
    pub(super) context: Context,
    pub(super) kind: CommandType,
    id: Moment,
    /// Once it is resolved: the driver's event, or a null one. Set with `jobs` locked.
    command: OnceLock<Event>,
    /// What is to run once it is resolved.
    jobs: Mutex<Vec<Job>>,
    resolved: Condvar,
    /// The user event that stands for it in C, if that was asked for.
    pub(super) mirror: Mutex<Event>,
}

/// An event that has just been resolved. Dropping this runs the jobs that waited for that, which
/// may make any call.
pub(crate) struct Resolved {
    event: Event,
    jobs: Vec<Job>,
}

impl Host {
    pub(super) fn command(&self) -> Option<&Arc<Inner>> {
        self.command.get()?.inner.as_ref()
    }

    pub(super) fn is_resolved(&self) -> bool {
        self.command.get().is_some()
    }

    pub(super) fn wait_until_resolved(&self) {
        self.resolved.wait_while(&mut self.jobs.lock(), |_| !self.is_resolved());
    }
}

impl Event {
    /// An unresolved event: that of a command for `queue`, or without one a user event.
    pub(crate) fn of_host(
        context: &Context,
        queue: Option<&Arc<RawQueue>>,
        kind: CommandType,
    ) -> Self {
        let (context, id) = (context.clone(), Moment::next());
        let (command, jobs, resolved, mirror) = Default::default();
        let host = Box::new(Host { context, kind, id, command, jobs, resolved, mirror });
        Self::over(Inner::new(Source::Host(host), queue.cloned(), queue.is_none()))
    }

    /// The event of a command of `queue` that has ended well.
    pub(crate) fn ended(queue: &Arc<RawQueue>, kind: CommandType) -> Self {
        let event = Self::of_host(queue.context(), Some(queue), kind);
        event.resolve(Self::null(), None);
        event
    }

    pub(super) fn host(&self) -> Option<&Host> {
        match &self.inner.as_deref()?.source {
            Source::Host(host) => Some(host),
            Source::Driver(_) => None,
        }
    }

    /// Its number, while it is unresolved.
    pub(crate) fn unresolved(&self) -> Option<Moment> {
        self.host().filter(|host| !host.is_resolved()).map(|host| host.id)
    }

    /// Whether it is unresolved. A mirror that C code has set resolves it here.
    pub(crate) fn may_hold_commands(&self) -> bool {
        self.follow_mirror();
        self.unresolved().is_some()
    }

    /// Resolves it, once. It ends with `command`, or at once if that is null, and fails if there is
    /// a `failure`.
    pub(crate) fn resolve(&self, command: Self, failure: Option<Arc<Failure>>) -> Resolved {
        let failed = ffi::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        self.resolve_with(command, failure.map(|failure| (failed, failure)))
    }

    pub(super) fn resolve_with(
        &self,
        command: Self,
        failure: Option<(cl_int, Arc<Failure>)>,
    ) -> Resolved {
        let (Some(inner), Some(host)) = (&self.inner, self.host()) else {
            return Resolved { event: Self::null(), jobs: Vec::new() };
        };
        let status = failure.as_ref().map_or(ffi::CL_COMPLETE, |(status, _)| *status);
        if let Some((_, failure)) = failure {
            inner.failure.get_or_init(|| failure);
        }
        if command.is_null() {
            inner.settle(status);
        } else if host.context.flush_runs_commands() {
            // Whoever waits then learns of the end with no call of their own.
            let _ = command.set_going().and_then(|()| command.progress());
        }
        let mut waiting = host.jobs.lock();
        host.command.get_or_init(|| command);
        let jobs = std::mem::take(&mut *waiting);
        drop(waiting);
        if let Some(status) = host.command().and_then(|command| command.known_status()) {
            inner.settle(status);
        }
        host.resolved.notify_all();
        watcher::note_change(inner);
        Resolved { event: self.observer(), jobs }
    }

    /// Runs `job` once the event is resolved: here if it is, or else on the thread that resolves it.
    pub(super) fn when_resolved(&self, job: impl FnOnce(&Self) + Send + 'static) {
        if let Some(host) = self.host() {
            let mut jobs = host.jobs.lock();
            if !host.is_resolved() {
                return jobs.push(Box::new(job));
            }
        }
        job(self);
    }
}

impl Resolved {
    /// The number that the event had while it was unresolved, and its failure.
    pub(crate) fn outcome(&self) -> Option<(Moment, Option<Arc<Failure>>)> {
        Some((self.event.host()?.id, self.event.known_failure()))
    }

    pub(crate) fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }
}

impl Drop for Resolved {
    fn drop(&mut self) {
        self.jobs.drain(..).for_each(|job| callback::contain(|| job(&self.event)));
    }
}
