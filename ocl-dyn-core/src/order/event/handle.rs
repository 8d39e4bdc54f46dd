//! The handle of an event.

use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::host::Host;
use super::outcome::PENDING;
use super::user::Setter;
use super::watcher::Ticket;
use crate::base::ffi::cl_event;
use crate::base::{Error, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, identity_by_pointer};
use crate::order::failure::Failure;
use crate::order::queue::RawQueue;
use crate::order::reports::Suspects;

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
    pub(super) source: Source,
    /// The queue of the command. Unknown for events that other code made.
    pub(super) queue: Option<Arc<RawQueue>>,
    pub(super) is_user: bool,
    /// Whether a call is setting this user event, or has.
    pub(super) is_set: AtomicBool,
    /// Whether its command is sure to reach the device with no further flush.
    pub(super) flushed: AtomicBool,
    /// How many commands in a row, each waiting on the one before, lead up to its command.
    chain: AtomicU32,
    /// Its number with the watcher, or 0 if it was never watched.
    pub(super) watch_id: AtomicUsize,
    /// Whether the driver was asked to call back.
    pub(super) has_callback: AtomicBool,
    /// The confirmed final status, or `PENDING`.
    pub(super) status: AtomicI32,
    /// If this is set while the event is pending, it fails however its command ends.
    pub(super) failure: OnceLock<Arc<Failure>>,
    /// The checked launches that its command depends on, and that may have faulted.
    pub(super) suspects: OnceLock<Suspects>,
}

pub(super) enum Source {
    Driver(Handle),
    Host(Box<Host>),
}

impl Inner {
    pub(super) fn new(source: Source, queue: Option<Arc<RawQueue>>, is_user: bool) -> Arc<Self> {
        Arc::new(Self {
            source,
            queue,
            is_user,
            is_set: false.into(),
            flushed: false.into(),
            chain: 0.into(),
            watch_id: 0.into(),
            has_callback: false.into(),
            status: PENDING.into(),
            failure: OnceLock::new(),
            suspects: OnceLock::new(),
        })
    }

    pub(super) fn context(&self) -> &Context {
        match &self.source {
            Source::Driver(handle) => handle.context(),
            Source::Host(host) => &host.context,
        }
    }

    /// The driver's event of its command, once there is one.
    pub(super) fn handle(&self) -> Option<&Handle> {
        match &self.source {
            Source::Driver(handle) => Some(handle),
            Source::Host(host) => host.command()?.handle(),
        }
    }

    /// Sends the command to the device, unless that was done through this event before.
    pub(super) fn flush(&self) -> Result<()> {
        if let Some(queue) = &self.queue
            && self.handle().is_some()
            && !self.flushed.load(Ordering::Acquire)
        {
            queue.flush()?;
            self.flushed.store(true, Ordering::Release);
        }
        Ok(())
    }
}

impl Event {
    /// A place for an event.
    #[inline]
    pub const fn null() -> Self {
        Self { ticket: None, setter: None, inner: None }
    }

    pub(super) fn over(inner: Arc<Inner>) -> Self {
        Self { ticket: None, setter: None, inner: Some(inner) }
    }

    /// A handle of this event that does not keep an unset user event from failing.
    pub(crate) fn observer(&self) -> Self {
        self.inner.clone().map(Self::over).unwrap_or_default()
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
        Self::over(Inner::new(Source::Driver(handle), Some(queue.clone()), false))
    }

    /// The driver's event `handle`, whose queue this does not know or keep.
    pub(super) fn without_queue(handle: Handle, is_user: bool) -> Self {
        Self::over(Inner::new(Source::Driver(handle), None, is_user))
    }

    /// The same for a command whose queue the caller flushes before any wait.
    pub(crate) fn flushed_by_caller(handle: Handle) -> Self {
        let inner = Inner::new(Source::Driver(handle), None, false);
        inner.flushed.store(true, Ordering::Release);
        Self::over(inner)
    }

    /// The context that the event belongs to.
    pub fn context(&self) -> Result<Context> {
        Ok(self.live("Event::context")?.context().clone())
    }

    pub(super) fn live(&self, call: &str) -> Result<&Arc<Inner>> {
        let problem = "the event is empty; pass it to a command's `enew` first";
        self.inner.as_ref().ok_or_else(|| Error::invalid(call, problem))
    }

    pub(crate) fn is_in(&self, context: &Context) -> bool {
        self.inner.as_ref().is_some_and(|inner| inner.context() == context)
    }

    pub(crate) fn raw_queue(&self) -> Option<&Arc<RawQueue>> {
        self.inner.as_ref()?.queue.as_ref()
    }

    /// The driver's event of its command, or null if there is none.
    pub(crate) fn raw(&self) -> cl_event {
        self.inner.as_ref().and_then(|inner| inner.handle()).map_or(ptr::null_mut(), Handle::as_ptr)
    }

    /// Whether the driver may be keeping it back for a user event that other code made.
    pub(crate) fn may_stall(&self) -> bool {
        self.inner.as_ref().is_some_and(|inner| match &inner.queue {
            Some(queue) => queue.may_stall(),
            None => inner.is_user,
        })
    }

    /// How many commands in a row, each waiting on the one before, lead up to its command.
    pub(crate) fn chain(&self) -> u32 {
        let inner = self.host().map_or(self.inner.as_ref(), Host::command);
        inner.map_or(0, |inner| inner.chain.load(Ordering::Relaxed))
    }

    pub(crate) fn set_chain(&self, commands: u32) {
        self.inner.iter().for_each(|inner| inner.chain.store(commands, Ordering::Relaxed));
    }

    /// Makes sure that the command will end with no further call, by flushing its queue once. A held
    /// command is flushed when it is submitted.
    pub fn set_going(&self) -> Result<()> {
        let pending = self.inner.as_ref().filter(|inner| inner.known_status().is_none());
        pending.map_or(Ok(()), |inner| inner.flush())
    }

    /// What equal handles share. It never changes.
    fn identity(&self) -> *const () {
        match self.inner.as_deref() {
            Some(Inner { source: Source::Driver(handle), .. }) => handle.as_ptr().cast(),
            other => other.map_or(ptr::null(), |inner| ptr::from_ref(inner).cast()),
        }
    }
}

impl Clone for Event {
    #[inline]
    fn clone(&self) -> Self {
        Self { ticket: None, setter: self.setter.clone(), inner: self.inner.clone() }
    }
}

identity_by_pointer!(Event, identity);
