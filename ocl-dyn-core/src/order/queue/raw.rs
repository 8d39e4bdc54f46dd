//! A driver's queue, and what it has done that has no event.
//!
//! Commands on an in-order queue need no event until another queue depends on them. They form an
//! [`Epoch`], which one marker closes when that happens. On an idle out-of-order queue, one command can
//! be an epoch too.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, MutexGuard};

use super::{CommandQueue, polling, unfinished};
use crate::base::error::check;
use crate::base::ffi::{self, cl_command_queue};
use crate::base::lock::{Guard, QUEUE, Ranked};
use crate::base::{CommandQueueProperties, CommandType, Result};
use crate::device::handle::Handle;
use crate::device::{Context, DeviceId};
use crate::order::Event;
use crate::order::failure::{Failure, Moment, Unheard};
use crate::order::reports::Log;

/// A driver's queue. Events and the histories of memory keep it alive after its last public handle.
pub(crate) struct RawQueue {
    handle: Handle,
    device: DeviceId,
    properties: CommandQueueProperties,
    /// Unlike the address, never used again.
    id: u64,
    /// Held while a command is enqueued, and never across a wait.
    tail: Ranked<Tail, QUEUE>,
    /// How many of its commands are held.
    held: AtomicUsize,
    may_stall: AtomicBool,
    failures: Mutex<Unheard>,
    reports: Mutex<Log>,
    companion: OnceLock<CommandQueue>,
}

/// The end of a queue, where the next command goes.
pub(crate) struct Tail {
    /// Memory that carries this stamp can be used with no bookkeeping: the open epoch stands in its
    /// history already, and nothing conflicts. No other queue ever has the same stamp.
    stamp: u64,
    epoch: Weak<Epoch>,
    /// Whether an out-of-order queue has been finished since its last command.
    pub(crate) is_idle: bool,
}

/// A run of commands without events, none of which waits for anything outside its queue.
pub(crate) struct Epoch {
    queue: Arc<RawQueue>,
    marker: OnceLock<Event>,
}

fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl RawQueue {
    pub(super) fn new(
        handle: Handle,
        device: DeviceId,
        properties: CommandQueueProperties,
    ) -> Arc<Self> {
        let tail = Ranked::new(Tail { stamp: unique(), epoch: Weak::new(), is_idle: false });
        let (id, (held, may_stall, failures, reports, companion)) = (unique(), Default::default());
        let queue = Self {
            handle,
            device,
            properties,
            id,
            tail,
            held,
            may_stall,
            failures,
            reports,
            companion,
        };
        let queue = Arc::new(queue);
        unfinished::register(&queue);
        queue
    }

    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> cl_command_queue {
        self.handle.as_ptr()
    }

    #[inline(always)]
    pub(crate) fn context(&self) -> &Context {
        self.handle.context()
    }

    pub(crate) fn device(&self) -> DeviceId {
        self.device
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn is_in_order(&self) -> bool {
        !self.properties.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)
    }

    /// Whether its commands must be [polled](polling) to their end before a wait in the driver.
    pub(crate) fn is_polled(&self) -> bool {
        !self.is_in_order() && self.context().out_of_order_waits_deadlock()
    }

    /// Follows a blocking call that has no event, in case the driver has returned too early.
    pub(crate) fn end_blocking_call(self: &Arc<Self>) -> Result<()> {
        if self.context().finish_skips_flushed() { self.finish() } else { Ok(()) }
    }

    pub(crate) fn is_profiling(&self) -> bool {
        self.properties.contains(CommandQueueProperties::PROFILING_ENABLE)
    }

    #[inline(always)]
    pub(crate) fn lock(&self) -> Guard<'_, Tail, QUEUE> {
        self.tail.lock()
    }

    pub(crate) fn flush(&self) -> Result<()> {
        flush(&self.handle)
    }

    /// Blocks until the commands that the driver has have ended.
    pub(crate) fn finish(self: &Arc<Self>) -> Result<()> {
        if self.context().finish_skips_flushed() {
            self.flush()?;
            self.marker()?.wait_quietly()?;
        }
        finish(&self.handle, self.is_polled())
    }

    /// Like [`finish`](Self::finish), for a caller that holds no lock. An out-of-order queue's epoch then
    /// needs no marker, and its next command no event.
    pub(super) fn finish_with_epoch(self: &Arc<Self>) -> Result<()> {
        if self.is_in_order() || !self.context().fails_as_a_whole() {
            return self.finish();
        }
        let epoch = self.lock().epoch.upgrade();
        self.finish()?;
        let ended = epoch.as_ref().map(|_| Event::ended(self, CommandType::Marker));
        let mut tail = self.lock();
        tail.is_idle = true;
        // No command has joined it meanwhile, since the next one closes it.
        if epoch
            .as_ref()
            .zip(ended.clone())
            .is_some_and(|(epoch, ended)| epoch.marker.set(ended).is_ok())
        {
            tail.epoch = Weak::new();
        }
        drop(tail);
        Ok(())
    }

    #[inline]
    pub(crate) fn holds_commands(&self) -> bool {
        self.held.load(Ordering::SeqCst) != 0
    }

    pub(crate) fn begin_hold(&self) {
        if self.held.fetch_add(1, Ordering::SeqCst) == 0 {
            self.lock().restamp();
        }
    }

    pub(crate) fn end_hold(&self) {
        self.held.fetch_sub(1, Ordering::SeqCst);
    }

    /// Whether the driver may be keeping a command back for a user event that other code made. A
    /// wait for such a queue might never end, so the library makes none that was not asked for.
    #[inline]
    pub(crate) fn may_stall(&self) -> bool {
        self.may_stall.load(Ordering::Acquire)
    }

    pub(crate) fn note_stalling(&self) {
        self.may_stall.store(true, Ordering::Release);
    }

    pub(crate) fn note_failure(&self, failure: Arc<Failure>) {
        self.failures.lock().add(failure, Moment::NOW);
    }

    /// What covers the failures of its cancelled commands that nobody has been told of.
    pub(crate) fn unheard_failure(&self) -> Option<Arc<Failure>> {
        let mut failures = self.failures.lock();
        failures.forget_heard();
        failures.summary(Moment::NOW)
    }

    /// The reports of its checked launches.
    pub(crate) fn reports(&self) -> MutexGuard<'_, Log> {
        self.reports.lock()
    }

    /// A second queue, through which its commands can wait for each other.
    pub(crate) fn companion(&self) -> Result<&Arc<Self>> {
        if let Some(companion) = self.companion.get() {
            return Ok(companion.raw_queue());
        }
        let new = CommandQueue::new(self.context(), self.device, CommandQueueProperties::empty())?;
        Ok(self.companion.get_or_init(|| new).raw_queue())
    }
}

