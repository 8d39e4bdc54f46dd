//! Where a command puts its event.

use super::{Event, EventList};
use crate::core;

/// Where a command puts its event: what `enew` takes.
#[derive(Debug)]
#[non_exhaustive]
pub enum ClNullEventPtrEnum<'a> {
    /// Nowhere, so that none is made.
    Null,
    /// In place of this event.
    Event(&'a mut Event),
    /// At the end of this list.
    EventList(&'a mut EventList),
}

impl ClNullEventPtrEnum<'_> {
    #[inline(always)]
    pub(crate) fn is_wanted(&self) -> bool {
        !matches!(self, Self::Null)
    }

    #[inline(always)]
    pub(crate) fn receive(self, event: core::Event) {
        match self {
            Self::Null => {}
            Self::Event(place) => *place = event.into(),
            Self::EventList(list) => list.push(event),
        }
    }
}

impl<'a> From<&'a mut Event> for ClNullEventPtrEnum<'a> {
    fn from(event: &'a mut Event) -> Self {
        Self::Event(event)
    }
}

impl<'a> From<&'a mut EventList> for ClNullEventPtrEnum<'a> {
    fn from(list: &'a mut EventList) -> Self {
        Self::EventList(list)
    }
}

impl From<()> for ClNullEventPtrEnum<'_> {
    fn from((): ()) -> Self {
        Self::Null
    }
}

impl<P: Into<Self>> From<Option<P>> for ClNullEventPtrEnum<'_> {
    fn from(place: Option<P>) -> Self {
        place.map_or(Self::Null, Into::into)
    }
}
