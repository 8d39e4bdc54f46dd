//! The library of layers, called as a loader calls it.

use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::{env, fs};

use ocl_dyn::ffi::*;
use region::Protection;
use tempfile::TempDir;
use testkit::{Isolated, isolated};

use crate::{assert_line, layers_library, slices};

#[test]
fn the_layers_report_on_the_driver_under_test() {
    static BYTES: [u8; 48] = [1; 48];
    let folder = TempDir::new().unwrap();
    // SAFETY: the symbol has this signature, and each call gets what the one before gave.
    let outcome = Isolated::new().current_dir(&folder).run(|| unsafe {
        let driver = loading::library().unwrap().table();
        // Set only now, so that no layer is in this process itself. No other thread reads it.
        env::set_var("OCL_DYN_LAYERS", "leaks,timeline=timeline.json");
        let library = ManuallyDrop::new(libloading::Library::new(layers_library()).unwrap());
        let init = library.get::<clInitLayer_fn>("clInitLayer").unwrap();
        let (slots, mut entries, mut table) =
            (size_of::<Dispatch>() / size_of::<usize>(), 0, null());
        assert_eq!(init(slots as u32, driver, &mut entries, &mut table), CL_SUCCESS);

        if cfg!(windows) {
            // A DLL that has used OpenCL stays loaded, so the table is still there.
            drop(ManuallyDrop::into_inner(library));
        }

        let (cl, mut platform, mut device) = (&*table, null_mut(), null_mut());
        cl.clGetPlatformIDs.unwrap()(1, &mut platform, null_mut());
        cl.clGetDeviceIDs.unwrap()(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut());
        let context = cl.clCreateContext.unwrap()(null(), 1, &device, None, null_mut(), null_mut());
        let queue = cl.clCreateCommandQueue.unwrap()(context, device, 0, null_mut());
        let buffer =
            cl.clCreateBuffer.unwrap()(context, CL_MEM_READ_WRITE, 48, null_mut(), null_mut());
        let bytes = BYTES.as_ptr().cast();
        cl.clEnqueueWriteBuffer.unwrap()(
            queue,
            buffer,
            CL_TRUE,
            0,
            48,
            bytes,
            0,
            null(),
            null_mut(),
        );
        assert_eq!(cl.clFinish.unwrap()(queue), CL_SUCCESS);
        cl.clReleaseCommandQueue.unwrap()(queue);
        cl.clReleaseContext.unwrap()(context);
    });
    outcome.assert_success();
    assert_line(&outcome.stderr, &["cl_mem 0x", "alive at exit", "size=48"]);
    assert_line(&outcome.stderr, &["leaks: 1 alive at exit, 0 misused"]);
    let json = fs::read_to_string(folder.path().join("timeline.json")).unwrap();
    assert_eq!(slices(&json, "command")[0]["name"], "WriteBuffer");
}

/// A table of two slots, at the very end of what can be read.
fn short_table() -> *const Dispatch {
    extern "system" fn platform_ids(_: cl_uint, _: *mut cl_platform_id, _: *mut cl_uint) -> cl_int {
        -77
    }
    let page = region::page::size();
    let mut pages = ManuallyDrop::new(region::alloc(2 * page, Protection::READ_WRITE).unwrap());
    // SAFETY: the two pages are new, and the slots lie in the first.
    unsafe {
        let end = pages.as_mut_ptr::<u8>().add(page);
        region::protect(end, page, Protection::NONE).unwrap();
        let table = end.cast::<clGetPlatformIDs_fn>().sub(2);
        table.write(platform_ids);
        table.cast()
    }
}

#[test]
fn once_each_entry_point_checks_its_arguments_and_reads_no_slot_past_the_count() {
    for with_properties in [false, true] {
        // SAFETY: the symbols have these signatures, and the calls are as a loader's.
        isolated(&[("OCL_DYN_LAYERS", "trace")], || unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(layers_library()).unwrap()));
            let info = library.get::<clGetLayerInfo_fn>("clGetLayerInfo").unwrap();
            let old = library.get::<clInitLayer_fn>("clInitLayer").unwrap();
            let new =
                library.get::<clInitLayerWithProperties_fn>("clInitLayerWithProperties").unwrap();

            let mut name = [0_u8; 15];
            assert_eq!(
                info(CL_LAYER_NAME, 14, name.as_mut_ptr().cast(), null_mut()),
                CL_INVALID_VALUE
            );
            assert_eq!(info(CL_LAYER_NAME, 15, name.as_mut_ptr().cast(), null_mut()), CL_SUCCESS);
            assert_eq!(&name, b"ocl-dyn-layers\0");

            let (target, mut entries, mut table) = (short_table(), 0, null());
            assert_eq!(old(2, null(), &mut entries, &mut table), CL_INVALID_VALUE);
            assert_eq!(
                new(2, target, &mut entries, &mut table, [1, 1, 0].as_ptr()),
                CL_INVALID_PROPERTY
            );
            let status = match with_properties {
                true => new(2, target, &mut entries, &mut table, &0),
                false => old(2, target, &mut entries, &mut table),
            };
            assert_eq!((status, entries), (CL_SUCCESS, 2));
            assert_eq!((*table).clGetPlatformIDs.unwrap()(0, null_mut(), null_mut()), -77);
            assert!((*table).clGetPlatformInfo.is_none());
            assert_eq!(old(2, target, &mut entries, &mut table), CL_INVALID_OPERATION);
        });
    }
}
