//! Keeping the library's own threads out of the driver while the process exits.
//!
//! `exit` runs the destructors of the loader and the driver while other threads go on running.

use std::cell::Cell;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// How long an exit waits for a thread that is at work. A user's closure may never return.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(1);

struct Work {
    threads: usize,
    /// How many of those are in a call that is sure to end, however long it takes.
    builds: usize,
    is_over: bool,
}

static WORK: Mutex<Work> = Mutex::new(Work { threads: 0, builds: 0, is_over: false });
static CHANGED: Condvar = Condvar::new();

thread_local!(static IS_AT_WORK: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, which does not panic, on one of the library's threads. If the process is exiting,
/// this never returns.
pub(crate) fn unless_exiting(work: impl FnOnce()) {
    run(0, work);
}

/// Runs `build`, which does not panic, on one of the library's threads. An exit waits for its end,
/// and once the process is exiting this never returns.
pub fn build_unless_exiting(build: impl FnOnce()) {
    run(1, build);
}

fn run(builds: usize, work: impl FnOnce()) {
    let mut state = WORK.lock();
    CHANGED.wait_while(&mut state, |state| state.is_over);
    (state.threads, state.builds) = (state.threads + 1, state.builds + builds);
    drop(state);
    IS_AT_WORK.set(true);
    work();
    IS_AT_WORK.set(false);
    let mut state = WORK.lock();
    (state.threads, state.builds) = (state.threads - 1, state.builds - builds);
    CHANGED.notify_all();
}

/// Whether this is one of the library's threads.
pub(super) fn is_at_work() -> bool {
    IS_AT_WORK.get()
}

/// Lets the library's threads end what they are doing, and begin nothing more.
pub(crate) fn stop() {
    let (mut state, own) = (WORK.lock(), usize::from(IS_AT_WORK.get()));
    state.is_over = true;
    CHANGED.wait_while(&mut state, |state| state.builds != 0);
    CHANGED.wait_while_for(&mut state, |state| state.threads > own, LONGEST_WAIT);
}
