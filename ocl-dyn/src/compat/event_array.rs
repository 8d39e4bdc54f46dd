//! A short list of events.

use std::ops::{Deref, DerefMut};

use crate::core::{self, ClWaitListPtr};
use crate::event::{ClWaitListPtrEnum, MaybeEvent};
use crate::{Event, EventList, Queue, Result};
use std::pin::Pin;
use std::task::{self, Poll};

const CAPACITY: usize = 8;

/// An [`EventList`] of at most eight events. New code can use the list itself.
#[derive(Clone, Debug, Default)]
pub struct EventArray(EventList);

impl EventArray {
    /// An empty array.
    pub const fn new() -> Self {
        Self(EventList::new())
    }

    /// Adds an event, or gives it back if the array is full.
    pub fn push<E: Into<Event>>(&mut self, event: E) -> std::result::Result<(), Event> {
        if self.len() >= CAPACITY {
            return Err(event.into());
        }
        self.0.push(event);
        Ok(())
    }

    /// Removes the last event.
    pub fn pop(&mut self) -> Option<Event> {
        self.0.pop()
    }

    /// Removes the event at `index`, and puts the last in its place. Past the end, the result is an
    /// empty event.
    pub fn swap_remove(&mut self, index: usize) -> Event {
        self.remove_by(index, |rest| rest.swap(0, rest.len() - 1))
    }

    /// Removes the event at `index`, and keeps the order. Past the end, the result is an empty event.
    pub fn remove(&mut self, index: usize) -> Event {
        self.remove_by(index, |rest| rest.rotate_left(1))
    }

    fn remove_by(&mut self, index: usize, move_to_end: fn(&mut [Event])) -> Event {
        let rest = self.get_mut(index..).filter(|rest| !rest.is_empty());
        rest.map(move_to_end).and_then(|()| self.pop()).unwrap_or_default()
    }

    /// Removes every event.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// As [`EventList::clear_completed`].
    pub fn clear_completed(&mut self) -> Result<()> {
        self.0.clear_completed()
    }

    /// As [`EventList::wait_for`].
    pub fn wait_for(&self) -> Result<()> {
        self.0.wait_for()
    }

    /// As [`EventList::enqueue_marker`].
    pub fn enqueue_marker(&self, queue: &Queue) -> Result<Event> {
        self.0.enqueue_marker(queue)
    }

    pub(crate) fn as_list_mut(&mut self) -> &mut EventList {
        &mut self.0
    }

    /// The events.
    pub fn as_slice(&self) -> &[Event] {
        self
    }

    /// The events, to replace or reorder.
    pub fn as_mut_slice(&mut self) -> &mut [Event] {
        self
    }
}

impl Deref for EventArray {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

impl DerefMut for EventArray {
    fn deref_mut(&mut self) -> &mut [Event] {
        &mut self.0
    }
}

impl<E: MaybeEvent> From<E> for EventArray {
    fn from(event: E) -> Self {
        Self(event.into())
    }
}

/// A longer slice is kept whole.
impl<E: MaybeEvent> From<&[E]> for EventArray {
    fn from(events: &[E]) -> Self {
        Self(events.into())
    }
}

impl From<EventArray> for EventList {
    fn from(array: EventArray) -> Self {
        array.0
    }
}

impl From<EventArray> for ClWaitListPtrEnum<'_> {
    fn from(array: EventArray) -> Self {
        Self::EventListOwned(array.0)
    }
}

impl<'a> From<&'a EventArray> for ClWaitListPtrEnum<'a> {
    fn from(array: &'a EventArray) -> Self {
        Self::EventList(&array.0)
    }
}

impl ClWaitListPtr for EventArray {
    fn for_each_event(&self, visit: &mut dyn FnMut(&core::Event)) {
        self.0.for_each_event(visit);
    }
}

/// As for [`EventList`].
impl Future for EventArray {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        Pin::new(self.get_mut().as_list_mut()).poll(task)
    }
}
