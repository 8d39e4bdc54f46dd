//! Choosing whether a transfer is staged, and fitting a staged one among the other commands.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use parking_lot::Mutex;

use super::Staging;
use super::pinned::is_pinned;
use super::ring::{FEWEST_RING_BYTES, MOST_RING_BYTES, Ring};
use super::settings::{FEWEST_BYTES, When};
use super::trial::{Records, Way, direct_share};
use crate::base::CommandType;
use crate::base::{MemFlags, Result};
use crate::device::{Context, DeviceId};
use crate::memory::Mem;
use crate::memory::buffer::{Direction, Stage, Transfer};
use crate::order::enqueue::{Call, ExclusiveClaim};
use crate::order::{Event, Submission};

/// From here on, the gain outweighs waking the threads.
const WORTH_BYTES: usize = 16 << 20;
const WORTH_THREADS: usize = 4;
const WORTH_RING_BYTES: usize = 4 << 20;
/// Pinning is slow, so a ring is made only once this many times its size would have passed through.
const PAYBACK: usize = 8;

/// Whether any context may want more than [`When::Faster`], or has a bad variable to report.
static UNUSUAL: LazyLock<AtomicBool> =
    LazyLock::new(|| Staging::from_env().map_or(true, |it| it.when == When::Always).into());

/// Spares most transfers the search for their route.
#[inline]
fn is_candidate(bytes: usize) -> bool {
    bytes >= WORTH_BYTES || (bytes >= FEWEST_BYTES && UNUSUAL.load(Ordering::Relaxed))
}

/// A context's staging.
#[derive(Default)]
struct Stager {
    /// Made on first use, from the environment.
    plan: Mutex<Option<Plan>>,
    staged_bytes: AtomicU64,
}

struct Plan {
    settings: Staging,
    routes: HashMap<DeviceId, Arc<Route>>,
}

/// The way to one device.
struct Route {
    settings: Staging,
    discrete: bool,
    /// The bytes that could have been staged since there last was a ring, or an attempt at one.
    missed: Mutex<usize>,
    records: Mutex<Records>,
    /// Locked after a transfer's claim and for its whole length. They would share the bus anyway.
    ring: Mutex<Option<Ring>>,
}

impl Context {
    /// Sets when and how blocking reads and writes of buffers are staged, whatever the environment
    /// says. The pinned memory and the threads so far are freed, once running transfers have ended.
    pub fn set_staging(&self, settings: Staging) {
        UNUSUAL.fetch_or(settings.when == When::Always, Ordering::Relaxed);
        let plan = Plan { settings, routes: HashMap::new() };
        let _old = self.slot::<Stager>().plan.lock().replace(plan);
    }

    /// How many bytes have been [staged](Staging) so far.
    pub fn staged_bytes(&self) -> u64 {
        self.slot::<Stager>().staged_bytes.load(Ordering::Relaxed)
    }
}

impl Stager {
    fn route(&self, device: DeviceId) -> Result<Arc<Route>> {
        let mut plan = self.plan.lock();
        let Plan { settings, routes } = match &mut *plan {
            Some(plan) => plan,
            none => none.insert(Plan { settings: Staging::from_env()?, routes: HashMap::new() }),
        };
        Ok(routes.entry(device).or_insert_with(|| Route::new(*settings, device)).clone())
    }
}

impl Route {
    fn new(settings: Staging, device: DeviceId) -> Arc<Self> {
        let discrete = matches!(device.host_unified_memory(), Ok(false));
        let (missed, records, ring) = Default::default();
        Arc::new(Self { settings, discrete, missed, records, ring })
    }

    fn choose(&self, transfer: &Transfer<'_>) -> Way {
        let (Staging { when, threads, pinned_bytes }, len) = (self.settings, transfer.bytes.len());
        let in_host_memory = MemFlags::USE_HOST_PTR | MemFlags::ALLOC_HOST_PTR;
        let suits = match when {
            When::Never => false,
            When::Always => threads > 0 && pinned_bytes >= FEWEST_RING_BYTES,
            When::Faster => {
                self.discrete
                    && len >= WORTH_BYTES
                    && threads >= WORTH_THREADS
                    && pinned_bytes >= WORTH_RING_BYTES
                    && !transfer.mem.mem_flags().intersects(in_host_memory)
            }
        };
        if !suits || is_pinned(transfer.host) {
            return Way::Direct;
        }
        if when == When::Always {
            return Way::Staged;
        }
        let mut missed = self.missed.lock();
        *missed = missed.saturating_add(len);
        if *missed / PAYBACK < self.ring_bytes() {
            return Way::Direct;
        }
        self.records.lock().of(transfer.direction, len).next()
    }

