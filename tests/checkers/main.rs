//! Planted faults. `scripts/test` runs each under its checker, and fails if the checker is silent.

use std::hint::black_box;
use std::mem;

use ocl_dyn::{Buffer, Context, ProQue};

#[test]
#[ignore = "a fault for the leaks layer to find"]
fn leak() {
    let context = Context::builder().build().unwrap();
    mem::forget(Buffer::<u8>::builder().context(&context).len(1).build().unwrap());
}

#[test]
#[ignore = "a fault for Oclgrind to find"]
fn race() {
    let source = "kernel void race(global uint *cell) { *cell = get_global_id(0); }";
    let pro_que = ProQue::builder().src(source).dims(2).build().unwrap();
    let cell = pro_que.create_buffer::<u32>().unwrap();
    let kernel = pro_que.kernel_builder("race").arg(&cell).build().unwrap();
    // SAFETY: the writes are in bounds, and their order does not matter to the host.
    unsafe { kernel.enq() }.unwrap();
    pro_que.finish().unwrap();
}

#[test]
#[ignore = "a fault for valgrind to find"]
fn use_after_free() {
    testkit::isolated(&[], || {
        let freed = black_box(vec![1u8; 64]).as_ptr_range().start.expose_provenance();
        // SAFETY: none; this is the planted fault, and it has a process to itself.
        black_box(unsafe { std::ptr::with_exposed_provenance::<u8>(freed).read_volatile() });
    });
}
