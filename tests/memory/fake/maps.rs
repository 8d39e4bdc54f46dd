//! The calls of a map, and what happens when they fail.

use std::mem;

use ocl_dyn::enums::ImageChannelDataType::UnsignedInt8;
use ocl_dyn::{Buffer, ErrorKind, Image, ffi};
use testkit::{Config, Device, on_fake};

use crate::errors::assert_error;
use crate::setup::{holding, lone_queue};

const MAP: &str = "clEnqueueMapBuffer";
const UNMAP: &str = "clEnqueueUnmapMemObject";

fn discards_with(version: &str, flags: u64) {
    on_fake(Config::new().version(version), |fake| {
        let buffer = holding(&lone_queue(), &[7u32; 4]);
        assert_eq!(*buffer.map_discard(1..3).unwrap(), [0, 0]);
        assert_eq!(fake.arguments(MAP).unwrap()[3..6], [flags as usize, 4, 8]);
        assert_eq!((buffer.to_vec().unwrap(), fake.count(UNMAP)), (vec![7, 0, 0, 7], 1));
        drop(buffer);
        fake.assert_clean();
    });
}

#[test]
fn a_discard_invalidates() {
    discards_with("1.2", ffi::CL_MAP_WRITE_INVALIDATE_REGION);
}

#[test]
fn a_discard_is_a_plain_write_on_1_1() {
    discards_with("1.1", ffi::CL_MAP_WRITE);
}

#[test]
fn a_refused_map_or_unmap_is_reported_and_blocks_nothing() {
    on_fake(Config::new(), |fake| {
        let buffer = holding(&lone_queue(), &[7u32; 4]);
        fake.fail_once(MAP, ffi::CL_MAP_FAILURE);
        assert_error(buffer.map_write(..), ErrorKind::Driver, &["CL_MAP_FAILURE"]);
        fake.fail_once(UNMAP, ffi::CL_OUT_OF_RESOURCES);
        drop(buffer.map_write(..).unwrap());
        assert_eq!(fake.count(UNMAP), 2);
        fake.fail(UNMAP, ffi::CL_OUT_OF_RESOURCES);
        assert_error(buffer.map_write(..).unwrap().unmap(), ErrorKind::OutOfMemory, &[UNMAP]);
        assert_eq!(buffer.to_vec().unwrap(), [7; 4]);
    });
}

fn unmaps_after_a_failed_write_map(device: Device, expected: usize) {
    on_fake(Config::new().devices([device]), |fake| {
        let buffer = holding(&lone_queue(), &[7u32; 4]);
        fake.fail_command(MAP, ffi::CL_MAP_FAILURE);
        assert_error(buffer.map_discard(..), ErrorKind::CommandFailed, &[]);
        assert_eq!((fake.count(UNMAP), buffer.to_vec().unwrap()), (expected, vec![7; 4]));
    });
}

#[test]
fn a_failed_write_map_is_undone_where_maps_are_in_place() {
    unmaps_after_a_failed_write_map(Device::new().kind(ffi::CL_DEVICE_TYPE_CPU), 1);
}

#[test]
fn a_copy_that_was_never_filled_is_not_stored() {
    unmaps_after_a_failed_write_map(Device::new(), 0);
}

#[test]
fn a_claim_on_discarded_bytes_that_cannot_be_zeroed_is_forgotten() {
    on_fake(Config::new(), |fake| {
        let buffer = holding(&lone_queue(), &[7u32; 4]);
        fake.fail("clEnqueueFillBuffer", ffi::CL_OUT_OF_RESOURCES);
        drop(buffer.map_discard_async(..).unwrap());
        assert_eq!(fake.count(UNMAP), 1);
        assert_error(buffer.to_vec(), ErrorKind::Mapped, &[]);
    });
}

#[test]
fn a_forgotten_guard_keeps_its_memory_mapped_and_alive() {
    on_fake(Config::new(), |fake| {
        let buffer = holding(&lone_queue(), &[7u32; 4]);
        mem::forget(buffer.map_write(..).unwrap());
        assert_error(buffer.to_vec(), ErrorKind::Mapped, &[]);
        drop(buffer);
        assert_eq!((fake.count(UNMAP), fake.count("clReleaseMemObject")), (0, 0));
    });
}

#[test]
fn a_misaligned_pointer_is_unmapped_and_never_shown() {
    on_fake(Config::new(), |fake| {
        let (queue, mut storage) = (lone_queue(), [0u64; 3]);
        // SAFETY: these are bytes of `storage`, which outlives the buffer and is left to it.
        let builder = unsafe {
            let bytes = std::slice::from_raw_parts(storage.as_mut_ptr().cast::<u8>().add(1), 16);
            Buffer::builder().queue(queue.clone()).use_host_slice(bytes)
        };
        let words =
            Buffer::<u64>::from_core(builder.build().unwrap().as_core().clone(), Some(queue));
        let aligned = format!("aligned to {} bytes", align_of::<u64>());
        assert_error(words.unwrap().map_read(..), ErrorKind::Unsupported, &[&aligned]);
        assert_eq!(fake.count(UNMAP), 1);
        fake.assert_clean();
    });
}

#[test]
fn a_failure_of_any_one_call_leaks_nothing() {
    on_fake(Config::new().devices([Device::new().kind(ffi::CL_DEVICE_TYPE_CPU)]), |fake| {
        let work = |queue: &ocl_dyn::Queue| {
            let buffer = Buffer::<u32>::builder().queue(queue.clone()).len(4).build()?;
            buffer.map_discard(1..)?.fill(1);
            drop(buffer.map_discard_async(2..)?);
            assert_eq!(*buffer.map_read(..)?, [0, 1, 0, 0]);
            let image =
                Image::<u32>::builder().queue(queue.clone()).channel_data_type(UnsignedInt8);
            image.dims((2, 2)).build()?.map_write()?.unmap().map(drop)
        };
        for nth in 1.. {
            let queue = lone_queue();
            fake.fail_nth(nth, ffi::CL_OUT_OF_HOST_MEMORY);
            let result = work(&queue);
            let failed = fake.heal();
            drop(queue);
            fake.assert_clean();
            if failed.is_empty() {
                assert!(result.is_ok() && nth > 20);
                break;
            }
        }
    });
}
