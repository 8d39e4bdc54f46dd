//! Exits with work pending, forks, and kernels that take the driver down.

use std::time::SystemTime;

use ocl_dyn::{Buffer, ErrorKind, ProQue};
use testkit::{Driver, Isolated, driver, isolated, skip, skip_on};

use crate::errors::assert_error;
use crate::setup::holding;

/// Launches a kernel that no cache has, which prints at its end.
fn start_printing() -> (ProQue, Buffer<u32>) {
    let unique = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_nanos();
    let source = format!(
        r#"kernel void last_words(global uint* data) {{
            for (int round = 0; round < 20000; round++) data[0] = data[0] * {unique}u + 1;
            printf("the kernel has ended\n");
        }}"#
    );
    let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
    let data = holding(&pro_que, &[1u32]);
    // SAFETY: the kernel uses the one element.
    unsafe { pro_que.kernel_builder("last_words").arg(&data).build().unwrap().enq() }.unwrap();
    (pro_que, data)
}

#[test]
fn pending_work_ends_before_the_process() {
    for is_dropped in [true, false] {
        let child = Isolated::new().run(|| {
            let alive = start_printing();
            if is_dropped { drop(alive) } else { std::mem::forget(alive) }
        });
        child.assert_success();
        assert!(child.stdout.contains("the kernel has ended"), "dropped: {is_dropped}");
    }
}

#[test]
#[cfg(unix)]
fn a_forked_child_gets_errors() {
    isolated(&[], || {
        let queue = crate::setup::lone_queue();
        let (buffer, gate) = (holding(&queue, &[1u32]), ocl_dyn::Event::user(&queue).unwrap());
        assert_eq!(buffer.to_vec().unwrap(), [1]);
        let mut status = -1;
        // SAFETY: the child makes only the calls under test, and leaves without unwinding.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let results = [
                    buffer.to_vec().map(drop),
                    queue.finish(),
                    gate.wait(),
                    buffer.cmd().fill(2, None).ewait(&gate).enq(),
                    ocl_dyn::Context::builder().build().map(drop),
                ];
                let is_refused = |error: ocl_dyn::Error| error.to_string().contains("forked");
                let wrong = results.map(|result| !result.is_err_and(is_refused));
                drop((buffer, queue, gate));
                libc::_exit((0..).zip(wrong).map(|(bit, wrong)| i32::from(wrong) << bit).sum());
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert_eq!(status, 0, "a bit from 256 up for each call that was not refused");
        assert_eq!(buffer.to_vec().unwrap(), [1]);
    });
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_global_size_past_32_bits_gives_the_result_or_an_error() {
    skip_on!(Oclgrind: "would take days");
    isolated(&[], || {
        let source = "kernel void last(global ulong* out) {
            ulong index = get_global_id(1) * get_global_size(0) + get_global_id(0);
            if (index == 0xFFFFFFFF) *out = index;
        }";
        let pro_que = ProQue::builder().src(source).build().unwrap();
        for size in [(1usize << 32, 1), (1 << 16, 1 << 16)] {
            let out = holding(&pro_que, &[0u64]);
            let mut last = pro_que.kernel_builder("last");
            // SAFETY: one work-item writes the one element.
            match unsafe { last.arg(&out).global_work_size(size).build().unwrap().enq() } {
                Ok(()) => assert_eq!(out.to_vec().unwrap(), [0xFFFF_FFFF]),
                refused => assert_error(refused, ErrorKind::InvalidInput, &["bits"]),
            }
        }
    });
}

#[test]
fn a_read_after_a_faulting_kernel_names_the_likely_cause() {
    if driver() != Driver::Nvidia {
        skip!("a kernel's fault on a CPU ends the process");
    }
    isolated(&[], || {
        let source = "kernel void stray(global int* data) { data[1L << 40] = 1; }";
        let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
        let data = holding(&pro_que, &[0]);
        // SAFETY: this is a fault on purpose, which the device keeps to this context.
        unsafe { pro_que.kernel_builder("stray").arg(&data).build().unwrap().enq() }.unwrap();
        for result in [data.to_vec().map(drop), pro_que.finish(), data.map_read(..).map(drop)] {
            let message = result.unwrap_err().to_string();
            assert!(message.contains("kernel probably went out of bounds"), "{message}");
        }
    });
}
