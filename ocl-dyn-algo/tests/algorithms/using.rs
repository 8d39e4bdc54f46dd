//! Sub-buffers, queues, futures and mistakes.

use futures::executor::block_on;
use ocl_dyn::{Buffer, CommandQueueProperties, ErrorKind, Event, MemFlags, Queue};
use ocl_dyn_algo::prelude::*;

use crate::{assert_holds, buffer, each, queue, words};

#[test]
fn a_sub_buffer_is_used_alone() {
    let queue = queue();
    let mut all = each(&words(3000, 1, u64::MAX), |it| it as u32);
    let whole = buffer(&queue, &all);
    let start = whole.sub_buffer_alignment().unwrap() / 4;
    let [first, part] = [0, start].map(|start| whole.create_sub_buffer(None, start, 1500).unwrap());
    part.sort().unwrap();
    all[start..start + 1500].sort();
    assert_holds(&whole, &all);

    first.values().write_to(&part).unwrap();
    all.copy_within(..1500, start);
    whole.values().map(|x| x / 2).write_to(&whole).unwrap();
    assert_holds(&whole, &each(&all, |it| it / 2));
    assert!(first.sort_with(&part).unwrap_err().to_string().contains("overlap"));
}

#[test]
fn nothing_waits_but_an_answer() {
    let queue = queue();
    let (x, gate) = (buffer(&queue, &[3u32, 1, 2]), Event::user(&queue.context()).unwrap());
    x.cmd().offset(2).fill(7, Some(1)).ewait(&gate).enq().unwrap();
    x.sort().unwrap();
    let sum = x.gather(&x.values().map(|x| x % 3)).unwrap().sum_async().unwrap();
    let positions = x.enumerate().filter_async(|_, x| x.gt(2)).unwrap();
    x.cmd().fill(0, None).enq().unwrap();
    gate.set_complete().unwrap();
    assert_eq!(block_on(sum).unwrap(), 3 + 1 + 3);
    assert_holds(&block_on(positions).unwrap().unwrap(), &[1, 2]);
}

#[test]
fn a_cancelled_result_shows_no_old_scratch_memory() {
    let queue = queue();
    let (x, gate) = (buffer(&queue, &[3u32, 1, 2]), Event::user(&queue.context()).unwrap());
    assert_holds(&x.exclusive_sum().unwrap(), &[0, 3, 4]);
    x.cmd().fill(7, None).ewait(&gate).enq().unwrap();
    let sums = x.exclusive_sum().unwrap();
    drop(gate);
    assert_eq!(sums.to_vec().unwrap_err().kind(), ErrorKind::CommandFailed);
    assert_holds(&sums, &[0; 3]);
}

#[test]
fn threads_and_queues_share_a_context() {
    let first = queue();
    let is_offered = first.device().supports_out_of_order_queues();
    let properties = is_offered.then_some(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let second = Queue::new(&first.context(), first.device(), properties).unwrap();
    let work = |queue: &Queue, seed| {
        let mut keys = each(&words(700, seed, u64::MAX), |it| it as u32);
        let x = buffer(queue, &keys);
        x.sort().unwrap();
        keys.sort();
        assert_holds(&x, &keys);
    };
    if testkit::driver() == testkit::Driver::Oclgrind {
        return work(&second, 0);
    }
    std::thread::scope(|scope| {
        for queue in [&first, &first, &second, &second] {
            scope.spawn(move || (0..10).for_each(|seed| work(queue, seed)));
        }
    });
}

#[test]
fn once_mistakes_are_named() {
    let queue = queue();
    let (two, three) = (buffer(&queue, &[1u32, 2]), buffer(&queue, &[1u32, 2, 3]));
    let with =
        |flags| Buffer::<u32>::builder().queue(queue.clone()).flags(flags).len(2).build().unwrap();
    let queueless = Buffer::<u32>::builder().context(&queue.context()).len(2).build().unwrap();
    assert_eq!(two.dot(&queueless).unwrap() + two.gather(&queueless).unwrap().sum().unwrap(), 2);
    let mut nested = None;
    let _ = two.values().map(|outer| {
        nested = three.values().map(|inner| inner + outer).sum().err();
        outer
    });
    let mistakes = [
        (two.dot(&three).err(), "2 and 3 elements"),
        (two.segmented_inclusive_scan(&three, |a, b| a + b).err(), "2 and 3 elements"),
        (two.scatter(&three, &three).err(), "2 and 3 elements"),
        (two.sort_with(&three).err(), "has 3 elements, and needs 2"),
        (two.values().write_to(&three).err(), "has 3 elements, and needs 2"),
        (two.histogram(0).err(), "one bin"),
        (Values::indices(&queue, 0).sum().err(), "length is 0"),
        (nested, "another closure"),
        (queueless.sum().err(), "no default queue"),
        (queueless.sort().err(), "no default queue"),
        (with(MemFlags::READ_ONLY).sort().err(), "read-only"),
        (with(MemFlags::WRITE_ONLY).sum().err(), "write-only"),
        (two.dot(&buffer(&crate::queue(), &[1, 2])).err(), "another context"),
    ];
    for (error, words) in mistakes {
        assert!(
            error.as_ref().is_some_and(|it| it.to_string().contains(words)),
            "{error:?} lacks {words:?}"
        );
    }
    assert_holds(&two, &[1, 2]);
}

#[test]
fn once_kernels_are_built_once_and_memory_is_reused() {
    let ran = testkit::Isolated::new().env("OCL_DYN_LAYERS", "trace").run(|| {
        let first = queue();
        let second = Queue::new(&first.context(), first.device(), None).unwrap();
        let work = |queue: &Queue, factor: u32| {
            let x = buffer(queue, &[1u32; 100]);
            assert_eq!(
                x.values().map(|x| x * factor).exclusive_sum().unwrap().sum().unwrap(),
                4950 * factor
            );
            ocl_dyn_algo::scratch_pool(queue).unwrap().stats()
        };
        let before = work(&first, 2);
        eprintln!("again");
        let after = work(&first, 3);
        assert_eq!((after.misses, after.used_bytes), (before.misses, 0));
        assert!(after.hits > before.hits);
        work(&second, 4);
    });
    ran.assert_success();
    let (first, later) = ran.stderr.split_once("again\n").unwrap();
    assert!(first.contains("clBuildProgram(") && !later.contains("clBuildProgram("));
}

#[test]
fn a_refused_sort_keeps_each_value_with_its_key() {
    let queue = queue();
    let (keys, values) = (buffer(&queue, &[3u8, 1, 2]), buffer(&queue, &[30u32, 10, 20]));
    let guard = values.map_read(..).unwrap();
    assert!(keys.sort_with(&values).is_err());
    drop(guard);
    assert_holds(&keys, &[3, 1, 2]);
}
