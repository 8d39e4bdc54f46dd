//! Seeded random programs over several queues, threads, sub-buffers and user events, against the same steps
//! done one by one on the host.

mod world;

use std::sync::Mutex;
use std::thread;

use ocl_dyn::{ProQue, Queue};
use testkit::{Driver, driver, skip_on, within};

use crate::setup::{out_of_order, pro_que, queue, sub_buffer_step, zeros};
use world::World;

fn queues(pro_que: &ProQue) -> Vec<Queue> {
    let context = pro_que.context();
    [queue(context), queue(context), queue(context)]
        .into_iter()
        .chain(out_of_order(context))
        .collect()
}

/// Large enough that commands are still running when the next ones are enqueued.
fn root_len(pro_que: &ProQue) -> usize {
    let step = 4 * sub_buffer_step(pro_que);
    if driver() == Driver::Oclgrind { step } else { 4096usize.next_multiple_of(step) }
}

#[test]
fn threads_that_take_turns_give_the_models_result() {
    let pro_que = pro_que(1);
    for seed in 0..24 {
        let roots = [(); 2].map(|()| zeros::<u32>(&pro_que, root_len(&pro_que)));
        // The first seeds stay long on one queue, which keeps no events.
        let world = Mutex::new(World::new(&pro_que, seed, queues(&pro_que), &roots, seed >= 8));
        if seed % 8 < 3 {
            let queues = &mut world.lock().unwrap().queues;
            queues.extend(vec![queues[0].clone(); 100]);
        }
        within(120, || {
            thread::scope(|scope| {
                for _ in 0..3 {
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
    for has_gates in [false, true] {
        let (len, shared) = (root_len(&pro_que), queues(&pro_que));
        let whole = zeros::<u32>(&pro_que, 4 * len);
        let run = |seed: u8| {
            let root = whole.create_sub_buffer(None, usize::from(seed) * len, len).unwrap();
            // A thread that finished a shared queue would hear of the others' failures.
            let queues = if has_gates { queues(&pro_que) } else { shared.clone() };
            let mut world = World::new(&pro_que, seed, queues, &[root], has_gates);
            (0..300).for_each(|_| world.step());
            world.check_all();
            world.model
        };
        within(120, || {
            let models = thread::scope(|scope| {
                [0, 1, 2, 3].map(|seed| scope.spawn(move || run(seed))).map(|it| it.join().unwrap())
            });
            assert!(whole.to_vec().unwrap() == models.concat());
        });
    }
}
