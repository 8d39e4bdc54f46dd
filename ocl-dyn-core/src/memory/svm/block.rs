//! One allocation, and when it is freed.
//!
//! A driver frees shared memory at once, whatever commands still use it, so the library has to wait
//! for them. It never does that on the thread that drops the memory.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

use super::SvmKind;
use super::api::Api;
use crate::base::{Error, Result};
use crate::device::handle::Raw;
use crate::device::{Context, DeviceId};
use crate::order::enqueue::{Call, Effect, View, issue};
use crate::order::{CommandQueue, Event, Submission};

const FREE: &str = "clEnqueueSVMFree";
/// How long a drop polls before it leaves the free to the callback thread. An idle queue ends its
/// marker sooner, so most programs never start that thread.
const GRACE: Duration = Duration::from_micros(200);

/// The driver's memory, which is freed on drop.
pub(super) struct Block {
    pub(super) context: Context,
    pub(super) api: Api,
    /// Null once something else is to free it.
    pub(super) start: Raw,
}

/// A block and the commands on it. It gives the block up after the last of them.
pub(super) struct Tracked {
    pub(super) block: Block,
    pub(super) view: View,
    pub(super) kind: SvmKind,
    pub(super) device: DeviceId,
}

impl Block {
    fn take(&mut self) -> Self {
        let start = mem::replace(&mut self.start, Raw(ptr::null_mut()));
        Self { context: self.context.clone(), api: self.api, start }
    }

    /// Hands the block to a command that frees it.
    ///
    /// # Safety
    /// It is SVM, nothing uses it again, and the command runs after all that use it now.
    unsafe fn issue_free(start: &mut Raw, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: the list has one entry, and the rest is the caller's promise.
        let issued =
            unsafe { issue!(call, clEnqueueSVMFree(1, &raw mut start.0, None, ptr::null_mut())) };
        // With a bad answer the driver has taken the command, and given no event.
        if matches!(issued, Ok(()) | Err(Error::BadAnswer(_))) {
            start.0 = ptr::null_mut();
        }
        issued
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let (context, api, start) = (self.context.clone(), self.api, self.start);
        if !start.0.is_null() {
            self.context.releases().run(move || {
                let start = start;
                // SAFETY: a block is dropped after its last command. A failure can only leak it.
                let _ = unsafe { api.free(&context, start.0) };
            });
        }
    }
}

impl Tracked {
    /// Enqueues the free after the commands on the memory. USM has no such command, so it gets a
    /// marker and is dropped.
    pub(super) fn free(mut self, on: Submission<'_>) -> Result<Event> {
        let Self { block, view, .. } = &mut self;
        // An overwrite needs no zeroing first. It is claimed by no map, since each holds `self`.
        on.enqueue(FREE, [view.access(Effect::Overwrite)], |call| match block.api {
            // SAFETY: this is the only handle, and the command is ordered like a write.
            Api::Svm => unsafe { Block::issue_free(&mut block.start, call) },
            Api::Usm(_) => block.api.pass(call),
        })
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        let mut block = self.block.take();
        if block.start.0.is_null() {
            return;
        }
        let pending = || self.view.pending(Effect::Write);
        let Ok(pending) = pending().or_else(|_| pending()) else {
            // Nothing will tell when it is safe to free.
            block.start.0 = ptr::null_mut();
            return;
        };
        // Behind a user event a command may fail, and so would a free that waits for it.
        if !pending.is_empty() && !block.context.releases().is_gated() {
            if matches!(block.api, Api::Svm) && free_in_queue(&mut block, &pending) {
                return;
            }
            let start = Instant::now();
            let is_running = |event: &Event| matches!(event.is_complete(), Ok(false));
            while pending.iter().any(is_running) && start.elapsed() < GRACE {
                thread::yield_now();
            }
        }
        let block = Arc::new(block);
        pending.iter().for_each(|event| event.drop_when_ended(block.clone()));
    }
}

/// Leaves SVM to the driver if all that is `pending` is on one queue, which that holds up no further.
fn free_in_queue(block: &mut Block, pending: &[Event]) -> bool {
    let Some(queue) = pending.first().and_then(Event::raw_queue) else { return false };
    if block.context.mistrusts_enqueued_frees() {
        return false;
    }
    if pending.iter().all(|event| event.raw_queue().is_some_and(|other| other.id() == queue.id())) {
        // Dropping this handle flushes the queue.
        let queue = CommandQueue::over(queue.clone());
        // SAFETY: the last handle is gone, and the command waits for all that use the memory.
        let free = |call: &mut Call<'_>| unsafe { Block::issue_free(&mut block.start, call) };
        let _ = Submission::on(&queue).after(pending).enqueue(FREE, [], free);
    }
    block.start.0.is_null()
}
