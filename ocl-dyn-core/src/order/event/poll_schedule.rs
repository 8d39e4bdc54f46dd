//! When the watcher asks about events that it has not heard of, and about how many.

use std::time::{Duration, Instant};

/// A tick lasts this part of the time since the last reason to hurry, which bounds how late a polled
/// command is found. It is also within the next limits.
const LATENESS: u32 = 8;
const SHORTEST_TICK: Duration = Duration::from_micros(100);
/// While some event has no callback.
const LONGEST_POLLING_TICK: Duration = Duration::from_millis(5);
/// While ticks only look for failures that no callback reports.
const LONGEST_TICK: Duration = Duration::from_millis(25);
/// Every event is asked about within this time, and a silent failure so found within a second.
const ROUND: Duration = Duration::from_millis(800);
/// A tick may ask about this many events, however short it is.
const SMALLEST_SHARE: usize = 16;

/// The methods that give a `bool` tell whether the next tick has come nearer.
pub(super) struct PollSchedule {
    /// `None` while there is nothing to watch.
    next_tick: Option<Instant>,
    /// The length of the present tick.
    length: Duration,
    hurried_at: Option<Instant>,
    longest: Duration,
}

impl PollSchedule {
    pub(super) const IDLE: Self =
        Self { next_tick: None, length: LONGEST_TICK, hurried_at: None, longest: LONGEST_TICK };

    pub(super) fn next_tick(&self) -> Option<Instant> {
        self.next_tick
    }

    /// Notes that there is something to watch.
    pub(super) fn resume(&mut self) -> bool {
        self.next_tick.is_none() && self.tick_within(Instant::now(), self.length)
    }

    /// Notes that a command may end soon with no callback.
    pub(super) fn hurry(&mut self) -> bool {
        let now = Instant::now();
        self.hurried_at = Some(now);
        self.tick_within(now, SHORTEST_TICK)
    }

    /// Notes an event that has no callback.
    pub(super) fn poll(&mut self) -> bool {
        self.longest = LONGEST_POLLING_TICK;
        self.hurry()
    }

    /// Starts a tick at `now`, and gives its share of `count` events.
    pub(super) fn tick(&mut self, now: Instant, count: usize) -> usize {
        let share = (count as f64 * self.length.div_duration_f64(ROUND)).ceil() as usize;
        if count == 0 {
            *self = Self::IDLE;
        } else {
            let calm = self.hurried_at.map_or(Duration::MAX, |then| now.duration_since(then));
            self.length = (calm / LATENESS).clamp(SHORTEST_TICK, self.longest);
            self.next_tick = Some(now + self.length);
        }
        share.max(SMALLEST_SHARE)
    }

    fn tick_within(&mut self, now: Instant, length: Duration) -> bool {
        let is_nearer = self.next_tick.is_none_or(|next| now + length < next);
        if is_nearer {
            (self.next_tick, self.length) = (Some(now + length), length);
        }
        is_nearer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks, and the sum of their shares, in one second of polling `count` events.
    fn one_second(count: usize) -> (usize, usize) {
        let (mut schedule, mut totals) = (PollSchedule::IDLE, (0, 0));
        schedule.poll();
        let end = schedule.next_tick().unwrap() + Duration::from_secs(1);
        while let Some(now) = schedule.next_tick().filter(|&now| now < end) {
            totals = (totals.0 + 1, totals.1 + schedule.tick(now, count));
        }
        totals
    }

    #[test]
    fn a_second_of_polling_takes_few_ticks_and_one_round() {
        assert!((200..250).contains(&one_second(1).0));
        assert!((10_000..15_000).contains(&one_second(10_000).1));
        assert_eq!(one_second(0).0, 1);
    }
}
