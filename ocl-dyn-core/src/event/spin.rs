//! Polling briefly before a task sleeps.
//!
//! A tiny command ends several times sooner than a driver's callback reports it. But polling for a
//! longer one is wasted, so each thread has an allowance for that.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use super::handle::Inner;
use crate::Result;
use crate::ffi::cl_int;

const LIMIT: Duration = Duration::from_micros(100);
/// How long a thread takes to earn back one wasted `LIMIT`, so that it wastes 1% of its time at most.
const PENALTY: Duration = Duration::from_millis(10);
/// How much penalty it may owe and still poll.
const CREDIT: Duration = Duration::from_millis(160);

thread_local! {
    /// When this thread's penalties run out.
    static OWING_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Inner {
    /// Like [`final_status`](Self::final_status), giving the command a moment to end.
    pub(super) fn final_status_soon(&self) -> Result<Option<cl_int>> {
        let status = self.final_status()?;
        if status.is_some() || self.gate.is_some() {
            return Ok(status);
        }
        let start = Instant::now();
        let owing_until = OWING_UNTIL.get().map_or(start, |until| until.max(start));
        if owing_until - start > CREDIT {
            return Ok(None);
        }
        while start.elapsed() < LIMIT {
            // A CPU device may need this core.
            thread::yield_now();
            if let Some(status) = self.final_status()? {
                OWING_UNTIL.set(None);
                return Ok(Some(status));
            }
        }
        OWING_UNTIL.set(Some(owing_until + PENALTY));
        Ok(None)
    }
}
