//! Random steps on the device, and what they must give.
//!
//! The fate of each user event is drawn when it is made, so the model knows at once which commands
//! are going to be cancelled, however long they are held.

use std::ops::Range;
use std::thread;

use ocl_dyn::{Buffer, ErrorKind, Event, Kernel, ProQue, Queue, Result};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use testkit::{Driver, driver, held_version};

use crate::setup::bare;

/// A buffer, and where the model keeps its elements.
type Part = (Buffer<u32>, Range<usize>);

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Set,
    Failed,
    Dropped,
}

pub struct World {
    random: TestRng,
    pub queues: Vec<Queue>,
    parts: Vec<Part>,
    pub model: Vec<u32>,
    /// The elements that a cancelled command should have written, while nobody has been told.
    spoiled: Vec<bool>,
    has_unheard_failure: bool,
    has_gates: bool,
    gates: Vec<(Event, Fate)>,
    /// The events of the commands since all was last heard, and whether each is to run.
    events: Vec<(Event, bool)>,
    add: Kernel,
    blend: Kernel,
}

/// Each root, its halves, its quarters, and its middle.
fn parts(roots: &[Buffer<u32>]) -> Vec<Part> {
    let mut parts = Vec::new();
    for (index, root) in roots.iter().enumerate() {
        let (start, quarter) = (index * root.len(), root.len() / 4);
        parts.push((root.clone(), start..start + root.len()));
        for (from, to) in [(0, 2), (2, 4), (1, 3), (0, 1), (1, 2), (2, 3), (3, 4)] {
            let part = root.create_sub_buffer(None, from * quarter, (to - from) * quarter).unwrap();
            parts.push((part, start + from * quarter..start + to * quarter));
        }
    }
    parts
}

fn end((gate, fate): (Event, Fate)) {
    match fate {
        Fate::Set => gate.set_complete().unwrap(),
        Fate::Failed => gate.set_failed(-5).unwrap(),
        Fate::Dropped => drop(gate),
    }
}

/// Whether a command ran. Any error but its failure fails the test.
fn has_run<T>(result: &Result<T>) -> bool {
    let unexpected = result.as_ref().err().filter(|it| it.kind() != ErrorKind::CommandFailed);
    assert!(unexpected.is_none(), "{unexpected:?}");
    result.is_ok()
}

impl World {
    pub fn new(
        pro_que: &ProQue,
        seed: u8,
        queues: Vec<Queue>,
        roots: &[Buffer<u32>],
        has_gates: bool,
    ) -> Self {
        let len = roots.iter().map(Buffer::len).sum();
        Self {
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]),
            queues,
            parts: parts(roots),
            model: vec![0; len],
            spoiled: vec![false; len],
            has_unheard_failure: false,
            has_gates,
            gates: Vec::new(),
            events: Vec::new(),
            add: bare(pro_que, "add"),
            blend: bare(pro_que, "blend"),
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn part(&mut self) -> Part {
        let index = self.below(self.parts.len());
        self.parts[index].clone()
    }

    fn is_good(&self, range: &Range<usize>) -> bool {
        !self.spoiled[range.clone()].contains(&true)
    }

    pub fn step(&mut self) {
        let which = self.below(self.queues.len());
        let queue = self.queues[which].clone();
        match self.below(if self.has_gates { 24 } else { 4 }) {
            0 => self.blocking_step(&queue),
            4..=6 => {
                let fate = [Fate::Failed, Fate::Dropped].get(self.below(5)).copied();
                self.gates.push((Event::user(&queue).unwrap(), fate.unwrap_or(Fate::Set)));
            }
            7 | 8 if !self.gates.is_empty() => {
                let index = self.below(self.gates.len());
                end(self.gates.swap_remove(index));
            }
            _ => self.queued_step(&queue),
        }
    }

    /// Some of the unset user events and earlier commands, and whether all of them end well.
    fn wait_list(&mut self) -> (Vec<Event>, bool) {
        let gates = self.gates.iter().map(|(gate, fate)| (gate.clone(), *fate == Fate::Set));
        let mut known: Vec<_> = gates.chain(self.events.iter().rev().take(2).cloned()).collect();
        known.retain(|_| self.below(5) == 0);
        (known.iter().map(|it| it.0.clone()).collect(), known.iter().all(|it| it.1))
    }

