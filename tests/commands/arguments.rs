//! Setting and checking a kernel's arguments.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::core::{ArgVal, Int4, Uint2};
use ocl_dyn::{Buffer, LocalMem, OclPrm};
use testkit::require;

use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, pro_que, zeros};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Settings(i32, f32);

// SAFETY: two four-byte numbers have no padding, and take any bits.
unsafe impl OclPrm for Settings {}

#[test]
fn a_mistyped_argument_names_the_kernel_the_argument_and_both_types() {
    let pro_que = pro_que(1);
    let (floats, uints) = (holding(&pro_que, &[2.0f32]), zeros::<u32>(&pro_que, 1));
    let scale = pro_que.kernel_builder("scale").arg(&floats).arg(3.0f32).build().unwrap();
    require!(scale.signature().is_some(), "argument info", since "1.2");
    let (data, factor) = ("argument 0 (`global float* data`)", "argument 1 (`float factor`)");
    let cases = [
        (scale.set_arg(1, 2.5), factor, "`f64`"),
        (scale.set_arg(1, 3), factor, "`i32`"),
        (scale.set_arg(1, &floats), factor, "a buffer of `f32`"),
        (scale.set_arg(1, None::<&Buffer<f32>>), factor, "a null buffer"),
        (scale.set_arg(0, 0xdead_beef_u64), data, "`u64`"),
        (scale.set_arg(0, Settings(1, 1.0)), data, "`Settings`"),
        (scale.set_arg(0, &uints), data, "a buffer of `u32`"),
        (scale.set_arg(0, LocalMem::<f32>::new(1)), data, "local memory"),
    ];
    for (result, parameter, given) in cases {
        assert_error(result, InvalidInput, &["`scale`", parameter, given]);
    }
    assert_error(
        bare(&pro_que, "widen").set_arg(2, Uint2::new(1, 2)),
        InvalidInput,
        &["int4", "uint2"],
    );
    assert_error(
        pro_que.kernel_builder("add").arg(1u64).arg(1).build(),
        InvalidInput,
        &["uint* data"],
    );

    // SAFETY: the one work-item uses the one element.
    unsafe { scale.enq() }.unwrap();
    assert_eq!(floats.to_vec().unwrap(), [6.0], "the old arguments stay");
}

#[test]
fn what_no_parameter_takes_is_refused_with_any_signature() {
    let pro_que = pro_que(1);
    let (add, reverse) = (bare(&pro_que, "add"), bare(&pro_que, "reverse"));
    let stranger = zeros::<u32>(&lone_queue(), 1);
    assert_error(
        add.set_arg(0, &stranger),
        InvalidInput,
        &["`add`", "argument 0", "another context"],
    );
    add.set_arg(0, zeros::<u32>(&pro_que, 1)).unwrap();
    assert_error(add.set_arg(0, &stranger), InvalidInput, &["another context"]);
    assert_error(add.set_arg(2, 1), InvalidInput, &["argument 2", "has 2"]);
    assert_error(add.set_arg(-1, 1), InvalidInput, &["does not exist"]);
    assert_error(add.set_arg("stop", 1), InvalidInput, &["\"stop\""]);
    for len in [usize::MAX / 4, usize::MAX] {
        assert_error(
            reverse.set_arg(1, LocalMem::<u32>::new(len)),
            InvalidInput,
            &["local memory"],
        );
    }
    // SAFETY: neither launch happens.
    unsafe {
        assert_error(add.enq(), InvalidInput, &["argument 1", "`add`", "not set"]);
        assert_error(add.launch((1,)), InvalidInput, &["takes 2", "given 1"]);
    }
    assert_error(pro_que.kernel_builder("add").build(), InvalidInput, &["takes 2", "given 0"]);
}

#[test]
fn integers_of_one_width_typedefs_and_structs_pass() {
    let pro_que = pro_que(1);
    let (wide, narrow) = (zeros::<u64>(&pro_que, 1), zeros::<i32>(&pro_que, 1));
    // SAFETY: each kernel has one work-item, which uses one element.
    unsafe {
        bare(&pro_que, "widen").launch((&wide, 1u64 << 40, Int4::new(0, 0, 0, 2))).unwrap();
        bare(&pro_que, "apply").launch((&narrow, Settings(4, 2.5), 3)).unwrap();
        bare(&pro_que, "add").launch((&narrow, -1i32)).unwrap();
    }
    assert_eq!((wide.to_vec().unwrap(), narrow.to_vec().unwrap()), (vec![(1 << 40) + 2], vec![12]));
}

