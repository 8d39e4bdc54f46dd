//! An event as a future.

use std::pin::Pin;
use std::task::{self, Poll};

use super::Event;
use crate::base::Result;

impl Event {
    /// Polls for the end of the command. The inner result is its outcome. The outer error means that
    /// the driver would not say, and so the command may still run.
    pub fn poll_end(&mut self, task: &mut task::Context<'_>) -> Poll<Result<Result<()>>> {
        let inner = self.live("awaiting an event")?;
        self.follow_mirror();
        self.set_going()?;
        let status = match self.ticket {
            None => inner.final_status_soon()?,
            Some(_) => inner.final_status()?,
        };
        if status.is_some() {
            let outcome = inner.progress(status).report();
            let outcome = match outcome.and_then(|_| inner.has_reports(Some(task.waker()))) {
                Ok(false) => Poll::Pending,
                ended => Poll::Ready(Ok(ended.and_then(|_| inner.confirm()))),
            };
            self.ticket = None;
            return outcome;
        }
        self.watch_for_task(task.waker())?;
        Poll::Pending
    }
}

/// Ready when the command has ended, with the result of [`wait_for`](Event::wait_for). It may be
/// polled again after that.
impl Future for Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        self.get_mut().poll_end(task).map(|end| end?)
    }
}
