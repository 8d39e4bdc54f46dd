//! What layers keep for each thread. Nothing here has a destructor, since a loader may unload the
//! library before a thread ends.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, LocalKey};

use super::stack;

/// The reach of the program's own calls.
pub(super) const EVERY_LAYER: usize = usize::MAX;

thread_local! {
    static REACH: Cell<usize> = const { Cell::new(EVERY_LAYER) };
    static NUMBER: Cell<u32> = const { Cell::new(0) };
}

/// How many layers, counted from the driver, see a call that this thread makes now.
pub(super) fn reach() -> usize {
    REACH.get()
}

pub(super) fn with_reach<T>(layers: usize, work: impl FnOnce() -> T) -> T {
    with(&REACH, layers, work)
}

/// Gives `key` a value while `work` runs.
pub(super) fn with<V: Copy, T>(
    key: &'static LocalKey<Cell<V>>,
    value: V,
    work: impl FnOnce() -> T,
) -> T {
    struct Restore<V: Copy + 'static>(&'static LocalKey<Cell<V>>, V);

    impl<V: Copy> Drop for Restore<V> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }

    let _restore = Restore(key, key.replace(value));
    work()
}

/// Threads are numbered from 1, in the order in which they are first seen.
pub(super) fn number() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    if NUMBER.get() == 0 {
        NUMBER.set(LAST.fetch_add(1, Ordering::Relaxed) + 1);
    }
    NUMBER.get()
}

/// The thread's number, with its name if this is a Rust program that gave it one.
pub(super) fn describe() -> String {
    let current = (!stack::is_exported()).then(thread::current);
    match current.as_ref().and_then(|thread| thread.name()) {
        Some(name) => format!("thread {} ({name})", number()),
        None => format!("thread {}", number()),
    }
}
