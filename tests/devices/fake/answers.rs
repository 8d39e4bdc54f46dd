//! Answers that are empty, of the wrong size, or unknown.

use fake_driver::{self as fake, Config};
use ocl_dyn::core::{DeviceInfo, DeviceInfoResult, DeviceType, PlatformInfo};
use ocl_dyn::{Context, Device, ErrorKind, ffi};
use testkit::on_fake;

use crate::{assert_error, device};

const CALL: &str = "clGetDeviceInfo";

#[test]
fn a_device_with_any_version_text_is_listed_and_usable() {
    let cases = [
        ("", (1, 1)),
        ("vendor-1.5.0-RC1", (1, 1)),
        ("OpenCL 3.0 ", (3, 0)),
        ("OpenCL 3.1", (3, 1)),
    ];
    let config = cases.iter().fold(Config::new(), |config, (text, _)| {
        let device = fake::Device::new().version_text(text);
        config.platform(fake::Platform::new().version("3.1").version_text(text).devices([device]))
    });
    on_fake(config, |_| {
        let devices = Device::all().unwrap();
        assert_eq!(devices.len(), cases.len());
        for (device, (text, version)) in devices.into_iter().zip(cases) {
            assert_eq!(device.version_text().unwrap(), text);
            assert_eq!(device.version().is_ok(), text.starts_with("OpenCL"));
            let context = Context::builder().devices(device).build().unwrap();
            assert_eq!(context.effective_version().to_raw(), version);
        }
    });
}

#[test]
fn an_answer_of_the_wrong_size_is_an_error_that_names_the_query() {
    on_fake(Config::new(), |fake| {
        let device = device();
        for (query, size) in [
            (DeviceInfo::Name, 0),
            (DeviceInfo::MaxComputeUnits, 0),
            (DeviceInfo::MaxComputeUnits, 8),
            (DeviceInfo::GlobalMemSize, 4),
            (DeviceInfo::MaxWorkItemSizes, 0),
            (DeviceInfo::MaxWorkItemSizes, 13),
            (DeviceInfo::ExtensionsWithVersion, 67),
        ] {
            fake.answer(CALL, query as u32, vec![1u8; size]);
            assert_error(device.info(query), ErrorKind::Driver, &[query.c_name()]);
        }
    });
}

#[test]
fn no_query_takes_a_single_byte_for_a_number_or_panics_on_none() {
    on_fake(Config::everything(), |fake| {
        let (device, platform) = (device(), device().platform());
        for &query in DeviceInfo::ALL {
            fake.answer(CALL, query as u32, [0u8; 0]);
            let _ = device.info(query);
            fake.answer(CALL, query as u32, [b'x']);
            if let Ok(answer) = device.info(query) {
                // A floating-point type that the device lacks is the one empty default.
                assert!(["x", "(empty)"].contains(&&*answer.to_string()), "{query:?}: {answer}");
            }
        }
        for &query in PlatformInfo::ALL {
            fake.answer("clGetPlatformInfo", query as u32, [b'x']);
            assert!(platform.info(query).map_or(true, |it| it.to_string() == "x"), "{query:?}");
        }
        assert!(device.to_string().contains("Name: x,"));
        assert!(!device.supports_images());
    });
}

#[test]
fn unknown_codes_flags_and_statuses_are_kept() {
    on_fake(Config::new(), |fake| {
        let device = device();
        fake.answer(CALL, ffi::CL_DEVICE_LOCAL_MEM_TYPE, 77u32);
        assert!(matches!(device.info(DeviceInfo::LocalMemType), Ok(DeviceInfoResult::Unknown(77))));
        assert_error(device.local_mem_type(), ErrorKind::Driver, &["77"]);

        let bits = DeviceType::GPU.bits() | 1 << 40;
        fake.answer(CALL, ffi::CL_DEVICE_TYPE, bits);
        assert_eq!(device.device_type().unwrap().bits(), bits);

        let schemes = [0x4052, ffi::CL_DEVICE_PARTITION_EQUALLY as isize];
        fake.answer(CALL, ffi::CL_DEVICE_PARTITION_PROPERTIES, schemes);
        assert_eq!(format!("{:?}", device.partition_properties().unwrap()), "[Equally]");

        fake.refuse(CALL, ffi::CL_DEVICE_NAME, -9999);
        assert_error(device.name(), ErrorKind::Driver, &["-9999", "CL_DEVICE_NAME"]);
    });
}

#[test]
fn text_ends_at_its_nul_and_may_be_any_bytes() {
    on_fake(Config::new(), |fake| {
        fake.answer(CALL, ffi::CL_DEVICE_NAME, b"Caf\xe9\0stale\0");
        assert_eq!(device().name().unwrap(), "Caf\u{fffd}");
    });
}
