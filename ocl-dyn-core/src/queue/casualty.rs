//! Keeping the event of a failed command for as long as the driver may still touch it.
//!
//! PoCL 3.1 frees a command that fails ahead of its turn, but leaves it among those that its other
//! dependencies notify when they end. That comes just after they report their end, and nothing
//! tells when it is over, so the driver is given time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::handle::Raw;
use crate::{Event, ffi};

/// How long events are kept after all that they waited for has ended.
const GRACE: Duration = Duration::from_secs(1);
/// The same when their context goes, whose drop waits for this.
const LAST_GRACE: Duration = Duration::from_millis(50);

/// References to such events, the oldest first. They are raw, so that they do not keep their
/// context.
#[derive(Default)]
pub(super) struct Casualties(Mutex<VecDeque<(Instant, Raw)>>);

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
        let events: Vec<_> = self.0.drain(..).map(|event| Raw(event.into_raw())).collect();
        let mut kept = context.releases().held_up().casualties.0.lock();
        let now = Instant::now();
        let old = kept.partition_point(|&(since, _)| now - since > GRACE);
        let old: Vec<_> = kept.drain(..old).collect();
        kept.extend(events.into_iter().filter(|raw| !raw.0.is_null()).map(|raw| (now, raw)));
        drop(kept);
        old.into_iter().for_each(release);
    }
}

impl Drop for Casualties {
    fn drop(&mut self) {
        let kept = self.0.get_mut();
        if let Some((since, _)) = kept.back() {
            thread::sleep(LAST_GRACE.saturating_sub(since.elapsed()));
        }
        kept.drain(..).for_each(release);
    }
}

fn release((_, event): (Instant, Raw)) {
    // SAFETY: each entry of the list is a reference of ours, which is given up once.
    unsafe { ffi::clReleaseEvent(event.0) };
}
