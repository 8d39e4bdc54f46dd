//! The handle of a queue.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use super::RawQueue;
use crate::base::CommandType;
use crate::base::ffi::{self, cl_command_queue};
use crate::base::{CommandQueueProperties, Error, Result};
use crate::device::context::slots::Slots;
use crate::device::handle::{Handle, Kind, context_of, identity_by_pointer};
use crate::device::info::query;
use crate::device::{Context, DeviceId};
use crate::order::enqueue::{Command, Mode};
use crate::order::{Submission, held};

/// A queue of commands for one device. Clones share it.
///
/// Dropping the last clone flushes the queue, so its commands still run.
#[derive(Clone)]
pub struct CommandQueue(Arc<Owner>);

struct Owner {
    queue: Arc<RawQueue>,
    ordered: bool,
    slots: Slots,
}

identity_by_pointer!(CommandQueue, raw);

impl CommandQueue {
    pub(crate) fn over(queue: Arc<RawQueue>) -> Self {
        Self(Arc::new(Owner { queue, ordered: true, slots: Slots::default() }))
    }

    /// Shares a queue that other code made, by adding a reference.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live queue. See [`as_ptr`](Self::as_ptr) for the
    /// commands that other code enqueues.
    pub unsafe fn from_raw_copied_ptr(raw: cl_command_queue) -> Result<Self> {
        const CALL: &str = "clGetCommandQueueInfo";
        // SAFETY: the caller promises a live queue, which keeps its context and device alive, and
        // `query` passes valid pointers.
        let (handle, device, properties) = unsafe {
            let context = context_of(Kind::Queue, raw)?;
            let ask = |name| {
                move |size, value, size_ret| {
                    ffi::clGetCommandQueueInfo(raw, name, size, value, size_ret)
                }
            };
            let device: DeviceId = query(CALL, "the device", ask(ffi::CL_QUEUE_DEVICE))?;
            let properties: CommandQueueProperties =
                query(CALL, "the properties", ask(ffi::CL_QUEUE_PROPERTIES))?;
            (Handle::retain(Kind::Queue, raw, &context)?, device, properties)
        };
        if properties.contains(CommandQueueProperties::ON_DEVICE) {
            return Err(Error::invalid(CALL, "the host cannot enqueue on an on-device queue"));
        }
        let queue = RawQueue::new(handle, device, properties);
        queue.note_stalling();
        queue.context().note_exposure();
        Ok(Self::over(queue))
    }

    /// Takes over a reference to a queue that other code made. On an error the reference is still
    /// the caller's.
    ///
    /// # Safety
    /// As for [`from_raw_copied_ptr`](Self::from_raw_copied_ptr), and the caller owns a reference.
    pub unsafe fn from_raw_create_ptr(raw: cl_command_queue) -> Result<Self> {
        // SAFETY: the caller promises a live queue, whose reference we give up once ours is added.
        unsafe {
            let queue = Self::from_raw_copied_ptr(raw)?;
            ffi::clReleaseCommandQueue(raw);
            Ok(queue)
        }
    }

    /// The raw handle, valid while this one lives.
    ///
    /// Commands that are enqueued through it are not tracked. On an in-order queue they keep their
    /// place among the commands that the driver has, but do not wait for held ones. Finish them
    /// before other queues use their memory.
    ///
    /// So that those commands need not wait for them, the context's async transfers are not
    /// [staged](crate::Staging) from now on. This waits for those that hold up the queue.
    pub fn as_ptr(&self) -> cl_command_queue {
        let queue = self.raw_queue();
        queue.context().note_exposure();
        if queue.holds_commands() {
            held::wait_for_detours(Some(queue.context()), || queue.holds_commands());
        }
        self.raw()
    }

    /// The raw handle, for the library's own calls.
    #[inline]
    pub(crate) fn raw(&self) -> cl_command_queue {
        self.raw_queue().as_ptr()
    }

    /// A handle of the same queue whose commands are not ordered by the memory that they use: they
    /// wait only for their wait lists, and nothing waits for them.
    ///
    /// # Safety
    /// The caller orders each such command with every other that uses the same memory, unless both
    /// only read. No such command is enqueued or pending while its memory is mapped, or when its
    /// shared virtual memory or pooled buffer is dropped.
    pub unsafe fn without_ordering(&self) -> Self {
        Self(Arc::new(Owner {
            queue: self.raw_queue().clone(),
            ordered: false,
            slots: Slots::default(),
        }))
    }

    /// The one value of type `T` of this handle and its clones, made on first use and dropped with the
    /// last of them. A library can keep its scratch memory there.
    ///
    /// A value that holds the queue is never dropped. `T::default` must not ask for a slot.
    pub fn slot<T: Any + Default + Send + Sync>(&self) -> &T {
        self.0.slots.get()
    }

    /// The queue's context.
    pub fn context(&self) -> Result<Context> {
        Ok(self.raw_queue().context().clone())
    }

    /// The queue's context, borrowed.
    #[inline]
    pub fn as_context(&self) -> &Context {
        self.raw_queue().context()
    }

    /// The raw handle of the queue's context, valid while this one lives.
    pub fn context_ptr(&self) -> Result<ffi::cl_context> {
        Ok(self.as_context().as_ptr())
    }

    /// The queue's device.
    pub fn device(&self) -> Result<DeviceId> {
        Ok(self.device_id())
    }

    /// The queue's device. This makes no driver call.
    pub fn device_id(&self) -> DeviceId {
        self.raw_queue().device()
    }

    /// Sends the commands enqueued so far to the device. Held ones are sent when they are released.
    pub fn flush(&self) -> Result<()> {
        self.raw_queue().flush()
    }

    /// Blocks until the commands enqueued so far have ended, held ones too. If one of them was
    /// cancelled or has faulted, and nobody has been told, that is the error.
    pub fn finish(&self) -> Result<()> {
        const CALL: &str = "clFinish";
        let queue = self.raw_queue();
        if queue.holds_commands() {
            let mode = Mode::Marker { is_barrier: false, has_list: false };
            let label = (CALL, CommandType::Marker);
            held::wait_for_turn(&Command::new(Submission::on(self), label, &[], mode))?;
        }
        let suspects = queue.suspects();
        suspects.request()?;
        queue.finish_with_epoch()?;
        suspects.wait()?;
        queue.unheard_failure().map_or(Ok(()), |failure| Err(failure.report(CALL)))
    }

    /// The queue on which the library does its own work for `device`. Nothing holds it up.
    pub(crate) fn of_library(context: &Context, device: DeviceId) -> Result<Self> {
        #[derive(Default)]
        struct Queues(Mutex<Vec<CommandQueue>>);

        let mut queues = context.slot::<Queues>().0.lock();
        if let Some(queue) = queues.iter().find(|queue| queue.device_id() == device) {
            return Ok(queue.clone());
        }
        let queue = Self::new(&context.detached(), device, CommandQueueProperties::empty())?;
        queues.push(queue.clone());
        Ok(queue)
    }

    #[inline(always)]
    pub(crate) fn raw_queue(&self) -> &Arc<RawQueue> {
        &self.0.queue
    }

    pub(crate) fn is_ordered(&self) -> bool {
        self.0.ordered
    }
}

// SAFETY: a queue keeps its context alive.
unsafe impl crate::device::ClContextPtr for &CommandQueue {
    fn as_ptr(&self) -> ffi::cl_context {
        self.raw_queue().context().as_ptr()
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        // Releasing a queue flushes it, but events and memory may keep this one for long.
        let _ = self.queue.flush();
    }
}
