//! The forms that a wait list may take.

use std::cell::Ref;
use std::slice;

use super::list::MaybeEvent;
use super::{Event, EventArray, EventList};
use crate::{Queue, Result, core};

/// The events that a command waits for: what `ewait` takes.
#[derive(Debug)]
#[non_exhaustive]
pub enum ClWaitListPtrEnum<'a> {
    /// No event.
    Null,
    /// One borrowed event.
    Event(&'a Event),
    /// One event. If it is the last handle of an unset user event, the command fails.
    EventOwned(Event),
    /// A borrowed list.
    EventList(&'a EventList),
    /// A list.
    EventListOwned(EventList),
    /// A slice.
    EventSlice(&'a [Event]),
    /// A slice of `core`'s events.
    EventCoreSlice(&'a [core::Event]),
}

impl ClWaitListPtrEnum<'_> {
    /// Enqueues a marker that ends when all of these events have.
    pub fn into_marker(self, queue: &Queue) -> Result<Event> {
        queue.enqueue_marker(Some(self))
    }

    /// The events, as a list of their own.
    pub fn to_list(&self) -> EventList {
        self.as_core().into()
    }

    #[inline(always)]
    pub(crate) fn as_core(&self) -> &[core::Event] {
        Event::slice_as_core(match self {
            Self::Null => &[],
            Self::Event(event) => slice::from_ref(*event),
            Self::EventOwned(event) => slice::from_ref(event),
            Self::EventList(list) => list,
            Self::EventListOwned(list) => list,
            Self::EventSlice(events) => events,
            Self::EventCoreSlice(events) => return events,
        })
    }
}

macro_rules! wait_lists {
    ($($Source:ty $(where [$($generics:tt)*])?: $source:pat => $list:expr;)*) => {$(
        impl<'a, $($($generics)*)?> From<$Source> for ClWaitListPtrEnum<'a> {
            #[inline]
            fn from($source: $Source) -> Self {
                $list
            }
        }
    )*};
}

wait_lists! {
    (): () => Self::Null;
    Event: event => Self::EventOwned(event);
    &'a Event: event => Self::Event(event);
    &'a mut Event: event => Self::Event(event);
    core::Event: event => Self::EventOwned(event.into());
    &'a core::Event: event => Self::EventCoreSlice(slice::from_ref(event));
    &'a mut core::Event: event => Self::EventCoreSlice(slice::from_ref(event));
    EventList: list => Self::EventListOwned(list);
    &'a EventList: list => Self::EventList(list);
    &'a mut EventList: list => Self::EventList(list);
    Ref<'_, EventList>: list => Self::EventListOwned(list.clone());
    EventArray: array => Self::EventListOwned(array.0);
    &'a EventArray: array => Self::EventList(&array.0);
    &'a [Event]: events => Self::EventSlice(events);
    &'a mut [Event]: events => Self::EventSlice(events);
    &'a Vec<Event>: events => Self::EventSlice(events);
    &'a [core::Event]: events => Self::EventCoreSlice(events);
    &'a [Event; N] where [const N: usize]: events => Self::EventSlice(events);
    &'a [&'a Event; N] where [const N: usize]: events => Self::EventListOwned((*events).into());
    [E; N] where [E: MaybeEvent, const N: usize]: events => Self::EventListOwned(events.into());
    Option<W> where [W: Into<Self>]: events => events.map_or(Self::Null, Into::into);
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

macro_rules! wait_list_bounds {
    ($($List:ty: $list:ident => $events:expr;)*) => {$(
        impl core::ClWaitListPtr for $List {
            fn for_each_event(&self, visit: &mut dyn FnMut(&core::Event)) {
                let $list = self;
                core::ClWaitListPtr::for_each_event($events, visit);
            }
        }
    )*};
}

wait_list_bounds! {
    Event: event => event.as_core();
    EventList: list => list.as_slice();
    EventArray: array => array.as_slice();
    ClWaitListPtrEnum<'_>: events => events.as_core();
}
