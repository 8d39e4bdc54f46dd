//! Objects shared with OpenGL and Direct3D. The fake driver takes any name or pointer but 0 for one:
//! a buffer of 1,024 bytes, or an image of 16 four-byte pixels a side.

use std::ptr;

use fake_driver::Config;
use ocl_dyn::builders::{ContextProperties, ImageDescriptor};
use ocl_dyn::core::{ClGlObjectType::*, GlTextureTarget::*};
use ocl_dyn::enums::MemObjectType::*;
use ocl_dyn::flags::MEM_READ_WRITE;
use ocl_dyn::{Buffer, ErrorKind, Event, Image, SpatialDims};
use testkit::on_fake;

use crate::errors::assert_error;
use crate::setup::*;

/// A descriptor that is wrong for every object.
fn descriptor() -> ImageDescriptor {
    ImageDescriptor::new(Image2d, 999, 999, 0, 0, 0, 0, None)
}

#[test]
fn gl_objects_have_the_drivers_sizes_on_1_1_and_later() {
    for (version, calls) in [("1.1", [0, 2, 1]), ("3.0", [4, 0, 0])] {
        on_fake(Config::new().version(version).extensions("cl_khr_gl_sharing"), |fake| {
            let queue = queue_with(&new_context(), None);
            // SAFETY: the fake has every object, and no OpenGL uses them.
            let texture = |target| unsafe {
                Image::<u32>::from_gl_texture(&queue, MEM_READ_WRITE, descriptor(), target, 2, 7)
            };
            for (target, kind, dims) in [
                (GlTexture2d, Image2d, [16, 16, 1]),
                (GlTextureCubeMapNegativeY, Image2d, [16, 16, 1]),
                (GlTexture3d, Image3d, [16; 3]),
            ] {
                let image = texture(target).unwrap();
                assert_eq!((image.image_type(), *image.dims()), (kind, SpatialDims::from(dims)));
                assert_eq!(
                    (image.gl_texture().unwrap(), image.gl_object().unwrap().1),
                    ((target, 2), 7)
                );
            }
            match version {
                "1.1" => assert_error(texture(GlTexture2dArray), ErrorKind::Unsupported, &["1.2"]),
                _ => assert_eq!(texture(GlTexture2dArray).unwrap().image_type(), Image2dArray),
            }
            assert_eq!(
                ["", "2D", "3D"]
                    .map(|suffix| fake.count(&format!("clCreateFromGLTexture{suffix}"))),
                calls
            );

            // SAFETY: as above.
            unsafe {
                let image =
                    Image::<u8>::from_gl_renderbuffer(&queue, MEM_READ_WRITE, descriptor(), 8)
                        .unwrap();
                assert_eq!(
                    (image.gl_object().unwrap(), image.element_count()),
                    ((ClGlObjectRenderbuffer, 8), 1024)
                );
                let buffer = Buffer::<f32>::from_gl_buffer(&queue, None, 9).unwrap();
                assert_eq!(
                    (buffer.gl_object().unwrap(), buffer.len()),
                    ((ClGlObjectBuffer, 9), 256)
                );
                assert_error(
                    Buffer::<f32>::from_gl_buffer(&queue, None, 0),
                    ErrorKind::Driver,
                    &["CL_INVALID_GL_OBJECT"],
                );
                let borrowing = MEM_READ_WRITE.use_host_ptr();
                assert_refused(
                    Buffer::<f32>::from_gl_buffer(&queue, Some(borrowing), 9),
                    "USE_HOST_PTR",
                );
            }
            drop(queue);
            fake.assert_clean();
        });
    }
}

#[test]
fn a_gl_object_is_not_zeroed_and_its_release_follows_the_work_of_every_queue() {
    on_fake(Config::new().extensions("cl_khr_gl_sharing"), |fake| {
        let context = new_context();
        let (first, second) = (queue_with(&context, None), queue_with(&context, None));
        // SAFETY: the fake has every object, and no OpenGL uses them.
        let (buffer, image) = unsafe {
            let image = Image::<u32>::from_gl_renderbuffer(&first, MEM_READ_WRITE, descriptor(), 1);
            (Buffer::<u32>::from_gl_buffer(&first, None, 2).unwrap(), image.unwrap())
        };
        buffer.cmd().gl_acquire().enq().unwrap();
        image.cmd().gl_acquire().enq().unwrap();
        let (gate, mut released) =
            (Event::user(&context).unwrap(), [Event::empty(), Event::empty()]);
        image.cmd().copy_to_buffer(&buffer, 0).queue(&second).ewait(&gate).enq().unwrap();
        buffer.cmd().gl_release().enew(&mut released[0]).enq().unwrap();
        image.cmd().gl_release().enew(&mut released[1]).enq().unwrap();
        assert!(released.iter().all(|event| !event.is_complete().unwrap()));
        gate.set_complete().unwrap();
        released.iter().for_each(|event| event.wait_for().unwrap());

        let calls = [
            "clEnqueueAcquireGLObjects",
            "clEnqueueReleaseGLObjects",
            "clEnqueueFillImage",
            "clEnqueueFillBuffer",
        ];
        assert_eq!(calls.map(|function| fake.count(function)), [2, 2, 0, 0]);

        let properties = ContextProperties::new().platform(context.platform_id());
        assert_refused(properties.gl_device().map_err(Into::into), "gl_context");
        // SAFETY: the fake does not follow the handle.
        let properties = unsafe { properties.gl_context(ptr::dangling_mut()) };
        assert_eq!(properties.gl_device().unwrap(), Some(context.device_ids()[0]));
        assert_eq!(properties.gl_devices().unwrap(), context.device_ids());
    });
}

