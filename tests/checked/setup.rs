//! What the tests share.

use std::fmt::Debug;

use ocl_dyn::{Buffer, Error, ErrorKind, Kernel, KernelFault, OclPrm, ProQue, Result};

pub const SCALE: &str =
    "kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }";

/// Its index comes from memory, so no launch of it is proved.
pub const PUT: &str = "kernel void put(global int* x, global const int* at) { x[at[0]] = 7; }";

pub fn checked(source: &str) -> ProQue {
    ProQue::builder()
        .src(source)
        .checked()
        .dims(1)
        .build()
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn buffer<T: OclPrm>(pro_que: &ProQue, values: &[T]) -> Buffer<T> {
    pro_que.buffer_builder().len(values.len()).copy_host_slice(values).build().unwrap()
}

pub fn kernel(pro_que: &ProQue, name: &str) -> Kernel {
    pro_que.kernel_builder(name).defer_args().build().unwrap()
}

#[track_caller]
pub fn fault_of<T: Debug>(result: std::result::Result<T, impl Into<Error>>) -> KernelFault {
    let error = result.map_err(Into::into).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::KernelFault, "{error}");
    error.kernel_fault().unwrap().clone()
}

/// The kernels `k0`, `k1` and so on, after `head`. Each has `x`, `y` and `n`, and its work-item in `i`.
pub fn bodies<'a>(head: &str, bodies: impl IntoIterator<Item = &'a str>) -> ProQue {
    let kernels = bodies.into_iter().enumerate().map(|(at, body)| {
        format!("kernel void k{at}(global int* x, global int* y, int n) {{ int i = get_global_id(0); {body} }}\n")
    });
    checked(&format!("{head}\n{}", kernels.collect::<String>()))
}

/// Runs one of those in one group of 4, with 8 elements of 1 in `x` and of 2 in `y`. Returns how it
/// ended, and both buffers.
pub fn run_body(pro_que: &ProQue, at: usize, n: i32) -> (Result<()>, Vec<i32>, Vec<i32>) {
    let (x, y, kernel) =
        (buffer(pro_que, &[1; 8]), buffer(pro_que, &[2; 8]), kernel(pro_que, &format!("k{at}")));
    kernel.cmd().global_work_size(4).local_work_size(4).run_with((&x, &y, n)).unwrap();
    (pro_que.queue().finish(), x.to_vec().unwrap(), y.to_vec().unwrap())
}
