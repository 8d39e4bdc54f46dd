//! OpenCL 1.1 behind a loader that exports every symbol.

use ocl_dyn::core::{MemInfo, MemInfoResult, MemMigrationFlags};
use ocl_dyn::{Event, MemFlags, ffi};
use testkit::{Config, on_fake};

use super::pro_que;
use crate::setup::{bare, zeros};

#[test]
fn fallbacks_honour_wait_lists_without_blocking_in_bounded_memory() {
    on_fake(Config::new().version("1.1"), |fake| {
        let pro_que = pro_que();
        let builder = pro_que.buffer_builder::<u32>().flags(MemFlags::HOST_READ_ONLY);
        let (buffer, gate) =
            (builder.len(1 << 20).build().unwrap(), Event::user(&*pro_que).unwrap());
        let (mut filled, mut moved) = (Event::empty(), Event::empty());
        buffer.cmd().fill(7, None).offset(1).ewait(&gate).enew(&mut filled).enq().unwrap();
        buffer.cmd().migrate(MemMigrationFlags::empty()).enew(&mut moved).enq().unwrap();
        let marker = pro_que.enqueue_marker(Some(&gate)).unwrap();
        let barrier = pro_que.enqueue_barrier(Some(&gate)).unwrap();
        let events = [filled, moved, marker, barrier];
        assert!(events.iter().all(|event| !event.is_complete().unwrap()));
        assert!(fake.memory_used() < (4 << 20) + (256 << 10), "{}", fake.memory_used());
        gate.set_complete().unwrap();
        events.iter().for_each(|event| event.wait_for().unwrap());
        let data = buffer.to_vec().unwrap();
        assert!(data[0] == 0 && data[1..].iter().all(|&it| it == 7));
    });
}

#[test]
fn with_no_signature_arguments_wait_for_the_launch() {
    on_fake(Config::new().version("1.1"), |fake| {
        let pro_que = pro_que();
        let (add, data) = (bare(&pro_que, "add"), zeros::<u32>(&pro_que, 64));
        add.set_arg(0, 0xdead_beef_u64).unwrap();
        add.set_arg(1, 1).unwrap();
        add.set_arg(0, &data).unwrap();
        let clone = add.try_clone().unwrap();
        assert_eq!(fake.count("clSetKernelArg"), 0);
        // SAFETY: the fake's kernels do nothing.
        (0..2).for_each(|_| unsafe { clone.enq() }.unwrap());
        assert_eq!(fake.count("clSetKernelArg"), 2);
    });
}

#[test]
fn a_size_that_the_driver_rounds_up_stays_the_users() {
    on_fake(Config::new(), |fake| {
        fake.answer("clGetMemObjectInfo", ffi::CL_MEM_SIZE, 4096usize);
        let buffer = zeros::<u32>(&pro_que(), 3);
        assert!(matches!(buffer.mem_info(MemInfo::Size), Ok(MemInfoResult::Size(4096))));
        assert_eq!((buffer.len(), buffer.to_vec().unwrap()), (3, vec![0; 3]));
    });
}

#[test]
fn a_local_size_is_suggested_where_the_driver_suggests_none() {
    on_fake(Config::new().version("1.2"), |fake| {
        let mut add = bare(&pro_que(), "add");
        fake.answer("clGetKernelWorkGroupInfo", ffi::CL_KERNEL_WORK_GROUP_SIZE, 100usize);
        fake.answer(
            "clGetKernelWorkGroupInfo",
            ffi::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            32usize,
        );
        for (global, local) in
            [([1600, 1, 1], [64, 1, 1]), ([10, 15, 4], [10, 5, 2]), ([101, 7, 1], [1, 7, 1])]
        {
            add.set_default_global_work_size(global.into());
            assert_eq!(add.suggested_local_work_size().unwrap().to_lens().unwrap(), local);
        }
    });
}