    /// A command that does not wait for the device.
    fn queued_step(&mut self, queue: &Queue) {
        let ((target, to), (source, from)) = (self.part(), self.part());
        let (value, offset) = (self.random.next_u32(), self.below(2) * self.below(to.len()));
        let (rest, common) = (to.start + offset..to.end, to.len().min(from.len()));
        let disjoint = to.end <= from.start || from.end <= to.start;
        let ((waits, mut runs), mut event) = (self.wait_list(), Event::empty());
        let wanted = (self.below(4) == 0).then_some(&mut event);
        let (step, mut after) = (self.below(10), self.model.clone());
        let cmd = target.cmd().queue(queue).ewait(&waits[..]);
        let (result, overwrites) = match step {
            0 => {
                let data: Vec<_> = (0..rest.len() as u32).map(|it| it ^ value).collect();
                after[rest].copy_from_slice(&data);
                let write = cmd.offset(offset).enew(wanted).write_async(data);
                (write.map(drop).map_err(Into::into), offset == 0)
            }
            1 => {
                after[rest].fill(value);
                (cmd.fill(value, None).offset(offset).enew(wanted).enq(), offset == 0)
            }
            2 | 3 if disjoint => {
                after.copy_within(from.start..from.start + common, to.start);
                runs &= self.is_good(&from);
                let copy = source.copy(&target, None, Some(common)).queue(queue);
                (copy.ewait(&waits[..]).enew(wanted).enq(), common == to.len())
            }
            4..=6 if disjoint => {
                for (to, from) in to.clone().zip(from.clone()) {
                    after[to] = after[to].wrapping_mul(31).wrapping_add(after[from] ^ value);
                }
                runs &= self.is_good(&from) && self.is_good(&to);
                // OpenCL 1.1 does not tell that a parameter is `const`, so it counts as written.
                if !runs && held_version() == Some((1, 1)) {
                    self.spoiled[from].fill(true);
                }
                let cmd = self.blend.cmd().queue(queue).global_work_size(common).ewait(&waits[..]);
                // SAFETY: both buffers have an element for each work-item.
                (unsafe { cmd.enew(wanted).launch((&target, &source, value)) }, false)
            }
            7 => {
                after[rest].fill(0);
                runs &= self.is_good(&to);
                (cmd.map_discard_async(offset..).map(drop), false)
            }
            _ => {
                after[to.clone()].iter_mut().for_each(|it| *it = it.wrapping_add(value));
                runs &= self.is_good(&to);
                let cmd = self.add.cmd().queue(queue).global_work_size(to.len()).ewait(&waits[..]);
                // SAFETY: the buffer has an element for each work-item.
                (unsafe { cmd.enew(wanted).launch((&target, value)) }, false)
            }
        };
        drop(waits);
        if !has_run(&result) {
            assert!(!runs, "step {step} was refused: {result:?}");
            return self.hear_all(true);
        }
        if runs {
            self.model = after;
        }
        if overwrites || !runs {
            self.spoiled[to].fill(!runs);
        }
        self.has_unheard_failure |= !runs;
        self.events.extend(event.is_valid().then_some((event, runs)));
        if step == 7 {
            self.after_map();
        }
    }

    /// A call that waits, while another thread ends the user events.
    fn blocking_step(&mut self, queue: &Queue) {
        let ((target, to), value) = (self.part(), self.random.next_u32());
        let (step, offset) = (self.below(5), self.below(2) * self.below(to.len()));
        let (rest, is_good) = (to.start + offset..to.end, step == 0 || self.is_good(&to));
        let mut gates = std::mem::take(&mut self.gates);
        if driver() == Driver::Oclgrind {
            gates.drain(..).for_each(end);
        }
        let (cmd, model) = (target.cmd().queue(queue), &mut self.model[rest]);
        let result = thread::scope(|scope| {
            if !gates.is_empty() {
                scope.spawn(|| gates.into_iter().rev().for_each(end));
            }
            match step {
                0 => {
                    (0..).zip(&mut *model).for_each(|(index, it)| *it = index ^ value);
                    cmd.write(&*model).offset(offset).enq()
                }
                1 => {
                    let mut data = vec![0; model.len()];
                    cmd.read(&mut data).offset(offset).enq().map(|()| assert!(data == model))
                }
                2 => cmd.map_read(offset..).map(|map| assert!(*map == *model)),
                3 => cmd.map_write(offset..).map(|mut map| {
                    map.iter_mut().chain(model).for_each(|it| *it ^= value);
                }),
                _ => cmd.map_discard(offset..).map(|mut map| {
                    model.fill(0);
                    (map[0], model[0]) = (value, value);
                }),
            }
        });
        assert_eq!(has_run(&result), is_good, "step {step} on {to:?}: {result:?}");
        if step == 0 && offset == 0 {
            self.spoiled[to].fill(false);
        }
        if !is_good || (self.has_gates && self.below(2) == 0) {
            self.hear_all(!is_good);
        }
        if step >= 2 {
            self.after_map();
        }
    }

    /// Until an unmap has run, Oclgrind takes kernels' writes next to the map for writes to it.
    fn after_map(&mut self) {
        if driver() == Driver::Oclgrind {
            self.hear_all(false);
        }
    }

    /// Ends every user event and finishes every queue, which reports a failure if there was one and
    /// no error has told of it, as one `may_have`.
    fn hear_all(&mut self, may_have: bool) {
        self.gates.drain(..).for_each(end);
        let errors = self.queues.iter().filter(|queue| !has_run(&queue.finish())).count();
        assert!(may_have || (errors > 0) == self.has_unheard_failure, "{errors} queues failed");
        for (event, runs) in self.events.drain(..) {
            assert_eq!(has_run(&event.wait()), runs);
        }
        self.spoiled.fill(false);
        self.has_unheard_failure = false;
    }

    pub fn check_all(&mut self) {
        self.hear_all(false);
        for (buffer, range) in &self.parts {
            let mut data = vec![0; range.len()];
            buffer.read(&mut data).queue(&self.queues[0]).enq().unwrap();
            assert!(data == self.model[range.clone()], "{range:?} differs");
        }
    }
}
