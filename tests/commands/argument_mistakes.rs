//! Arguments that have the right type and are wrong all the same, and those that only seem so.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::core::OpenclVersion;
use ocl_dyn::prm::Float8;
use ocl_dyn::{Buffer, LocalMem, ProQue};
use testkit::{Driver, driver, require, skip_on};

use crate::errors::assert_error;
use crate::setup::{bare, holding, pro_que, zeros};

#[test]
fn a_named_argument_cannot_take_the_place_of_another_parameter() {
    let pro_que = pro_que(1);
    require!(bare(&pro_que, "add").signature().is_some(), "argument info", since "1.2");
    let data = zeros::<u32>(&pro_que, 1);
    let named = |first, second| {
        let mut builder = pro_que.kernel_builder("blend");
        builder.arg_named(first, &data).arg_named(second, &data).arg(1u32).build()
    };
    assert_error(
        named("in", "out"),
        InvalidInput,
        &["\"out\"", "parameter 1", "`out` is parameter 0"],
    );
    assert_eq!(named("out", "my own name").unwrap().named_arg_idx("my own name"), Some(1));
}

#[test]
fn local_memory_may_be_empty_from_opencl_3_1_on() {
    let source = "kernel void mark(global uint *out, local uint *unused) { *out = 1; }";
    let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
    let out = zeros::<u32>(&pro_que, 1);
    // SAFETY: the kernel writes the one element.
    let result = unsafe { bare(&pro_que, "mark").launch((&out, LocalMem::<u32>::new(0))) };
    if pro_que.context().effective_version() < OpenclVersion::V3_1 {
        return assert_error(result, InvalidInput, &["length 0", "OpenCL 3.1"]);
    }
    result.unwrap();
    assert_eq!(out.to_vec().unwrap(), [1]);
}

#[test]
fn too_much_local_memory_in_the_source_is_named_with_its_remedy() {
    skip_on!(Rusticl | Nvidia: "runs it");
    let device = pro_que(1).device();
    let source = format!(
        "kernel void hoard(global int *at) {{
            local int all[{}];
            all[at[0]] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            at[0] = all[at[1]];
        }}",
        device.local_mem_size().unwrap() / 2
    );
    let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
    // SAFETY: both indices are 0.
    let result = unsafe { bare(&pro_que, "hoard").launch((&zeros::<i32>(&pro_que, 2),)) };
    let message = result.unwrap_err().to_string();
    assert!(message.contains("bytes of local memory") && message.contains("smaller"), "{message}");
}

#[test]
fn host_memory_that_is_not_aligned_gives_the_result_or_an_error() {
    #[repr(align(32))]
    struct Aligned([f32; 36]);

    let source = "kernel void twice(global float8 *x) { x[get_global_id(0)] *= 2; }";
    let pro_que = ProQue::builder().src(source).dims(4).build().unwrap();
    for (start, is_cast) in [(0, false), (1, false), (4, false), (4, true)] {
        let host = Box::leak(Box::new(Aligned([1.0; 36])));
        let floats = &mut host.0[start..start + 32];
        // SAFETY: a vector has the alignment of a lane. The memory is never freed or used again.
        let buffer: ocl_dyn::Result<Buffer<Float8>> = unsafe {
            match is_cast {
                true => pro_que.buffer_builder().use_host_slice(floats).build().unwrap().cast(),
                false => pro_que.buffer_builder().use_host_slice(floats.align_to_mut().1).build(),
            }
        };
        if start != 0 && matches!(driver(), Driver::Pocl | Driver::Pocl7) {
            assert_error(buffer, InvalidInput, &["aligned to 32 bytes", "copy_host_slice"]);
            continue;
        }
        let buffer = buffer.unwrap();
        // SAFETY: there is one element for each work-item.
        unsafe { bare(&pro_que, "twice").launch((&buffer,)).unwrap() };
        assert_eq!(buffer.to_vec().unwrap(), [Float8::splat(2.0); 4]);
    }
}

#[test]
fn the_dimensions_of_a_pro_que_yield_to_a_host_slice() {
    let pro_que = pro_que(8);
    assert_eq!(pro_que.buffer_builder::<u8>().build().unwrap().len(), 8);
    let table = pro_que.buffer_builder().copy_host_slice(&[1u8, 2, 3]).build().unwrap();
    assert_eq!(table.to_vec().unwrap(), holding(&pro_que, &[1u8, 2, 3]).to_vec().unwrap());
    let both = pro_que.buffer_builder().len(8).copy_host_slice(&[1u8, 2, 3]).build();
    assert_error(both, InvalidInput, &["the length is 8", "3 elements"]);
}
