//! Capability questions, the version limit, sub-devices and timers, on a real driver.

use ocl_dyn::core::{DevicePartitionProperty, OpenclVersion};
use ocl_dyn::ffi::Function;
use ocl_dyn::{Context, Device, ErrorKind, Partition, Platform, SvmKind};
use testkit::{Driver, Isolated, driver, isolated, require, skip};

use crate::{assert_error, device};

#[test]
fn the_answers_are_those_known_of_the_driver() {
    testkit::skip_on!(Wine: "hides what is newer than OpenCL 1.2");
    let (svm, pipes, spirv, usm) = match driver() {
        Driver::Pocl | Driver::Nvidia => (true, false, false, false),
        Driver::Intel => (true, true, true, true),
        Driver::Rusticl | Driver::Oclgrind => (false, false, false, false),
        _ => skip!("nothing is recorded of this driver"),
    };
    let child = Isolated::new().env_remove("OCL_DYN_MAX_VERSION").run(|| {
        let device = device();
        assert_eq!(device.supports_svm(), svm);
        assert_eq!(device.supports_pipes(), pipes);
        assert_eq!(device.supports_il(), spirv);
        assert_eq!(device.spirv_versions().iter().any(|it| (it.major, it.minor) == (1, 2)), spirv);
        assert_eq!(device.supports_svm_kind(SvmKind::UsmHost), usm);
        assert!(device.supports_images());
    });
    child.assert_success();
}

#[test]
fn the_version_limit_holds_functions_queries_and_capabilities() {
    isolated(&[("OCL_DYN_MAX_VERSION", "1.1")], || {
        let (device, context) = (device(), Context::builder().build().unwrap());
        assert!(device.version().unwrap() >= OpenclVersion::V1_2);
        assert_eq!(device.effective_version(), OpenclVersion::V1_1);
        assert_eq!(context.effective_version(), OpenclVersion::V1_1);
        assert!(context.supports(Function::clCreateSubBuffer));
        let words = ["clEnqueueFillBuffer", "1.2", "OCL_DYN_MAX_VERSION is 1.1"];
        assert_error(
            context.require(Function::clEnqueueFillBuffer),
            ErrorKind::Unsupported,
            &words,
        );
        assert_error(device.printf_buffer_size(), ErrorKind::Unsupported, &["PRINTF", "1.2"]);
        let newer = [
            device.supports_svm(),
            device.supports_svm_kind(SvmKind::UsmHost),
            device.supports_pipes(),
            device.supports_il(),
            device.supports_sub_groups(),
            device.supports_on_device_queues(),
            device.supports_non_uniform_work_groups(),
            device.supports_partitioning(),
            device.supports_timers(),
            device.supports_linking(),
        ];
        assert_eq!(newer, [false; 10]);
    });
}

#[test]
fn once_a_bad_version_limit_is_an_error_that_lists_the_good_ones() {
    for limit in ["banana", "1", "1.3", "1.2.0", "0.9"] {
        isolated(&[("OCL_DYN_MAX_VERSION", limit)], || {
            let words = ["OCL_DYN_MAX_VERSION", limit, "1.1, 1.2, 2.0"];
            assert_error(Platform::try_list(), ErrorKind::InvalidInput, &words);
            assert_error(Context::builder().build(), ErrorKind::InvalidInput, &words);
        });
    }
}

#[test]
fn sub_devices_have_their_share_and_are_made_once() {
    let device = device();
    require!(device.supports_partitioning(), "sub-devices", since "1.2",
        Rusticl | Oclgrind | Nvidia: "cannot be split");
    let parts = device.partition(&Partition::Equally(1)).unwrap();
    assert_eq!(parts.len(), device.max_compute_units().unwrap() as usize);
    assert_eq!(device.partition(&Partition::Equally(1)).unwrap(), parts);
    assert_eq!(device.parent_device().unwrap(), None);
    for part in &parts {
        assert_eq!(part.max_compute_units().unwrap(), 1);
        assert_eq!(part.parent_device().unwrap(), Some(device));
        assert_eq!(part.partition_type().unwrap(), [DevicePartitionProperty::Equally]);
        // SAFETY: the handle is live.
        assert_eq!(unsafe { Device::from_raw(part.as_ptr()) }, *part);
    }
    assert_eq!(Context::builder().devices(&parts).build().unwrap().devices(), parts);
    let counted = device.partition(&Partition::ByCounts(vec![1])).unwrap();
    assert_eq!(counted.len(), 1);
    assert_eq!(counted[0].max_compute_units().unwrap(), 1);
}

#[test]
fn an_impossible_partition_never_reaches_the_driver() {
    let device = device();
    let kind = if device.supports_partitioning() {
        ErrorKind::InvalidInput
    } else {
        ErrorKind::Unsupported
    };
    for partition in [
        Partition::Equally(0),
        Partition::Equally(u32::MAX),
        Partition::ByCounts(vec![]),
        Partition::ByCounts(vec![1, 0]),
        Partition::ByCounts(vec![u32::MAX, 2]),
    ] {
        assert_error(device.partition(&partition), kind, &[]);
    }
}

#[test]
#[cfg(feature = "opencl_version_3_1")]
fn timers_advance_or_are_unsupported() {
    let device = device();
    if !device.supports_timers() {
        assert_error(device.host_timer(), ErrorKind::Unsupported, &["clGetHostTimer"]);
    }
    require!(device.supports_timers(), "timers", since "2.1",
        Pocl | Pocl7 | Rusticl | Oclgrind | Nvidia: "has no host timer");
    let before = device.device_and_host_timer().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2));
    let host = device.host_timer().unwrap();
    let after = device.device_and_host_timer().unwrap();
    assert!(before.host < host && host <= after.host && before.device < after.device);
}
