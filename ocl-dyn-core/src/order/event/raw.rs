//! Raw handles of events, in and out.
//!
//! An event that the driver does not have is given to C code as a real user event, its *mirror*,
//! which is set when the event ends. If C code sets the mirror of a user event, that sets the event.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Arc, Weak};
use std::task::{Wake, Waker};

use parking_lot::Mutex;

use super::closure::Thread;
use super::handle::Inner;
use super::{Event, Progress};
use crate::base::Result;
use crate::base::error::{check, create};
use crate::base::ffi::{self, cl_event};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, context_of};
use crate::device::info::query;
use crate::order::failure::Failure;

/// The unresolved events that have a mirror, by its address, so that it leads back to them.
static MIRRORED: Mutex<BTreeMap<usize, Event>> = Mutex::new(BTreeMap::new());

impl Event {
    /// Shares an event that other code made, by adding a reference.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live event. If it is a command's, that code flushes
    /// the command's queue. If it is a user event, the driver gets the commands that wait on it at
    /// once, and the specification forbids releasing any object but an event until it is set.
    pub unsafe fn from_raw_copied_ptr(raw: cl_event) -> Result<Self> {
        if let Some(own) = MIRRORED.lock().get(&raw.addr()) {
            return Ok(own.clone());
        }
        // SAFETY: the caller promises a live event, and `query` passes valid pointers.
        let (handle, command) = unsafe {
            let handle = Handle::retain(Kind::Event, raw, &context_of(Kind::Event, raw)?)?;
            let command = query::<u32>("clGetEventInfo", "the command", |size, value, size_ret| {
                ffi::clGetEventInfo(raw, ffi::CL_EVENT_COMMAND_TYPE, size, value, size_ret)
            });
            (handle, command?)
        };
        Ok(Self::without_queue(handle, command == ffi::CL_COMMAND_USER))
    }

    /// Takes over a reference to an event that other code made. On an error the reference is still
    /// the caller's.
    ///
    /// # Safety
    /// As for [`from_raw_copied_ptr`](Self::from_raw_copied_ptr), and the caller owns a reference.
    pub unsafe fn from_raw_create_ptr(raw: cl_event) -> Result<Self> {
        // SAFETY: the caller promises a live event, whose reference we give up once ours is added.
        unsafe {
            let event = Self::from_raw_copied_ptr(raw)?;
            ffi::clReleaseEvent(raw);
            Ok(event)
        }
    }

    /// Like [`from_raw_create_ptr`](Self::from_raw_create_ptr), except that an error releases the
    /// reference and gives a null event.
    ///
    /// # Safety
    /// As for that function.
    pub unsafe fn from_raw(raw: cl_event) -> Self {
        if raw.is_null() {
            return Self::null();
        }
        // SAFETY: the caller promises a live event, and gives up a reference to it.
        unsafe {
            let event = Self::from_raw_copied_ptr(raw);
            ffi::clReleaseEvent(raw);
            event.unwrap_or_default()
        }
    }

    /// The raw handle, valid while this one lives. It is null if the event is, or if the driver
    /// cannot make one.
    ///
    /// For a held command it is a user event that ends when the command does. C code must not wait
    /// on that in the command's own in-order queue, where the command would come after it.
    pub fn as_ptr(&self) -> cl_event {
        // The driver's event knows nothing of a failure that the host has added.
        match self.raw().is_null() || self.known_failure().is_some() {
            true => self.mirror().map_or(ptr::null_mut(), |mirror| mirror.raw()),
            false => self.raw(),
        }
    }

    /// The raw handle, with a reference that the caller must release. Setting a user event becomes
    /// the caller's job too. It is null if the event is, or if the driver gives no reference.
    pub fn into_raw(self) -> cl_event {
        let raw = self.as_ptr();
        // SAFETY: the event is live while `self` is.
        if raw.is_null() || check("clRetainEvent", unsafe { ffi::clRetainEvent(raw) }).is_err() {
            return ptr::null_mut();
        }
        if let Some(setter) = &self.setter {
            setter.hand_over();
        }
        raw
    }

    fn mirror(&self) -> Result<Self> {
        let inner = self.live("Event::as_ptr")?;
        let Some(host) = self.host() else { return Ok(self.observer()) };
        let mut place = host.mirror.lock();
        if place.is_valid() {
            return Ok(place.clone());
        }
        // SAFETY: the context is live, and the new event's reference is ours.
        let handle = unsafe {
            let make = |status| ffi::clCreateUserEvent(host.context.as_ptr(), status);
            Handle::adopt(Kind::Event, create("clCreateUserEvent", make)?, &host.context)
        };
        let mut mirror = Self::without_queue(handle, true);
        if inner.is_user && !host.is_resolved() {
            mirror.watch_for_task(&Follower::waker(inner))?;
        }
        let (given, target) = (mirror.clone(), mirror.clone());
        *place = mirror;
        drop(place);
        MIRRORED.lock().insert(target.raw().addr(), self.observer());
        self.when_resolved(move |event| {
            let _own = MIRRORED.lock().remove(&target.raw().addr());
            event.end_mirror(target);
        });
        Ok(given)
    }

    /// Sets `mirror` when this resolved event has ended.
    fn end_mirror(&self, mirror: Self) {
        let Some(inner) = self.inner.clone() else { return };
        let set = move |ended: Result<Progress>| {
            let status = inner.known_status().unwrap_or(ffi::CL_INVALID_EVENT);
            let failure = match ended {
                Ok(Progress::Failed(failure)) => Some((status, failure)),
                Ok(_) => None,
                Err(error) => Some((status, Failure::because(error))),
            };
            if !mirror.has_ended() {
                // C code waits for ever if this fails, so it is worth a second try.
                let _ = mirror.set(failure.clone()).or_else(|_| mirror.set(failure));
            }
        };
        match self.progress() {
            Ok(Progress::Pending) | Err(_) => drop(self.on_end(Thread::Watcher, set)),
            ended => set(ended),
        }
    }

    /// Sets this user event if C code has set its mirror.
    pub(super) fn follow_mirror(&self) {
        let is_user = self.inner.as_ref().is_some_and(|inner| inner.is_user);
        let Some(host) = self.host().filter(|host| is_user && !host.is_resolved()) else { return };
        let Some(mirror) = host.mirror.lock().inner.clone() else { return };
        if let Ok(Some(status)) = mirror.final_status() {
            let cause = || Failure::because(format!("C code set a user event to status {status}"));
            let _ = self.set_on_host((status < 0).then(|| (status, cause())));
        }
    }
}

/// Whether C code has an unset mirror in `context`, and so may have commands that wait on it.
pub(crate) fn has_unset_mirror(context: &Context) -> bool {
    MIRRORED.lock().values().any(|event| event.is_in(context))
}

/// Woken when the mirror of a user event may have been set.
struct Follower(Weak<Inner>);

impl Follower {
    fn waker(event: &Arc<Inner>) -> Waker {
        Arc::new(Self(Arc::downgrade(event))).into()
    }
}

impl Wake for Follower {
    fn wake(self: Arc<Self>) {
        let Some(event) = self.0.upgrade().map(Event::over) else { return };
        event.follow_mirror();
        if let Some(host) = event.host().filter(|host| !host.is_resolved()) {
            let _ = host.mirror.lock().watch_for_task(&self.into());
        }
    }
}
