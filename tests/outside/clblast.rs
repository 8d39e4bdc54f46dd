//! A C library shares a queue and buffers through their raw handles.

use libloading::Library;
use ocl_dyn::ffi::{cl_command_queue, cl_event, cl_mem};
use ocl_dyn::{Buffer, Context, Event, Queue};

const ROW_MAJOR: i32 = 101;
const NOT_TRANSPOSED: i32 = 111;

/// `CLBlastSgemm`. Each matrix is a buffer, an offset and a row length.
#[rustfmt::skip]
type Sgemm = unsafe extern "C" fn(
    layout: i32, a_transpose: i32, b_transpose: i32, m: usize, n: usize, k: usize,
    alpha: f32, cl_mem, usize, usize, cl_mem, usize, usize,
    beta: f32, cl_mem, usize, usize,
    queue: *mut cl_command_queue, event: *mut cl_event,
) -> i32;

#[test]
fn sgemm_multiplies_our_buffers() {
    testkit::skip_on!(Pocl | Rusticl | Oclgrind: "slow to compile, so left to Intel CPU");
    const M: usize = 5;
    const N: usize = 7;
    const K: usize = 3;
    // Small whole numbers, so that every sum is exact.
    let a: Vec<f32> = (0..M * K).map(|i| i as f32 - 4.0).collect();
    let b: Vec<f32> = (0..K * N).map(|i| (i * i % 11) as f32).collect();
    let product = |i: usize| (0..K).map(|j| a[i / N * K + j] * b[j * N + i % N]).sum::<f32>();
    let expected: Vec<f32> = (0..M * N).map(|i| 2.0 * product(i) + 3.0).collect();

    let context = Context::builder().build().unwrap();
    let queue = Queue::new(&context, context.devices()[0], None).unwrap();
    let matrix = |len| Buffer::<f32>::builder().queue(queue.clone()).len(len);
    let a = matrix(M * K).copy_host_slice(&a).build().unwrap();
    let b = matrix(K * N).copy_host_slice(&b).build().unwrap();
    // The fill is a command on the shared queue, which CLBlast's kernel must follow.
    let c = matrix(M * N).fill_val(1.0).build().unwrap();

    // SAFETY: CLBlast is safe to load, and is never unloaded. The type is that of its header.
    let sgemm = unsafe {
        let library = Library::new("libclblast.so.1").expect("Debian's libclblast-dev");
        *Box::leak(Box::new(library)).get::<Sgemm>(b"CLBlastSgemm").unwrap()
    };
    let (mut raw_queue, mut raw_event) = (queue.as_ptr(), std::ptr::null_mut());
    #[rustfmt::skip]
    // SAFETY: the handles are alive, and the buffers have the sizes given.
    let status = unsafe {
        sgemm(
            ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, M, N, K,
            2.0, a.as_ptr(), 0, K, b.as_ptr(), 0, N,
            3.0, c.as_ptr(), 0, N,
            &mut raw_queue, &mut raw_event,
        )
    };
    assert_eq!(status, 0);
    // SAFETY: CLBlast hands its reference to the caller.
    let done = unsafe { Event::from_raw(raw_event) };

    // The library does not see CLBlast's command, so another queue is told to wait for it.
    queue.flush().unwrap();
    let other = Queue::new(&context, queue.device(), None).unwrap();
    let mut result = vec![0.0; M * N];
    c.read(&mut result).queue(&other).ewait(&done).enq().unwrap();
    assert_eq!(result, expected);
}
