//! Choosing devices on a real driver. The choice among several is tested on the fake one.

use ocl_dyn::builders::DeviceSpecifier;
use ocl_dyn::core::DeviceType;
use ocl_dyn::{Context, Device, ErrorKind, Platform};

use crate::{assert_error, device};

#[test]
fn each_specifier_finds_the_first_device() {
    let first = Device::first(Platform::default()).unwrap();
    let count = Device::list_all(Platform::default()).unwrap().len();
    for specifier in [
        DeviceSpecifier::All,
        DeviceSpecifier::First,
        DeviceSpecifier::Indices(vec![0]),
        count.into(),
        first.into(),
        first.as_core().into(),
        [first].as_slice().into(),
        first.device_type().unwrap().difference(DeviceType::DEFAULT).into(),
    ] {
        let listed = specifier.to_device_list(None::<Platform>).unwrap();
        assert_eq!(listed[0], first, "{specifier:?}");
        assert_eq!(Context::builder().devices(specifier).build().unwrap().devices()[0], first);
    }
}

#[test]
fn a_type_that_is_not_there_is_an_empty_list_and_no_context() {
    assert_eq!(Device::list(device().platform(), Some(DeviceType::CUSTOM)).unwrap(), []);
    let context = Context::builder().devices(DeviceType::CUSTOM).build();
    assert_error(context, ErrorKind::Unavailable, &["of type CUSTOM"]);
}

#[test]
fn indices_into_no_devices_do_not_panic() {
    assert_eq!(Device::resolve_idxs_wrap(&[0, 3], &[]), []);
    assert_error(Device::resolve_idxs(&[0], &[]), ErrorKind::InvalidInput, &["index 0"]);
}
