//! Learning how a command ended.
//!
//! Drivers disagree about a failed command: one answers a query with success, others call back with
//! success. So success is believed only when `clWaitForEvents` and a query both report it. That wait
//! is also what makes the command's writes visible, which a query does not. Where a wait can deadlock,
//! a callback stands in for it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use super::Event;
use super::handle::{Inner, Source};
use crate::base::error::refuse_after_fork;
use crate::base::ffi::{self, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST as FAILED, cl_int};
use crate::base::{Error, Result, Status};
use crate::device::handle::Handle;
use crate::device::info::query;
use crate::order::failure::Failure;
use crate::order::queue;

pub(super) const WAIT: &str = "clWaitForEvents";

/// In place of a final status, which is 0 or negative.
pub(super) const PENDING: cl_int = 1;

/// How often in a row a driver must refuse to wait, finish and answer to count as having lost its
/// device, and with it the commands.
const REFUSALS: u32 = 8;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// How far a command has come. Learning this tells the user nothing.
pub(crate) enum Progress {
    Pending,
    Done,
    Failed(Arc<Failure>),
}

impl Progress {
    /// Whether it is done, as the user is told. A failure is heard from now on.
    pub(super) fn report(self) -> Result<bool> {
        match self {
            Self::Failed(failure) => Err(failure.report(WAIT)),
            progress => Ok(matches!(progress, Self::Done)),
        }
    }
}

impl Event {
    /// Blocks until the command has ended. If it failed, the error's kind is
    /// [`CommandFailed`](crate::ErrorKind::CommandFailed). If it is or depends on a checked launch that
    /// faulted, the kind is [`KernelFault`](crate::ErrorKind::KernelFault).
    pub fn wait_for(&self) -> Result<()> {
        self.wait_quietly()?.report()?;
        self.live(WAIT)?.confirm()
    }

    /// Whether the command has ended well, without blocking. If it failed, that is the error.
    ///
    /// The first call flushes the command's queue, so that a polling loop ends.
    pub fn is_complete(&self) -> Result<bool> {
        let inner = self.live("Event::is_complete")?;
        self.set_going()?;
        let is_there = self.progress()?.report()? && inner.has_reports(None)?;
        if is_there { inner.confirm().map(|()| true) } else { Ok(false) }
    }

    /// This neither blocks nor flushes. An error means that the driver would not say.
    pub(crate) fn progress(&self) -> Result<Progress> {
        self.follow_mirror();
        let inner = self.live("clGetEventInfo")?;
        Ok(inner.progress(inner.final_status()?))
    }

    /// Whether its end or its failure is known with no driver call.
    pub(crate) fn is_settled(&self) -> bool {
        self.inner
            .as_ref()
            .is_none_or(|it| it.known_status().is_some() || it.failure.get().is_some())
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.progress(), Ok(Progress::Done | Progress::Failed(_)))
    }

    /// Blocks until the command has ended, and does not report its failure.
    pub(crate) fn wait_quietly(&self) -> Result<Progress> {
        let inner = self.live("Event::wait_for")?;
        Ok(inner.progress(Some(inner.wait()?)))
    }

    /// The failure that it has or is sure to have, as far as that is known with no driver call.
    pub(crate) fn known_failure(&self) -> Option<Arc<Failure>> {
        self.inner.as_ref()?.failure.get().cloned()
    }

    /// Like [`wait_for`](Self::wait_for), for a command that uses host memory: if the wait itself
    /// fails, the command may still run, so this learns of its end in another way before it returns.
    pub(crate) fn wait_out(&self) -> Result<()> {
        let inner = self.live(WAIT)?;
        let status = inner.wait().inspect_err(|_| inner.outlast())?;
        inner.progress(Some(status)).report().and_then(|_| inner.confirm())
    }
}

impl Inner {
    /// Blocks until the command has ended, for as long as any call about it works.
    #[cold]
    fn outlast(&self) {
        let Some(handle) = self.handle() else { return };
        let queue = self.queue.as_ref().filter(|queue| !queue.context().finish_skips_flushed());
        let mut refusals = 0;
        while refusals < REFUSALS && queue.is_none_or(|queue| queue.finish().is_err()) {
            let _ = self.flush();
            refusals = match query_status(handle) {
                Ok(..=0) => return,
                Ok(_) => 0,
                Err(_) if self.wait().is_ok() => return,
                Err(_) => refusals + 1,
            };
            thread::sleep(POLL_INTERVAL);
        }
    }

