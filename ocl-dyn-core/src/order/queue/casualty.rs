//! Keeping the event of a failed command for as long as the driver may still touch it.
//!
//! PoCL 3.1 frees a command that fails ahead of its turn, but leaves it among those that its other
//! dependencies notify when they end. That comes just after they report their end.

use std::sync::Arc;

use crate::device::handle::{Handle, Kind};
use crate::order::Event;

/// The events of one failure.
struct Failure(Vec<Event>);

/// Keeps `failed` until some time after its `dependencies` have ended.
pub(super) fn keep<'a>(failed: Vec<Event>, dependencies: impl Iterator<Item = &'a Event>) {
    let failure = Arc::new(Failure(failed));
    dependencies.for_each(|event| event.drop_when_ended(failure.clone()));
}

impl Drop for Failure {
    fn drop(&mut self) {
        let Some(Ok(context)) = self.0.first().map(Event::context) else { return };
        for raw in self.0.drain(..).map(Event::into_raw).filter(|raw| !raw.is_null()) {
            // SAFETY: `into_raw` gave us a reference, and one failure's events share their context.
            unsafe { Handle::adopt(Kind::Event, raw, &context) }.release_later();
        }
    }
}
