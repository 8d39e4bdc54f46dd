//! Learning that another thread has come to a wait, without guessing how long that takes.

use std::fs;
use std::sync::{Mutex, mpsc};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use fake_driver::Fake;

/// Starts `body` on a thread, and returns once that thread sleeps or has ended.
///
/// Only Linux tells. Elsewhere the thread gets half a second.
pub fn spawn_until_blocked<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    body: impl FnOnce() -> T + Send + 'scope,
) -> ScopedJoinHandle<'scope, T> {
    let (sender, folder) = mpsc::channel();
    let thread = scope.spawn(move || {
        sender.send(fs::canonicalize("/proc/thread-self")).expect("the starter waits");
        body()
    });
    let folder = folder.recv().expect("the thread starts");
    if cfg!(not(target_os = "linux")) {
        let start = Instant::now();
        poll_until(|| thread.is_finished() || start.elapsed() > Duration::from_millis(500));
        return thread;
    }
    let status = folder.expect("/proc").join("status");
    poll_until(|| !fs::read_to_string(&status).is_ok_and(|status| !status.contains("State:\tS")));
    thread
}

fn poll_until(is_done: impl Fn() -> bool) {
    while !is_done() {
        thread::yield_now();
    }
}

/// Stops `first` at the start of its first call of `function`, until `second` sleeps or has ended.
pub fn interleave(
    fake: &Fake,
    function: &str,
    first: impl FnOnce() + Send,
    second: impl FnOnce() + Send,
) {
    let ((arrived, has_arrived), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel::<()>());
    let once = Mutex::new(Some((arrived, may_go_on)));
    fake.before(function, move || {
        let channels = once.lock().expect("no hook panics").take();
        if let Some((arrived, may_go_on)) = channels {
            let _ = (arrived.send(()), may_go_on.recv());
        }
    });
    thread::scope(|scope| {
        scope.spawn(first);
        has_arrived.recv().expect("the function is called");
        spawn_until_blocked(scope, second);
        drop(go_on);
    });
}
