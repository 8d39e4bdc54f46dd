//! What may and may not happen while memory is mapped.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use ocl_dyn::ErrorKind::Mapped;
use testkit::{skip_on, within};

use crate::errors::assert_error;
use crate::setup::{holding, once_unmapped, queue, queue_in, zeros};

#[test]
fn a_read_guard_allows_only_readers() {
    let queue = queue();
    let (buffer, other) = (holding(&queue, &[1, 2]), zeros(&queue, 2));
    // The second fill needs no bookkeeping, and nor would a third without the map.
    (0..2).for_each(|_| buffer.cmd().fill(1, Some(1)).enq().unwrap());
    let (first, second) = (buffer.map_read(..).unwrap(), buffer.clone().map_read(..).unwrap());
    buffer.copy(&other, None, None).enq().unwrap();
    assert_eq!((other.to_vec().unwrap(), buffer.to_vec().unwrap()), (first.to_vec(), vec![1, 2]));
    drop(first);
    assert_error(buffer.cmd().fill(0, None).enq(), Mapped, &["0..8", "reading"]);
    assert_error(buffer.write(&second[..]).enq(), Mapped, &[]);
    assert_error(buffer.map_discard(1..), Mapped, &[]);
    drop(second);
    buffer.cmd().fill(0, None).enq().unwrap();
}

#[test]
fn a_write_guard_stops_all_that_overlaps_it_and_nothing_else() {
    let queue = queue();
    let step = zeros::<u32>(&queue, 1).sub_buffer_alignment().unwrap() / 4;
    let whole = zeros::<u32>(&queue, 2 * step);
    let [low, high] = [0, step].map(|offset| whole.create_sub_buffer(None, offset, step).unwrap());
    let mut map = low.map_write(..).unwrap();
    map.fill(1);
    assert_error(whole.to_vec(), Mapped, &["writing"]);
    assert_error(whole.map_read(step..), Mapped, &[]);
    assert_error(low.clone().map_read_async(..), Mapped, &[]);
    assert_error(low.cmd().queue(&queue_in(&queue.context())).fill(0, None).enq(), Mapped, &[]);
    assert_error(low.read_async(vec![0]), Mapped, &[]);
    high.cmd().fill(2, None).enq().unwrap();
    drop(map);
    assert_eq!(whole.to_vec().unwrap(), [vec![1; step], vec![2; step]].concat());
}

#[test]
fn disjoint_ranges_of_one_buffer_are_mapped_together() {
    let buffer = holding(&queue(), &[1, 2, 3, 4, 5]);
    let mut left = buffer.map_write(..2).unwrap();
    left[0] = 10;
    let mut right = buffer.map_write(2..4).unwrap();
    let last = buffer.map_read(4..).unwrap();
    assert_error(buffer.map_read(1..3), Mapped, &[]);
    right[0] = left[0] + last[0];
    drop(left);
    right[1] = 40;
    drop((right, last));
    assert_eq!(buffer.to_vec().unwrap(), [10, 2, 15, 40, 5]);
}

#[test]
fn a_sub_buffer_as_long_as_its_parent_is_still_another_object() {
    let whole = holding(&queue(), &[1, 2, 3, 4]);
    let part = whole.create_sub_buffer(None, 0, 4).unwrap();
    let _map = whole.map_write(..2).unwrap();
    assert_error(part.map_write(2..), Mapped, &["0..8"]);
}

#[test]
fn threads_that_race_see_whole_updates_or_an_error() {
    skip_on!(Oclgrind: "is not thread-safe");
    let (queue, done) = (queue(), AtomicBool::new(false));
    let buffer = zeros::<u32>(&queue, 4096);
    let is_whole = |data: &[u32]| data.iter().all(|&it| it == data[0]);
    let meddle = || {
        let own = queue_in(&queue.context());
        for value in (0..200).take_while(|_| !done.load(Ordering::Relaxed)) {
            once_unmapped(|| buffer.cmd().queue(&own).fill(value, None).enq());
            once_unmapped(|| buffer.to_vec().map(|data| assert!(is_whole(&data))));
        }
    };
    within(120, || {
        thread::scope(|scope| {
            scope.spawn(meddle);
            for round in 1000..1040 {
                once_unmapped(|| {
                    let mut map = buffer.map_write(..)?;
                    assert!(is_whole(&map));
                    map.fill(round);
                    thread::yield_now();
                    assert!(map.iter().all(|&it| it == round));
                    Ok(())
                });
            }
            done.store(true, Ordering::Relaxed);
        });
    });
}
