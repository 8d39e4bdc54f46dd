//! A list of events.

use std::ops::{Deref, DerefMut};

use super::{ClWaitListPtrEnum, Event};
use crate::{Queue, Result, core};

/// Events to wait for together, or to collect from commands.
///
/// ```
/// use ocl_dyn::{Buffer, Context, EventList, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<u32>::builder().queue(queue).len(4).build()?;
///
/// let mut events = EventList::new();
/// for index in 0..4 {
///     buffer.cmd().fill(index as u32, Some(1)).offset(index).enew(&mut events).enq()?;
/// }
/// events.wait()?;
/// assert_eq!(buffer.to_vec()?, [0, 1, 2, 3]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct EventList(Vec<Event>);

impl EventList {
    /// An empty list.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// An empty list with room for `capacity` events, if that much can be had.
    pub fn with_capacity(capacity: usize) -> Self {
        let mut events = Vec::new();
        let _ = events.try_reserve(capacity);
        Self(events)
    }

    /// Adds an event.
    pub fn push<E: Into<Event>>(&mut self, event: E) {
        self.0.push(event.into());
    }

    /// Removes the last event.
    pub fn pop(&mut self) -> Option<Event> {
        self.0.pop()
    }

    /// Removes every event.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Removes the events that are empty or have ended. A failure among those is the error, so it
    /// is reported once.
    pub fn clear_completed(&mut self) -> Result<()> {
        let mut first_error = Ok(());
        self.0.retain(|event| match event.is_valid().then(|| event.is_complete()) {
            None | Some(Ok(true)) => false,
            Some(Ok(false)) => true,
            Some(Err(error)) => {
                let has_ended = error.kind() == core::ErrorKind::CommandFailed
                    || error.kernel_fault().is_some();
                if first_error.is_ok() {
                    first_error = Err(error.into());
                }
                !has_ended
            }
        });
        first_error
    }

    /// Blocks until every event has ended, and gives the first failure among them.
    pub fn wait(&self) -> Result<()> {
        // Every queue starts before the first wait.
        let events = || self.0.iter().filter(|event| event.is_valid());
        events().skip(1).for_each(|event| drop(event.is_complete()));
        Ok(events().map(|event| event.wait_for()).fold(Ok(()), core::Result::and)?)
    }

    /// Enqueues a marker that ends when all of these events have.
    pub fn enqueue_marker(&self, queue: &Queue) -> Result<Event> {
        queue.enqueue_marker(Some(self))
    }

    /// The events.
    pub fn as_slice(&self) -> &[Event] {
        &self.0
    }

    /// The events, to replace or reorder.
    pub fn as_mut_slice(&mut self) -> &mut [Event] {
        &mut self.0
    }
}

impl Deref for EventList {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

impl DerefMut for EventList {
    fn deref_mut(&mut self) -> &mut [Event] {
        &mut self.0
    }
}

impl IntoIterator for EventList {
    type Item = Event;
    type IntoIter = std::vec::IntoIter<Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a EventList {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<E: Into<Event>> FromIterator<E> for EventList {
    fn from_iter<I: IntoIterator<Item = E>>(events: I) -> Self {
        Self(events.into_iter().map(Into::into).collect())
    }
}

impl<E: Into<Event>> Extend<E> for EventList {
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        self.0.extend(events.into_iter().map(Into::into));
    }
}

/// An event or none, owned or borrowed: what a list can be made of. It cannot be named outside.
pub trait MaybeEvent {
    fn to_event(&self) -> Option<Event>;
}

impl MaybeEvent for Event {
    fn to_event(&self) -> Option<Event> {
        Some(self.clone())
    }
}

impl MaybeEvent for core::Event {
    fn to_event(&self) -> Option<Event> {
        Some(self.clone().into())
    }
}

impl<E: MaybeEvent> MaybeEvent for Option<E> {
    fn to_event(&self) -> Option<Event> {
        self.as_ref()?.to_event()
    }
}

impl<E: MaybeEvent> MaybeEvent for &E {
    fn to_event(&self) -> Option<Event> {
        E::to_event(self)
    }
}

/// From an event, a reference to one, or an `Option` of those.
impl<E: MaybeEvent> From<E> for EventList {
    fn from(event: E) -> Self {
        event.to_event().into_iter().collect()
    }
}

impl<E: MaybeEvent> From<&[E]> for EventList {
    fn from(events: &[E]) -> Self {
        events.iter().filter_map(E::to_event).collect()
    }
}

impl<E: MaybeEvent, const N: usize> From<[E; N]> for EventList {
    fn from(events: [E; N]) -> Self {
        events.as_slice().into()
    }
}

impl From<Vec<Event>> for EventList {
    fn from(events: Vec<Event>) -> Self {
        Self(events)
    }
}

impl From<ClWaitListPtrEnum<'_>> for EventList {
    fn from(events: ClWaitListPtrEnum<'_>) -> Self {
        events.to_list()
    }
}
