//! An event.

use std::fmt;

use crate::Result;
use crate::core::{
    self, ClContextPtr, CommandType, EventInfo, EventInfoResult, EventProfile, ProfilingInfo,
    ProfilingInfoResult,
};
use crate::ffi::cl_event;
use crate::wrapper::{forward, show_fields, wraps_core};

/// The outcome of a command, or a signal that the host sets. Clones share it.
///
/// Await it, block in [`wait`](Self::wait), or give it a closure with
/// [`on_complete`](Self::on_complete). Each gives an error if the command failed.
///
/// ```
/// use ocl_dyn::{Buffer, Context, Event, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<f32>::builder().queue(queue).len(64).build()?;
///
/// let (start, mut filled) = (Event::user(&context)?, Event::empty());
/// buffer.cmd().fill(1.0, None).ewait(&start).enew(&mut filled).enq()?;
/// assert!(!filled.is_complete()?);
/// start.set_complete()?;
/// filled.wait()?;
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Event(core::Event);

wraps_core!(Event(core::Event));

impl Event {
    /// A place for a command's event. Wait lists skip it while it is empty.
    #[inline]
    pub const fn empty() -> Self {
        Self(core::Event::null())
    }

    /// An event that the host sets, with [`set_complete`](core::Event::set_complete) or
    /// [`set_failed`](core::Event::set_failed). `context` is a `&Context` or a `&Queue`.
    ///
    /// Dropping its last handle while it is unset fails it. A command that waits on it is held on
    /// the host until it is set, and does not run if it fails.
    #[track_caller]
    pub fn user<C: ClContextPtr>(context: C) -> Result<Self> {
        Ok(Self(core::Event::user(context)?))
    }

    /// Blocks until the command has ended, and gives what awaiting would. If it failed, the error's
    /// kind is [`CommandFailed`](crate::ErrorKind::CommandFailed).
    ///
    /// [`wait_for`](core::Event::wait_for) is the spelling of `ocl`, with the error of [`core`].
    pub fn wait(&self) -> Result<()> {
        Ok(self.0.wait_for()?)
    }

    /// Whether no command has put its event here.
    pub fn is_empty(&self) -> bool {
        self.0.is_null()
    }

    /// Runs `closure` once the command has ended, with its outcome.
    ///
    /// It runs on the library's callback thread, one closure at a time, and never inside this call.
    /// There it may make any call, blocking ones too, and a panic is contained. This flushes the
    /// command's queue. If it returns an error, the closure does not run.
    ///
    /// ```
    /// # let context = ocl_dyn::Context::builder().build()?;
    /// let event = ocl_dyn::Event::user(&context)?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// event.on_complete(move |outcome| sender.send(outcome).unwrap())?;
    /// event.set_failed(-5)?;
    /// assert!(receiver.recv().unwrap().is_err());
    /// # Ok::<(), ocl_dyn::Error>(())
    /// ```
    pub fn on_complete(&self, closure: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        Ok(self.0.on_complete(|outcome| closure(outcome.map_err(Into::into)))?)
    }

    /// Sets `user_event` once this event has ended: complete, or failed if this one has. The two may
    /// be of different contexts, which a wait list does not allow.
    pub fn register_event_relay(&self, user_event: Self) -> Result<()> {
        Ok(self.0.relay_to(user_event.0)?)
    }

    forward! {
        /// The kind of its command.
        fn command_type(&self) -> CommandType;
    }

    /// Asks the driver one query.
    pub fn info(&self, info: EventInfo) -> Result<EventInfoResult> {
        Ok(self.0.info(info)?)
    }

    /// Asks the driver for one of the command's times. [`profile`](Self::profile) gives them all.
    pub fn profiling_info(&self, info: ProfilingInfo) -> Result<ProfilingInfoResult> {
        Ok(self.0.profiling_info(info)?)
    }

    /// Waits for the command and gives its times. Its queue must have been made with
    /// [`PROFILING_ENABLE`](crate::CommandQueueProperties::PROFILING_ENABLE).
    pub fn profile(&self) -> Result<EventProfile> {
        Ok(self.0.profile()?)
    }

    /// The raw handle, with a reference that the caller must release. Setting a user event becomes
    /// the caller's job too. It is null if the event is empty, or if the driver gives no reference.
    pub fn into_raw(self) -> cl_event {
        self.0.into_raw()
    }

    /// Takes over a reference to an event that other code made. An error releases the reference, and
    /// gives an empty event.
    ///
    /// # Safety
    /// As for [`retain_raw`](Self::retain_raw), and the caller owns a reference.
    pub unsafe fn from_raw(raw: cl_event) -> Self {
        // SAFETY: the caller makes the same promise.
        Self(unsafe { core::Event::from_raw(raw) })
    }

    /// Shares an event that other code made, by adding a reference.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live event. If it is a command's, that code flushes
    /// the command's queue.
    pub unsafe fn retain_raw(raw: cl_event) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Ok(Self(unsafe { core::Event::from_raw_copied_ptr(raw) }?))
    }

    pub(crate) fn as_core_mut(&mut self) -> &mut core::Event {
        &mut self.0
    }

    #[inline(always)]
    pub(crate) fn slice_as_core(events: &[Self]) -> &[core::Event] {
        // SAFETY: this type is a transparent wrapper of that one.
        unsafe { std::slice::from_raw_parts(events.as_ptr().cast(), events.len()) }
    }
}

impl AsRef<core::Event> for Event {
    fn as_ref(&self) -> &core::Event {
        &self.0
    }
}

impl From<&Self> for Event {
    fn from(event: &Self) -> Self {
        event.clone()
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Event", EventInfo::ALL, |it| self.info(it))
    }
}
