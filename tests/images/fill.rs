use ocl_dyn::builders::ImageFormat;
use ocl_dyn::enums::ImageChannelOrder::{Rgbx, Rgx, Rx};
use ocl_dyn::enums::{ImageChannelDataType::*, ImageColor, MemObjectType};
use ocl_dyn::flags::{CommandQueueProperties, MemFlags};
use ocl_dyn::{Event, Image};
use testkit::{Driver, Isolated};

use crate::setup::*;

/// Colours inside and outside the format's range, none of them near a rounding tie.
fn colors(format: ImageFormat) -> [ImageColor; 2] {
    match format.channel_data_type {
        SignedInt8 | SignedInt16 | SignedInt32 => {
            [[1, -2, 100, -128], [300, -300, 70_000, -70_000]].map(Into::into)
        }
        UnsignedInt8 | UnsignedInt16 | UnsignedInt32 => {
            [[1, 2, 100, 255], [256, 300, 70_000, u32::MAX]].map(Into::into)
        }
        _ => [[0.25, 0.125, 0.875, 0.75], [2.0, -0.25, 0.0, 1.0]].map(Into::into),
    }
}

/// One line for each format and colour: a 3 by 2 image after a fill of two of its pixels.
fn fill_every_format() -> Vec<String> {
    let queue = queue();
    let formats =
        Image::<u8>::supported_formats(&CONTEXT, MemFlags::READ_ONLY, MemObjectType::Image2d);
    let mut lines = Vec::new();
    // Oclgrind stores no `x` channel, so the library refuses its images of those orders.
    let is_usable = |format: &ImageFormat| {
        testkit::driver() != Driver::Oclgrind || !matches!(format.channel_order, Rx | Rgx | Rgbx)
    };
    for format in formats.unwrap().into_iter().flatten().filter(is_usable) {
        let before = vec![0x11_u8; format.pixel_bytes() * 6];
        let builder =
            Image::builder().queue(queue.clone()).flags(MemFlags::READ_ONLY).image_format(format);
        let image = builder.dims((3, 2)).copy_host_slice(&before).build().unwrap();
        for color in colors(format) {
            image.cmd().origin((1, 1)).fill_color(color).enq().unwrap();
            let after = contents(&image);
            let (kept, filled) = after.split_at(format.pixel_bytes() * 4);
            assert!(
                before.starts_with(kept) && !before.starts_with(filled),
                "{format}: {after:02X?}"
            );
            lines.push(format!("filled {format} with {color:?}: {filled:02X?}"));
        }
    }
    lines
}

#[test]
fn the_fallback_gives_the_same_bytes_as_the_native_fill_in_every_format() {
    testkit::require!(has_1_2() || std::env::var_os("FILL_FALLBACK").is_some(), "a native image fill", since "1.2");
    let child =
        Isolated::new().env("OCL_DYN_MAX_VERSION", "1.1").env("FILL_FALLBACK", "1").run(|| {
            assert!(!has_1_2());
            println!("\n{}", fill_every_format().join("\n"));
        });
    child.assert_success();
    let fallback: Vec<_> =
        child.stdout.lines().filter(|line| line.starts_with("filled ")).collect();
    let native = fill_every_format();
    assert!(native.len() >= 20 && native.len() == fallback.len());
    let differences: Vec<_> = native.iter().zip(fallback).filter(|(a, b)| a != b).collect();
    assert!(differences.is_empty(), "native, fallback: {differences:#?}");
}

#[test]
fn a_fill_changes_only_its_region_in_every_type_of_image() {
    let queue = queue();
    for (kind, dims) in shapes() {
        let (image, mut pixels) = numbered(&queue, kind, dims);
        let (origin, size) = (dims.map(|len| len / 2), dims.map(|len| len.min(2)));
        image.cmd().origin(origin).region(size).fill_color([1_u32, 2, 3, 4]).enq().unwrap();
        indices(dims, origin, size)
            .into_iter()
            .for_each(|i| pixels[i] = u32::from_ne_bytes([1, 2, 3, 4]));
        image.cmd().region(size).fill(0xABCD_EF01).enq().unwrap();
        indices(dims, [0; 3], size).into_iter().for_each(|i| pixels[i] = 0xABCD_EF01);
        assert_eq!(contents(&image), pixels, "{kind:?}");
    }
}

#[test]
fn a_colour_of_the_wrong_kind_is_refused() {
    let image = rgba8::<u8>(&queue()).dims((2, 2)).build().unwrap();
    assert_refused(image.cmd().fill_color([1.0; 4]).enq(), "[u32; 4]");
    image.cmd().fill(7).enq().unwrap();
    assert_eq!(contents(&image), [7; 16]);
}

/// The image is several tiles of the fallback, and the queue is out of order where it can be.
#[test]
fn a_large_fill_waits_for_its_list_without_blocking_and_its_event_covers_all_of_it() {
    let context = new_context();
    let offered = context.devices()[0].queue_properties().unwrap();
    let queue = queue_with(&context, Some(offered & CommandQueueProperties::new().out_of_order()));
    let image = rgba8::<u32>(&queue).dims((1000, 600)).build().unwrap();
    testkit::within(60, || {
        for by_color in [false, true] {
            let (gate, mut done) = (Event::user(&context).unwrap(), Event::empty());
            let fill = if by_color {
                image.cmd().fill_color([2_u32; 4])
            } else {
                image.cmd().fill(0x0101_0101)
            };
            fill.ewait(&gate).enew(&mut done).enq().unwrap();
            assert!(!done.is_complete().unwrap());
            gate.set_complete().unwrap();
            done.wait_for().unwrap();
            let expected = if by_color { 0x0202_0202 } else { 0x0101_0101 };
            assert!(contents(&image).iter().all(|&pixel| pixel == expected));
        }
    });
}
