//! More ways to wait for events and to gather them.

use crate::core::CommandQueue;
use crate::event::{ClWaitListPtrEnum, MaybeEvent};
use crate::{Event, EventList, Queue, Result};

/// For code written for `ocl`.
impl Event {
    /// The queue of its command.
    pub fn queue_core(&self) -> Result<CommandQueue> {
        Ok(self.as_core().queue()?)
    }
}

/// For code written for `ocl`.
impl EventList {
    /// The same as [`wait`](Self::wait).
    pub fn wait_for(&self) -> Result<()> {
        self.wait()
    }
}

/// For code written for `ocl`.
impl ClWaitListPtrEnum<'_> {
    /// Enqueues a marker that ends when all of these events have.
    pub fn into_marker(self, queue: &Queue) -> Result<Event> {
        queue.enqueue_marker(Some(self))
    }
}

/// Events that one marker can stand for.
pub trait IntoMarker {
    /// Enqueues a marker that ends when all of these events have, unless there is none.
    fn into_marker(self, queue: &Queue) -> Result<Option<Event>>;
}

impl<E: MaybeEvent> IntoMarker for &[E] {
    fn into_marker(self, queue: &Queue) -> Result<Option<Event>> {
        let list = EventList::from(self);
        (!list.is_empty()).then(|| list.enqueue_marker(queue)).transpose()
    }
}

impl<E: MaybeEvent, const N: usize> IntoMarker for [E; N] {
    fn into_marker(self, queue: &Queue) -> Result<Option<Event>> {
        self.as_slice().into_marker(queue)
    }
}

/// Gathers a slice or array of events, or of optional ones, into a wait list.
pub trait IntoRawEventArray {
    /// The events that are there.
    fn into_raw_array(self) -> EventList;
}

impl<L: IntoMarker + Into<EventList>> IntoRawEventArray for L {
    fn into_raw_array(self) -> EventList {
        self.into()
    }
}
