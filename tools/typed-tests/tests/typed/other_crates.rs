//! The types of `bytemuck`, `glam`, `mint`, `ndarray` and `image`, and arrays, on each driver.

use bytemuck::{Pod, Zeroable};
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage, Rgba};
use ndarray::{Array, Array3, ShapeBuilder, s};
use ocl_dyn::enums::{AddressingMode, FilterMode, MemObjectType};
use ocl_dyn::prm::{Float2, Float3, Float4, Int3, Plain};
use ocl_dyn::traits::PicturePixel;
use ocl_dyn::{Buffer, Image, MemFlags, OclPrm, ProQue, Queue, Sampler};
use testkit::require;
use typed_tests::images::{Kernels, SampleArgs};

use crate::{buffer, queue};

const SOURCE: &str = "
    typedef struct { uint start, len; } Span;
    kernel void extend(global Span* all, Span by) { all[get_global_id(0)].len += by.len; }
    kernel void add4(global float4* x, float4 by) { x[get_global_id(0)] += by; }
    kernel void add3(global float3* x, float3 by) { x[get_global_id(0)] += by; }
    kernel void add(global float* x, float by) { x[get_global_id(0)] += by; }";

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Span(u32, u32);

ocl_dyn::ocl_pod!(Span);

/// It lacks all that `ocl_pod!` needs beside `Pod`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bare(u32, u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct ByHand(u32, u32);

#[allow(unsafe_code)]
// SAFETY: it is `Pod`.
unsafe impl OclPrm for ByHand {}

#[test]
fn plain_data_is_an_element_and_an_argument_of_its_own_type_only() {
    let pro_que = ProQue::builder().src(SOURCE).checked().dims(1).build().unwrap();
    let kernel = |name| pro_que.kernel_builder(name).defer_args().build().unwrap();
    let (extend, add4, add3, add) =
        (kernel("extend"), kernel("add4"), kernel("add3"), kernel("add"));

    let spans = buffer(&pro_que, &[Span(1, 2)]);
    extend.run_with((&spans, Span(0, 3))).unwrap();
    extend.run_with((&spans.cast::<ByHand>().unwrap(), ByHand(0, 4))).unwrap();
    assert_eq!(spans.to_vec().unwrap(), [Span(1, 9)]);
    let bare = buffer(&pro_que, Plain::slice(&[Bare(1, 2)]));
    extend.run_with((&bare, Plain(Bare(0, 3)))).unwrap();
    assert_eq!(Plain::into_values(bare.to_vec().unwrap())[0].1, 5);

    let rows = buffer(&pro_que, &[[1f32, 2.0, 3.0, 4.0]]);
    add4.run_with((&rows, [1f32; 4])).unwrap();
    add4.run_with((&rows.cast::<glam::Vec4>().unwrap(), glam::Vec4::W)).unwrap();
    assert_eq!(rows.to_vec().unwrap(), [[2.0, 3.0, 4.0, 6.0]]);
    assert!(add4.run_with((&rows, [1i32; 4])).is_err());

    let points = buffer(&pro_que, &[glam::Vec3::ONE; 4]);
    add.run_with((&points, 1f32)).unwrap();
    assert_eq!(points.to_vec().unwrap()[0], glam::vec3(2.0, 1.0, 1.0));
    assert!(add.run_with((&points.cast::<[i32; 3]>().unwrap(), 1f32)).is_err());
    assert!(add3.run_with((&points.cast::<[glam::Vec3; 4]>().unwrap(), Float3::one())).is_err());
    let padded = buffer(&pro_que, &[Float3::zero()]);
    for refused in
        [add3.run_with((&points, Float3::one())), add3.run_with((&padded, glam::Vec3::ONE))]
    {
        let error = refused.unwrap_err().to_string();
        assert!(error.contains("Vec3") && error.contains("take the room of four"), "{error}");
    }
}

#[test]
fn once_vectors_convert() {
    assert_eq!(
        glam::Vec3::from(Float3::from(glam::vec3a(1.0, 2.0, 3.0))),
        glam::vec3(1.0, 2.0, 3.0)
    );
    assert_eq!(Int3::from(glam::ivec3(1, 2, 3)), Int3::new(1, 2, 3));
    assert_eq!(Float2::from(mint::Point2 { x: 1.0, y: 2.0 }), Float2::new(1.0, 2.0));
    assert_eq!(mint::Vector3::from(Int3::new(1, 2, 3)), mint::Vector3 { x: 1, y: 2, z: 3 });
    assert_eq!(bytemuck::cast::<_, [i32; 4]>(Int3::new(1, 2, 3)), [1, 2, 3, 0]);
}

