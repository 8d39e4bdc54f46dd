//! A queue.

use std::fmt;

use crate::core::{
    self, ClWaitListPtr, CommandQueue, CommandQueueInfo, CommandQueueInfoResult, Submission,
};

use crate::ffi::{cl_command_queue, cl_context};
use crate::wrapper::{forward, show_fields, wraps_core};
use crate::{CommandQueueProperties, Context, Device, Event, Result};

/// A queue of commands for one device. Clones share it.
///
/// A command sees the effects of every earlier command on the same memory, on whichever queue that
/// was, so events are needed only to learn outcomes and times. Dropping a queue loses no work.
///
/// ```
/// use ocl_dyn::{Buffer, Context, Queue};
///
/// let context = Context::builder().build()?;
/// let device = context.devices()[0];
/// let (first, second) = (Queue::new(&context, device, None)?, Queue::new(&context, device, None)?);
/// let buffer = Buffer::<i32>::builder().context(&context).len(3).build()?;
///
/// let mut values = vec![0; 3];
/// buffer.cmd().queue(&first).fill(7, None).enq()?;
/// buffer.read(&mut values).queue(&second).enq()?;
/// assert_eq!(values, [7, 7, 7]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Queue(CommandQueue);

wraps_core!(Queue(CommandQueue));

impl Queue {
    /// A queue for one of the devices of `context`: in order and without profiling, unless
    /// `properties` say otherwise.
    pub fn new(
        context: &Context,
        device: Device,
        properties: Option<CommandQueueProperties>,
    ) -> Result<Self> {
        Ok(Self(CommandQueue::new(context, device.into(), properties.unwrap_or_default())?))
    }

    /// Shares a queue that other code made, by adding a reference.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live queue of the library that this crate uses.
    pub unsafe fn retain_raw(raw: cl_command_queue) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Ok(Self(unsafe { CommandQueue::from_raw_copied_ptr(raw) }?))
    }

    /// The raw handle, valid while this one lives.
    ///
    /// Commands that are enqueued through it are not tracked. On an in-order queue they keep their
    /// place among the commands that the driver has, but do not wait for held ones. Finish them
    /// before other queues use their memory. On an in-order queue they must not wait on the event of
    /// one of its held commands, which would come after them.
    pub fn as_ptr(&self) -> cl_command_queue {
        self.0.as_ptr()
    }

    /// A handle of the same queue whose commands wait only for their wait lists. On an out-of-order
    /// queue, or with memory that several queues use, that saves an event for each command.
    ///
    /// # Safety
    /// The caller orders each such command with every other that uses the same memory, unless both
    /// only read. No such command is enqueued or pending while its memory is mapped, or when its
    /// shared virtual memory or pooled buffer is dropped.
    pub unsafe fn without_ordering(&self) -> Self {
        // SAFETY: the caller makes the same promise.
        Self(unsafe { self.0.without_ordering() })
    }

    /// Sends the commands enqueued so far to the device.
    pub fn flush(&self) -> Result<()> {
        Ok(self.0.flush()?)
    }

    /// Blocks until the commands enqueued so far have ended, held ones too. If one of them was
    /// cancelled and nobody has been told, that is the error.
    pub fn finish(&self) -> Result<()> {
        Ok(self.0.finish()?)
    }

    /// An event that ends when `events` have; with none, when all earlier commands of the queue have.
    /// It then reports a cancelled command as [`finish`](Self::finish) does.
    pub fn enqueue_marker<W: ClWaitListPtr>(&self, events: Option<W>) -> Result<Event> {
        Ok(Submission::on(self).after(&gather(&events)).marker()?.into())
    }

    /// Like [`enqueue_marker`](Self::enqueue_marker), and no later command of the queue starts
    /// before that event has ended.
    pub fn enqueue_barrier<W: ClWaitListPtr>(&self, events: Option<W>) -> Result<Event> {
        Ok(Submission::on(self).after(&gather(&events)).barrier()?.into())
    }

    /// Enqueues `body` as a command that waits for `events`, on a device with native kernels. It gets
    /// the address of each of `buffers`, and counts as writing them. A panic in it is contained. If
    /// the driver takes the command and never runs it, `body` is leaked.
    ///
    /// # Safety
    /// `body` runs on a thread of the driver, perhaps inside this call, so it makes no OpenCL call
    /// and drops nothing that does. It stays inside the buffers.
    pub unsafe fn enqueue_native_kernel<W: ClWaitListPtr>(
        &self,
        buffers: &[&core::Mem],
        events: Option<W>,
        body: impl FnOnce(&[*mut std::ffi::c_void]) + Send + 'static,
    ) -> Result<Event> {
        let events = gather(&events);
        let on = Submission::on(self).after(&events).with_event(true);
        // SAFETY: the caller makes the same promise.
        Ok(unsafe { on.native_kernel(buffers, body) }?.into())
    }

    /// The queue's context.
    pub fn context(&self) -> Context {
        self.0.as_context().clone().into()
    }

    /// The queue's device.
    pub fn device(&self) -> Device {
        self.0.device_id().into()
    }

    forward! {
        /// Whether it is out of order, and whether it profiles.
        fn properties(&self) -> CommandQueueProperties;
    }

    /// Asks the driver one query.
    pub fn info(&self, info: CommandQueueInfo) -> core::Result<CommandQueueInfoResult> {
        self.0.info(info)
    }
}

fn gather(events: &impl ClWaitListPtr) -> Vec<core::Event> {
    let mut list = Vec::new();
    events.for_each_event(&mut |event| list.push(event.clone()));
    list
}

impl AsRef<CommandQueue> for Queue {
    #[inline]
    fn as_ref(&self) -> &CommandQueue {
        &self.0
    }
}

// SAFETY: a queue keeps its context alive.
unsafe impl core::ClContextPtr for &Queue {
    fn as_ptr(&self) -> cl_context {
        self.0.as_context().as_ptr()
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Queue", CommandQueueInfo::ALL, |it| Ok(self.info(it)?))
    }
}
