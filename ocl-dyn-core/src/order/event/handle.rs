//! The handle of an event, and raw handles in and out.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering};

use super::outcome::PENDING;
use super::user::{Gate, Setter};
use super::watcher::Ticket;
use crate::base::error::check;
use crate::base::ffi::{self, cl_event};
use crate::base::{Error, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, context_of, identity_by_pointer};
use crate::device::info::query;
use crate::order::queue::RawQueue;

/// The outcome of a command, or a signal that the host sets. Clones share it.
///
/// An event may be [null](Self::null), as a place for a command to put its event. Wait lists skip a
/// null event, and any other use of one is an error.
#[derive(Default)]
pub struct Event {
    /// The place of the task that awaits this handle.
    pub(super) ticket: Option<Box<Ticket>>,
    /// Dropped first: it fails a user event that nobody can set any more.
    pub(super) setter: Option<Arc<Setter>>,
    pub(super) inner: Option<Arc<Inner>>,
}

pub(super) struct Inner {
    pub(super) handle: Handle,
    /// The queue of the command. Unknown for events that other code made.
    pub(super) queue: Option<Arc<RawQueue>>,
    flushed: AtomicBool,
    /// Its number with the watcher, or 0 if it was never watched.
    pub(super) watch_id: AtomicUsize,
    /// Whether the driver was asked to call back.
    pub(super) has_callback: AtomicBool,
    /// The confirmed final status, or `PENDING`.
    pub(super) status: AtomicI32,
    /// The final status in place of the driver's `CL_COMPLETE`, or of any that it has for a user event.
    pub(super) verdict: AtomicI32,
    /// Whether the driver has reported `CL_COMPLETE`.
    pub(super) has_run: AtomicBool,
    /// Present for user events.
    pub(super) gate: Option<Gate>,
}

impl Inner {
    pub(super) fn new(handle: Handle, queue: Option<Arc<RawQueue>>, is_user: bool) -> Arc<Self> {
        Arc::new(Self {
            gate: is_user.then(|| Gate::new(handle.context())),
            handle,
            queue,
            flushed: false.into(),
            watch_id: 0.into(),
            has_callback: false.into(),
            status: PENDING.into(),
            verdict: ffi::CL_COMPLETE.into(),
            has_run: false.into(),
        })
    }

    pub(super) fn flush(&self) -> Result<()> {
        if let Some(queue) = &self.queue
            && !self.flushed.load(Ordering::Acquire)
        {
            queue.flush()?;
            self.flushed.store(true, Ordering::Release);
        }
        Ok(())
    }
}

impl Clone for Event {
    #[inline]
    fn clone(&self) -> Self {
        Self { ticket: None, setter: self.setter.clone(), inner: self.inner.clone() }
    }
}

identity_by_pointer!(Event, as_ptr);

impl Event {
    /// A place for an event.
    #[inline]
    pub const fn null() -> Self {
        Self { ticket: None, setter: None, inner: None }
    }

    /// A handle that does not keep an unset user event from failing.
    pub(super) fn over(inner: Arc<Inner>) -> Self {
        Self { ticket: None, setter: None, inner: Some(inner) }
    }

    /// Such a handle of this event, unless it is null or one that other code made.
    pub(crate) fn onlooker(&self) -> Option<Self> {
        self.inner.clone().filter(|it| it.queue.is_some() || self.setter.is_some()).map(Self::over)
    }

    /// Whether this is only a place for an event.
    #[inline]
    pub fn is_null(&self) -> bool {
        self.inner.is_none()
    }

    /// The opposite of [`is_null`](Self::is_null).
    pub fn is_valid(&self) -> bool {
        !self.is_null()
    }

    /// Takes over the event of a command that was enqueued on `queue`.
    ///
    /// # Safety
    /// `raw` is that event, and the caller owns one reference to it.
    pub(crate) unsafe fn of_command(raw: cl_event, queue: &Arc<RawQueue>) -> Self {
        // SAFETY: an event belongs to its queue's context, and the rest is the caller's promise.
        let handle = unsafe { Handle::adopt(Kind::Event, raw, queue.context()) };
        Self::over(Inner::new(handle, Some(queue.clone()), false))
    }

    /// Shares an event that other code made, by adding a reference.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live event. If it is a command's, that code flushes
    /// the command's queue.
    pub unsafe fn from_raw_copied_ptr(raw: cl_event) -> Result<Self> {
        // SAFETY: the caller promises a live event, and `query` passes valid pointers.
        let (handle, command) = unsafe {
            let handle = Handle::retain(Kind::Event, raw, &context_of(Kind::Event, raw)?)?;
            let command = query::<u32>("clGetEventInfo", "the command", |size, value, size_ret| {
                ffi::clGetEventInfo(raw, ffi::CL_EVENT_COMMAND_TYPE, size, value, size_ret)
            });
            (handle, command?)
        };
        Ok(Self::over(Inner::new(handle, None, command == ffi::CL_COMMAND_USER)))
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

    /// The raw handle, valid while this one lives. It is null for a null event.
    #[inline]
    pub fn as_ptr(&self) -> cl_event {
        self.inner.as_ref().map_or(ptr::null_mut(), |inner| inner.handle.as_ptr())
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

    /// The context that the event belongs to.
    pub fn context(&self) -> Result<Context> {
        Ok(self.live("Event::context")?.handle.context().clone())
    }

    pub(super) fn live(&self, call: &str) -> Result<&Arc<Inner>> {
        let problem = "the event is empty; pass it to a command's `enew` first";
        self.inner.as_ref().ok_or_else(|| Error::invalid(call, problem))
    }

    pub(crate) fn is_in(&self, context: &Context) -> bool {
        self.inner.as_ref().is_some_and(|inner| inner.handle.context() == context)
    }

    pub(crate) fn raw_queue(&self) -> Option<&Arc<RawQueue>> {
        self.inner.as_ref()?.queue.as_ref()
    }

    /// Sends the command to the device, unless that was done through this event before.
    pub(crate) fn flush(&self) -> Result<()> {
        self.inner.as_ref().map_or(Ok(()), |inner| inner.flush())
    }

    /// Makes sure that the command will end with no further call, and never waits for the host.
    pub fn set_going(&self) -> Result<()> {
        let Some(inner) = &self.inner else { return Ok(()) };
        if inner.known_status().is_some() || inner.flushed.load(Ordering::Acquire) {
            return Ok(());
        }
        let context = inner.handle.context();
        if let Some(queue) =
            inner.queue.as_ref().filter(|it| context.flush_blocks() && it.is_held_up())
        {
            let queue = queue.clone();
            inner.flushed.store(true, Ordering::Release);
            context.releases().run(move || drop(queue.flush()));
            return Ok(());
        }
        inner.flush()
    }
}