#[test]
fn arrays_of_any_strides_keep_their_logical_order() {
    let queue = queue();
    let whole = Array::from_iter(0..120).into_shape_with_order((4, 5, 6)).unwrap();
    let row = whole.slice(s![..1, ..1, ..]);
    let views = [
        whole.view(),
        whole.t(),
        whole.slice(s![..;-1, 1..;2, ..;-3]),
        row.broadcast((2, 3, 6)).unwrap(),
    ];
    for view in views {
        let made = Buffer::builder().queue(queue.clone()).copy_array(view).build().unwrap();
        assert_eq!(made.to_vec().unwrap(), Vec::from_iter(view.iter().copied()));
        made.write_array(&(&view * 2)).unwrap();
        assert_eq!(made.to_array(view.dim()).unwrap(), &view * 2);

        let mut by_columns = Array3::zeros(view.dim().f());
        made.read_array(&mut by_columns).unwrap();
        assert_eq!(by_columns, &view * 2);
    }

    let (six, mut target) = (buffer(&queue, &[1, 2, 3, 4, 5, 6]), Array::zeros((2, 6)));
    six.read_array(target.slice_mut(s![.., ..;2])).unwrap();
    assert_eq!(target, ndarray::array![[1, 0, 2, 0, 3, 0], [4, 0, 5, 0, 6, 0]]);
    for error in [
        six.write_array(&target).err(),
        six.read_array(&mut target).err(),
        six.to_array((2, 6)).err(),
    ] {
        assert!(error.unwrap().to_string().contains("the shape is [2, 6], and the buffer has 6"));
    }
}

/// What a kernel reads as the second pixel of a picture of `pixel`, which must also come back whole.
fn seen<P: PicturePixel + std::fmt::Debug>(queue: &Queue, kernels: &Kernels, pixel: P) -> [f32; 4] {
    let picture = ImageBuffer::from_pixel(3, 2, pixel);
    let image = &Image::builder().queue(queue.clone()).copy_picture(&picture).build().unwrap();
    assert_eq!(image.to_picture::<P>().unwrap().into_raw(), picture.into_raw());
    let sampler =
        &Sampler::new(&queue.context(), false, AddressingMode::Clamp, FilterMode::Nearest).unwrap();
    let pixels = &buffer(queue, &[Float4::zero(); 2]);
    kernels.sample(2, SampleArgs { picture: image, sampler, pixels }).run().unwrap();
    <[f32; 4]>::from(pixels.to_vec().unwrap()[1]).map(|channel| (channel * 100.0).round() / 100.0)
}

#[test]
fn coloured_pictures_make_images_of_their_format() {
    let queue = queue();
    let kernels = Kernels::new(&queue).unwrap();
    assert_eq!(seen(&queue, &kernels, Rgb([255u8, 51, 0])), [1.0, 0.2, 0.0, 1.0]);
    assert_eq!(seen(&queue, &kernels, Rgb([0.5f32, 2.0, 0.0])), [0.5, 2.0, 0.0, 1.0]);
    assert_eq!(seen(&queue, &kernels, Rgba([0u16, 65535, 0, 13107])), [0.0, 1.0, 0.0, 0.2]);

    let longer = RgbImage::from_raw(1, 2, (1..=9).collect()).unwrap();
    let image = Image::builder().queue(queue).copy_picture(&longer).build().unwrap();
    assert_eq!(image.to_vec().unwrap(), [1, 2, 3, 255, 4, 5, 6, 255]);
    image.write_picture(&RgbImage::new(1, 2)).unwrap();
    assert_eq!(image.to_vec().unwrap(), [0, 0, 0, 255, 0, 0, 0, 255]);
    assert!(image.write_picture(&RgbImage::new(2, 1)).unwrap_err().to_string().contains("(2, 1)"));
    assert!(image.write_picture(&GrayImage::new(1, 2)).is_err());
    assert!(image.to_picture::<Luma<u8>>().unwrap_err().to_string().contains("Rgba"));
}

#[test]
fn a_grey_picture_makes_an_image_of_one_channel() {
    let queue = queue();
    let formats =
        Image::<u8>::supported_formats(&queue.context(), MemFlags::new(), MemObjectType::Image2d);
    require!(formats.unwrap().contains(&Ok(Luma::<u8>::FORMAT)), "images of one channel");
    assert_eq!(seen(&queue, &Kernels::new(&queue).unwrap(), Luma([51u8])), [0.2, 0.0, 0.0, 1.0]);
}