pub(super) fn flush(queue: &Handle) -> Result<()> {
    // SAFETY: the queue is live.
    check("clFlush", unsafe { ffi::clFlush(queue.as_ptr()) })
        .map_err(|error| queue.context().explain(error))
}

fn finish(queue: &Handle, is_polled: bool) -> Result<()> {
    if is_polled && polling::finish(queue).is_ok() {
        return Ok(());
    }
    // SAFETY: the queue is live.
    check("clFinish", unsafe { ffi::clFinish(queue.as_ptr()) })
        .map_err(|error| queue.context().explain(error))
}

impl Drop for RawQueue {
    fn drop(&mut self) {
        // Its pages enqueue their last commands.
        *self.reports.get_mut() = Log::default();
        let must_finish = !self.is_in_order() && self.context().must_finish_before_release();
        unfinished::leave(self.id, &self.handle, !must_finish && !self.may_stall());
        if must_finish {
            let _ = finish(&self.handle, self.is_polled());
            self.handle.release_later();
        }
    }
}

impl Tail {
    #[inline(always)]
    pub(crate) fn stamp(&self) -> u64 {
        self.stamp
    }

    /// Sends the next use of all memory through the bookkeeping again.
    pub(crate) fn restamp(&mut self) {
        self.stamp = unique();
    }

    /// The epoch of the commands since the last marker. `queue` is the one whose lock this is.
    pub(crate) fn open_epoch(&mut self, queue: &Arc<RawQueue>) -> Arc<Epoch> {
        self.epoch.upgrade().unwrap_or_else(|| {
            let epoch = Arc::new(Epoch { queue: queue.clone(), marker: OnceLock::new() });
            self.epoch = Arc::downgrade(&epoch);
            epoch
        })
    }

    /// Puts a marker after the open epoch, if any memory remembers it.
    pub(crate) fn close_epoch(&mut self) -> Result<()> {
        self.epoch.upgrade().map_or(Ok(()), |epoch| self.close(&epoch).map(drop))
    }

    fn close<'a>(&mut self, epoch: &'a Epoch) -> Result<&'a Event> {
        if let Some(marker) = epoch.marker() {
            return Ok(marker);
        }
        let marker = epoch.queue.marker()?;
        self.epoch = Weak::new();
        self.restamp();
        Ok(epoch.marker.get_or_init(|| marker))
    }
}

impl Epoch {
    pub(crate) fn raw_queue(&self) -> &Arc<RawQueue> {
        &self.queue
    }

    /// The marker after its commands, or `None` while it is open.
    pub(crate) fn marker(&self) -> Option<&Event> {
        self.marker.get()
    }

    /// The marker after its commands, enqueued now if need be. This takes the queue's lock.
    pub(crate) fn close(&self) -> Result<&Event> {
        self.marker().map_or_else(|| self.queue.lock().close(self), Ok)
    }
}
