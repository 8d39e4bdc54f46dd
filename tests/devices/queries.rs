//! Every query, on a real driver.

use ocl_dyn::core::{DeviceInfo, DeviceInfoResult, OpenclVersion, PlatformInfo};
use ocl_dyn::{Device, ErrorKind, Platform, ffi};
use testkit::require;

use crate::{assert_error, device};

#[test]
fn each_device_query_is_answered_or_refused_by_version() {
    let mut failures = Vec::new();
    for &query in DeviceInfo::ALL {
        match device().info(query) {
            Ok(DeviceInfoResult::Unknown(code)) => failures.push(format!("{query:?}: {code}")),
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                assert!(device().effective_version() < OpenclVersion::V3_1, "{error}");
                assert!(error.to_string().contains(query.c_name()), "{error}");
            }
            Err(error) => failures.push(error.to_string()),
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn each_platform_query_is_answered_or_refused_by_version() {
    let platform = Platform::default();
    for &query in PlatformInfo::ALL {
        if let Err(error) = platform.info(query) {
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
            assert!(platform.effective_version() < OpenclVersion::V3_0, "{error}");
        }
    }
    assert!(platform.version().unwrap().starts_with("OpenCL "));
    assert!(platform.extensions().unwrap().iter().all(|name| platform.has_extension(name)));
}

#[test]
fn the_typed_enum_and_raw_forms_agree() {
    let device = device();
    let size = device.max_work_group_size().unwrap();
    let answer = device.info(DeviceInfo::MaxWorkGroupSize).unwrap();
    assert!(matches!(answer, DeviceInfoResult::MaxWorkGroupSize(it) if it == size));
    assert_eq!(answer.to_string(), size.to_string());
    let raw = device.info_raw(ffi::CL_DEVICE_MAX_WORK_GROUP_SIZE).unwrap();
    assert_eq!(raw, size.to_ne_bytes());

    let name = device.name().unwrap();
    assert_eq!(device.info(DeviceInfo::Name).unwrap().to_string(), name);
    assert!(
        device.info_raw(ffi::CL_DEVICE_NAME).unwrap().starts_with(format!("{name}\0").as_bytes())
    );
    assert!(device.to_string().contains(&format!("Name: {name},")));

    let dimensions = device.max_work_item_dimensions().unwrap() as usize;
    assert_eq!(device.max_work_item_sizes().unwrap().len(), dimensions);
}

#[test]
fn packed_versions_agree_with_the_text() {
    let device = device();
    let numeric = device.numeric_version();
    require!(numeric.is_ok(), "numeric versions", since "3.0", Oclgrind: "is OpenCL 1.2");
    let numeric = numeric.unwrap();
    assert_eq!((numeric.major, numeric.minor), device.version().unwrap().to_raw());
    let extensions = device.extensions_with_version().unwrap();
    assert!(extensions.iter().any(|it| device.has_extension(&it.name) && it.version.major == 1));
}

#[test]
fn an_unknown_query_is_the_drivers_error_with_its_number() {
    assert_error(device().info_raw(0x0BAD), ErrorKind::Driver, &["CL_INVALID_VALUE", "0xbad"]);
}

#[test]
fn extension_names_are_compared_whole() {
    assert!(device().has_extension("cl_khr_byte_addressable_store"));
    assert!(!device().has_extension("cl_khr_byte_addressable"));
    assert!(!device().has_extension(""));
}

#[test]
fn an_absent_extension_function_is_an_error() {
    let address = Platform::default().extension_address(c"clNoSuchFunction");
    assert_error(address, ErrorKind::Unsupported, &["clNoSuchFunction"]);
}

#[test]
fn raw_handles_come_back_as_the_same_objects() {
    let (device, platform) = (device(), Platform::default());
    // SAFETY: both handles are live.
    let again =
        unsafe { (Device::from_raw(device.as_ptr()), Platform::from_raw(platform.as_ptr())) };
    assert_eq!(again, (device, platform));
    assert_eq!(device.platform(), platform);
    // SAFETY: null is allowed.
    let null = unsafe { Device::from_raw(std::ptr::null_mut()) };
    assert_error(null.name(), ErrorKind::InvalidInput, &["null"]);
    assert!(!null.supports_images());
}
