//! The forms that a wait list may take.

use std::cell::Ref;
use std::slice;

use super::list::MaybeEvent;
use super::{Event, EventList};
use crate::core;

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
    &'a [Event]: events => Self::EventSlice(events);
    &'a mut [Event]: events => Self::EventSlice(events);
    &'a Vec<Event>: events => Self::EventSlice(events);
    &'a [core::Event]: events => Self::EventCoreSlice(events);
    &'a [Event; N] where [const N: usize]: events => Self::EventSlice(events);
    &'a [&'a Event; N] where [const N: usize]: events => Self::EventListOwned((*events).into());
    [E; N] where [E: MaybeEvent, const N: usize]: events => Self::EventListOwned(events.into());
    Option<W> where [W: Into<Self>]: events => events.map_or(Self::Null, Into::into);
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
    ClWaitListPtrEnum<'_>: events => events.as_core();
}
