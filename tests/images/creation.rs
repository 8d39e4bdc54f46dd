use ocl_dyn::builders::{ImageDescriptor, ImageFormat};
use ocl_dyn::enums::MemObjectType::*;
use ocl_dyn::enums::{ImageChannelDataType, ImageChannelOrder, ImageInfo, ImageInfoResult};
use ocl_dyn::flags::MemFlags;
use ocl_dyn::prm::Float4;
use ocl_dyn::{Buffer, Image, SpatialDims};

use crate::setup::*;

#[test]
fn every_type_keeps_its_contents_and_reports_its_shape() {
    let queue = queue();
    for (kind, dims) in shapes() {
        let (image, pixels) = numbered(&queue, kind, dims);
        assert_eq!(contents(&image), pixels, "{kind:?}");
        assert_eq!((image.image_type(), *image.dims()), (kind, SpatialDims::from(dims)));
        assert!(matches!(image.info(ImageInfo::Width), Ok(ImageInfoResult::Width(7))));
        for &info in ImageInfo::ALL.iter().filter(|_| has_1_2()) {
            image.info(info).unwrap_or_else(|error| panic!("{kind:?}: {error}"));
        }

        // SAFETY: `image` keeps the handle alive.
        let again =
            unsafe { Image::<u32>::retain_raw(image.as_ptr(), Some(queue.clone())) }.unwrap();
        assert_eq!((again.dims(), again.format()), (image.dims(), image.format()));
        assert_eq!(contents(&again), pixels);
    }
}

#[test]
fn the_type_follows_from_the_dimensions_unless_it_is_given() {
    let queue = queue();
    let flat = rgba8::<u8>(&queue).dims((4, 2)).build().unwrap();
    assert_eq!((flat.image_type(), flat.pixel_count(), flat.pixel_element_len()), (Image2d, 8, 4));
    assert!(flat.to_string().contains("Width: 4"), "{flat}");
    assert_eq!(rgba8::<u8>(&queue).dims([4, 2, 2]).build().unwrap().image_type(), Image3d);

    testkit::require!(has_1_2(), "1D images and arrays", since "1.2");
    assert_eq!(rgba8::<u8>(&queue).dims(4).build().unwrap().image_type(), Image1d);
    let layers = rgba8::<u8>(&queue).dims((4, 2)).array_size(3).build().unwrap();
    assert_eq!((layers.image_type(), layers.pixel_count()), (Image2dArray, 24));
}

#[test]
fn a_new_image_is_zero_and_never_a_freed_ones_data() {
    let queue = queue();
    for (kind, dims) in shapes() {
        for round in 0..6 {
            drop(numbered(&queue, kind, dims));
            let builder = if round % 2 == 0 { rgba8::<u32>(&queue) } else { unqueued() };
            let builder = builder.image_type(kind).dims(dims);
            let mut image = builder.flags(MemFlags::READ_ONLY).build().unwrap();
            assert_eq!(image.default_queue().is_some(), round % 2 == 0);
            image.set_default_queue(crate::setup::queue());
            assert!(contents(&image).iter().all(|&pixel| pixel == 0), "{kind:?}");
        }
    }
}

#[test]
fn an_image_that_the_host_cannot_access_is_zero_too() {
    testkit::require!(has_1_2(), "host access flags", since "1.2");
    let queue = queue();
    drop(numbered(&queue, Image2d, [7, 5, 1]));
    let image = rgba8::<u32>(&queue).dims((7, 5)).flags(MemFlags::HOST_NO_ACCESS).build().unwrap();
    let mut pixels = vec![1; 35];
    assert_refused(image.read(&mut pixels).enq(), "HOST_NO_ACCESS");
    assert_refused(image.write(&pixels).enq(), "HOST_NO_ACCESS");

    let buffer = Buffer::builder().queue(queue).len(35).fill_val(1_u32).build().unwrap();
    image.cmd().copy_to_buffer(&buffer, 0).enq().unwrap();
    buffer.read(&mut pixels).enq().unwrap();
    assert_eq!(pixels, [0; 35]);
}

