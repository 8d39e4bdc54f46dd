//! Time limits that turn a hang into a failure. They do not measure speed.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, process, thread};

/// `seconds`, times `TEST_TIME_SCALE`, which is set for slow runs such as those under valgrind.
pub(crate) fn scaled(seconds: u64) -> Duration {
    let scale = env::var("TEST_TIME_SCALE").map_or(1, |s| s.parse().expect("TEST_TIME_SCALE"));
    Duration::from_secs(seconds * scale)
}

/// Runs `body` on this thread. If it has not returned after `seconds`, names the test and aborts
/// the process, since a thread stuck in a driver cannot be stopped.
pub fn within<T>(seconds: u64, body: impl FnOnce() -> T) -> T {
    let test = thread::current().name().unwrap_or("a test").to_owned();
    let limit = scaled(seconds);
    let (running, finished) = mpsc::channel::<()>();
    let watchdog = thread::spawn(move || {
        if finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
            let _ = writeln!(std::io::stderr(), "{test} hung: not done after {limit:?}");
            process::abort();
        }
    });
    let result = body();
    drop(running);
    watchdog.join().expect("the watchdog");
    result
}
