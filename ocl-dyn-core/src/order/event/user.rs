//! Events that the host sets.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::handle::Inner;
use super::{Event, watcher};
use crate::base::error::{check, create};
use crate::base::ffi::{
    self, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST as FAILED, Function, cl_int,
};
use crate::base::{Error, Result};
use crate::device::handle::{Handle, Kind};
use crate::device::{ClContextPtr, Context};
use crate::order::queue::Tell;

impl Event {
    /// An event that the host sets, with [`set_complete`](Self::set_complete) or
    /// [`set_failed`](Self::set_failed).
    ///
    /// Dropping its last handle while it is unset fails it, and so the commands that wait on it.
    /// While a command waits on it, the context keeps every object that is dropped.
    pub fn user(context: impl ClContextPtr) -> Result<Self> {
        // SAFETY: the trait promises a null or live context.
        let context = &unsafe { Context::from_raw_copied_ptr(context.as_ptr()) }?;
        context.require(Function::clCreateUserEvent)?;
        // SAFETY: the context is live, and the new event's reference is ours.
        let handle = unsafe {
            let make = |status| ffi::clCreateUserEvent(context.as_ptr(), status);
            Handle::adopt(Kind::Event, create("clCreateUserEvent", make)?, context)
        };
        let inner = Inner::new(handle, None, true);
        let setter = Setter { inner: inner.clone(), handed_over: AtomicBool::new(false) };
        Ok(Self { setter: Some(Arc::new(setter)), ..Self::over(inner) })
    }

    /// Completes a user event, so that the commands that wait on it run. It can be set once.
    pub fn set_complete(&self) -> Result<()> {
        self.live("Event::set_complete")?.set(ffi::CL_COMPLETE)
    }

    /// Fails a user event with a negative `status`, and so the commands that wait on it. On some
    /// drivers the later commands of their queues fail too.
    ///
    /// Intel's CPU driver cannot fail a command of an out-of-order queue, or one that still waits
    /// for another event. If there is such a command, they all run, and report the failure after.
    /// On PoCL this waits up to 50 ms for the other commands that they depend on.
    pub fn set_failed(&self, status: i32) -> Result<()> {
        const CALL: &str = "Event::set_failed";
        if status >= 0 {
            return Err(Error::invalid(CALL, format!("the status {status} is not negative")));
        }
        self.live(CALL)?.set(status)
    }

    /// Notes that a command is about to wait on this event, which was just seen to be pending.
    pub(crate) fn shut_gate(&self) {
        if let Some(gate) = self.inner.as_ref().and_then(|inner| inner.gate.as_ref()) {
            gate.shut();
        }
    }
}

impl Inner {
    fn set(&self, status: cl_int) -> Result<()> {
        const CALL: &str = "clSetUserEventStatus";
        let Some(gate) = &self.gate else {
            return Err(Error::invalid(CALL, "the event is a command's, not from `Event::user`"));
        };
        if gate.taken.swap(true, Ordering::AcqRel) {
            return Err(Error::invalid(CALL, "the event has been set already"));
        }
        let raw = self.handle.as_ptr();
        // SAFETY: the event is live, and is a user event that only this call sets.
        let set = |status| check(CALL, unsafe { ffi::clSetUserEventStatus(raw, status) });
        let result = match status {
            ffi::CL_COMPLETE => gate.context.complete_user_event(|| set(status)),
            _ => gate.context.fail_user_event(raw, |tell| {
                self.verdict.store(status, Ordering::Release);
                set(match tell {
                    Tell::Completion => ffi::CL_COMPLETE,
                    Tell::Failure if gate.context.echoes_user_statuses() => FAILED,
                    Tell::Failure => status,
                })
            }),
        };
        result.inspect_err(|_| {
            self.verdict.store(ffi::CL_COMPLETE, Ordering::Release);
            gate.taken.store(false, Ordering::Release);
        })?;
        self.settle(status);
        watcher::note_set(self);
        Ok(())
    }
}

/// Shared by the handles through which a user event could still be set.
pub(super) struct Setter {
    inner: Arc<Inner>,
    handed_over: AtomicBool,
}

impl Setter {
    pub(super) fn hand_over(&self) {
        self.handed_over.store(true, Ordering::Release);
    }
}

impl Drop for Setter {
    fn drop(&mut self) {
        if self.inner.known_status().is_none() && !*self.handed_over.get_mut() {
            // Commands wait for ever if this fails, so it is worth a second try.
            let fail = || self.inner.set(FAILED);
            let _ = fail().or_else(|_| fail());
        }
    }
}

/// A user event's part in [holding back releases](crate::device::releases::Releases).
pub(super) struct Gate {
    context: Context,
    stage: Mutex<Stage>,
    /// Whether a call is setting the event, or has. Drivers crash when two do.
    taken: AtomicBool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unused,
    Shut,
    Open,
    Failed,
}

impl Gate {
    pub(super) fn new(context: &Context) -> Self {
        Self { context: context.clone(), stage: Mutex::new(Stage::Unused), taken: false.into() }
    }

    fn shut(&self) {
        let mut stage = self.stage.lock();
        match *stage {
            Stage::Unused => {
                *stage = Stage::Shut;
                self.context.releases().shut_gate();
            }
            Stage::Failed => self.context.releases().note_doomed(),
            Stage::Shut | Stage::Open => {}
        }
    }

    /// Notes that the event has its final status.
    pub(super) fn open(&self, has_failed: bool) {
        let after = if has_failed { Stage::Failed } else { Stage::Open };
        if std::mem::replace(&mut *self.stage.lock(), after) == Stage::Shut {
            if has_failed {
                self.context.releases().note_doomed();
            }
            self.context.releases().open_gate();
        }
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.open(false);
    }
}
