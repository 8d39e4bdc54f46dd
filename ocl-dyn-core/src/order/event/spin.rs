//! Polling briefly before a task sleeps.
//!
//! A tiny command ends several times sooner than a driver's callback reports it. But polling for a
//! longer one is wasted, and on a busy machine a yield loses the core for milliseconds. So each
//! thread has an allowance for both.

use std::cell::Cell;
use std::time::{Duration, Instant};
use std::{hint, thread};

use super::Event;
use super::handle::Inner;
use crate::base::Result;
use crate::base::ffi::cl_int;

const LIMIT: Duration = Duration::from_micros(100);
/// After this long the core is offered between queries, since a CPU device may be waiting for it.
const YIELD_AFTER: Duration = Duration::from_micros(15);
/// Wasted time is paid for with this many times as long without, which holds it to 1%.
const PENALTY: u32 = 100;
/// How much penalty a thread may owe and still poll.
const CREDIT: Duration = Duration::from_millis(160);

thread_local! {
    /// When this thread's penalties for polling run out.
    static OWING_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
    /// When it may yield again.
    static YIELDS_FROM: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Event {
    /// Those of `events` that have not ended within `limit`.
    pub(crate) fn poll_briefly(mut events: Vec<Self>, limit: Duration) -> Vec<Self> {
        let start = Instant::now();
        loop {
            events.retain(|event| event.set_going().is_err() || !event.has_ended());
            if events.is_empty() || start.elapsed() >= limit {
                return events;
            }
            thread::yield_now();
        }
    }
}

impl Inner {
    /// Like [`final_status`](Self::final_status), giving the command a moment to end.
    pub(super) fn final_status_soon(&self) -> Result<Option<cl_int>> {
        let status = self.final_status()?;
        if status.is_some() || self.is_user || self.handle().is_none() {
            return Ok(status);
        }
        let start = Instant::now();
        let owing_until = OWING_UNTIL.get().map_or(start, |until| until.max(start));
        if owing_until - start > CREDIT {
            return Ok(None);
        }
        while start.elapsed() < LIMIT {
            pause(start);
            if let Some(status) = self.final_status()? {
                OWING_UNTIL.set(None);
                return Ok(Some(status));
            }
        }
        OWING_UNTIL.set(Some(owing_until + LIMIT * PENALTY));
        Ok(None)
    }
}

/// What a thread does between two queries, when it has polled since `start`.
fn pause(start: Instant) {
    /// A yield that is shorter than this has served the device. A longer one has served others.
    const SLICE: Duration = Duration::from_millis(1);
    /// A process that was stopped and continued is not penalised for hours.
    const MOST_LOST: Duration = Duration::from_millis(10);

    let now = Instant::now();
    if now - start < YIELD_AFTER || YIELDS_FROM.get().is_some_and(|from| now < from) {
        return hint::spin_loop();
    }
    thread::yield_now();
    let lost = now.elapsed();
    if lost > SLICE {
        YIELDS_FROM.set(Some(now + lost.min(MOST_LOST) * PENALTY));
    }
}
