//! Commands, events and callbacks: what runs when.

use std::cell::Cell;
use std::mem::take;
use std::sync::{Arc, LazyLock, MutexGuard, PoisonError};
use std::time::Instant;

use opencl_sys::*;

use crate::config::{FailedEvents, Schedule};
use crate::driver::{Driver, PROGRESS, Result, ensure, lock};
use crate::objects::{Body, Handle, Kind};
use crate::pointer::{In, Out};

pub(crate) type Work = Arc<dyn Fn(&mut Driver) + Send + Sync>;
type Guard = MutexGuard<'static, Driver>;

/// A call into the caller's code, and an object that is held until it has returned.
pub(crate) struct Callback(pub Box<dyn FnOnce() + Send>, pub Option<Handle>);

#[derive(Clone)]
pub(crate) struct Command {
    /// Its `CL_COMMAND_*` code.
    pub kind: u32,
    /// The objects that it keeps alive.
    pub uses: Vec<Handle>,
    pub work: Option<Work>,
    pub blocking: bool,
}

impl Command {
    pub fn new(kind: u32, uses: impl IntoIterator<Item = Handle>) -> Self {
        Self { kind, uses: uses.into_iter().collect(), work: None, blocking: false }
    }

    pub fn doing(self, work: impl Fn(&mut Driver) + Send + Sync + 'static) -> Self {
        Self { work: Some(Arc::new(work)), ..self }
    }

    pub fn blocking(self, blocking: u32) -> Self {
        Self { blocking: blocking != 0, ..self }
    }
}

pub(crate) struct Pending {
    pub event: Handle,
    pub queue: Handle,
    pub command: Command,
    waits: Vec<Handle>,
    flushed: bool,
    after_all_earlier: bool,
    before_all_later: bool,
    failure: Option<i32>,
}

pub(crate) struct Event {
    /// Null for a user event.
    pub queue: Handle,
    pub kind: u32,
    pub status: i32,
    /// When it was enqueued, and when it ended.
    pub times: [u64; 2],
    /// Each with the status that it waits for, and the caller's data.
    pub callbacks: Vec<(extern "system" fn(Handle, i32, usize), i32, usize)>,
}

/// What a blocking call waits for.
pub(crate) struct Wait {
    events: Vec<Handle>,
    reports_failure: bool,
    /// The event that the call hands out if it succeeds.
    handed_out: Option<Handle>,
}

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// The driver's clock, in nanoseconds.
pub(crate) fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64 + 1
}

impl FailedEvents {
    /// The status that a callback is given, if it is called, and the one that a query gives.
    fn shows(self, error: i32) -> (Option<i32>, i32) {
        match self {
            Self::AsSpecified | Self::LikeOclgrind => (Some(error), error),
            Self::LikePocl3 => (None, -1),
            Self::LikePocl7 => (Some(0), -1),
            Self::LikeIntelCpu => (Some(error), 0),
            Self::LikeRusticl => (None, error),
            Self::LikeNvidia => (Some(0), error),
        }
    }
}

impl Driver {
    pub fn create_event(
        &mut self,
        context: Handle,
        queue: Handle,
        kind: u32,
        status: i32,
    ) -> Handle {
        let event = Event { queue, kind, status, times: [now(), 0], callbacks: Vec::new() };
        let parent = if queue == Handle::NULL { context } else { queue };
        self.create(Kind::Event, &[parent], Vec::new(), Body::Event(event))
    }

    pub fn enqueue(
        &mut self,
        queue: Handle,
        command: Command,
        count: u32,
        waits: In<Handle>,
        out: Out<Handle>,
    ) -> Result {
        let in_order = self.queue(queue)?.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        let context = self.held(queue).context;
        ensure((count == 0) == waits.is_null(), CL_INVALID_EVENT_WAIT_LIST)?;
        let waits = waits.list(count);
        for event in &waits {
            self.event(*event).or(Err(CL_INVALID_EVENT_WAIT_LIST))?;
        }
        let held = || waits.iter().chain(&command.uses);
        ensure(held().all(|handle| self.objects[handle].context == context), CL_INVALID_CONTEXT)?;
        held().for_each(|handle| self.hold(*handle));

        let event = self.create_event(context, queue, command.kind, CL_QUEUED);
        self.hold(event);
        self.held(event).references = u32::from(!out.is_null());
        out.set(event);
        let (barrier, blocking) = (command.kind == CL_COMMAND_BARRIER, command.blocking);
        let gathers = waits.is_empty() && (barrier || command.kind == CL_COMMAND_MARKER);
        self.pending.push(Pending {
            event,
            queue,
            command,
            waits,
            flushed: !self.config.needs_flush,
            after_all_earlier: in_order || gathers,
            before_all_later: in_order || barrier,
            failure: self.sabotage.commands.remove(&self.current),
        });
        self.stirred = true;
        if blocking {
            self.block_on(vec![event], true).handed_out = (!out.is_null()).then_some(event);
        }
        Ok(())
    }

    pub fn flush(&mut self, queue: Handle) {
        for pending in self.pending.iter_mut().filter(|pending| pending.queue == queue) {
            pending.flushed = true;
            self.stirred = true;
        }
    }

