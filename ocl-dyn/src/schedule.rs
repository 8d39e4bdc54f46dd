//! What every command builder has: a queue, a wait list and a place for its event.

use crate::core::{self, CommandQueue, Submission};
use crate::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
use crate::{Error, Queue, Result};

#[derive(Debug)]
pub(crate) struct Schedule<'c> {
    pub(crate) queue: Option<&'c CommandQueue>,
    pub(crate) waits: ClWaitListPtrEnum<'c>,
    pub(crate) event: ClNullEventPtrEnum<'c>,
}

impl<'c> Schedule<'c> {
    #[inline(always)]
    pub(crate) fn new(default_queue: Option<&'c Queue>) -> Self {
        let queue = default_queue.map(Queue::as_core);
        Self { queue, waits: ClWaitListPtrEnum::Null, event: ClNullEventPtrEnum::Null }
    }

    /// Whether it has neither a wait list nor a place for an event.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.waits, ClWaitListPtrEnum::Null) && !self.event.is_wanted()
    }

    /// Enqueues `command`, which is called `what` in errors, and puts its event in its place.
    #[inline(always)]
    pub(crate) fn run(
        self,
        what: &str,
        command: impl FnOnce(Submission<'_>) -> core::Result<core::Event>,
    ) -> Result<()> {
        let event = command(self.submission(what)?)?;
        self.event.receive(event);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn submission(&self, what: &str) -> Result<Submission<'_>> {
        let on = Submission::on(self.queue.ok_or_else(|| no_queue(what))?);
        Ok(on.after(self.waits.as_core()).with_event(self.event.is_wanted()))
    }
}

#[cold]
pub(crate) fn no_queue(what: &str) -> Error {
    Error::invalid(what, "it has no queue; give one with `queue`, to the builder or to the command")
}

/// The methods `queue`, `ewait` and `enew` of a builder whose [`Schedule`] is at this field path.
macro_rules! schedule_methods {
    ($life:lifetime, $($field:ident).+) => {
        /// Uses this queue in place of the default one.
        #[inline]
        pub fn queue<'q: $life>(mut self, queue: &'q $crate::Queue) -> Self {
            self.$($field).+.queue = Some(queue.as_core());
            self
        }

        $crate::schedule::schedule_methods!(@events $life, $($field).+);
    };
    (@events $life:lifetime, $($field:ident).+) => {

        /// Sets the events to wait for: one, a list, a slice, or an `Option` of those.
        ///
        /// Earlier commands on the same memory need not be named: they are always waited for.
        #[inline]
        pub fn ewait<'e: $life, W: Into<$crate::event::ClWaitListPtrEnum<'e>>>(mut self, events: W) -> Self {
            self.$($field).+.waits = events.into();
            self
        }

        /// Asks for the command's event: it replaces an [`Event`](crate::Event), or is added to an
        /// [`EventList`](crate::EventList).
        #[inline]
        pub fn enew<'e: $life, N: Into<$crate::event::ClNullEventPtrEnum<'e>>>(mut self, place: N) -> Self {
            self.$($field).+.event = place.into();
            self
        }
    };
}
pub(crate) use schedule_methods;