    fn ring_bytes(&self) -> usize {
        self.settings.pinned_bytes.min(MOST_RING_BYTES)
    }

    /// # Safety
    /// As for [`Ring::carry`].
    unsafe fn carry(&self, ring: &mut Ring, transfer: &Transfer<'_>, way: Way) -> Result<usize> {
        let (len, start) = (transfer.bytes.len(), Instant::now());
        let direct = if way == Way::Trial { direct_share(len) } else { 0 };
        if direct != 0 {
            let mut call = Call::new(ring.queue().raw_queue(), &[], false).blocking();
            // SAFETY: the call blocks until the driver is done with the host's memory.
            call.run(&mut |call| unsafe { transfer.part(0..direct).issue(call) })?;
            ring.queue().finish()?;
        }
        let middle = Instant::now();
        // SAFETY: the caller's promise.
        unsafe { ring.carry(&transfer.part(direct..len)) }?;
        if direct != 0 {
            let staged = (len - direct, middle.elapsed());
            self.records.lock().of(transfer.direction, len).judge((direct, middle - start), staged);
        }
        Ok(len - direct)
    }
}

impl Stage for Transfer<'_> {
    #[inline]
    unsafe fn stage(&self, on: Submission<'_>) -> Result<Option<Event>> {
        // SAFETY: the caller's promise.
        if is_candidate(self.bytes.len()) { unsafe { self.stage_large(on) } } else { Ok(None) }
    }
}

impl Transfer<'_> {
    /// # Safety
    /// As for [`stage`](Self::stage).
    unsafe fn stage_large(&self, on: Submission<'_>) -> Result<Option<Event>> {
        let (context, queue) = (on.context(), on.queue());
        // Only a single command has times of its own, keeps its place behind a user event of C code,
        // or waits for no more than its wait list.
        if (on.wants_event() && queue.raw_queue().is_profiling())
            || queue.raw_queue().may_stall()
            || !queue.is_ordered()
            || context != self.mem.context()
        {
            return Ok(None);
        }
        let stage = context.slot::<Stager>();
        let route = stage.route(queue.device_id())?;
        let way = route.choose(self);
        if way == Way::Direct {
            return Ok(None);
        }

        // A blocking call has no place among the commands that other threads enqueue meanwhile.
        drop(on.wait_for_turn(self.label(), self.access())?);
        if self.mem.view().is_spoiled() {
            return Ok(None);
        }
        self.mem.view().suspects().request()?;
        let earlier = self.mem.view().pending(self.access().effect())?;
        earlier.iter().try_for_each(Event::set_going)?;
        let event = self.take_turn(on)?;
        earlier.iter().try_for_each(Event::wait_for)?;
        let claim = ExclusiveClaim::new(self.label().0, self.access())?;
        if self.direction == Direction::Read {
            self.mem.view().suspects().confirm(self.label().0)?;
        }

        // The ring is put back only after a success.
        let mut place = route.ring.lock();
        let (device, threads) = (queue.device_id(), route.settings.threads);
        let new = || Ring::new(&context.detached(), device, route.ring_bytes(), threads);
        let Ok(mut ring) = place.take().map_or_else(new, Ok) else {
            *route.missed.lock() = 0;
            return Ok(None);
        };
        // SAFETY: the caller's promise, and the ring is dropped after an error or a panic.
        let staged = unsafe { route.carry(&mut ring, self, way) }.inspect_err(|_| {
            // Chunks must not reach the buffer after later commands.
            let _ = ring.queue().finish();
        })?;
        *place = Some(ring);
        claim.fulfil();
        stage.staged_bytes.fetch_add(staged as u64, Ordering::Relaxed);
        Ok(Some(if on.wants_event() { event } else { Event::null() }))
    }

    /// Waits until the queue would have begun this transfer, and gives an event to stand for it.
    fn take_turn(&self, on: Submission<'_>) -> Result<Event> {
        let event = if on.wants_event() || !on.queue().raw_queue().is_in_order() {
            // One byte in the same direction has the right type, and waits for the right commands.
            let mem = &Mem::from_slice(on.context(), MemFlags::READ_WRITE, &[0u8])?;
            let mut byte = 0;
            let stand_in = Transfer { mem, bytes: 0..1, host: &raw mut byte, ..*self };
            // SAFETY: the byte outlives the call.
            unsafe { stand_in.run_directly(on.with_event(true)) }?
        } else {
            on.with_event(true)
                .enqueue(("a marker", CommandType::Marker), [], |call| call.marker())?
        };
        event.wait_for().map(|()| event)
    }
}
