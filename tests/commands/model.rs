//! Seeded random programs over several queues, threads and sub-buffers, against the same steps
//! done one by one on the host.

use std::ops::Range;
use std::sync::Mutex;
use std::thread;

use ocl_dyn::{Buffer, Event, Kernel, ProQue, Queue};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use testkit::{Driver, driver, skip_on, within};

use crate::setup::{bare, out_of_order, pro_que, queue, sub_buffer_step, zeros};

/// A buffer, and where the model keeps its elements.
type Part = (Buffer<u32>, Range<usize>);

struct World {
    random: TestRng,
    queues: Vec<Queue>,
    parts: Vec<Part>,
    model: Vec<u32>,
    add: Kernel,
    blend: Kernel,
}

fn queues(pro_que: &ProQue) -> Vec<Queue> {
    let context = pro_que.context();
    [queue(context), queue(context), queue(context)]
        .into_iter()
        .chain(out_of_order(context))
        .collect()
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

impl World {
    fn new(pro_que: &ProQue, seed: u8, queues: Vec<Queue>, roots: &[Buffer<u32>]) -> Self {
        Self {
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]),
            queues,
            parts: parts(roots),
            model: vec![0; roots.iter().map(Buffer::len).sum()],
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

    fn step(&mut self) {
        let ((target, to), (source, from)) = (self.part(), self.part());
        let (which, value) = (self.below(self.queues.len()), self.random.next_u32());
        let (queue, offset) = (self.queues[which].clone(), self.below(2) * self.below(to.len()));
        let (rest, common) = (to.start + offset..to.end, to.len().min(from.len()));
        let disjoint = to.end <= from.start || from.end <= to.start;
        let mut event = Event::empty();
        let wanted = (self.below(4) == 0).then_some(&mut event);
        let step = self.below(13);
        match step {
            0 => {
                let data: Vec<_> = (0..rest.len() as u32).map(|it| it ^ value).collect();
                target.write(&data).offset(offset).queue(&queue).enew(wanted).enq().unwrap();
                self.model[rest].copy_from_slice(&data);
            }
            1 => {
                target
                    .cmd()
                    .fill(value, None)
                    .offset(offset)
                    .queue(&queue)
                    .enew(wanted)
                    .enq()
                    .unwrap();
                self.model[rest].fill(value);
            }
            2 | 3 if disjoint => {
                source.copy(&target, None, Some(common)).queue(&queue).enew(wanted).enq().unwrap();
                self.model.copy_within(from.start..from.start + common, to.start);
            }
            4..=6 if disjoint => {
                let cmd = self.blend.cmd().queue(&queue).global_work_size(common).enew(wanted);
                // SAFETY: both buffers have an element for each work-item.
                unsafe { cmd.launch((&target, &source, value)) }.unwrap();
                for (to, from) in to.zip(from) {
                    self.model[to] =
                        self.model[to].wrapping_mul(31).wrapping_add(self.model[from] ^ value);
                }
            }
            7 => self.check(&target, to, &queue),
            8 => {
                let map = target.cmd().queue(&queue).enew(wanted).map_read(offset..).unwrap();
                assert!(*map == self.model[rest], "a map of {to:?} differs");
            }
            9 => {
                let mut map = target.cmd().queue(&queue).enew(wanted).map_write(offset..).unwrap();
                map.iter_mut().chain(&mut self.model[rest]).for_each(|it| *it ^= value);
            }
            10 => {
                let pending = target.cmd().queue(&queue).map_discard_async(offset..).unwrap();
                self.model[rest.clone()].fill(0);
                // The other half of these maps are dropped before they have arrived.
                if value % 2 == 0 {
                    pending.wait().unwrap()[0] = value;
                    self.model[rest.start] = value;
                }
            }
            _ => {
                let cmd = self.add.cmd().queue(&queue).global_work_size(to.len()).enew(wanted);
                // SAFETY: the buffer has an element for each work-item.
                unsafe { cmd.launch((&target, value)) }.unwrap();
                self.model[to].iter_mut().for_each(|it| *it = it.wrapping_add(value));
            }
        }
        // Until an unmap has run, Oclgrind takes kernels' writes next to the map for writes to it.
        if (8..=10).contains(&step) && driver() == Driver::Oclgrind {
            queue.finish().unwrap();
        }
    }

    fn check(&self, buffer: &Buffer<u32>, range: Range<usize>, queue: &Queue) {
        let mut data = vec![0; range.len()];
        buffer.read(&mut data).queue(queue).enq().unwrap();
        assert!(data == self.model[range.clone()], "{range:?} differs");
    }

    fn check_all(&self) {
        for (buffer, range) in &self.parts {
            self.check(buffer, range.clone(), &self.queues[0]);
        }
    }
}

/// Large enough that commands are still running when the next ones are enqueued.
fn root_len(pro_que: &ProQue) -> usize {
    let step = 4 * sub_buffer_step(pro_que);
    if driver() == Driver::Oclgrind { step } else { 4096usize.next_multiple_of(step) }
}

#[test]
fn threads_that_take_turns_give_the_models_result() {
    let pro_que = pro_que(1);
    let threads = if driver() == Driver::Oclgrind { 1 } else { 3 };
    for seed in 0..8 {
        let roots = [(); 2].map(|()| zeros::<u32>(&pro_que, root_len(&pro_que)));
        // The first seeds stay long on one queue, which keeps no events.
        let world = Mutex::new(World::new(&pro_que, seed, queues(&pro_que), &roots));
        if seed < 3 {
            let queues = &mut world.lock().unwrap().queues;
            queues.extend(vec![queues[0].clone(); 100]);
        }
        within(120, || {
            thread::scope(|scope| {
                for _ in 0..threads {
                    scope.spawn(|| (0..100).for_each(|_| world.lock().unwrap().step()));
                }
            });
            world.lock().unwrap().check_all();
        });
    }
}

#[test]
fn threads_that_race_on_parts_of_one_buffer_give_the_models_result() {
    skip_on!(Oclgrind: "is not thread-safe");
    let pro_que = pro_que(1);
    let (len, queues) = (root_len(&pro_que), queues(&pro_que));
    let whole = zeros::<u32>(&pro_que, 4 * len);
    let run = |seed: u8| {
        let root = whole.create_sub_buffer(None, usize::from(seed) * len, len).unwrap();
        let mut world = World::new(&pro_que, seed, queues.clone(), &[root]);
        (0..300).for_each(|_| world.step());
        world.model
    };
    within(120, || {
        let models = thread::scope(|scope| {
            [0, 1, 2, 3].map(|seed| scope.spawn(move || run(seed))).map(|it| it.join().unwrap())
        });
        assert!(whole.to_vec().unwrap() == models.concat());
    });
}
