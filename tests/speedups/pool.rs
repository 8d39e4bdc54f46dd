//! The pool of buffers.

use std::thread;

use ocl_dyn::{BufferPool, CommandQueueProperties as Properties, ErrorKind, Event, ProQue};
use testkit::{skip_on, within};

use crate::errors::assert_error;
use crate::setup::{beside, lone_queue, numbers, zeros};

#[test]
fn reused_memory_is_zeroed_and_has_the_length_asked_for() {
    let pool = BufferPool::new(&lone_queue()).unwrap();
    let first = pool.create_buffer_from_slice(&numbers(1024, 1)).unwrap();
    assert_eq!(first.to_vec().unwrap(), numbers(1024, 1));
    let raw = first.as_ptr();
    drop(first);

    let bytes = pool.create_buffer::<u8>(4001).unwrap();
    bytes.write(&[5]).offset(4000).enq().unwrap();
    assert_eq!(bytes.to_vec().unwrap(), [&[0; 4000][..], &[5]].concat());
    assert_error(bytes.read(&mut [0; 4002]).enq(), ErrorKind::InvalidInput, &["4001"]);
    assert_eq!(bytes.as_ptr(), raw);
    drop(bytes);

    assert_eq!(pool.create_buffer::<u32>(1024).unwrap().to_vec().unwrap(), [0; 1024]);
    let stats = pool.stats();
    assert_eq!((stats.misses, stats.hits, stats.used_bytes, stats.spare_bytes), (1, 2, 0, 4096));
}

#[test]
fn clones_sub_buffers_and_arguments_keep_memory_out_of_the_pool() {
    let source = "kernel void copy(global uint* to, global const uint* from) { *to = *from; }";
    let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
    let (pool, result) = (BufferPool::new(pro_que.queue()).unwrap(), zeros(pro_que.queue(), 1));
    let [a, b, c] = [1u32, 2, 3].map(|value| pool.create_buffer_from_slice(&[value; 64]).unwrap());
    let (clone, part) = (a.clone(), b.create_sub_buffer(None, 0, 2).unwrap());
    let kernel = pro_que.kernel_builder("copy").arg(&result).arg(&c).build().unwrap();
    drop((a, b, c));

    drop(pool.create_buffer_from_slice(&[9u32; 64]).unwrap());
    assert_eq!((pool.stats().hits, pool.stats().used_bytes), (0, 3 * 256));
    // SAFETY: the one work-item uses the first element of each buffer.
    unsafe { kernel.enq() }.unwrap();
    assert_eq!([&clone, &part, &result].map(|buffer| buffer.to_vec().unwrap()[0]), [1, 2, 3]);
    drop((clone, part, kernel));
    assert_eq!((pool.stats().spare_blocks, pool.stats().peak_used_bytes), (4, 4 * 256));
}

#[test]
fn memory_with_work_pending_is_not_used_on_another_queue_before_that_ends() {
    let first = lone_queue();
    let (pool, result) = (BufferPool::new(&first).unwrap(), zeros(&first, 1024));
    let elsewhere = pool.with_queue(&beside(&first, Properties::empty()));
    let (gate, dropped) = (Event::user(&first.context()).unwrap(), numbers(1024, 1));
    let buffer = pool.create_buffer_from_slice(&dropped).unwrap();
    buffer.copy(&result, None, None).ewait(&gate).enq().unwrap();
    drop(buffer);

    let meanwhile = within(30, || elsewhere.create_buffer_from_slice(&[7u32; 1024]).unwrap());
    assert_eq!(pool.stats().hits, 0);
    gate.set_complete().unwrap();
    let mut copied = vec![0; 1024];
    result.read(&mut copied).queue(meanwhile.default_queue().unwrap()).enq().unwrap();
    assert_eq!(copied, dropped);
    assert_eq!(elsewhere.create_buffer::<u32>(1024).unwrap().to_vec().unwrap(), [0; 1024]);
    assert_eq!((pool.stats().hits, meanwhile.to_vec().unwrap()), (1, vec![7; 1024]));
}

