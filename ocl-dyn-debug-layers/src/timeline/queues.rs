//! The queues' commands, and their place in the picture.

use std::collections::{BTreeMap, HashMap, VecDeque};

use ocl_dyn_sys::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};

use super::command::{Command, Times};
use super::json::{Json, Track};
use super::summary::Summary;

#[derive(Debug)]
pub(super) struct Queue {
    name: String,
    /// The program did not ask for profiling.
    pub is_forced: bool,
    is_in_order: bool,
    /// What to add to a device's time to get the timeline's.
    offset: Option<i128>,
    /// When the last command in each lane ends.
    lanes: Vec<u64>,
}

/// Queues are numbered from 1, since a handle may come to name another queue.
#[derive(Debug, Default)]
pub(super) struct Queues {
    all: Vec<Queue>,
    numbers: HashMap<usize, usize>,
    /// By number, for those queues that have any.
    pending: BTreeMap<usize, VecDeque<Command>>,
    pub summary: Summary,
}

impl Queues {
    /// `asked` has the program's properties, if the layer saw the queue made.
    pub fn add(&mut self, handle: usize, device: Option<String>, asked: Option<u64>) -> usize {
        let lacks = |bit| asked.is_some_and(|asked| asked & bit == 0);
        let number = self.all.len() + 1;
        let name = match device {
            Some(device) => format!("Queue {number} on {device}"),
            None => format!("Queue {number}"),
        };
        self.all.push(Queue {
            name,
            is_forced: lacks(CL_QUEUE_PROFILING_ENABLE),
            is_in_order: lacks(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
            offset: None,
            lanes: Vec::new(),
        });
        self.numbers.insert(handle, number);
        number
    }

    pub fn get(&self, handle: usize) -> Option<&Queue> {
        self.all.get(self.numbers.get(&handle)? - 1)
    }

    /// Returns how many commands the queue now has pending.
    pub fn push(&mut self, handle: usize, command: Command) -> usize {
        let known = self.numbers.get(&handle).copied();
        let number = known.unwrap_or_else(|| self.add(handle, None, None));
        let pending = self.pending.entry(number).or_default();
        pending.push_back(command);
        pending.len()
    }

    pub fn is_in_order(&self, number: usize) -> bool {
        self.all[number - 1].is_in_order
    }

    /// Takes the commands of the first queue that has any, from number `first` on.
    pub fn take(&mut self, first: usize) -> Option<(usize, VecDeque<Command>)> {
        let (&number, _) = self.pending.range(first..).next()?;
        self.pending.remove_entry(&number)
    }

    /// Puts `commands` ahead of those that the queue has gained since they were taken.
    pub fn put_back(&mut self, number: usize, mut commands: VecDeque<Command>) {
        if !commands.is_empty() {
            let pending = self.pending.entry(number).or_default();
            commands.append(pending);
            *pending = commands;
        }
    }

    pub fn record(&mut self, json: &Json, number: usize, command: &Command, times: Option<Times>) {
        let Some(Times { queued, start, end }) = times else {
            self.summary.untimed += 1;
            return;
        };
        let duration = end - start;
        if command.is_kernel {
            self.summary.add(&command.name, duration);
        }
        // The device stamps a command as queued during the enqueue, so each command gives a lower
        // bound on the offset between the clocks. Some drivers leave that stamp zero.
        let queue = &mut self.all[number - 1];
        let queued = if queued == 0 { start } else { queued.min(start) };
        let bound = i128::from(command.enqueued) - i128::from(queued);
        let offset = *queue.offset.insert(queue.offset.map_or(bound, |offset| offset.max(bound)));
        let start = u64::try_from(i128::from(start) + offset).unwrap_or_default();

        let lane = queue.lanes.iter().position(|end| *end <= start).unwrap_or_else(|| {
            json.name(Track::Queue(number, queue.lanes.len()), &queue.name);
            queue.lanes.push(0);
            queue.lanes.len() - 1
        });
        queue.lanes[lane] = start.saturating_add(duration);
        let category = if command.is_kernel { "kernel" } else { "command" };
        json.slice(
            Track::Queue(number, lane),
            category,
            &command.name,
            start,
            duration,
            &command.call,
        );
    }
}
