//! The thread that learns when commands end, for the tasks and closures that wait on them.
//!
//! A driver's callback is only a hint: some drivers call back with success after a failure, and some
//! not at all, and one is too costly to ask. So the callback just names its event, this thread
//! confirms the status, and every tick it also asks about a share of the events that it has not
//! heard of.
//!
//! A listener is told once that its event deserves a look, and finds the outcome itself. No driver
//! call is made, and no listener is run or dropped, with the lock held.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::task::Waker;
use std::time::Instant;
use std::{mem, ptr, thread};

use parking_lot::Mutex;

use super::alarm::Alarm;
use super::handle::Inner;
use super::poll_schedule::PollSchedule;
use super::{Event, Thread};
use crate::base::error::refuse_after_fork;
use crate::base::ffi::{self, Function, cl_event, cl_int};
use crate::base::threads::unless_exiting;
use crate::base::{Result, callback};

/// How many of the longest watched events each tick asks about, besides its share of the rest.
const OLDEST: usize = 4;

pub(super) enum Listener {
    /// Woken on the watcher's thread, so that a slow closure holds up no task.
    Task(Waker),
    Closure(Thread, Box<dyn FnOnce() + Send>),
}

/// The number of an event, and that of one of its listeners.
type Key = (usize, u64);

struct Watched {
    listeners: BTreeMap<Key, (Arc<Inner>, Listener)>,
    /// The events that are said to have ended.
    signalled: Vec<usize>,
    /// The event at which the next tick goes on.
    cursor: usize,
    schedule: PollSchedule,
    started: bool,
}

static WATCHED: Mutex<Watched> = Mutex::new(Watched {
    listeners: BTreeMap::new(),
    signalled: Vec::new(),
    cursor: 0,
    schedule: PollSchedule::IDLE,
    started: false,
});
static STIRRED: Alarm = Alarm::new();

/// A task's place among the listeners, which it leaves on drop.
pub(super) struct Ticket(Key);

impl Drop for Ticket {
    fn drop(&mut self) {
        let removed = WATCHED.lock().listeners.remove(&self.0);
        drop(removed);
    }
}

impl Event {
    /// Has `waker` woken when the command may have ended, in place of this handle's earlier one.
    pub(super) fn watch_for_task(&mut self, waker: &Waker) -> Result<()> {
        let key = match &self.ticket {
            Some(ticket) => ticket.0,
            None => self.ticket.insert(Box::new(Ticket(self.new_key()?))).0,
        };
        self.add_listener(key, Listener::Task(waker.clone()))
    }

    /// Tells `listener` when the command may have ended.
    pub(super) fn watch(&self, listener: Listener) -> Result<()> {
        self.add_listener(self.new_key()?, listener)
    }

    /// A key for one more listener.
    fn new_key(&self) -> Result<Key> {
        static EVENTS: AtomicUsize = AtomicUsize::new(1);
        static LISTENERS: AtomicU64 = AtomicU64::new(0);
        let inner = self.live("watching an event")?;
        let new = EVENTS.fetch_add(1, Ordering::Relaxed).max(1);
        let known = inner.watch_id.compare_exchange(0, new, Ordering::SeqCst, Ordering::SeqCst);
        Ok((known.err().unwrap_or(new), LISTENERS.fetch_add(1, Ordering::Relaxed)))
    }

    fn add_listener(&self, key: Key, listener: Listener) -> Result<()> {
        let inner = self.live("watching an event")?;
        refuse_after_fork()?;
        let mut watched = WATCHED.lock();
        if !watched.started {
            thread::Builder::new().name("ocl-dyn-watcher".into()).spawn(serve)?;
            watched.started = true;
        }
        let replaced = watched.listeners.insert(key, (inner.clone(), listener));
        if watched.schedule.resume() {
            STIRRED.notify_one();
        }
        drop(watched);
        drop(replaced);
        inner.arrange_signal(key.0);
        Ok(())
    }
}

impl Inner {
    /// Sees to it that the watcher learns of its end, now that it has a listener.
    fn arrange_signal(&self, id: usize) {
        // An event that the driver does not have says when that changes.
        let is_with_driver = self.known_status().is_none() && self.handle().is_some();
        if is_with_driver && !self.has_callback.swap(true, Ordering::AcqRel) {
            if !self.ask_to_call_back(id) && WATCHED.lock().schedule.poll() {
                STIRRED.notify_one();
            }
        } else if matches!(self.final_status(), Ok(Some(_))) {
            // The signal may have come while nothing listened.
            WATCHED.lock().signal(id);
        }
    }

