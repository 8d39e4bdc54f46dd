//! Learning of the faults of the checked launches that a command depends on.

use std::task::Waker;

use super::handle::{Inner, Source};
use super::outcome::WAIT;
use super::{Event, Thread};
use crate::base::Result;
use crate::order::reports::Suspects;

impl Inner {
    fn suspects(&self) -> Option<&Suspects> {
        match &self.source {
            Source::Driver(_) => self.suspects.get(),
            Source::Host(host) => host.command()?.suspects(),
        }
    }

    /// For a command that has ended well: blocks until the reports are there, and gives any fault.
    pub(super) fn confirm(&self) -> Result<()> {
        self.suspects().map_or(Ok(()), |suspects| suspects.confirm(WAIT))
    }

    /// Whether [`confirm`](Self::confirm) would not block. If it would, `waker` is woken when to ask again.
    pub(super) fn has_reports(&self, waker: Option<&Waker>) -> Result<bool> {
        while let Some(read) = self.suspects().map_or(Ok(None), Suspects::awaited)? {
            let Some(waker) = waker.cloned() else { return Ok(false) };
            if read.live(WAIT)?.final_status_soon()?.is_none() {
                return read.on_end(Thread::Watcher, move |_| waker.wake()).map(|()| false);
            }
        }
        Ok(true)
    }
}

impl Event {
    /// The launches that its command depends on, and that may have faulted.
    pub(crate) fn suspects(&self) -> Option<&Suspects> {
        self.inner.as_ref()?.suspects()
    }

    /// Sets those for a new event.
    pub(crate) fn set_suspects(&self, suspects: Suspects) {
        if let Some(inner) = &self.inner {
            let _ = inner.suspects.set(suspects);
        }
    }
}
