//! Building without blocking: the future, and the thread that works through the builds.

use std::collections::VecDeque;
use std::future::Future;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, Waker};
use std::{fmt, mem, process, thread};

use ocl_dyn_core::internal::{build_unless_exiting, note_thread};
use parking_lot::Mutex;

use super::Program;
use crate::{Error, Result};

/// Compilers recurse deeply and are tested on main threads, whose stacks are larger than Rust's
/// default.
const STACK_BYTES: usize = 16 << 20;

type Build = Box<dyn FnOnce() -> Result<Program> + Send>;

/// A build in progress, from [`ProgramBuilder::build_async`](super::ProgramBuilder::build_async).
///
/// Dropping it never blocks, and cancels a build that has not begun. One that has begun runs to
/// its end, and the process waits for that when it exits: a compiler crashes when the process exits
/// under it.
#[must_use = "dropping the future discards the program"]
pub struct BuildFuture(Arc<Job>);

#[derive(Default)]
struct Job {
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    result: Option<Result<Program>>,
    waker: Option<Waker>,
    abandoned: bool,
}

struct Backlog {
    builds: VecDeque<(Build, Arc<Job>)>,
    /// The process whose thread is working through `builds`. A forked child has no such thread.
    worked_by: Option<u32>,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { builds: VecDeque::new(), worked_by: None });

impl BuildFuture {
    pub(super) fn ready(result: Result<Program>) -> Self {
        let state = Mutex::new(State { result: Some(result), ..State::default() });
        Self(Arc::new(Job { state }))
    }

    pub(super) fn start(build: impl FnOnce() -> Result<Program> + Send + 'static) -> Self {
        note_thread();
        let job = Arc::new(Job::default());
        let mut backlog = BACKLOG.lock();
        if backlog.worked_by != Some(process::id()) {
            let thread =
                thread::Builder::new().name("ocl-dyn-build".into()).stack_size(STACK_BYTES);
            if let Err(error) = thread.spawn(work) {
                return Self::ready(Err(error.into()));
            }
            backlog.worked_by = Some(process::id());
        }
        backlog.builds.push_back((Box::new(build), job.clone()));
        Self(job)
    }
}

/// Runs builds until none is left.
fn work() {
    loop {
        let mut backlog = BACKLOG.lock();
        let Some((build, job)) = backlog.builds.pop_front() else {
            backlog.worked_by = None;
            return;
        };
        drop(backlog);
        let mut waker = None;
        build_unless_exiting(|| waker = job.run(build));
        // A waker is the user's code, and its panic must not strand the other builds.
        let _ = catch_unwind(AssertUnwindSafe(|| waker.map(Waker::wake)));
    }
}

impl Job {
    fn run(&self, build: Build) -> Option<Waker> {
        if self.state.lock().abandoned {
            return None;
        }
        let result = catch_unwind(AssertUnwindSafe(build))
            .unwrap_or_else(|_| Err(Error::from("the build panicked")));
        let mut state = self.state.lock();
        if !state.abandoned {
            state.result = Some(result);
        }
        state.waker.take()
    }
}

impl Future for BuildFuture {
    type Output = Result<Program>;

    fn poll(self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<Self::Output> {
        let waker = context.waker().clone();
        let mut state = self.0.state.lock();
        if let Some(result) = state.result.take() {
            return Poll::Ready(result);
        }
        let earlier = state.waker.replace(waker);
        drop((state, earlier));
        Poll::Pending
    }
}

impl Drop for BuildFuture {
    fn drop(&mut self) {
        note_thread();
        let abandoned = State { abandoned: true, ..State::default() };
        let _state = mem::replace(&mut *self.0.state.lock(), abandoned);
    }
}

impl fmt::Debug for BuildFuture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BuildFuture").field("ready", &self.0.state.lock().result.is_some()).finish()
    }
}