    fn ask_to_call_back(&self, id: usize) -> bool {
        extern "system" fn notify(_event: cl_event, _status: cl_int, id: *mut c_void) {
            WATCHED.lock().signal(id.addr());
        }
        // A number and not a pointer, since a callback that never comes could free nothing.
        let Some(handle) = self.handle() else { return false };
        let (raw, id) = (handle.as_ptr(), ptr::without_provenance_mut(id));
        let context = handle.context();
        context.supports(Function::clSetEventCallback)
            && !context.callbacks_spin()
            // SAFETY: the event is live, and `notify` is sound with any arguments at any time.
            && unsafe { ffi::clSetEventCallback(raw, ffi::CL_COMPLETE, Some(notify), id) }
                == ffi::CL_SUCCESS
    }
}

/// Notes that `event` was set, or that its command was submitted or cancelled.
pub(super) fn note_change(event: &Inner) {
    let watched = WATCHED.lock();
    let id = event.watch_id.load(Ordering::SeqCst);
    if watched.event(id).is_some() {
        drop(watched);
        event.arrange_signal(id);
    }
}

impl Watched {
    /// The first watched event whose number is at least `id`.
    fn event_from(&self, id: usize) -> Option<(usize, &Arc<Inner>)> {
        self.listeners.range((id, 0)..).next().map(|(key, (event, _))| (key.0, event))
    }

    fn event(&self, id: usize) -> Option<&Arc<Inner>> {
        self.event_from(id).and_then(|(found, event)| (found == id).then_some(event))
    }

    fn signal(&mut self, id: usize) {
        if self.event(id).is_some() {
            self.signalled.push(id);
            STIRRED.notify_one();
        }
    }

    fn take_listeners(&mut self, id: usize) -> Vec<(Arc<Inner>, Listener)> {
        let keys: Vec<_> = self.listeners.range((id, 0)..=(id, u64::MAX)).map(|it| *it.0).collect();
        keys.iter().filter_map(|key| self.listeners.remove(key)).collect()
    }
}

fn serve() {
    loop {
        let mut watched = WATCHED.lock();
        let now = Instant::now();
        match watched.schedule.next_tick() {
            Some(due) if due <= now => {
                let count = watched.listeners.len();
                let (share, cursor) = (watched.schedule.tick(now, count), watched.cursor);
                drop(watched);
                // Commands mostly end in order, so the oldest are asked about every time.
                unless_exiting(|| {
                    if let Some(rest) = sweep(0, OLDEST) {
                        let cursor = sweep(cursor.max(rest), share);
                        WATCHED.lock().cursor = cursor.unwrap_or(0);
                    }
                });
            }
            _ if !watched.signalled.is_empty() => {
                let signalled = mem::take(&mut watched.signalled);
                drop(watched);
                signalled.into_iter().for_each(|id| unless_exiting(|| confirm(id)));
            }
            Some(due) => _ = STIRRED.wait_until(&mut watched, due),
            None => STIRRED.wait(&mut watched),
        }
    }
}

/// Learns the status of an event that has ended. A query might not show that yet.
fn confirm(id: usize) {
    let event = WATCHED.lock().event(id).cloned();
    if let Some(event) = event {
        let _ = event.wait();
        drop(event);
        tell(id);
    }
}

/// Asks about the events from `cursor` on, until `share` of them are pending. Gives the place to go on
/// from, or `None` after the last.
fn sweep(mut cursor: usize, mut share: usize) -> Option<usize> {
    while share > 0 {
        let (id, event) = WATCHED.lock().event_from(cursor).map(|(id, it)| (id, it.clone()))?;
        let status = event.final_status();
        drop(event);
        match status {
            Ok(None) => share -= 1,
            Ok(Some(_)) => {
                // No callback came, and more commands may be about to end.
                WATCHED.lock().schedule.hurry();
                tell(id);
            }
            Err(_) => tell(id),
        }
        cursor = id.checked_add(1)?;
    }
    Some(cursor)
}

/// Tells the listeners of each event that has ended, on this thread.
pub(crate) fn tell_ended() {
    sweep(0, usize::MAX);
}

fn tell(id: usize) {
    let listeners = WATCHED.lock().take_listeners(id);
    // The event is let go first, so that a program that ends at once has no call still running here.
    let listeners: Vec<_> = listeners.into_iter().map(|(_, listener)| listener).collect();
    for listener in listeners {
        match listener {
            Listener::Task(waker) => callback::contain(|| waker.wake()),
            Listener::Closure(Thread::Watcher, closure) => callback::contain(closure),
            Listener::Closure(Thread::Callbacks, closure) => callback::run(closure),
        }
    }
}