#[test]
fn direct3d_objects_are_shared_under_either_vendors_names() {
    for (extension, suffix) in [("cl_khr_d3d11_sharing", "KHR"), ("cl_nv_d3d11_sharing", "NV")] {
        on_fake(Config::new().extensions(extension), |fake| {
            let (queue, resource) = (queue_with(&new_context(), None), ptr::dangling_mut());
            // SAFETY: the fake does not follow the pointer.
            let (buffer, flat, solid) = unsafe {
                (
                    Buffer::<u32>::from_d3d11_buffer(&queue, None, resource).unwrap(),
                    Image::<u32>::from_d3d11_texture2d(
                        &queue,
                        MEM_READ_WRITE,
                        descriptor(),
                        resource,
                        0,
                    )
                    .unwrap(),
                    Image::<u32>::from_d3d11_texture3d(
                        &queue,
                        MEM_READ_WRITE,
                        descriptor(),
                        resource,
                        0,
                    )
                    .unwrap(),
                )
            };
            assert_eq!([buffer.len(), flat.pixel_count(), solid.pixel_count()], [256, 256, 4096]);
            buffer.cmd().d3d11_acquire().enq().unwrap();
            flat.cmd().d3d11_acquire().enq().unwrap();
            buffer.cmd().d3d11_release().enq().unwrap();
            flat.cmd().d3d11_release().enq().unwrap();
            let count = |verb| fake.count(&format!("clEnqueue{verb}D3D11Objects{suffix}"));
            assert_eq!(["Acquire", "Release"].map(count), [2, 2]);
            drop((buffer, flat, solid, queue));
            fake.assert_clean();
        });
    }
}

#[test]
fn sharing_without_the_extension_is_unsupported() {
    on_fake(Config::new(), |_| {
        let queue = queue_with(&new_context(), None);
        let image = rgba8::<u8>(&queue).dims((2, 2)).build().unwrap();
        assert_error(
            image.cmd().gl_acquire().enq(),
            ErrorKind::Unsupported,
            &["cl_khr_gl_sharing"],
        );
        assert_error(
            image.cmd().d3d11_acquire().enq(),
            ErrorKind::Unsupported,
            &["cl_khr_d3d11_sharing"],
        );
        assert_error(image.gl_object(), ErrorKind::Unsupported, &["cl_khr_gl_sharing"]);
        // SAFETY: neither call reaches the driver.
        unsafe {
            assert_error(
                Buffer::<u8>::from_gl_buffer(&queue, None, 1),
                ErrorKind::Unsupported,
                &["cl_khr_gl_sharing"],
            );
            let buffer = Buffer::<u8>::from_d3d11_buffer(&queue, None, ptr::dangling_mut());
            assert_error(buffer, ErrorKind::Unsupported, &["cl_khr_d3d11_sharing"]);
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn the_current_context_of_egl_or_glx_gives_the_handles_and_the_device() {
    use ocl_dyn::ffi::{CL_EGL_DISPLAY_KHR, CL_GL_CONTEXT_KHR, CL_GLX_DISPLAY_KHR};
    use testkit::{Isolated, Platform};

    let folder = tempfile::tempdir().unwrap();
    for (name, prefix) in [("libEGL.so.1", "egl"), ("libGLX.so.0", "glX"), ("libGL.so.1", "glX")] {
        let source = format!(
            "#include <stdlib.h>
            long {prefix}GetCurrentContext(void) {{ return getenv(\"{prefix}\") ? 11 : 0; }}
            long {prefix}GetCurrentDisplay(void) {{ return 22; }}"
        );
        let library = testkit::compile_c_library(name, &source, &[]);
        std::fs::copy(library, folder.path().join(name)).unwrap();
    }
    let config = || {
        let sharing = Platform::new().name("Sharing").extensions("cl_khr_gl_sharing");
        Config::new().platform(Platform::new()).platform(sharing)
    };
    for (current, key) in [("egl", CL_EGL_DISPLAY_KHR), ("glX", CL_GLX_DISPLAY_KHR), ("none", 0)] {
        let child = Isolated::with_libraries(folder.path()).fake(&config());
        let outcome = child.env(current, "1").run_on_fake(config(), |_| {
            let mut builder = ocl_dyn::Context::builder();
            // SAFETY: the fake does not follow the handles.
            let context = unsafe { builder.current_gl_context() }.and_then(|it| it.build());
            if key == 0 {
                return assert_refused(context, "no OpenGL context is current");
            }
            let context = context.unwrap();
            assert_eq!(context.platform_id().name().unwrap(), "Sharing");
            let list = context.properties().unwrap().to_raw();
            for pair in [[CL_GL_CONTEXT_KHR, 11], [key, 22]] {
                assert!(list.chunks(2).any(|it| it == pair), "{list:?}");
            }
        });
        outcome.assert_success();
    }
}