    pub(super) fn known_status(&self) -> Option<cl_int> {
        Some(self.status.load(Ordering::Acquire)).filter(|&status| status != PENDING)
    }

    /// The confirmed final status, or `None` while the command has not ended.
    pub(super) fn final_status(&self) -> Result<Option<cl_int>> {
        if let Some(status) = self.known_status() {
            return Ok(Some(status));
        }
        let status = match &self.source {
            Source::Driver(handle) => match query_status(handle)? {
                1.. => None,
                0 => Some(self.wait()?),
                failure => Some(failure),
            },
            Source::Host(host) => match host.command() {
                Some(command) => command.final_status()?,
                None => refuse_after_fork().map(|()| None)?,
            },
        };
        Ok(status.map(|status| self.settle(status)))
    }

    pub(super) fn wait(&self) -> Result<cl_int> {
        if let Some(status) = self.known_status() {
            return Ok(status);
        }
        let status = match &self.source {
            Source::Driver(handle) => self.wait_in_driver(handle)?,
            Source::Host(host) => {
                refuse_after_fork()?;
                host.wait_until_resolved();
                // With no command, it was settled before it was resolved.
                host.command().map_or(Ok(ffi::CL_COMPLETE), |command| command.wait())?
            }
        };
        Ok(self.settle(status))
    }

    /// Whether to poll in place of a wait. If so, the command is on its way.
    fn readies_for_polling(&self, handle: &Handle) -> bool {
        if let Some(queue) = &self.queue {
            return queue.is_polled() && self.flush().is_ok();
        }
        // A queue that is not known may be out of order. Only a wait can flush it.
        let is_on_its_way = || {
            self.flushed.load(Ordering::Acquire)
                || query_status(handle).is_ok_and(|status| status != ffi::CL_QUEUED)
        };
        !self.is_user && handle.context().out_of_order_waits_deadlock() && is_on_its_way()
    }

    fn wait_in_driver(&self, handle: &Handle) -> Result<cl_int> {
        if self.readies_for_polling(handle)
            && let Some(status) = queue::poll(handle)
        {
            return Ok(status);
        }
        // SAFETY: the list is one live event.
        let waited = unsafe { ffi::clWaitForEvents(1, &handle.as_ptr()) };
        match (waited, query_status(handle)) {
            (_, Ok(failure @ ..0)) => Ok(failure),
            (FAILED, _) => Ok(FAILED),
            (ffi::CL_SUCCESS, queried) => queried.map(|_| ffi::CL_COMPLETE),
            (code, _) => Err(handle.context().explain(Error::api(WAIT, code))),
        }
    }

    /// Keeps the first final status that is learnt, and returns it.
    pub(super) fn settle(&self, status: cl_int) -> cl_int {
        let is_overruled = status == ffi::CL_COMPLETE && self.failure.get().is_some();
        let status = if is_overruled { FAILED } else { status };
        let earlier =
            self.status.compare_exchange(PENDING, status, Ordering::AcqRel, Ordering::Acquire);
        earlier.err().unwrap_or(status)
    }

    /// What its final `status`, if it has one, means.
    pub(super) fn progress(&self, status: Option<cl_int>) -> Progress {
        match status {
            None => Progress::Pending,
            Some(ffi::CL_COMPLETE) => Progress::Done,
            Some(status) => Progress::Failed(self.failure(status)),
        }
    }

    fn failure(&self, status: cl_int) -> Arc<Failure> {
        let new = || {
            if let Source::Host(host) = &self.source
                && let Some(command) = host.command()
            {
                return command.failure(status);
            }
            let mut cause = match status {
                FAILED => "a command, or one that it waited for, failed".to_owned(),
                _ => format!("a command ended with {}", describe(status)),
            };
            cause.extend(self.context().likely_cause(status).map(|it| format!("; {it}")));
            Failure::because(cause)
        };
        self.failure.get_or_init(new).clone()
    }
}

/// What the driver says of `event` now, unconfirmed.
pub(crate) fn query_status(event: &Handle) -> Result<cl_int> {
    // SAFETY: the event is live, and `query` passes valid pointers.
    query("clGetEventInfo", "the status", |size, value, size_ret| unsafe {
        let name = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
        ffi::clGetEventInfo(event.as_ptr(), name, size, value, size_ret)
    })
}

pub(super) fn describe(status: cl_int) -> String {
    match Status::from_code(status) {
        Some(name) => format!("status {status} ({name:?})"),
        None => format!("status {status}"),
    }
}
