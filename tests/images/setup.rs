//! What the image tests share.

use std::fmt::Debug;

use ocl_dyn::builders::ImageBuilder;
use ocl_dyn::core::OpenclVersion;
use ocl_dyn::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
use ocl_dyn::flags::CommandQueueProperties;
use ocl_dyn::{Context, ErrorKind, Image, OclPrm, Queue};
use testkit::Shared;

pub static CONTEXT: Shared<Context> = Shared::new(new_context);

/// A context of its own, for a test that holds commands behind a user event.
pub fn new_context() -> Context {
    Context::builder().build().unwrap()
}

pub fn queue_with(context: &Context, properties: Option<CommandQueueProperties>) -> Queue {
    Queue::new(context, context.devices()[0], properties).unwrap()
}

pub fn queue() -> Queue {
    queue_with(&CONTEXT, None)
}

pub fn has_1_2() -> bool {
    CONTEXT.effective_version() >= OpenclVersion::V1_2
}

/// The types of image that own their pixels and that the version in effect has, each with a size.
pub fn shapes() -> Vec<(MemObjectType, [usize; 3])> {
    let mut shapes = vec![(MemObjectType::Image2d, [7, 5, 1]), (MemObjectType::Image3d, [7, 5, 3])];
    if has_1_2() {
        shapes.push((MemObjectType::Image1d, [7, 1, 1]));
        shapes.push((MemObjectType::Image1dArray, [7, 5, 1]));
        shapes.push((MemObjectType::Image2dArray, [7, 5, 3]));
    }
    shapes
}

/// An image whose pixel is four bytes.
pub fn rgba8<'a, T: OclPrm>(queue: &Queue) -> ImageBuilder<'a, T> {
    Image::builder()
        .queue(queue.clone())
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::UnsignedInt8)
}

/// Like [`rgba8`], with no default queue.
pub fn unqueued() -> ImageBuilder<'static, u32> {
    Image::builder().context(&CONTEXT).channel_data_type(ImageChannelDataType::UnsignedInt8)
}

/// An image whose pixels count from 1, and those pixels.
pub fn numbered(queue: &Queue, kind: MemObjectType, dims: [usize; 3]) -> (Image<u32>, Vec<u32>) {
    let pixels: Vec<u32> = (1..).take(dims.iter().product()).collect();
    let image = rgba8(queue).image_type(kind).dims(dims).copy_host_slice(&pixels).build();
    (image.unwrap(), pixels)
}

pub fn contents<T: OclPrm>(image: &Image<T>) -> Vec<T> {
    let mut elements = vec![T::default(); image.element_count()];
    image.read(&mut elements).enq().unwrap();
    elements
}

/// The indices, in an image of `dims`, of the pixels of a region, in their order.
pub fn indices(dims: [usize; 3], origin: [usize; 3], size: [usize; 3]) -> Vec<usize> {
    let range = |axis: usize| origin[axis]..origin[axis] + size[axis];
    let rows = range(2).flat_map(|z| range(1).map(move |y| (z * dims[1] + y) * dims[0]));
    rows.flat_map(|row| range(0).map(move |x| row + x)).collect()
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: ocl_dyn::Result<T>, words: &str) {
    crate::errors::assert_error(result, ErrorKind::InvalidInput, &[words]);
}