#[test]
fn contents_can_have_gaps_between_rows_and_slices() {
    let queue = queue();
    let host: Vec<u32> = (0..9 * 6 * 5).collect();
    for (kind, dims) in shapes() {
        let (slice, host_dims) = match kind {
            Image3d | Image2dArray => (9 * 6, [9, 6, 3]),
            Image1dArray => (9 * 2, [18, 5, 1]),
            _ => (0, [9, 6, 1]),
        };
        let builder = rgba8(&queue).image_type(kind).dims(dims).row_pitch_bytes(9 * 4);
        let image = builder.slc_pitch_bytes(slice * 4).copy_host_slice(&host).build().unwrap();
        let expected: Vec<_> = indices(host_dims, [0; 3], dims).iter().map(|&i| host[i]).collect();
        assert_eq!(contents(&image), expected, "{kind:?}");
    }
}

#[test]
fn an_image_can_use_the_hosts_memory() {
    let queue = queue();
    let host: Vec<u32> = (0..64).collect();
    let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
    let descriptor = ImageDescriptor::new(Image2d, 16, 4, 0, 0, 0, 0, None);
    let flags = MemFlags::new().read_only().use_host_ptr();
    // SAFETY: `host` outlives both images, which are only read.
    let images = unsafe {
        let built = rgba8(&queue).dims((16, 4)).use_host_slice(&host).build();
        [built, Image::new(&queue, flags, format, descriptor, Some(&host))]
    };
    for image in images.map(Result::unwrap) {
        assert!(image.mem_flags().contains(MemFlags::USE_HOST_PTR));
        assert_eq!(contents(&image), host);
    }
}

#[test]
fn bad_descriptions_are_refused_alike_on_every_driver() {
    let queue = queue();
    let image = || rgba8::<u32>(&queue).dims((4, 4));
    let host = [0; 64];
    assert_refused(Image::<u8>::builder().dims((4, 4)).build(), "queue");
    assert_refused(rgba8::<u8>(&queue).build(), "dims");
    assert_refused(image().dims((4, 0)).build(), "0");
    assert_refused(image().dims((usize::MAX / 2, 4)).build(), "overflows");
    assert_refused(image().dims((1 << 24, 1)).build(), "at most");
    assert_refused(image().image_type(Image1d).build(), "fewer dimensions");
    assert_refused(image().image_type(Buffer).build(), "not a type of image");
    assert_refused(image().image_type(Image2d).array_size(2).build(), "array");
    assert_refused(image().channel_data_type(ImageChannelDataType::UnormShort565).build(), "Rgb");
    assert_refused(rgba8::<Float4>(&queue).dims((4, 4)).build(), "16 bytes");

    assert_refused(image().copy_host_slice(&host[..15]).build(), "need 64 bytes");
    assert_refused(
        image().row_pitch_bytes(20).copy_host_slice(&host[..19]).build(),
        "need 80 bytes",
    );
    assert_refused(image().row_pitch_bytes(12).copy_host_slice(&host).build(), "at least 16");
    assert_refused(image().row_pitch_bytes(18).copy_host_slice(&host).build(), "multiple");
    assert_refused(
        image().row_pitch_bytes(1 << (usize::BITS - 1)).copy_host_slice(&host).build(),
        "overflows",
    );
    assert_refused(image().row_pitch_bytes(20).build(), "pitch");
    assert_refused(
        image().flags(MemFlags::USE_HOST_PTR).copy_host_slice(&host).build(),
        "use_host_slice",
    );
    assert_refused(image().flags(MemFlags::COPY_HOST_PTR).build(), "COPY_HOST_PTR");
}

#[test]
fn the_supported_formats_include_the_required_ones() {
    let formats = Image::<u8>::supported_formats(&CONTEXT, MemFlags::READ_ONLY, Image2d).unwrap();
    let required = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
    assert!(formats.contains(&Ok(required)), "{formats:?}");
}

#[test]
fn an_image_needs_a_data_type() {
    let builder = || Image::<f32>::builder().context(&CONTEXT).dims((2, 2));
    assert_refused(builder().build(), "`channel_data_type`");
    assert_refused(builder().channel_order(ImageChannelOrder::R).build(), "`channel_data_type`");
}

#[test]
fn a_format_that_the_device_lacks_is_named_with_its_remedy() {
    testkit::skip_on!(Oclgrind | Nvidia: "takes RGB images");
    let builder = Image::<u8>::builder().context(&CONTEXT).dims((2, 2));
    let builder = builder.channel_data_type(ImageChannelDataType::UnormInt8);
    let message = builder.channel_order(ImageChannelOrder::Rgb).build().unwrap_err().to_string();
    assert!(message.contains("lacks this format") && message.contains("use Rgba"), "{message}");
}
