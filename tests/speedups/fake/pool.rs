//! The pool's driver calls, and running out of memory.

use ocl_dyn::{BufferPool, CommandQueueProperties as Properties, ErrorKind, ffi};
use testkit::{Config, Schedule, on_fake};

use crate::errors::assert_error;
use crate::setup::{beside, lone_queue, zeros};

const FILL: &str = "clEnqueueFillBuffer";
const MARKER: &str = "clEnqueueMarkerWithWaitList";

#[test]
fn reuse_on_one_queue_allocates_nothing_and_zeroes_only_what_could_be_seen() {
    on_fake(Config::new().needs_flush(true), |fake| {
        let pool = BufferPool::new(&lone_queue()).unwrap();
        for _ in 0..100 {
            pool.create_buffer::<u32>(1000).unwrap().cmd().fill(1, Some(1)).enq().unwrap();
        }
        assert_eq!([FILL, "clCreateBuffer", MARKER].map(|call| fake.count(call)), [200, 1, 0]);

        fake.reset_calls();
        drop(pool.create_buffer_from_slice(&[1u32; 1000]).unwrap());
        // SAFETY: nothing reads the buffer.
        let arbitrary = unsafe { pool.create_buffer_uninitialized::<u32>(1000) }.unwrap();
        arbitrary.write(&[1]).enq().unwrap();
        assert_eq!([FILL, "clCreateBuffer"].map(|call| fake.count(call)), [0, 0]);
        drop((arbitrary, pool));
        fake.assert_clean();
    });
}

#[test]
fn pending_work_comes_first_even_on_a_queue_that_the_pool_did_not_expect() {
    on_fake(Config::new().needs_flush(true), |fake| {
        let first = lone_queue();
        let (second, pool) =
            (beside(&first, Properties::empty()), BufferPool::new(&first).unwrap());
        let leave_pending = || {
            let buffer = pool.create_buffer::<u32>(1024).unwrap();
            // The shorter buffer after it does not have these bytes, and must wait all the same.
            let tail = buffer.create_sub_buffer(None, 992, 32).unwrap();
            tail.cmd().fill(7, None).enq().unwrap();
            assert_ne!(fake.pending(), 0);
        };
        leave_pending();
        let reused = pool.create_buffer::<u32>(970).unwrap();
        reused.write(&[1; 970]).queue(&second).enq().unwrap();
        assert_eq!((pool.stats().hits, fake.pending()), (1, 0));
        assert_eq!(reused.to_vec().unwrap(), [1; 970]);

        fake.pause();
        leave_pending();
        let _new = pool.with_queue(&second).create_buffer::<u32>(1024).unwrap();
        assert_eq!(pool.stats().hits, 1);
        fake.resume();
        let _idle = pool.with_queue(&second).create_buffer::<u32>(1024).unwrap();
        assert_eq!(pool.stats().hits, 2);
    });
}

#[test]
fn spare_memory_is_freed_when_the_device_runs_out() {
    on_fake(
        Config::new().memory_limit(100_000).needs_flush(true).schedule(Schedule::Background),
        |fake| {
            let queue = lone_queue();
            let pool = BufferPool::new(&queue).unwrap();
            pool.set_max_spare_bytes(usize::MAX);
            let stock =
                || pool.create_buffer::<u8>(60_000).unwrap().cmd().fill(1, None).enq().unwrap();
            let shortages = || (pool.stats().shortages, pool.stats().spare_bytes);

            stock();
            let pooled = pool.create_buffer::<u8>(50_000).unwrap();
            assert_eq!(shortages(), (1, 0));
            assert_error(
                pool.create_buffer::<u8>(50_000),
                ErrorKind::OutOfMemory,
                &["50000 bytes"],
            );
            drop(pooled);
            drop(zeros(&lone_queue(), 20_000));
            assert_eq!(shortages(), (2, 0));

            // Its class does not fit.
            assert_eq!(pool.create_buffer::<u8>(99_999).unwrap().len(), 99_999);
            assert_eq!((shortages(), fake.memory_used()), ((2, 0), 0));

            // A driver that allocates at first use fails the zeroing, or the first command.
            for (count, call) in [(3, FILL), (4, "clEnqueueWriteBuffer")] {
                stock();
                let buffer = pool.create_buffer::<u8>(3).unwrap();
                fake.fail_once(call, ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE);
                buffer.write(&[1]).enq().unwrap();
                assert_eq!((shortages(), buffer.to_vec().unwrap()), ((count, 0), vec![1, 0, 0]));
            }
            fake.fail(FILL, ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE);
            assert_error(zeros(&queue, 1).to_vec(), ErrorKind::OutOfMemory, &[FILL]);
            drop((pool, queue));
            fake.assert_clean();
        },
    );
}

#[test]
fn a_shortage_inside_a_command_waits_for_no_spare_block() {
    on_fake(Config::new(), |fake| {
        let queue = lone_queue();
        let pool = BufferPool::new(&queue).unwrap();
        let image = ocl_dyn::Image::<u8>::builder().queue(queue.clone()).dims((2, 2));
        let image = image.image_format(ocl_dyn::builders::ImageFormat::new_rgba());
        let image = image.build().unwrap();
        pool.create_buffer::<u8>(100).unwrap().cmd().fill(1, None).enq().unwrap();
        fake.fail_once("clCreateBuffer", ocl_dyn::ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE);
        testkit::within(20, || image.cmd().fill(7).enq().unwrap());
        assert_eq!((image.to_vec().unwrap(), pool.stats().shortages), (vec![7; 16], 1));
    });
}