#[test]
fn a_first_write_that_fails_with_an_earlier_command_uncovers_no_old_bytes() {
    let first = lone_queue();
    let (second, pool) = (beside(&first, Properties::empty()), BufferPool::new(&first).unwrap());
    drop(pool.create_buffer_from_slice(&numbers(64, 1)).unwrap());
    let (gate, buffer) = (Event::user(&first).unwrap(), pool.create_buffer::<u32>(64).unwrap());
    let doomed = first.enqueue_marker(Some(&gate)).unwrap();
    drop(gate);

    buffer.cmd().fill(7, None).ewait(&doomed).enq().unwrap_err();
    let mut data = [9; 64];
    within(30, || buffer.read(&mut data).queue(&second).enq().unwrap());
    assert_eq!(data, [0; 64]);
}

#[test]
fn the_limit_and_trimming_free_the_oldest_memory() {
    let pool = BufferPool::new(&lone_queue()).unwrap();
    let spare = || (pool.stats().spare_blocks, pool.stats().spare_bytes);
    pool.set_max_spare_bytes(7000);
    for bytes in [2048, 1024, 4096, 8192] {
        drop(pool.create_buffer::<u8>(bytes).unwrap());
    }
    assert_eq!(spare(), (2, 1024 + 4096));
    assert_eq!((pool.trim(5000), spare()), (1024, (1, 4096)));
    pool.set_max_spare_bytes(0);
    assert_eq!((pool.trim(0), spare()), (0, (0, 0)));
}

#[test]
fn a_map_guard_keeps_memory_out_of_the_pool() {
    let pool = BufferPool::new(&lone_queue()).unwrap();
    let mut guard = pool.create_buffer::<u32>(64).unwrap().map_write(..).unwrap();
    let other = pool.create_buffer::<u32>(64).unwrap();
    guard.fill(7);
    drop(guard);
    assert_eq!((pool.stats().hits, other.to_vec().unwrap()), (0, vec![0; 64]));
    assert_eq!(pool.create_buffer::<u32>(64).unwrap().to_vec().unwrap(), [0; 64]);
    assert_eq!(pool.stats().hits, 1);
}

#[test]
fn a_buffer_outlives_its_pool() {
    let buffer =
        BufferPool::new(&lone_queue()).unwrap().create_buffer_from_slice(&[1u8, 2]).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [1, 2]);
}

#[test]
fn threads_with_their_own_queues_share_a_pool() {
    skip_on!(Oclgrind: "is not thread-safe");
    let queue = lone_queue();
    let pool = BufferPool::new(&queue).unwrap();
    let work = |value: u32, pool: BufferPool| {
        for _ in 0..40 {
            let buffer = pool.create_buffer::<u32>(4096).unwrap();
            assert!(buffer.to_vec().unwrap() == [0; 4096]);
            // Still pending when the buffer is dropped.
            buffer.cmd().fill(value, None).enq().unwrap();
        }
    };
    thread::scope(|scope| {
        for value in 1..=3 {
            let pool = pool.with_queue(&beside(&queue, Properties::empty()));
            scope.spawn(move || work(value, pool));
        }
    });
    let stats = pool.stats();
    assert_eq!((stats.hits + stats.misses, stats.used_bytes), (120, 0));
    assert!(stats.hits > 60, "{stats:?}");
}

#[test]
fn bad_requests_are_errors() {
    let pool = BufferPool::new(&lone_queue()).unwrap();
    assert_error(pool.create_buffer::<u8>(0), ErrorKind::InvalidInput, &["length is 0"]);
    assert_error(pool.create_buffer::<u32>(usize::MAX / 2), ErrorKind::InvalidInput, &["overflow"]);
    let foreign = pool.with_queue(&lone_queue()).create_buffer::<u8>(1);
    assert_error(foreign, ErrorKind::InvalidInput, &["another context"]);
    assert_eq!(pool.stats().used_bytes, 0);
}
