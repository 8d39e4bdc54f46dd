//! One allocation, and when it is freed.
//!
//! A driver frees shared memory at once, whatever commands still use it, so the library has to wait
//! for them. It never does that on the thread that drops the memory.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::SvmKind;
use super::api::Api;
use super::spares::Class;
use crate::base::CommandType;
use crate::base::{Error, Result};
use crate::device::handle::Raw;
use crate::device::{Context, DeviceId};
use crate::order::enqueue::{Call, Effect, Label, View, issue};
use crate::order::{CommandQueue, Event, Submission};

const FREE: Label = ("clEnqueueSVMFree", CommandType::SvmFree);
/// How long a drop polls before it leaves the free to the callback thread. An idle queue ends its
/// marker sooner, so most programs never start that thread.
const POLLING: Duration = Duration::from_micros(200);

/// The driver's memory, which is freed on drop.
pub(super) struct Block {
    pub(super) context: Context,
    pub(super) api: Api,
    pub(super) start: Raw,
    /// Whether something else is to free it.
    is_given_up: AtomicBool,
    /// If it has one, a drop keeps it for reuse.
    pub(super) class: Option<Class>,
}

/// A block and the commands on it. It gives the block up after the last of them.
pub(super) struct Tracked {
    pub(super) block: Block,
    pub(super) view: View,
    pub(super) kind: SvmKind,
    pub(super) device: DeviceId,
}

impl Block {
    pub(super) fn new(context: Context, api: Api, start: Raw, class: Option<Class>) -> Self {
        Self { context, api, start, is_given_up: false.into(), class }
    }

    /// Makes it another's job to free it, and tells whether it was ours until now.
    fn give_up(&self) -> bool {
        !self.is_given_up.swap(true, Ordering::AcqRel)
    }

    /// Hands the block to a command that frees it.
    ///
    /// # Safety
    /// It is SVM, nothing uses it again, and the command runs after all that use it now.
    unsafe fn issue_free(&self, call: &mut Call<'_>) -> Result<()> {
        let mut start = self.start.0;
        // SAFETY: the list has one entry, and the rest is the caller's promise.
        let issued =
            unsafe { issue!(call, clEnqueueSVMFree(1, &raw mut start, None, ptr::null_mut())) };
        // With a bad answer the driver has taken the command, and given no event.
        if matches!(issued, Ok(()) | Err(Error::BadAnswer(_))) {
            self.give_up();
        }
        issued
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if !self.give_up() {
            return;
        }
        match self.class {
            // In the context's slot, it must not keep the context.
            Some(class) => class.keep(
                &self.context,
                Self::new(self.context.detached(), self.api, self.start, None),
            ),
            // SAFETY: a block is dropped after its last command. A failure can only leak it.
            None => _ = unsafe { self.api.free(&self.context, self.start.0) },
        }
    }
}

impl Tracked {
    /// The pointer to one of its bytes.
    pub(super) fn at(&self, offset: usize) -> *mut c_void {
        self.block.start.0.wrapping_byte_add(offset)
    }

    /// Enqueues the free after the commands on the memory, which has no handle any more. USM has no
    /// such command, so it gets a marker and is dropped, as does a block that is to be reused.
    pub(super) fn free(self: Arc<Self>, on: Submission<'_>) -> Result<Event> {
        let whole = self.clone();
        // An overwrite needs no zeroing first. It is claimed by no map, since each has a handle.
        on.enqueue(FREE, [self.view.access(Effect::Overwrite)], move |call| match whole.block.api {
            // SAFETY: no command comes after this one, which is ordered like a write.
            Api::Svm if whole.block.class.is_none() => unsafe { whole.block.issue_free(call) },
            _ => whole.block.api.pass(call),
        })
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        if !self.block.give_up() {
            return;
        }
        let pending = || self.view.pending(Effect::Write);
        // After an error nothing will tell when it is safe to free.
        let Ok(mut pending) = pending().or_else(|_| pending()) else { return };
        let Block { context, api, start, class, .. } = &self.block;
        let block = Block::new(context.clone(), *api, *start, *class);
        // Behind a user event of C code a command may fail, and so would a free that waits for it.
        if !pending.is_empty() && !pending.iter().any(Event::may_stall) {
            if matches!(block.api, Api::Svm) && free_in_queue(&block, &pending) {
                return;
            }
            pending = Event::poll_briefly(pending, POLLING);
        }
        let block = Arc::new(block);
        pending.iter().for_each(|event| event.drop_when_ended(block.clone()));
    }
}

/// Leaves SVM to the driver if all that is `pending` is on one queue, which that holds up no further.
fn free_in_queue(block: &Block, pending: &[Event]) -> bool {
    let Some(queue) = pending.first().and_then(Event::raw_queue) else { return false };
    if block.context.mistrusts_enqueued_frees() {
        return false;
    }
    if pending.iter().all(|event| event.raw_queue().is_some_and(|other| other.id() == queue.id())) {
        // Dropping this handle flushes the queue.
        let queue = CommandQueue::over(queue.clone());
        // SAFETY: the last handle is gone, and the command waits for all that use the memory.
        let free = |call: &mut Call<'_>| unsafe { block.issue_free(call) };
        let _ = Submission::on(&queue).after(pending).enqueue_now(FREE, [], free);
    }
    block.is_given_up.load(Ordering::Acquire)
}
