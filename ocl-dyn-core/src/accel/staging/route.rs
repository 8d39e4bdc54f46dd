//! Choosing whether a transfer is staged, and keeping the means for that.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;

use super::Staging;
use super::copy_threads::CopyThreads;
use super::pinned::is_pinned;
use super::ring::{FEWEST_RING_BYTES, MOST_RING_BYTES, Ring};
use super::settings::{FEWEST_BYTES, When};
use super::trial::{Records, Way};
use super::turn::{Carrier, earlier};
use super::workers::Workers;
use crate::base::Result;
use crate::device::{Context, DeviceId};
use crate::memory::transfer::{Issue, Part, Rows, Stage, Transfer};
use crate::order::enqueue::{Call, Command, Mode};
use crate::order::held::{self, Due};
use crate::order::{CommandQueue, Event, Submission};

/// From here on, the gain outweighs waking the threads.
const WORTH_BYTES: usize = 4 << 20;
const WORTH_THREADS: usize = 4;
const WORTH_RING_BYTES: usize = 2 << 20;
/// Pinning is slow, so a ring is made only once this many times its size would have passed through.
const PAYBACK: usize = 8;
/// More threads find no piece of a chunk to copy.
const MOST_THREADS: usize = 32;

/// Whether any context may want more than [`When::Faster`], or has a bad variable to report.
static UNUSUAL: LazyLock<AtomicBool> =
    LazyLock::new(|| Staging::from_env().map_or(true, |it| it.when == When::Always).into());

/// A context's staging.
#[derive(Default)]
struct Stager {
    /// Made on first use, from the environment.
    plan: Mutex<Option<Plan>>,
    staged_bytes: Arc<AtomicU64>,
}

struct Plan {
    settings: Staging,
    routes: HashMap<DeviceId, Arc<Route>>,
}

/// The way to one device.
pub(super) struct Route {
    pub(super) settings: Staging,
    device: DeviceId,
    pub(super) discrete: bool,
    staged_bytes: Arc<AtomicU64>,
    records: Mutex<Records>,
    /// One for each direction, since a bus carries both at once.
    lanes: [Lane; 2],
    threads: OnceLock<CopyThreads>,
    pub(super) workers: Arc<Workers>,
}

#[derive(Default)]
struct Lane {
    /// The bytes that could have been staged since there last was an attempt at a ring.
    missed: Mutex<usize>,
    /// Locked after a transfer's claim and for its whole length.
    ring: Mutex<Option<Ring>>,
}

impl Context {
    /// Sets when and how reads and writes are staged, whatever the environment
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
        Ok(routes
            .entry(device)
            .or_insert_with(|| Route::new(*settings, device, self.staged_bytes.clone()))
            .clone())
    }
}

impl Route {
    fn new(settings: Staging, device: DeviceId, staged_bytes: Arc<AtomicU64>) -> Arc<Self> {
        let discrete = matches!(device.host_unified_memory(), Ok(false));
        let (records, lanes, threads, workers) = Default::default();
        Arc::new(Self {
            settings,
            device,
            discrete,
            staged_bytes,
            records,
            lanes,
            threads,
            workers,
        })
    }

    pub(super) fn of(context: &Context, device: DeviceId) -> Result<Arc<Self>> {
        context.slot::<Stager>().route(device)
    }

    /// Whether staging `transfer` may be worth it.
    fn suits(&self, transfer: &Transfer<'_>) -> bool {
        self.suits_size(transfer.host.bytes())
            && (self.settings.when == When::Always || !transfer.stays_on_host)
            && !is_pinned(transfer.host.start.0.cast())
    }

    pub(super) fn suits_size(&self, bytes: usize) -> bool {
        let Staging { when, threads, .. } = self.settings;
        match when {
            When::Never => false,
            When::Always => {
                bytes >= FEWEST_BYTES && threads > 0 && self.ring_bytes() >= FEWEST_RING_BYTES
            }
            When::Faster => {
                self.discrete
                    && bytes >= WORTH_BYTES
                    && threads >= WORTH_THREADS
                    && self.ring_bytes() >= WORTH_RING_BYTES
            }
        }
    }

    pub(super) fn threads(&self) -> &CopyThreads {
        self.threads.get_or_init(|| CopyThreads::new(self.settings.threads.min(MOST_THREADS)))
    }

    /// The way of a transfer that [`suits`](Self::suits).
    pub(super) fn choose(&self, transfer: &Transfer<'_>) -> Way {
        if self.settings.when == When::Always {
            return Way::Staged;
        }
        let (mut missed, bytes) =
            (self.lanes[transfer.direction as usize].missed.lock(), transfer.host.bytes());
        *missed = missed.saturating_add(bytes);
        if *missed / PAYBACK < self.ring_bytes() {
            return Way::Direct;
        }
        self.records.lock().of(transfer.direction, bytes).next()
    }

    fn ring_bytes(&self) -> usize {
        (self.settings.pinned_bytes / 2).min(MOST_RING_BYTES)
    }

    /// Moves `transfer` through its ring, or returns false if there can be none.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns, and no command uses
    /// the other side meanwhile.
    pub(super) unsafe fn carry(
        &self,
        transfer: &Transfer<'_>,
        issue: &Issue,
        way: Way,
    ) -> Result<bool> {
        let lane = &self.lanes[transfer.direction as usize];
        // The ring is put back only after a success.
        let mut place = lane.ring.lock();
        let new = || {
            Ring::new(&transfer.access.view().context().detached(), self.device, self.ring_bytes())
        };
        let Ok(mut ring) = place.take().map_or_else(new, Ok) else {
            *lane.missed.lock() = 0;
            return Ok(false);
        };
        // SAFETY: the caller's promise, and the ring is dropped after an error or a panic.
        unsafe { self.carry_through(&mut ring, transfer, issue, way) }.inspect_err(|_| {
            // Chunks must not reach the device after later commands.
            let _ = ring.queue().finish();
        })?;
        *place = Some(ring);
        Ok(true)
    }

