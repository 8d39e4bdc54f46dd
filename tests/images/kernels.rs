//! Images and samplers as kernel arguments.

use ocl_dyn::enums::{
    AddressingMode, FilterMode, ImageChannelDataType, MemObjectType, SamplerInfo, SamplerInfoResult,
};
use ocl_dyn::prm::{Float2, Float4};
use ocl_dyn::{Buffer, Image, Kernel, LocalMem, Program, Sampler, Sequence};
use testkit::Shared;

use crate::setup::*;

/// A program of its own: rusticl's compiler aborts on one with both kinds of sampler.
const TRANSPOSE: &str = "
    __kernel void transpose(__read_only image2d_t in, __local uint* scratch,
                            __write_only image2d_t out) {
        const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(out, at.yx, read_imageui(in, exact, at));
    }";

static PROGRAM: Shared<Program> = Shared::new(|| {
    let source = "
        __kernel void sample(__read_only image2d_t in, sampler_t sampler, float2 at,
                             __global float4* out) {
            *out = read_imagef(in, sampler, at);
        }";
    Program::builder().src(source).build(&CONTEXT).unwrap()
});

#[test]
fn an_image_can_be_set_later_and_dropped_before_the_launch() {
    let queue = queue();
    let out = rgba8::<u32>(&crate::setup::queue()).dims((2, 3)).build().unwrap();
    let program = Program::builder().src(TRANSPOSE).build(&CONTEXT).unwrap();
    let mut builder = Kernel::builder();
    builder.program(&program).name("transpose").queue(queue.clone()).global_work_size((3, 2));
    let kernel =
        builder.arg_named("in", None::<&Image<u32>>).arg_local::<u32>(1).arg(&out).build().unwrap();
    // SAFETY: `out` is the transposed size of the work and of the input.
    let launch = || unsafe { kernel.enq() };
    assert_refused(launch(), "argument 0");

    kernel.set_arg("in", &numbered(&queue, MemObjectType::Image2d, [3, 2, 1]).0).unwrap();
    launch().unwrap();
    assert_eq!(contents(&out), [1, 4, 2, 5, 3, 6]);
}

#[test]
fn only_an_image_is_taken_for_an_image_and_only_a_sampler_for_a_sampler() {
    testkit::require!(has_1_2(), "argument info", since "1.2");
    let queue = queue();
    let (image, _) = numbered(&queue, MemObjectType::Image2d, [3, 2, 1]);
    let buffer = Buffer::<Float4>::builder().queue(queue).len(1).build().unwrap();
    let sampler = Sampler::with_defaults(&CONTEXT).unwrap();
    let mut builder = Kernel::builder();
    builder.program(&PROGRAM).name("sample").arg(&image).arg_sampler(&sampler);
    let kernel = builder.arg(Float2::zero()).arg(&buffer).build().unwrap();

    assert_refused(kernel.set_arg(0, &buffer), "image2d_t");
    assert_refused(kernel.set_arg(0, 1_u64), "image2d_t");
    assert_refused(kernel.set_arg(1, 1_u64), "sampler_t");
    assert_refused(kernel.set_arg(3, &image), "float4");
    let stranger = new_context();
    assert_refused(kernel.set_arg(1, &Sampler::with_defaults(&stranger).unwrap()), "context");
    assert_refused(
        kernel.set_arg(0, rgba8::<u32>(&queue_with(&stranger, None)).dims((1, 1)).build().unwrap()),
        "context",
    );
}

#[test]
fn a_sampler_addresses_and_filters_as_it_was_made_to() {
    use {AddressingMode::*, FilterMode::*};
    let queue = queue();
    let ramp = [10.0, 20.0, 30.0, 40.0].map(Float4::splat);
    let builder = rgba8(&queue).channel_data_type(ImageChannelDataType::Float);
    let image = builder.dims((4, 1)).copy_host_slice(&ramp).build().unwrap();
    let out = Buffer::<Float4>::builder().queue(queue.clone()).len(1).build().unwrap();

    for (normalized, addressing, filter, x, expected) in [
        (false, None, Nearest, 1.5, 20.0),
        (false, ClampToEdge, Nearest, 9.5, 40.0),
        (false, Clamp, Nearest, 9.5, 0.0),
        (false, ClampToEdge, Linear, 2.0, 25.0),
        (true, Repeat, Nearest, 1.125, 10.0),
        (true, MirroredRepeat, Nearest, 1.125, 40.0),
    ] {
        let sampler = Sampler::new(&CONTEXT, normalized, addressing, filter).unwrap();
        assert!(
            matches!(sampler.info(SamplerInfo::FilterMode), Ok(SamplerInfoResult::FilterMode(f)) if f == filter)
        );
        assert_eq!(
            (sampler.normalized_coords().unwrap(), sampler.addressing_mode().unwrap()),
            (normalized, addressing)
        );

        let mut builder = Kernel::builder();
        builder.program(&PROGRAM).name("sample").queue(queue.clone()).global_work_size(1);
        let kernel = builder
            .arg(&image)
            .arg_sampler(&sampler)
            .arg(Float2::new(x, 0.5))
            .arg(&out)
            .build()
            .unwrap();
        // SAFETY: the kernel writes the one element of `out`.
        unsafe { kernel.enq().unwrap() };
        let mut value = vec![Float4::one()];
        out.read(&mut value).enq().unwrap();
        assert_eq!(value[0][0], expected, "{sampler}");
    }
}

#[test]
fn one_image_cannot_be_read_and_written_by_one_launch() {
    testkit::require!(has_1_2(), "argument info", since "1.2");
    let queue = queue();
    let [first, second] = [(); 2].map(|()| numbered(&queue, MemObjectType::Image2d, [2, 2, 1]).0);
    let program = Program::builder().src(TRANSPOSE).build(&CONTEXT).unwrap();
    let mut builder = Kernel::builder();
    builder.program(&program).name("transpose").queue(queue.clone()).global_work_size((2, 2));
    let kernel = builder.defer_args().build().unwrap();
    // SAFETY: each work-item has its pixel in both images.
    let launch = |from, to| unsafe { kernel.launch((from, LocalMem::<u32>::new(1), to)) };
    launch(&first, &second).unwrap();
    assert_refused(launch(&first, &first), "same pixels as its `read_only` argument 0");
    assert_refused(kernel.cmd().record(&mut Sequence::builder(&queue)), "same pixels");
    // While they change places, one image is both arguments.
    launch(&first, &second).unwrap();
    launch(&second, &first).unwrap();
    assert_eq!([contents(&first), contents(&second)], [[1, 2, 3, 4], [1, 3, 2, 4]]);
}
