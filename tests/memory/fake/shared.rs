//! When shared memory is zeroed and freed. The fake reports a free of memory that is in use.

use ocl_dyn::core::MemMigrationFlags;
use ocl_dyn::{Context, ErrorKind, Event, ProQue, Queue, Svm, SvmKind, ffi};
use testkit::{Config, Device, on_fake};

use crate::errors::assert_error;
use crate::setup::{lone_queue, queue_in};

const SOURCE: &str = "kernel void follow(global const ulong* links) {}";

#[test]
fn a_drop_does_not_wait_and_the_free_comes_after_the_last_command() {
    on_fake(Config::everything(), |fake| {
        for &kind in SvmKind::ALL {
            for readers in 0..3 {
                let queue = lone_queue();
                let memory = Svm::<u32>::new(&queue, kind, 64).unwrap();
                fake.pause();
                memory.cmd().fill(1, None).enq().unwrap();
                for _ in 0..readers {
                    drop(memory.cmd().queue(&queue_in(&queue.context())).read_async(vec![0]));
                }
                drop((memory, queue));
                assert_eq!(fake.memory_used(), 256, "{kind:?}");
                fake.resume();
                fake.assert_clean();
            }
        }
    });
}

#[test]
fn a_held_command_keeps_its_own_memory_and_no_other() {
    on_fake(Config::everything(), |fake| {
        for (&kind, fails) in SvmKind::ALL.iter().flat_map(|kind| [(kind, false), (kind, true)]) {
            let queue = lone_queue();
            let [busy, idle] = [(); 2].map(|()| Svm::<u8>::new(&queue, kind, 128).unwrap());
            let gate = Event::user(&queue).unwrap();
            busy.cmd().fill(1, None).ewait(&gate).enq().unwrap();
            if kind == SvmKind::Coarse {
                busy.free().unwrap();
            } else {
                drop(busy);
            }
            drop((idle, queue));
            assert_eq!(fake.memory_used(), 128, "{kind:?}");
            if fails { gate.set_failed(-5) } else { gate.set_complete() }.unwrap();
            drop(gate);
            fake.assert_clean();
        }
    });
}

#[test]
fn svm_on_one_queue_is_freed_by_that_queue_and_zeroed_only_if_need_be() {
    on_fake(Config::new(), |fake| {
        let queue = lone_queue();
        drop(Svm::<u32>::new(&queue, SvmKind::Coarse, 4).unwrap());
        let memory = Svm::from_slice(&queue, SvmKind::Coarse, &[1u32; 4]).unwrap();
        memory.cmd().migrate(MemMigrationFlags::OBJECT_CONTENT_UNDEFINED).enq().unwrap();
        assert_eq!(fake.arguments("clEnqueueSVMMigrateMem").unwrap()[4], 0);
        fake.pause();
        let context = queue.context();
        drop((memory, queue));
        fake.resume();
        drop(context);
        let calls = ["clEnqueueSVMMemFill", "clSVMFree", "clEnqueueSVMFree", "clSetEventCallback"];
        assert_eq!(calls.map(|call| fake.count(call)), [0, 1, 1, 0]);
        fake.assert_clean();
    });
}

#[test]
fn a_device_without_svm_is_not_asked_for_any() {
    on_fake(Config::new().devices([Device::minimal()]), |fake| {
        for &kind in SvmKind::ALL {
            assert_error(Svm::<u8>::new(&lone_queue(), kind, 1), ErrorKind::Unsupported, &["3.0"]);
        }
        assert_eq!(fake.count("clSVMAlloc"), 0);
    });
}