#[test]
fn arguments_are_found_by_either_name() {
    let pro_que = pro_que(1);
    let data = zeros::<u32>(&pro_que, 1);
    let kernel = pro_que
        .kernel_builder("add")
        .arg_named("target", None::<&Buffer<u32>>)
        .arg(0)
        .build()
        .unwrap();
    kernel.set_arg("target", &data).unwrap();
    assert_eq!(kernel.named_arg_idx("target"), Some(0));
    require!(kernel.signature().is_some(), "argument info", since "1.2");
    kernel.set_arg(String::from("step"), 8).unwrap();
    // SAFETY: the one work-item uses the one element.
    unsafe { kernel.enq() }.unwrap();
    assert_eq!(data.to_vec().unwrap(), [8]);
}

#[test]
fn none_is_a_null_pointer() {
    let pro_que = pro_que(1);
    let (out, kernel) = (zeros::<u32>(&pro_que, 1), bare(&pro_que, "is_null"));
    let other = zeros::<u32>(&pro_que, 1);
    for (maybe, expected) in [(None, 2), (Some(&other), 1), (None, 2), (Some(&other), 1)] {
        // SAFETY: the one work-item writes the one element.
        unsafe { kernel.launch((&out, maybe)) }.unwrap();
        assert_eq!(out.to_vec().unwrap(), [expected]);
    }
}

#[test]
fn a_buffer_lives_while_it_is_an_argument() {
    let pro_que = pro_que(4096);
    let (out, kernel) = (zeros::<u32>(&pro_que, 4096), bare(&pro_que, "blend"));
    kernel.set_arg(0, &out).unwrap();
    let input = holding(&pro_que, &[6u32; 4096]);
    kernel.set_arg(1, &input).unwrap();
    drop(input);
    kernel.set_arg(2, 0).unwrap();
    let _in_its_place = holding(&pro_que, &[9u32; 4096]);
    // SAFETY: both buffers have an element for each work-item.
    unsafe { kernel.enq() }.unwrap();
    drop(kernel);
    assert_eq!(out.to_vec().unwrap(), [6; 4096]);
}

#[test]
fn a_clone_starts_with_the_arguments_and_then_has_its_own() {
    let pro_que = pro_que(1);
    let (first, second) = (zeros::<u32>(&pro_que, 1), zeros::<u32>(&pro_que, 1));
    let original = pro_que.kernel_builder("add").arg(&first).arg(1).build().unwrap();
    original.set_arg(1, 10).unwrap();
    let clone = original.try_clone().unwrap();
    original.set_arg(1, 100).unwrap();
    // SAFETY: the one work-item uses the one element.
    unsafe {
        clone.enq().unwrap();
        clone.set_arg(0, &second).unwrap();
        original.enq().unwrap();
        drop(original);
        clone.enq().unwrap();
    }
    assert_eq!((first.to_vec().unwrap(), second.to_vec().unwrap()), (vec![110], vec![10]));
}

#[test]
fn unchecked_arguments_pass_as_bits() {
    let pro_que = pro_que(1);
    let data = holding(&pro_que, &[1.5f32.to_bits()]);
    let mut builder = pro_que.kernel_builder("scale");
    // SAFETY: a `u32` is as large as a `float`, and the one work-item uses the one element.
    unsafe {
        let kernel =
            builder.disable_arg_type_check().arg(&data).arg(2f32.to_bits()).build().unwrap();
        kernel.enq().unwrap();
        kernel.set_arg_unchecked(1, ArgVal::scalar(&3f32.to_bits())).unwrap();
        kernel.enq().unwrap();
    }
    assert_eq!(data.to_vec().unwrap(), [9f32.to_bits()]);
}

#[test]
fn errors_name_the_kernel_and_the_remedy() {
    let pro_que = pro_que(1);
    let (data, add) = (zeros::<u32>(&pro_que, 4), bare(&pro_que, "add"));
    let guard = data.map_read(..).unwrap();
    // SAFETY: the buffer has an element for the work-item.
    assert_error(unsafe { add.launch((&data, 1)) }, ocl_dyn::ErrorKind::Mapped, &["kernel `add`"]);
    drop(guard);

    require!(add.signature().is_some(), "argument info", since "1.2");
    let lanes = add.set_arg(0, zeros::<ocl_dyn::prm::Uint4>(&pro_que, 1));
    assert_error(lanes, InvalidInput, &["`global uint* data`", "uint4", "`Buffer::cast`"]);
}