    /// Makes the current call wait for `events`, and flushes their queues.
    pub fn block_on(&mut self, events: Vec<Handle>, reports_failure: bool) -> &mut Wait {
        if IN_CALLBACK.get() {
            self.fault("a blocking call inside a callback".into());
        }
        for event in &events {
            self.hold(*event);
            let queue = self.held_event(*event).queue;
            self.flush(queue);
        }
        self.wait.insert(Wait { events, reports_failure, handed_out: None })
    }

    pub fn waits_on_user_event(&self, context: Handle) -> bool {
        let mut waits = self.pending.iter().flat_map(|pending| &pending.waits);
        waits.any(|event| {
            let object = &self.objects[event];
            let unset =
                matches!(&object.body, Body::Event(e) if e.kind == CL_COMMAND_USER && e.status > 0);
            unset && object.context == context
        })
    }

    /// The event's status for a callback and for a query.
    pub fn shown_status(&mut self, event: Handle) -> (Option<i32>, i32) {
        match *self.held_event(event) {
            Event { status, kind, .. } if status < 0 && kind != CL_COMMAND_USER => {
                self.config.failed_events.shows(status)
            }
            Event { status, .. } => (Some(status), status),
        }
    }

    pub fn end_event(&mut self, event: Handle, status: i32) {
        let state = self.held_event(event);
        state.status = status;
        state.times[1] = now();
        self.stirred = true;
        self.fire_callbacks(event);
    }

    /// Makes due each callback whose status the event has reached.
    pub fn fire_callbacks(&mut self, event: Handle) {
        let (status, (shown, _)) = (self.held_event(event).status, self.shown_status(event));
        for (function, wanted, data) in take(&mut self.held_event(event).callbacks) {
            if status > wanted {
                self.held_event(event).callbacks.push((function, wanted, data));
            } else if let Some(shown) = shown {
                let shown = if status < 0 { shown } else { wanted };
                self.hold(event);
                self.held(event).lent = true;
                self.due
                    .push(Callback(Box::new(move || function(event, shown, data)), Some(event)));
            }
        }
    }

    /// Runs each command that is ready. One pass is enough: commands wait only for earlier ones.
    fn run_ready(&mut self) {
        // For each command left behind: its queue, and whether it holds up all later ones.
        let mut behind: Vec<(Handle, bool)> = Vec::new();
        for pending in take(&mut self.pending) {
            let held_up = behind
                .iter()
                .any(|(queue, all)| *queue == pending.queue && (*all || pending.after_all_earlier));
            let statuses: Vec<_> =
                pending.waits.iter().map(|event| self.held_event(*event).status).collect();
            let ignored = self.config.ignores_own_events.then_some(pending.queue);
            let mut heeded = pending.waits.iter().zip(&statuses);
            let failure = heeded
                .find(|(event, status)| {
                    **status < 0 && Some(self.held_event(**event).queue) != ignored
                })
                .map_or(pending.failure, |(_, status)| Some(*status));
            let stuck =
                failure.is_some() && self.config.failed_events == FailedEvents::LikeOclgrind;
            if self.paused
                || !pending.flushed
                || held_up
                || stuck
                || statuses.iter().any(|status| *status > 0)
            {
                if !behind.contains(&(pending.queue, pending.before_all_later)) {
                    behind.push((pending.queue, pending.before_all_later));
                }
                self.pending.push(pending);
                continue;
            }
            if let (Some(work), None) = (&pending.command.work, failure) {
                work(self);
            }
            self.end_event(pending.event, failure.unwrap_or(CL_COMPLETE));
            for handle in
                pending.waits.into_iter().chain(pending.command.uses).chain([pending.event])
            {
                self.unhold(handle);
            }
        }
    }
}

/// Runs commands and makes callbacks until there are none left to start.
fn work(mut driver: Guard) -> Guard {
    while driver.stirred || !driver.due.is_empty() {
        driver.run_ready();
        driver.stirred = false;
        PROGRESS.notify_all();
        for Callback(function, held) in take(&mut driver.due) {
            drop(driver);
            let outer = IN_CALLBACK.replace(true);
            function();
            IN_CALLBACK.set(outer);
            driver = lock();
            held.into_iter().for_each(|handle| driver.unhold(handle));
        }
    }
    driver
}

/// Gets work done, in the way that the schedule asks for.
fn advance(driver: Guard) -> Guard {
    if driver.config.schedule == Schedule::Inline {
        return work(driver);
    }
    if driver.stirred || !driver.due.is_empty() {
        PROGRESS.notify_all();
    }
    driver
}

fn sleep(driver: Guard) -> Guard {
    PROGRESS.wait(driver).unwrap_or_else(PoisonError::into_inner)
}

/// The body of the driver's own thread.
pub(crate) fn work_for_ever() {
    let mut driver = lock();
    loop {
        driver = sleep(work(driver));
    }
}

/// Ends a call: lets commands run, and blocks if the call asked to.
pub(crate) fn leave(mut driver: Guard) -> Result {
    let wait = driver.wait.take();
    driver = advance(driver);
    let Some(wait) = wait else { return Ok(()) };
    while wait.events.iter().any(|event| driver.held_event(*event).status > 0) {
        driver = sleep(driver);
    }
    let failed = wait.reports_failure
        && wait.events.iter().any(|event| driver.held_event(*event).status < 0);
    if let Some(event) = wait.handed_out.filter(|_| failed) {
        driver.held(event).references -= 1;
    }
    wait.events.into_iter().for_each(|event| driver.unhold(event));
    drop(advance(driver));
    ensure(!failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
}