    /// # Safety
    /// As for [`Ring::carry`].
    unsafe fn carry_through(
        &self,
        ring: &mut Ring,
        transfer: &Transfer<'_>,
        issue: &Issue,
        way: Way,
    ) -> Result<()> {
        let Transfer { host, direction, .. } = *transfer;
        let (tile @ [_, size], start) = (ring.chunks(&host).get(0), Instant::now());
        let is_trial = way == Way::Trial && host.is_packed(size);
        if is_trial {
            carry_directly(
                ring.queue(),
                issue,
                Part { tile, host: host.start.0, is_packed: true },
            )?;
        }
        let (direct, middle) =
            (if is_trial { Rows { size, ..host }.bytes() } else { 0 }, Instant::now());
        // SAFETY: the caller's promise.
        unsafe { ring.carry(self.threads(), direction, host, is_trial.into(), issue) }?;
        let staged = host.bytes() - direct;
        if is_trial {
            self.records
                .lock()
                .of(direction, host.bytes())
                .judge((direct, middle - start), (staged, middle.elapsed()));
        }
        self.staged_bytes.fetch_add(staged as u64, Ordering::Relaxed);
        Ok(())
    }
}

/// Has the driver move `part` on a queue of the library's, and blocks until that has ended.
fn carry_directly(queue: &CommandQueue, issue: &Issue, part: Part) -> Result<()> {
    Call::new(queue.raw_queue(), &[], false).blocking().run(&mut |call| issue(call, part))?;
    queue.finish()
}

impl Transfer<'_> {
    /// The route, if the transfer may be staged as a command of `on`.
    fn route(&self, on: Submission<'_>) -> Result<Option<Arc<Route>>> {
        let (context, queue) = (on.context(), on.queue());
        // Only a single command has times of its own, keeps its place behind a user event of C code,
        // or waits for no more than its wait list.
        if (on.wants_event() && queue.raw_queue().is_profiling())
            || queue.raw_queue().may_stall()
            || !queue.is_ordered()
            || Command::new(on, self.label, &[self.access], Mode::Queued).check_contexts().is_err()
        {
            return Ok(None);
        }
        Ok(Some(Route::of(context, queue.device_id())?).filter(|route| route.suits(self)))
    }
}

impl Stage for Transfer<'_> {
    #[inline]
    fn is_large(&self) -> bool {
        let bytes = self.host.bytes();
        bytes >= WORTH_BYTES || (bytes >= FEWEST_BYTES && UNUSUAL.load(Ordering::Relaxed))
    }

    unsafe fn stage(&self, on: Submission<'_>, issue: &Issue) -> Result<Option<Event>> {
        let Some(route) = self.route(on)? else { return Ok(None) };
        let way = route.choose(self);
        if way == Way::Direct {
            return Ok(None);
        }
        // A blocking call has no place among the commands that other threads enqueue meanwhile.
        drop(on.wait_for_turn(self.label, self.access)?);
        let Ok(Some(earlier)) = earlier(on, self) else { return Ok(None) };
        // SAFETY: the caller's promise.
        let is_done = unsafe { route.carry_after(&earlier, self, issue, way, Carrier::Caller) }?;
        let event = || {
            if on.wants_event() {
                Event::ended(on.queue().raw_queue(), self.label.1)
            } else {
                Event::null()
            }
        };
        Ok(is_done.then(event))
    }

    unsafe fn start(&self, on: Submission<'_>, issue: Arc<Issue>) -> Result<Option<Event>> {
        // What C code enqueues would not wait for a held command, and neither would a barrier of an
        // out-of-order queue.
        let (context, queue) = (on.context(), on.queue().raw_queue());
        let is_free = queue.is_in_order() && !context.is_exposed() && !context.needs_one_thread();
        let Some(route) = self.route(on)?.filter(|_| is_free) else { return Ok(None) };
        let (Self { label, direction, host, stays_on_host, .. }, whole) = (*self, issue.clone());
        // SAFETY: the caller's promise.
        let detour = move |due: Due| unsafe {
            route.detour(
                due,
                move |due| {
                    Some(Transfer {
                        label,
                        direction,
                        access: due.accesses().next()?,
                        host,
                        stays_on_host,
                    })
                },
                issue,
            );
        };
        let accesses = [self.access];
        let command = Command::new(on, label, &accesses, Mode::Queued);
        held::hold_for_detour(&command, Box::new(move |call| whole(call, host.whole())), detour)
            .map(Some)
    }

    unsafe fn load(&self, issue: &Issue) -> Result<()> {
        let context = self.access.view().context();
        let device = context.device_ids()[0];
        if self.is_large() {
            let route = Route::of(context, device)?;
            let way = if route.suits(self) { route.choose(self) } else { Way::Direct };
            // SAFETY: the caller's promise.
            if way != Way::Direct && unsafe { route.carry(self, issue, way) }? {
                return Ok(());
            }
        }
        carry_directly(&CommandQueue::of_library(context, device)?, issue, self.host.whole())
    }
}
