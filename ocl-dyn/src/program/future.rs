//! Building without blocking: the future, and the thread that works through the builds.

use std::collections::VecDeque;
use std::future::Future;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{self, Poll, Waker};
use std::{fmt, thread};

use parking_lot::Mutex;

use super::Program;
use crate::{Error, Result};

/// Compilers recurse deeply and are tested on main threads, whose stacks are larger than Rust's default.
const STACK_BYTES: usize = 16 << 20;

type Build = Box<dyn FnOnce() -> Result<Program> + Send>;

/// A build in progress, from [`ProgramBuilder::build_async`](super::ProgramBuilder::build_async).
///
/// Dropping it cancels a build that has not begun. One that has begun runs to its end.
#[must_use = "dropping the future discards the program"]
pub struct BuildFuture(Arc<Mutex<Outcome>>);

#[derive(Default)]
struct Outcome {
    result: Option<Result<Program>>,
    waker: Option<Waker>,
}

struct Backlog {
    builds: VecDeque<(Build, Weak<Mutex<Outcome>>)>,
    /// The process whose thread is working through `builds`. A forked child has no such thread.
    worked_by: Option<u32>,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { builds: VecDeque::new(), worked_by: None });

impl BuildFuture {
    pub(super) fn start(build: impl FnOnce() -> Result<Program> + Send + 'static) -> Self {
        let outcome = Arc::new(Mutex::new(Outcome::default()));
        let mut backlog = BACKLOG.lock();
        let process = Some(std::process::id());
        if backlog.worked_by != process {
            let thread =
                thread::Builder::new().name("ocl-dyn-build".into()).stack_size(STACK_BYTES);
            if let Err(error) = thread.spawn(work) {
                outcome.lock().result = Some(Err(error.into()));
                return Self(outcome);
            }
            backlog.worked_by = process;
        }
        backlog.builds.push_back((Box::new(build), Arc::downgrade(&outcome)));
        Self(outcome)
    }
}

/// Runs builds until none is left.
fn work() {
    loop {
        let mut backlog = BACKLOG.lock();
        let Some((build, outcome)) = backlog.builds.pop_front() else {
            backlog.worked_by = None;
            return;
        };
        drop(backlog);
        if outcome.strong_count() == 0 {
            continue;
        }
        let result = catch_unwind(AssertUnwindSafe(build))
            .unwrap_or_else(|_| Err(Error::from("the build panicked")));
        let Some(outcome) = outcome.upgrade() else { continue };
        let waker =
            std::mem::replace(&mut *outcome.lock(), Outcome { result: Some(result), waker: None })
                .waker;
        // A waker is the user's code, and its panic must not strand the other builds.
        let _ = catch_unwind(AssertUnwindSafe(|| waker.map(Waker::wake)));
    }
}

impl Future for BuildFuture {
    type Output = Result<Program>;

    fn poll(self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<Self::Output> {
        let mut outcome = self.0.lock();
        match outcome.result.take() {
            Some(result) => Poll::Ready(result),
            None => {
                outcome.waker = Some(context.waker().clone());
                Poll::Pending
            }
        }
    }
}

impl fmt::Debug for BuildFuture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BuildFuture").field("ready", &self.0.lock().result.is_some()).finish()
    }
}
