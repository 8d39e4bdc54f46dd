//! Letting the device's work end before the process does.
//!
//! A driver that is torn down under a running kernel crashes, or loses the kernel's `printf` output.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Once, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;

use super::{RawQueue, polling};
use crate::base::{callback, ffi, threads};
use crate::device::handle::Handle;
use crate::order::event::{self, Thread};
use crate::order::{Event, held};

static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// The work of each context that has had a queue.
static CONTEXTS: Mutex<Vec<Weak<Mutex<Work>>>> = Mutex::new(Vec::new());

/// How long the drop of a context polls before it leaves its markers to the watcher. An idle queue ends
/// its marker sooner, so most programs never start that thread.
const POLLING: Duration = Duration::from_millis(1);

/// How often the ends of other threads than the main one register the exit handler again, each time for a few bytes.
const MOST_REGISTRATIONS: usize = 4096;

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

/// Registers the exit handler again when its thread ends, which `exit` does first of all.
///
/// Handlers run from the latest to the earliest, and a driver's compiler adds its destructors as
/// late as a kernel's first launch.
struct GoFirst {
    is_main: bool,
}

thread_local!(static GO_FIRST: GoFirst = GoFirst { is_main: thread::current().name() == Some("main") });

impl Drop for GoFirst {
    fn drop(&mut self) {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        if self.is_main || COUNT.fetch_add(1, Ordering::Relaxed) < MOST_REGISTRATIONS {
            atexit(before_exit);
        }
    }
}

/// Notes that this thread gives the driver work, and so may be the one that exits while it runs.
pub fn note_thread() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| _ = atexit(before_exit));
    let _ = GO_FIRST.try_with(|_| ());
}

pub(crate) fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::SeqCst)
}

/// A context's slot.
struct Unfinished(Arc<Mutex<Work>>);

#[derive(Default)]
struct Work {
    queues: BTreeMap<u64, Weak<RawQueue>>,
    /// The last marker of each queue that has gone, the oldest first, unless it is known to have ended.
    markers: VecDeque<Event>,
}

impl Default for Unfinished {
    fn default() -> Self {
        let (work, mut contexts) = (Arc::default(), CONTEXTS.lock());
        contexts.retain(|work| work.strong_count() != 0);
        contexts.push(Arc::downgrade(&work));
        Self(work)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if is_exiting() {
            return finish(&self.0);
        }
        let markers = self.0.lock().markers.clone();
        for marker in Event::poll_briefly(markers.into(), POLLING) {
            // The exit finds the markers for as long as the watcher has one of them.
            let work = self.0.clone();
            let _ = marker.on_end(Thread::Watcher, move |_| drop(work));
        }
    }
}

pub(super) fn register(queue: &Arc<RawQueue>) {
    note_thread();
    queue.context().slot::<Unfinished>().0.lock().queues.insert(queue.id(), Arc::downgrade(queue));
}

/// Notes that the queue `id` is about to be released, and whether to follow its commands to their end.
pub(super) fn leave(id: u64, queue: &Handle, follow: bool) {
    let marker = follow.then(|| polling::flushed_marker(queue).ok()).flatten();
    let mut work = queue.context().slot::<Unfinished>().0.lock();
    work.queues.remove(&id);
    work.markers.extend(marker.map(Event::flushed_by_caller));
    while work.markers.front().is_some_and(Event::has_ended) {
        work.markers.pop_front();
    }
}

fn finish(work: &Mutex<Work>) {
    let queues: Vec<_> = work.lock().queues.values().filter_map(Weak::upgrade).collect();
    for queue in
        queues.iter().filter(|it| !it.may_stall() && !event::has_unset_mirror(it.context()))
    {
        let _ = queue.finish();
    }
    let markers = std::mem::take(&mut work.lock().markers);
    let will_end = |marker: &&Event| marker.context().is_ok_and(|it| !event::has_unset_mirror(&it));
    markers.iter().filter(will_end).for_each(|marker| drop(marker.wait_quietly()));
}

fn finish_all() {
    held::wait_for_detours(None, || true);
    let contexts: Vec<_> = CONTEXTS.lock().iter().filter_map(Weak::upgrade).collect();
    contexts.iter().for_each(|work| finish(work));
    event::tell_ended();
}

extern "C" fn before_exit() {
    if ffi::loading::threads_are_gone() || IS_EXITING.swap(true, Ordering::SeqCst) {
        return;
    }
    // This thread has lost its thread-local variables by now, the driver's among them.
    let finish_elsewhere = || {
        if CONTEXTS.lock().iter().any(|work| work.strong_count() != 0) {
            let _ = thread::Builder::new().spawn(finish_all).map(JoinHandle::join);
        }
    };
    // Our threads may be waiting for the device, and may give it more work.
    finish_elsewhere();
    callback::let_finish();
    threads::stop();
    finish_elsewhere();
}