#[test]
fn opencl_2_0_has_a_marker_for_a_migration_and_a_new_kernel_for_a_clone() {
    on_fake(Config::new().version("2.0").memory_limit(1024), |fake| {
        let pro_que = ProQue::builder().src(SOURCE).dims(1).build().unwrap();
        let new = |len| Svm::<u64>::new(pro_que.queue(), SvmKind::Coarse, len);
        let (links, nodes) = (new(1).unwrap(), new(1).unwrap());
        assert_error(new(128), ErrorKind::OutOfMemory, &["clSVMAlloc", "1024 bytes"]);
        nodes.cmd().migrate(MemMigrationFlags::empty()).enq().unwrap();
        let kernel = pro_que.kernel_builder("follow").arg(links).build().unwrap();
        kernel.set_indirect_memory(&[&nodes], &[]).unwrap();
        for kernel in [kernel.try_clone().unwrap(), kernel] {
            // SAFETY: the fake's kernels do nothing.
            (0..3).for_each(|_| unsafe { kernel.enq() }.unwrap());
        }
        assert_eq!(fake.count("clSetKernelExecInfo"), 2);
        drop((nodes, pro_que));
        fake.assert_clean();
    });
}

#[test]
fn device_usm_is_used_by_its_own_device_only() {
    on_fake(Config::everything().devices([Device::new(), Device::new()]), |_| {
        let context = Context::builder().devices(ocl_dyn::DeviceType::ALL).build().unwrap();
        let [first, second] =
            [0, 1].map(|it| Queue::new(&context, context.devices()[it], None).unwrap());
        let memory = Svm::<u32>::new(&second, SvmKind::UsmDevice, 2).unwrap();
        let written = memory.write(&[1]).queue(&first).enq();
        assert_error(written, ErrorKind::InvalidInput, &["another device's"]);
        assert_eq!(memory.to_vec().unwrap(), [0, 0]);
    });
}

#[test]
fn a_failure_of_any_one_call_leaks_nothing() {
    on_fake(Config::everything(), |fake| {
        let work = |memory: &Svm<u32>| {
            memory.cmd().offset(1).fill(1, None).enq()?;
            assert_eq!(*memory.map_read(..2)?, [0, 1]);
            memory.cmd().fill(2, None).enq()
        };
        for kind in [SvmKind::Coarse, SvmKind::UsmHost] {
            for nth in 1.. {
                let queue = lone_queue();
                let memory = Svm::new(&queue, kind, 3).unwrap();
                fake.fail_nth(nth, ffi::CL_OUT_OF_HOST_MEMORY);
                let (result, failed) = (work(&memory), fake.heal());
                drop((memory, queue));
                fake.assert_clean();
                if failed.is_empty() {
                    assert!(result.is_ok() && nth > 5);
                    break;
                }
            }
        }
    });
}

#[test]
fn a_driver_that_leaks_with_each_fill_gets_none() {
    on_fake(Config::new().platform(testkit::Platform::new().name("NVIDIA CUDA")), |fake| {
        let memory = Svm::<[u8; 3]>::new(&lone_queue(), SvmKind::Coarse, 4).unwrap();
        memory.slice(1..3).unwrap().cmd().fill([1, 2, 3], None).enq().unwrap();
        assert_eq!(*memory.map_read(..).unwrap(), [[0; 3], [1, 2, 3], [1, 2, 3], [0; 3]]);
        assert_eq!(fake.count("clEnqueueSVMMemFill"), 0);
        drop(memory);
        fake.assert_clean();
    });
}

#[test]
fn a_driver_that_leaks_with_each_block_is_asked_for_few() {
    on_fake(Config::new().platform(testkit::Platform::new().name("NVIDIA CUDA")), |fake| {
        let queue = lone_queue();
        for len in 200..256 {
            let memory = Svm::<u32>::new(&queue, SvmKind::Coarse, len).unwrap();
            assert_eq!(*memory.map_read(..).unwrap(), vec![0; len]);
            memory.cmd().fill(7, None).enq().unwrap();
            queue.finish().unwrap();
        }
        assert_eq!(fake.count("clSVMAlloc"), 1);

        let large = || Svm::<u8>::new(&queue, SvmKind::Coarse, 16 << 20).unwrap();
        drop([(); 6].map(|()| large()));
        assert_eq!(fake.memory_used(), 64 << 20);
        drop(queue);
        fake.assert_clean();
    });
}
