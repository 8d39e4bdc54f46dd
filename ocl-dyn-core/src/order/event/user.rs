//! Events that the host sets.

use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::closure::Thread;
use super::handle::Source;
use super::outcome::describe;
use super::{Event, Progress, watcher};
use crate::base::error::check;
use crate::base::ffi::{
    self, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST as FAILED, Function, cl_int,
};
use crate::base::{CommandType, Error, Result};
use crate::device::{ClContextPtr, Context};
use crate::order::failure::Failure;
use crate::order::held;

const CALL: &str = "clSetUserEventStatus";

/// Shared by the handles through which a user event could still be set.
pub(super) struct Setter {
    event: Event,
    made_at: &'static Location<'static>,
    handed_over: AtomicBool,
}

impl Event {
    /// An event that the host sets, with [`set_complete`](Self::set_complete) or
    /// [`set_failed`](Self::set_failed). Dropping its last handle while it is unset fails it.
    ///
    /// A command that waits on it is held on the host until then, and so is each command that must
    /// follow a held one.
    #[track_caller]
    pub fn user(context: impl ClContextPtr) -> Result<Self> {
        // SAFETY: the trait promises a null or live context.
        let context = &unsafe { Context::from_raw_copied_ptr(context.as_ptr()) }?;
        context.require(Function::clCreateUserEvent)?;
        let event = Self::of_host(context, None, CommandType::User);
        let made_at = Location::caller();
        let setter = Setter { event: event.observer(), made_at, handed_over: false.into() };
        Ok(Self { setter: Some(Arc::new(setter)), ..event })
    }

    /// Completes a user event, and submits the commands that only it held. It can be set once.
    pub fn set_complete(&self) -> Result<()> {
        self.set(None)
    }

    /// Fails a user event with a negative `status`. The commands that wait on it do not run, and
    /// neither do those that need their results.
    pub fn set_failed(&self, status: i32) -> Result<()> {
        if status >= 0 {
            let problem = format!("the status {status} is not negative");
            return Err(Error::invalid("Event::set_failed", problem));
        }
        let cause = format!("{} was set to {}", self.name(), describe(status));
        self.set(Some((status, Failure::because(cause))))
    }

    /// Sets the user event `target` once this event has ended: complete, or failed if this one has.
    /// The two may be of different contexts, which a wait list does not allow.
    pub fn relay_to(&self, target: Self) -> Result<()> {
        const CALL: &str = "Event::register_event_relay";
        if !target.live(CALL)?.is_user {
            let problem = "its target is a command's event, not one from `Event::user`";
            return Err(Error::invalid(CALL, problem));
        }
        self.live(CALL)?;
        self.set_going()?;
        let relay = move |ended: Result<Progress>| {
            let failure = match ended {
                Ok(Progress::Failed(failure)) => Some(failure),
                Ok(_) => None,
                Err(error) => Some(Failure::because(error)),
            };
            let set = || target.set(failure.clone().map(|failure| (FAILED, failure)));
            // Its waiters wait for ever if this fails, so it is worth a second try.
            let _ = set().or_else(|_| set());
        };
        match self.progress() {
            Ok(Progress::Pending) | Err(_) => self.on_end(Thread::Watcher, relay),
            ended => {
                relay(ended);
                Ok(())
            }
        }
    }

    fn name(&self) -> String {
        self.setter.as_ref().map_or_else(|| "a user event".into(), |setter| setter.name())
    }

    /// Completes a user event, or fails it with this status.
    pub(super) fn set(&self, failure: Option<(cl_int, Arc<Failure>)>) -> Result<()> {
        let inner = self.live(CALL)?;
        if !inner.is_user {
            return Err(Error::invalid(CALL, "the event is a command's, not from `Event::user`"));
        }
        self.follow_mirror();
        let Source::Driver(handle) = &inner.source else { return self.set_on_host(failure) };
        self.begin_setting()?;
        let status = failure.as_ref().map_or(ffi::CL_COMPLETE, |(status, _)| *status);
        // SAFETY: the event is live, and is a user event that only this call sets.
        check(CALL, unsafe { ffi::clSetUserEventStatus(handle.as_ptr(), status) })
            .inspect_err(|_| inner.is_set.store(false, Ordering::Release))?;
        if let Some((_, failure)) = failure {
            inner.failure.get_or_init(|| failure);
        }
        inner.settle(status);
        watcher::note_change(inner);
        Ok(())
    }

    pub(super) fn set_on_host(&self, failure: Option<(cl_int, Arc<Failure>)>) -> Result<()> {
        self.begin_setting()?;
        held::release(self.resolve_with(Self::null(), failure));
        Ok(())
    }

    fn begin_setting(&self) -> Result<()> {
        match self.live(CALL)?.is_set.swap(true, Ordering::AcqRel) {
            true => Err(Error::invalid(CALL, "the event has been set already")),
            false => Ok(()),
        }
    }
}

impl Setter {
    fn name(&self) -> String {
        format!("the user event made at {}", self.made_at)
    }

    /// Leaves it to other code to set the event.
    pub(super) fn hand_over(&self) {
        self.handed_over.store(true, Ordering::Release);
    }
}

impl Drop for Setter {
    fn drop(&mut self) {
        if self.event.unresolved().is_some() && !*self.handed_over.get_mut() {
            let cause = format!("{} was dropped unset, which is status {FAILED}", self.name());
            let _ = self.event.set(Some((FAILED, Failure::because(cause))));
        }
    }
}
