//! What real drivers cannot show: which functions each version gets, and odd answers.

use fake_driver::{Config, Device};
use ocl_dyn::builders::ImageFormat;
use ocl_dyn::core::ImageFormatParseError::*;
use ocl_dyn::enums::{ImageInfo, ImageInfoResult, MemInfo, MemObjectType::*};
use ocl_dyn::flags::MemFlags;
use ocl_dyn::{ErrorKind, Event, Image, Pipe, Sampler, ffi};
use testkit::on_fake;

use crate::errors::assert_error;
use crate::setup::*;

#[test]
fn each_version_is_given_its_own_functions() {
    for (version, expected) in [
        (
            "1.1",
            ["clCreateImage2D", "clCreateImage3D", "clEnqueueCopyBufferToImage", "clCreateSampler"],
        ),
        ("1.2", ["clCreateImage", "clCreateImage", "clEnqueueFillImage", "clCreateSampler"]),
        (
            "2.0",
            [
                "clCreateImage",
                "clCreateImage",
                "clEnqueueFillImage",
                "clCreateSamplerWithProperties",
            ],
        ),
    ] {
        on_fake(Config::new().version(version), |fake| {
            let context = new_context();
            let queue = queue_with(&context, None);
            for (kind, dims) in [(Image2d, [4, 4, 1]), (Image3d, [4, 4, 2])] {
                let image = rgba8::<u8>(&queue).image_type(kind).dims(dims).build().unwrap();
                assert!(contents(&image).iter().all(|&byte| byte == 0));
                image.cmd().fill_color([9_u32; 4]).enq().unwrap();
                assert!(contents(&image).iter().all(|&byte| byte == 9));
            }
            Sampler::with_defaults(&context).unwrap();
            assert!(expected.iter().all(|function| fake.count(function) > 0), "{:?}", fake.calls());
            if version == "1.1" {
                assert_error(
                    rgba8::<u8>(&queue).dims(4).build(),
                    ErrorKind::Unsupported,
                    &["needs OpenCL 1.2"],
                );
            }
            drop((queue, context));
            fake.assert_clean();
        });
    }
}

#[test]
fn properties_need_opencl_3_and_reach_the_driver() {
    for version in ["2.0", "3.0"] {
        on_fake(Config::new().version(version), |fake| {
            let builder = rgba8::<u8>(&queue_with(&new_context(), None)).dims((2, 2));
            // SAFETY: the fake takes any property, and no pixel is read.
            let image = unsafe { builder.property(0x4000, 7) }.build();
            if version == "2.0" {
                return assert_error(
                    image,
                    ErrorKind::Unsupported,
                    &["clCreateImageWithProperties"],
                );
            }
            assert_eq!(
                image.unwrap().mem_info(MemInfo::Properties).unwrap().to_string(),
                "[16384, 7, 0]"
            );
            fake.assert_clean();
        });
    }
}

#[test]
fn the_fallback_fill_takes_bounded_memory_and_does_not_wait() {
    on_fake(Config::new().version("1.1"), |fake| {
        let context = new_context();
        let image = rgba8::<u32>(&queue_with(&context, None)).dims((1024, 1100)).build().unwrap();
        let (before, mut done) = (fake.memory_used(), Event::empty());
        fake.pause();
        image.cmd().fill_color([3_u32; 4]).enew(&mut done).enq().unwrap();
        assert!(fake.memory_used() - before <= 1 << 20 && !done.is_complete().unwrap());
        fake.resume();
        done.wait_for().unwrap();
        assert_eq!(fake.pending(), 0);
        let mut last = [0];
        image.read(&mut last).origin((1023, 1099)).enq().unwrap();
        assert_eq!(last, [0x0303_0303]);
        drop((done, image, context));
        fake.assert_clean();
    });
}

