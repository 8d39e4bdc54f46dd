//! Finding a moment to fail a user event at which no other dependency of its commands ends.
//!
//! PoCL unlocks a command to fail it. If its last other dependency ends just then, the command is
//! also run, and the process aborts. A dependency notifies its commands just after it reports its
//! end, and nothing tells when that is over, so the driver is given time.

use std::collections::HashSet;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

use super::held_up::{HeldUp, Wait, is_pending};
use crate::base::Result;
use crate::order::Event;

/// For how long no command may have been under way.
const QUIET: Duration = Duration::from_micros(500);
/// Longer commands are not waited out: one may be waiting for the caller.
const PATIENCE: Duration = Duration::from_millis(50);

/// Returns when only user events hold up the commands of `held_up`, or after [`PATIENCE`]. The
/// caller has the right to fail user events.
pub(super) fn wait(held_up: &HeldUp) {
    let resting = || {
        let waits = held_up.pending();
        (held_up.completing.load(SeqCst) == 0 && !is_moving(&waits)).then_some(waits.len())
    };
    let (start, mut before) = (Instant::now(), resting());
    while start.elapsed() < PATIENCE {
        thread::sleep(QUIET);
        let after = resting();
        if after.is_some() && after == before {
            return;
        }
        before = after;
    }
}

/// Completes a user event with `set`, outside any lull.
///
/// Setting an event runs its raw callbacks, which may set others. So `set` runs with no lock, and
/// the wait for a failure to pass has a limit.
pub(super) fn disturb(held_up: &HeldUp, set: impl FnOnce() -> Result<()>) -> Result<()> {
    let steady = held_up.ever_failed.try_read_for(2 * PATIENCE);
    held_up.completing.fetch_add(1, SeqCst);
    drop(steady);
    let result = set();
    held_up.completing.fetch_sub(1, SeqCst);
    result
}

/// Whether one of the pending `waits` depends on a command that is going to end by itself.
fn is_moving(waits: &[Wait]) -> bool {
    // Up to its first command with something to wait for, nothing holds a queue up.
    let mut waiting = HashSet::new();
    waits.iter().any(|wait| {
        let moves = |event: &Event| match event.raw_queue() {
            Some(queue) if waiting.contains(&queue.id()) => event.is_under_way(),
            Some(_) => is_pending(event),
            None => false,
        };
        // Markers and barriers depend on the commands of their queue without listing them.
        let is_moving = wait.dependencies.iter().any(moves)
            || (waiting.contains(&wait.queue.id()) && moves(&wait.event));
        if !wait.dependencies.is_empty() {
            waiting.insert(wait.queue.id());
        }
        is_moving
    })
}
