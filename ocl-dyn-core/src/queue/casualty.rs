//! Keeping the event of a failed command for as long as the driver may still touch it.
//!
//! PoCL 3.1 frees a command that fails ahead of its turn, but leaves it among those that its other
//! dependencies notify when they end. That comes just after they report their end.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::handle::Raw;
use crate::{Event, ffi};

/// How many events are kept after all that they waited for has ended.
const KEPT: usize = 64;

/// References to the latest such events. They are raw, so that they do not keep their context.
#[derive(Default)]
pub(super) struct Casualties(Mutex<VecDeque<Raw>>);

struct Casualty(Event);

/// Keeps `failed` until some time after its `dependencies` have ended.
pub(super) fn keep(failed: Event, dependencies: &[Event]) {
    let casualty = Arc::new(Casualty(failed));
    dependencies.iter().for_each(|event| event.drop_when_ended(casualty.clone()));
}

impl Drop for Casualty {
    fn drop(&mut self) {
        let Ok(context) = self.0.context() else { return };
        let raw = Raw(self.0.clone().into_raw());
        let mut kept = context.releases().held_up().casualties.0.lock();
        kept.push_back(raw);
        let oldest = if kept.len() > KEPT { kept.pop_front() } else { None };
        drop(kept);
        oldest.into_iter().for_each(release);
    }
}

impl Drop for Casualties {
    fn drop(&mut self) {
        self.0.get_mut().drain(..).for_each(release);
    }
}

fn release(event: Raw) {
    // SAFETY: each entry of the list is a reference of ours, which is given up once.
    unsafe { ffi::clReleaseEvent(event.0) };
}
