//! What a program sees on a machine with no library, no driver or no device.

use ocl_dyn::builders::DeviceSpecifier;
use ocl_dyn::{Context, Device, ErrorKind, Platform};
use testkit::{isolated, scratch, skip};

use crate::assert_error;

/// Checks that each way in gives its harmless value, or an error that mentions `words`.
#[track_caller]
fn assert_unavailable(words: &[&str]) {
    let kind = ErrorKind::Unavailable;
    assert!(!ocl_dyn::is_available());
    assert!(Platform::list().is_empty());
    assert_error(ocl_dyn::check_available(), kind, words);
    assert_error(ocl_dyn::core::default_platform(), kind, words);
    assert_error(Platform::first(), kind, words);
    assert_error(Context::builder().build(), kind, words);
    assert_error(DeviceSpecifier::All.to_device_list(None::<Platform>), kind, words);

    let stand_in = Platform::default();
    assert_error(stand_in.name(), kind, words);
    assert_error(stand_in.host_timer_resolution(), kind, words);
    assert_error(stand_in.info_raw(0), kind, words);
    assert_error(stand_in.unload_compiler(), kind, words);
    assert_error(Device::first(stand_in), kind, words);
    assert_error(Device::list_all(stand_in), kind, words);
    assert_error(Context::builder().platform(stand_in).build(), kind, words);
    assert!(!stand_in.has_extension("cl_khr_icd"));
    assert!(stand_in.to_string().contains(words[0]));
}

#[test]
fn once_with_no_library_every_use_names_what_was_tried() {
    isolated(&[("OCL_DYN_LIBRARY", "libabsent.so")], || {
        assert_unavailable(&["libabsent.so"]);
        assert_error(Platform::try_list(), ErrorKind::Unavailable, &["libabsent.so"]);
    });
}

#[test]
fn once_with_no_driver_the_list_is_empty_and_the_default_says_why() {
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    let vendors = scratch("no-vendors");
    isolated(&[("OCL_ICD_VENDORS", vendors.to_str().unwrap())], || {
        assert_eq!(Platform::try_list().unwrap(), []);
        assert_unavailable(&["no OpenCL platform", "install"]);
    });
}

#[test]
fn once_clover_has_no_device_and_is_held_to_1_1_whatever_it_claims() {
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    let clover = "/etc/OpenCL/vendors/mesa.icd";
    if !std::path::Path::new(clover).exists() {
        skip!("Clover is not installed");
    }
    let variables = [("OCL_ICD_VENDORS", clover), ("CLOVER_PLATFORM_VERSION_OVERRIDE", "3.0")];
    isolated(&variables, || {
        let platform = Platform::default();
        assert_eq!(platform.as_core().version().unwrap().to_raw(), (3, 0));
        assert_eq!(platform.effective_version().to_raw(), (1, 1));
        if !Device::list_all(platform).unwrap().is_empty() {
            skip!("Clover has a device here");
        }
        let words = ["no OpenCL device", "Clover"];
        assert_error(Device::first(platform), ErrorKind::Unavailable, &words);
        assert_error(Context::builder().build(), ErrorKind::Unavailable, &words);
        let all = Context::builder().devices(DeviceSpecifier::All).build();
        assert_error(all, ErrorKind::Unavailable, &words);
    });
}
