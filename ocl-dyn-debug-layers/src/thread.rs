//! How reports name a thread. Nothing here has a destructor, since a loader may unload the library
//! before a thread ends.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use ocl_dyn_sys::layer::internal::is_exported;

thread_local! {
    static NUMBER: Cell<u32> = const { Cell::new(0) };
}

/// Threads are numbered from 1, in the order in which they are first seen.
pub(crate) fn number() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    if NUMBER.get() == 0 {
        NUMBER.set(LAST.fetch_add(1, Ordering::Relaxed) + 1);
    }
    NUMBER.get()
}

/// The thread's number, with its name if this is a Rust program that gave it one.
pub(crate) fn describe() -> String {
    let current = (!is_exported()).then(thread::current);
    match current.as_ref().and_then(|thread| thread.name()) {
        Some(name) => format!("thread {} ({name})", number()),
        None => format!("thread {}", number()),
    }
}
