//! Images that share the memory of a buffer.

use ocl_dyn::core::OpenclVersion;
use ocl_dyn::enums::ImageChannelDataType::UnormInt8;
use ocl_dyn::enums::ImageChannelOrder::{Rgba, Srgba};
use ocl_dyn::enums::{ImageInfo, ImageInfoResult, MemObjectType::*};
use ocl_dyn::flags::MEM_READ_ONLY;
use ocl_dyn::{Buffer, ErrorKind, Event, Image, Queue};

use crate::errors::assert_error;
use crate::setup::*;

fn counting(queue: &Queue, len: u32) -> (Buffer<u32>, Vec<u32>) {
    let host: Vec<u32> = (1..=len).collect();
    let buffer =
        Buffer::builder().queue(queue.clone()).len(host.len()).copy_host_slice(&host).build();
    (buffer.unwrap(), host)
}

#[test]
fn an_image_of_a_buffer_shares_its_contents_and_keeps_it_alive() {
    testkit::require!(has_1_2(), "images of buffers", since "1.2");
    let queue = queue();
    let (buffer, mut host) = counting(&queue, 16);
    let view =
        |width| rgba8::<u32>(&queue).dims(width).buffer_sync(buffer.as_core().clone()).build();
    assert_refused(view(17), "need 68 bytes");
    assert_refused(rgba8::<u32>(&queue).image_type(Image1dBuffer).dims(4).build(), "buffer_sync");
    let image = view(16).unwrap();
    assert_eq!((image.image_type(), contents(&image)), (Image1dBuffer, host.clone()));
    let Ok(ImageInfoResult::Buffer(Some(parent))) = image.info(ImageInfo::Buffer) else {
        panic!("no buffer")
    };
    assert_eq!(parent.as_ptr(), buffer.as_core().as_ptr());

    image.cmd().origin(2).region(3).fill(77).enq().unwrap();
    image.cmd().origin(8).region(1).fill_color([0_u32; 4]).enq().unwrap();
    image.write(&[88, 99]).origin(14).enq().unwrap();
    host[2..5].fill(77);
    (host[8], host[14], host[15]) = (0, 88, 99);
    let mut read = vec![0; 16];
    buffer.read(&mut read).enq().unwrap();
    assert_eq!(read, host);

    let other = rgba8::<u32>(&queue).dims((4, 1)).build().unwrap();
    image.cmd().origin(4).region(3).copy(&other, [1, 0, 0]).enq().unwrap();
    other.cmd().copy(&image, [10, 0, 0]).enq().unwrap();
    host[10..14].copy_from_slice(&[0, 77, 6, 7]);
    let mut tail = [0; 6];
    image.read(&mut tail).origin(10).enq().unwrap();
    assert_eq!(tail, host[10..]);

    assert_refused(image.cmd().region(2).copy_to_buffer(&buffer, 8).enq(), "same memory");
    drop((buffer, parent));
    assert_eq!(contents(&image), host);
}

#[test]
fn a_read_of_the_image_waits_for_a_write_of_the_buffer_on_another_queue() {
    testkit::require!(has_1_2(), "images of buffers", since "1.2");
    let context = new_context();
    let (first, second) = (queue_with(&context, None), queue_with(&context, None));
    let (buffer, _) = counting(&first, 16);
    let image =
        rgba8::<u32>(&second).dims(16).buffer_sync(buffer.as_core().clone()).build().unwrap();
    let (gate, mut read, mut pixels) = (Event::user(&context).unwrap(), Event::empty(), [0; 16]);
    testkit::within(60, || {
        buffer.cmd().fill(5, None).ewait(&gate).enq().unwrap();
        // SAFETY: `pixels` is not touched until `read` has been waited for.
        unsafe { image.read(&mut pixels).block(false) }.enew(&mut read).enq().unwrap();
        gate.set_complete().unwrap();
        read.wait_for().unwrap();
    });
    assert_eq!(pixels, [5; 16]);
}

#[test]
fn an_image_of_an_image_sees_its_bytes_in_another_order_or_is_unsupported() {
    let queue = queue();
    let unorm = |order| rgba8::<u32>(&queue).channel_order(order).channel_data_type(UnormInt8);
    let image = unorm(Rgba).dims((2, 2)).copy_host_slice(&[1, 2, 3, 4]).build().unwrap();
    let view = |width| {
        unorm(Srgba)
            .dims((width, 2))
            .flags(MEM_READ_ONLY)
            .buffer_sync(image.as_core().clone())
            .build()
    };
    if CONTEXT.effective_version() < OpenclVersion::V2_0 {
        return assert_error(view(2), ErrorKind::Unsupported, &["2.0"]);
    }
    assert_refused(view(1), "cannot be a view");
    if testkit::driver() == testkit::Driver::Nvidia {
        return assert_error(view(2), ErrorKind::Unsupported, &["makes none"]);
    }
    let formats = Image::<u32>::supported_formats(&CONTEXT, MEM_READ_ONLY, Image2d).unwrap();
    let has_srgb = formats.iter().flatten().any(|format| format.channel_order == Srgba);
    testkit::require!(has_srgb, "sRGB images", Pocl | Pocl7 | Rusticl: "has none");
    let view = view(2).unwrap();
    image.write(&[9]).region((1, 1)).enq().unwrap();
    assert_eq!(contents(&view), [9, 2, 3, 4]);
}

#[test]
fn a_2d_image_of_a_buffer_works_with_a_pitch_or_is_unsupported() {
    let queue = queue();
    let (buffer, host) = counting(&queue, 256 * 3);
    let view = |rows| {
        let builder = rgba8::<u32>(&queue).dims((5, rows)).row_pitch_bytes(1024);
        builder.buffer_sync(buffer.as_core().clone()).build()
    };
    let offered = CONTEXT.devices()[0].has_extension("cl_khr_image2d_from_buffer") && has_1_2();
    if !offered {
        return assert_error(view(3), ErrorKind::Unsupported, &[]);
    }
    assert_refused(view(4), "need 4096 bytes");
    let expected: Vec<_> =
        indices([256, 3, 1], [0; 3], [5, 3, 1]).iter().map(|&i| host[i]).collect();
    assert_eq!(contents(&view(3).unwrap()), expected);
}

#[test]
fn pixels_are_copied_to_and_from_a_sub_buffer() {
    let queue = queue();
    let start = counting(&queue, 1).0.sub_buffer_alignment().unwrap() / 4;
    let (whole, mut host) = counting(&queue, start as u32 + 8);
    let part = whole.create_sub_buffer(None, start, 8).unwrap();
    let image = rgba8::<u32>(&queue).dims((2, 2)).build().unwrap();
    part.cmd().offset(1).copy_to_image(&image, [0; 3], [2, 2, 1]).enq().unwrap();
    assert_eq!(contents(&image), host[start + 1..start + 5]);
    image.cmd().copy_to_buffer(&part, 4).enq().unwrap();
    host.copy_within(start + 1..start + 5, start + 4);
    assert_eq!(whole.to_vec().unwrap(), host);
}
