//! Letting the device's work end before its context or the process does.
//!
//! A driver that is torn down under a running kernel crashes, or loses the kernel's `printf` output.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_int;
use std::sync::{Arc, Once, Weak};

use parking_lot::Mutex;

use super::{RawQueue, polling};
use crate::base::{ffi, threads};
use crate::device::handle::Handle;
use crate::order::Event;

/// The work of each context that has had a queue.
static CONTEXTS: Mutex<Vec<Weak<Mutex<Work>>>> = Mutex::new(Vec::new());

/// A context's slot. Dropping the context waits for the commands of its queues, which have all gone.
struct Unfinished(Arc<Mutex<Work>>);

#[derive(Default)]
struct Work {
    queues: BTreeMap<u64, Weak<RawQueue>>,
    /// The last marker of each queue that has gone, the oldest first, unless it is known to have ended.
    markers: VecDeque<Event>,
}

impl Default for Unfinished {
    fn default() -> Self {
        unsafe extern "C" {
            safe fn atexit(handler: extern "C" fn()) -> c_int;
        }
        // The driver is loaded by now, so this runs before its own handlers.
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| _ = atexit(before_exit));

        let (work, mut contexts) = (Arc::default(), CONTEXTS.lock());
        contexts.retain(|work| work.strong_count() != 0);
        contexts.push(Arc::downgrade(&work));
        Self(work)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        finish(&self.0);
    }
}

pub(super) fn register(queue: &Arc<RawQueue>) {
    queue.context().slot::<Unfinished>().0.lock().queues.insert(queue.id(), Arc::downgrade(queue));
}

/// Notes that the queue `id` is about to be released, and whether to follow its commands to their end.
pub(super) fn leave(id: u64, queue: &Handle, follow: bool) {
    let marker = follow.then(|| polling::flushed_marker(queue).ok()).flatten();
    let mut work = queue.context().slot::<Unfinished>().0.lock();
    work.queues.remove(&id);
    work.markers.extend(marker.map(|marker| Event::without_queue(marker, false)));
    while work.markers.front().is_some_and(Event::has_ended) {
        work.markers.pop_front();
    }
}

fn finish(work: &Mutex<Work>) {
    let queues: Vec<_> = work.lock().queues.values().filter_map(Weak::upgrade).collect();
    queues.into_iter().filter(|queue| !queue.may_stall()).for_each(|queue| drop(queue.finish()));
    let markers = std::mem::take(&mut work.lock().markers);
    markers.iter().for_each(|marker| drop(marker.wait_quietly()));
}

extern "C" fn before_exit() {
    let finish_all = || {
        let contexts: Vec<_> = CONTEXTS.lock().iter().filter_map(Weak::upgrade).collect();
        contexts.iter().for_each(|work| finish(work));
    };
    if !ffi::loading::is_forked() {
        // Our threads may be waiting for the device, and may give it more work.
        finish_all();
        threads::stop();
        finish_all();
    }
}
