//! Learning how a command ended.
//!
//! Drivers disagree about a failed command: one answers a query with success, others call back with
//! success. So success is believed only when `clWaitForEvents` and a query both report it. That wait
//! is also what makes the command's writes visible, which a query does not.

use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use super::Event;
use super::handle::Inner;
use crate::base::ffi::{self, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST as FAILED, cl_int};
use crate::base::{Error, Result, Status};
use crate::device::handle::Handle;
use crate::device::info::query;
use crate::order::queue;

/// In place of a final status, which is 0 or negative.
pub(super) const PENDING: cl_int = 1;

/// How often in a row a driver must refuse to wait, finish and answer to count as having lost its
/// device, and with it the commands.
const REFUSALS: u32 = 8;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

impl Event {
    /// Blocks until the command has ended. If it failed, the error's kind is
    /// [`CommandFailed`](crate::ErrorKind::CommandFailed).
    pub fn wait_for(&self) -> Result<()> {
        outcome(self.live("Event::wait_for")?.wait()?)
    }

    /// Whether the command has ended well, without blocking. If it failed, that is the error.
    ///
    /// The first call flushes the command's queue, so that a polling loop ends.
    pub fn is_complete(&self) -> Result<bool> {
        self.live("Event::is_complete")?;
        self.set_going()?;
        self.outcome()?.transpose().map(|done| done.is_some())
    }

    /// How the command ended, or `None` while it has not. This neither blocks nor flushes. The outer
    /// error means that the driver would not say.
    pub(crate) fn outcome(&self) -> Result<Option<Result<()>>> {
        Ok(self.live("clGetEventInfo")?.final_status()?.map(outcome))
    }

    /// Whether the driver says that the command has left its queue for the device, and not ended.
    pub(crate) fn is_under_way(&self) -> bool {
        let status = self.inner.as_ref().map(|inner| inner.query());
        matches!(status, Some(Ok(ffi::CL_SUBMITTED | ffi::CL_RUNNING)))
    }

    /// Has a pending command count as failed, however it ends.
    pub(crate) fn condemn(&self) {
        self.inner.iter().for_each(|inner| inner.verdict.store(FAILED, Ordering::Release));
    }

    /// The error that a pending command is going to give, if it has been condemned.
    pub(crate) fn verdict(&self) -> Result<()> {
        self.inner.as_ref().map_or(Ok(()), |inner| outcome(inner.verdict.load(Ordering::Acquire)))
    }

    /// Whether the command is known to have run to its end, condemned or not.
    pub(crate) fn has_run(&self) -> bool {
        self.inner.as_ref().is_some_and(|inner| inner.has_run.load(Ordering::Acquire))
    }

    /// Like [`wait_for`](Self::wait_for), for a command that uses host memory: if the wait itself
    /// fails, the command may still run, so this learns of its end in another way before it returns.
    pub(crate) fn wait_out(&self) -> Result<()> {
        let inner = self.live("clWaitForEvents")?;
        outcome(inner.wait().inspect_err(|_| inner.outlast())?)
    }
}

impl Inner {
    /// Blocks until the command has ended, for as long as any call about it works.
    #[cold]
    fn outlast(&self) {
        let queue = self.queue.as_ref().filter(|queue| !queue.context().finish_skips_flushed());
        let mut refusals = 0;
        while refusals < REFUSALS && queue.is_none_or(|queue| queue.finish().is_err()) {
            let _ = self.flush();
            refusals = match self.query() {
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
        match self.query()? {
            1.. => Ok(None),
            0 => self.wait().map(Some),
            failure => Ok(Some(self.settle(failure))),
        }
    }

    fn query(&self) -> Result<cl_int> {
        query_status(&self.handle)
    }

    pub(super) fn wait(&self) -> Result<cl_int> {
        if let Some(status) = self.known_status() {
            return Ok(status);
        }
        if self.queue.as_ref().is_some_and(|queue| queue.is_polled()) && self.flush().is_ok() {
            queue::poll(&self.handle);
        }
        // SAFETY: the list is one live event.
        let waited = unsafe { ffi::clWaitForEvents(1, &self.handle.as_ptr()) };
        let status = match (waited, self.query()) {
            (_, Ok(failure @ ..0)) => failure,
            (FAILED, _) => FAILED,
            (ffi::CL_SUCCESS, queried) => queried.map(|_| ffi::CL_COMPLETE)?,
            (code, _) => return Err(Error::api("clWaitForEvents", code)),
        };
        Ok(self.settle(status))
    }

    /// Keeps the first final status that is learnt, and returns it.
    pub(super) fn settle(&self, status: cl_int) -> cl_int {
        self.has_run.store(status == ffi::CL_COMPLETE, Ordering::Release);
        let verdict = self.verdict.load(Ordering::Acquire);
        let is_overruled = verdict < 0 && (status == ffi::CL_COMPLETE || self.gate.is_some());
        let status = if is_overruled { verdict } else { status };
        let earlier =
            self.status.compare_exchange(PENDING, status, Ordering::AcqRel, Ordering::Acquire);
        if let Some(gate) = &self.gate {
            gate.open(status < 0);
        }
        earlier.err().unwrap_or(status)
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

pub(super) fn outcome(status: cl_int) -> Result<()> {
    let detail = match Status::from_code(status) {
        _ if status == ffi::CL_COMPLETE => return Ok(()),
        _ if status == FAILED => "the command, or one that it waited for, failed".to_owned(),
        Some(name) => format!("the command ended with status {status} ({name:?})"),
        None => format!("the command ended with status {status}"),
    };
    Err(Error::api("clWaitForEvents", FAILED).with_detail(detail))
}
