//! The traits of wait lists and of places for events, for the bounds of generic code.

use std::cell::Ref;
use std::fmt::Debug;

use super::Event;

/// Any number of events to wait for: one, none, or a slice, `Vec`, array or `Option` of them.
pub trait ClWaitListPtr: Debug {
    /// Gives `visit` each event that is not null.
    fn for_each_event(&self, visit: &mut dyn FnMut(&Event));

    /// How many of its events are not null.
    fn count(&self) -> u32 {
        let mut count = 0_u32;
        self.for_each_event(&mut |_| count = count.saturating_add(1));
        count
    }
}

impl ClWaitListPtr for Event {
    fn for_each_event(&self, visit: &mut dyn FnMut(&Event)) {
        if self.is_valid() {
            visit(self);
        }
    }
}

impl ClWaitListPtr for () {
    fn for_each_event(&self, _: &mut dyn FnMut(&Event)) {}
}

macro_rules! containers {
    ($([$($generics:tt)*] $Container:ty: $it:ident => $parts:expr;)*) => {$(
        impl<W: ClWaitListPtr $($generics)*> ClWaitListPtr for $Container {
            fn for_each_event(&self, visit: &mut dyn FnMut(&Event)) {
                let $it = self;
                for part in $parts {
                    W::for_each_event(part, visit);
                }
            }
        }
    )*};
}

containers! {
    [] [W]: list => list;
    [] Vec<W>: list => list;
    [, const N: usize] [W; N]: list => list;
    [] Option<W>: option => option.as_slice();
    [+ ?Sized] &W: reference => [reference];
    [+ ?Sized] &mut W: reference => [reference];
    [+ ?Sized] Box<W>: boxed => [boxed];
    [+ ?Sized] Ref<'_, W>: borrowed => [borrowed];
}

/// Marks a place for a command's event. To pass one to `enew`, generic code also needs
/// `Into<ClNullEventPtrEnum>`.
pub trait ClNullEventPtr: Debug {}

impl ClNullEventPtr for () {}
impl ClNullEventPtr for &mut Event {}
