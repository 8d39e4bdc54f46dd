//! Events and their lists as futures.

use std::pin::Pin;
use std::task::{self, Poll, ready};

use crate::{Event, EventList, Result};

/// Ready when the command has ended, with an error if it failed. Await `&mut event` or a clone to
/// keep the event.
impl Future for Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        Pin::new(self.get_mut().as_core_mut()).poll(task).map_err(Into::into)
    }
}

/// Ready when every event has ended, with the first failure among them.
impl Future for EventList {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        let events = self.get_mut();
        events.iter().try_for_each(|event| event.set_going())?;
        let mut result = Ok(());
        // Commands mostly end in order, so waiting for the last one first takes one wake-up.
        for event in events.iter_mut().rev().filter(|event| event.is_valid()) {
            result = ready!(event.as_core_mut().poll_end(task))?.and(result);
        }
        Poll::Ready(Ok(result?))
    }
}
