//! The threads that carry the transfers which nobody waits for.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::base::{callback, threads};
use crate::order::queue;

/// Two can use the rings, and two more can wait for earlier commands meanwhile.
const MOST_WORKERS: usize = 4;
/// How long one waits for another job before it ends.
const IDLE: Duration = Duration::from_secs(2);
/// How long one rests before it turns from a job that waits to the next, which may be waiting too.
const PAUSE: Duration = Duration::from_micros(500);

type Job = Box<dyn FnOnce() + Send>;

/// Threads that start when there is work, and take it in order.
#[derive(Default)]
pub(super) struct Workers {
    state: Mutex<State>,
    added: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    threads: usize,
    /// How many of those have no job.
    idle: usize,
}

impl Workers {
    /// Has `job` run soon, and drops it if no thread can be had.
    pub(super) fn run(self: &Arc<Self>, job: impl FnOnce() + Send + 'static) {
        let mut state = self.state.lock();
        if state.jobs.len() >= state.idle && state.threads < MOST_WORKERS {
            let own = self.clone();
            if thread::Builder::new()
                .name("ocl-dyn-transfer".into())
                .spawn(move || own.work())
                .is_ok()
            {
                (state.threads, state.idle) = (state.threads + 1, state.idle + 1);
            } else if state.threads == 0 {
                return drop(state);
            }
        }
        state.jobs.push_back(Box::new(job));
        drop(state);
        self.added.notify_one();
    }

    /// From a job: goes on with `job` once `is_pending` is false. Meanwhile it makes way for other jobs.
    pub(super) fn go_on_after(
        self: Arc<Self>,
        is_pending: impl Fn() -> bool + Send + 'static,
        job: impl FnOnce() + Send + 'static,
    ) {
        let is_crowded = || {
            let state = self.state.lock();
            state.jobs.len() > state.idle
        };
        // A wait in the driver may keep a core busy for as long as a kernel runs.
        queue::poll_while(|| is_pending() && !is_crowded());
        if !is_pending() {
            return job();
        }
        thread::sleep(PAUSE);
        self.clone().run(move || self.go_on_after(is_pending, job));
    }

    fn work(&self) {
        let mut state = self.state.lock();
        loop {
            self.added.wait_while_for(&mut state, |state| state.jobs.is_empty(), IDLE);
            state.idle -= 1;
            let Some(job) = state.jobs.pop_front() else { break };
            parking_lot::MutexGuard::unlocked(&mut state, || {
                threads::build_unless_exiting(|| callback::contain(job))
            });
            state.idle += 1;
        }
        state.threads -= 1;
    }
}
