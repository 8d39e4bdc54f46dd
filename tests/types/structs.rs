use std::mem::offset_of;

use ocl_dyn::prm::{Char3, Float3, Float4, Long16, Short2, Uchar8};
use ocl_dyn::traits::OclField;
use ocl_dyn::{ErrorKind, OclStruct, ProQue, ocl_struct};
use testkit::Shared;

ocl_struct! {
    struct Inner {
        colour: Char3,
        r#type: u16,
        tag: [u8; 2],
    }

    struct Outer {
        position: Float3,
        corners: [Float4; 2],
        inner: Inner,
        bytes: Uchar8,
        grid: [Short2; 6],
        count: u64,
        more: [Inner; 2],
    }

    struct Wide {
        outer: Outer,
        long_list: [[f32; 12]; 3],
        lanes: Long16,
    }
}

const KERNELS: &str = "
    #define AT(value, field) *out++ = (__private char*)&value.field - (__private char*)&value;
    #define SHAPE(T) *out++ = sizeof(T); *out++ = sizeof(struct { char first; T second; }) - sizeof(T);

    __kernel void layout(__global uint* out) {
        Inner i; Outer o; Wide w;
        SHAPE(Inner) AT(i, type) AT(i, tag)
        SHAPE(Outer) AT(o, corners) AT(o, inner) AT(o, bytes) AT(o, grid) AT(o, count) AT(o, more)
        SHAPE(Wide) AT(w, long_list) AT(w, lanes)
    }

    __kernel void edit(Outer step, __global Outer* all) {
        __global Outer* one = all + get_global_id(0);
        one->position += step.position;
        one->grid[5].y = step.grid[1].x;
        one->more[1].type = step.inner.type + get_global_id(0);
        one->count += step.count;
    }";

/// `Inner` and `Outer` are each defined more than once here.
static PROGRAM: Shared<ProQue> = Shared::new(|| {
    let source = [Inner::typedef(), Outer::typedef(), Wide::typedef(), KERNELS.into()];
    ProQue::builder().src(source.concat()).dims(3).build().unwrap()
});

#[test]
fn the_device_compiler_finds_the_same_offsets() {
    // PoCL on Arm aligns wide vectors less. With no gaps in the struct, that moves no field.
    let most = if cfg!(target_arch = "aarch64") { 16 } else { usize::MAX };
    macro_rules! layouts {
        ($($ty:ident: $($field:ident)+;)+) => {
            [$(size_of::<$ty>(), $ty::DEVICE_ALIGN.min(most), $(offset_of!($ty, $field),)+)+]
        };
    }
    let host = layouts! {
        Inner: r#type tag;
        Outer: corners inner bytes grid count more;
        Wide: long_list lanes;
    };
    let out = PROGRAM.buffer_builder::<u32>().len(host.len()).build().unwrap();
    let kernel = PROGRAM.kernel_builder("layout").arg(&out).global_work_size(1).build().unwrap();
    // SAFETY: the kernel writes one element for each entry of `host`.
    unsafe { kernel.enq().unwrap() };
    let mut device = vec![0; host.len()];
    out.read(&mut device).enq().unwrap();
    assert_eq!(device, host.map(|bytes| bytes as u32));
}

#[test]
fn a_struct_passes_by_value_and_in_a_buffer() {
    let mut step =
        Outer { position: Float3::new(1.0, 2.0, 3.0), count: 1 << 40, ..Outer::default() };
    step.grid[1] = Short2::new(-7, 9);
    step.inner.r#type = 500;
    let mut all = vec![step; 3];
    let buffer = PROGRAM.buffer_builder().copy_host_slice(&all).build().unwrap();
    let kernel = PROGRAM.kernel_builder("edit").arg(step).arg(&buffer).build().unwrap();
    // SAFETY: each of the three work-items edits one of the three elements.
    unsafe { kernel.enq().unwrap() };
    buffer.read(&mut all).enq().unwrap();

    for (index, got) in (0..).zip(all) {
        let mut expected = Outer { position: Float3::new(2.0, 4.0, 6.0), count: 1 << 41, ..step };
        expected.grid[5][1] = -7;
        expected.more[1].r#type = 500 + index;
        assert_eq!(got, expected);
    }
}

#[test]
fn two_different_structs_of_one_name_do_not_build() {
    let first = Inner::typedef();
    let second = {
        ocl_struct! { struct Inner { other: f32 } }
        Inner::typedef()
    };
    let error = ProQue::builder().src(first + &second).build().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Build);
    assert!(error.to_string().contains("redefinition"), "{error}");
}
