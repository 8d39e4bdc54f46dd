//! `ProQue` and dimensions.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{Device, OclPrm, ProQue, Program, SpatialDims};

use crate::errors::assert_error;
use crate::setup::{lone_queue, pro_que};

#[test]
fn a_program_builder_and_sources_are_joined_in_the_given_context() {
    let context = lone_queue().context();
    let pro_que = ProQue::builder()
        .src("kernel void answer(global int* out) { *out = ANSWER; }")
        .prog_bldr(Program::builder().cmplr_def("ANSWER", 42))
        .context(context.clone())
        .dims(1)
        .build()
        .unwrap();
    let out = pro_que.create_buffer::<i32>().unwrap();
    // SAFETY: the one work-item writes the one element.
    unsafe { pro_que.kernel_builder("answer").arg(&out).build().unwrap().enq() }.unwrap();
    assert_eq!((out.to_vec().unwrap(), pro_que.context()), (vec![42], &context));
}

#[test]
fn what_is_missing_is_named() {
    assert_error(ProQue::builder().dims(1).build(), InvalidInput, &["`src`"]);
    let twice = [Device::try_default().unwrap(); 2];
    assert_error(ProQue::builder().src(" ").device(twice).build(), InvalidInput, &["one device"]);
    let mut pro_que = pro_que(1);
    pro_que.set_dims(SpatialDims::Unspecified);
    assert_error(pro_que.create_buffer::<u8>(), InvalidInput, &["`dims`"]);
    assert_eq!(pro_que.buffer_builder().copy_host_slice(&[1u8, 2]).build().unwrap().len(), 2);
}

#[test]
fn a_created_buffer_holds_the_types_default() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Seven(u32);

    impl Default for Seven {
        fn default() -> Self {
            Self(7)
        }
    }

    // SAFETY: it is one `u32`.
    unsafe impl OclPrm for Seven {}

    assert_eq!(pro_que(2).create_buffer::<Seven>().unwrap().to_vec().unwrap(), [Seven(7); 2]);
}

#[test]
fn dimensions_never_panic() {
    let dims = SpatialDims::from([3u8, 5]);
    assert_eq!((dims.to_lens(), dims.to_offset()), (Ok([3, 5, 1]), Ok([3, 5, 0])));
    assert_eq!([dims[0], dims[1], dims[7], dims.try_to_padded_len(4).unwrap()], [3, 5, 1, 16]);
    assert_eq!(SpatialDims::from((-1, 2)).to_len(), usize::MAX);
    assert_error(dims.try_to_padded_len(0), InvalidInput, &["multiple of 0"]);
    assert_error(SpatialDims::new(Some(1), None, Some(1)), InvalidInput, &["gap"]);
}
