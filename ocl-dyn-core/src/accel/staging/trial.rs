//! Checking now and then that staging still wins.
//!
//! No query tells that a driver is already as fast as its bus, that other code has pinned the
//! memory, or that the cores are busy. So some transfers go partly each way, and are timed.

use std::time::Duration;

use crate::memory::transfer::Direction;

/// One transfer in this many is a trial.
const PERIOD: u32 = 16;
/// Transfers from each of these sizes on are judged apart, since fixed costs matter less to them.
const LARGER_BYTES: [usize; 2] = [8 << 20, 64 << 20];

/// What is known about one device.
#[derive(Default)]
pub(super) struct Records([[Record; 3]; 2]);

impl Records {
    pub(super) fn of(&mut self, direction: Direction, bytes: usize) -> &mut Record {
        &mut self.0[direction as usize][LARGER_BYTES.partition_point(|&least| least <= bytes)]
    }
}

/// What is known about one direction and range of sizes.
#[derive(Default)]
pub(super) struct Record {
    transfers: u32,
    lost: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Direct,
    Staged,
    Trial,
}

impl Record {
    /// The way of the next transfer.
    pub(super) fn next(&mut self) -> Way {
        let turn = self.transfers;
        self.transfers = (turn + 1) % PERIOD;
        match turn {
            0 => Way::Trial,
            _ if self.lost => Way::Direct,
            _ => Way::Staged,
        }
    }

    /// Notes the bytes and the time of each part of a trial.
    pub(super) fn judge(&mut self, direct: (usize, Duration), staged: (usize, Duration)) {
        let per_byte = |(bytes, time): (usize, Duration)| time.as_secs_f64() / bytes as f64;
        let lost = per_byte(staged) > per_byte(direct);
        if lost && !self.lost {
            // One loss may be a hiccup, so the next transfer is a trial too.
            self.transfers = 0;
        }
        self.lost = lost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The next `count` ways, when staging takes `millis` for what takes 10 ms directly.
    fn ways(record: &mut Record, millis: u64, count: usize) -> String {
        let next = |_| match record.next() {
            Way::Direct => 'd',
            Way::Staged => 's',
            Way::Trial => {
                let (direct, staged) = (Duration::from_millis(10), Duration::from_millis(millis));
                record.judge((1, direct), (4, 4 * staged));
                'T'
            }
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn the_latest_trial_decides_and_a_loss_is_checked_at_once() {
        let record = &mut Record::default();
        assert_eq!(ways(record, 9, 16), "Tsssssssssssssss");
        assert_eq!(ways(record, 11, 33), "TTdddddddddddddddTddddddddddddddd");
        assert_eq!(ways(record, 9, 3), "Tss");
    }
}