#[test]
fn a_vendors_format_is_kept_as_a_number() {
    on_fake(Config::new(), |fake| {
        let context = new_context();
        let list =
            || Image::<u8>::supported_formats(&context, MemFlags::READ_WRITE, Image2d).unwrap();
        let named = list();
        fake.add_image_format(0x4076, ffi::CL_UNORM_INT8);
        fake.add_image_format(ffi::CL_R, 0x4159);
        let unnamed =
            [Err(UnknownImageChannelDataType(0x4159)), Err(UnknownImageChannelOrder(0x4076))];
        assert!(!named.is_empty());
        assert_eq!(list(), [&unnamed, named.as_slice()].concat());

        // An image of such a format, made by other code, still moves its bytes.
        let queue = queue_with(&context, None);
        let (image, pixels) = numbered(&queue, Image2d, [3, 2, 1]);
        let raw = image.as_ptr();
        // SAFETY: the image is live. Its new reference outlasts all that the library knows of it.
        assert_eq!(unsafe { ffi::clRetainMemObject(raw) }, 0);
        drop(image);
        fake.answer("clGetImageInfo", ffi::CL_IMAGE_FORMAT, [0x4076, ffi::CL_UNORM_INT8]);
        // SAFETY: the reference from above is given up after the library has its own.
        let foreign = unsafe {
            let foreign = Image::<u32>::retain_raw(raw, Some(queue)).unwrap();
            ffi::clReleaseMemObject(raw);
            foreign
        };
        assert_eq!((foreign.format(), contents(&foreign)), (unnamed[1], pixels));
        assert!(matches!(foreign.info(ImageInfo::Format), Ok(ImageInfoResult::Format(Err(_)))));
        assert_error(foreign.cmd().fill_color([0.0; 4]).enq(), ErrorKind::Unsupported, &["0x4076"]);
    });
}

#[test]
fn a_driver_that_sizes_a_pixel_differently_is_not_given_host_memory() {
    on_fake(Config::new(), |fake| {
        let queue = queue_with(&new_context(), None);
        fake.answer("clGetImageInfo", ffi::CL_IMAGE_ELEMENT_SIZE, 8_usize);
        assert_error(rgba8::<u8>(&queue).dims((2, 2)).build(), ErrorKind::Driver, &["8 bytes"]);
        fake.heal();
        fake.fail("clCreateImage", ffi::CL_IMAGE_FORMAT_NOT_SUPPORTED);
        let image =
            Image::<u8>::builder().queue(queue).image_format(ImageFormat::new_rgba()).dims((2, 2));
        assert_error(image.build(), ErrorKind::Driver, &["supported_formats"]);
        fake.assert_clean();
    });
}

#[test]
fn a_device_without_images_or_pipes_says_so() {
    on_fake(Config::new().devices([Device::minimal()]), |fake| {
        let context = new_context();
        let image = Image::<u8>::builder().context(&context).image_format(ImageFormat::new_rgba());
        assert_error(image.dims((2, 2)).build(), ErrorKind::Unsupported, &["has images"]);
        assert_error(Sampler::with_defaults(&context), ErrorKind::Unsupported, &["has images"]);
        assert_error(Pipe::<u32>::new(&context, 4), ErrorKind::Unsupported, &["has pipes"]);
        assert_eq!(
            Image::<u8>::supported_formats(&context, MemFlags::READ_WRITE, Image2d).unwrap(),
            []
        );
        assert_eq!(fake.count("clCreateImage") + fake.count("clCreatePipe"), 0);
    });
}

/// Each driver call of a life with images fails in turn.
#[test]
fn a_failure_at_any_call_is_an_error_and_leaks_nothing() {
    for version in ["1.1", "3.0"] {
        on_fake(Config::new().version(version), |fake| {
            let context = new_context();
            let queue = queue_with(&context, None);
            let life = || -> ocl_dyn::Result<[u32; 4]> {
                let image = || rgba8::<u32>(&queue).dims((2, 2)).build();
                let (first, second, mut pixels) = (image()?, image()?, [1; 4]);
                Sampler::with_defaults(&context)?;
                first.cmd().origin((1, 0)).fill_color([2_u32; 4]).enq()?;
                first.cmd().region((2, 1)).copy(&second, [0, 1, 0]).enq()?;
                second.read(&mut pixels).enq().map(|()| pixels)
            };
            life().unwrap();
            let before = fake.total();
            life().unwrap();
            let mut failures = 0;
            for nth in 1..=fake.total() - before {
                fake.fail_nth(nth, ffi::CL_OUT_OF_HOST_MEMORY);
                match life() {
                    Ok(pixels) => assert_eq!(pixels, [0, 0, 0, 0x0202_0202]),
                    Err(error) => {
                        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
                        failures += 1;
                    }
                }
                fake.heal();
            }
            assert!(failures >= 8, "{failures}");
            drop((queue, context));
            fake.assert_clean();
        });
    }
}
