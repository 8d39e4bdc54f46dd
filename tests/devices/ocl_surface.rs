//! Code as it is written for `ocl` 0.19.

use ocl_dyn::builders::{ContextBuilder, DeviceSpecifier};
use ocl_dyn::core::{
    ClContextPtr, ClDeviceIdPtr, ClPlatformIdPtr, ClVersions, ContextProperties,
    ContextPropertyValue, DeviceType, PlatformInfo,
};
use ocl_dyn::{Context, Device, ErrorKind, Platform};

use crate::{assert_error, device};

#[test]
fn contexts_are_made_in_each_of_its_ways() {
    let (platform, device) = (Platform::default(), device());
    let properties = ContextProperties::new().platform(platform);
    let mut builder = ContextBuilder::new();
    builder.property(ContextPropertyValue::Platform(platform.into()));
    for context in [
        Context::new(Some(properties.clone()), Some(DeviceSpecifier::First), None, None),
        Context::builder().properties(properties).devices(&[0][..]).build(),
        Context::builder().platform(platform).devices(Device::specifier().single(device)).build(),
        Context::builder().devices(Device::specifier().type_flags(DeviceType::ALL)).build(),
        builder.devices(Device::by_idx_wrap(platform, 0).unwrap()).build(),
    ] {
        let context = context.unwrap();
        assert_eq!(context.resolve_wrapping_device_idxs(&[0]), [device]);
        assert_eq!(context.platform().unwrap(), Some(platform));
        let name = context.platform_info(PlatformInfo::Name).unwrap();
        assert_eq!(String::from(name), platform.name().unwrap());
    }
}

#[test]
fn the_traits_give_raw_handles_and_reported_versions() {
    let (platform, device) = (Platform::default(), device());
    let context = Context::builder().devices(device).build().unwrap();
    assert_eq!(ClPlatformIdPtr::as_ptr(&platform), platform.as_core().as_ptr());
    assert_eq!(ClDeviceIdPtr::as_ptr(&&device), device.as_raw());
    assert_eq!(ClContextPtr::as_ptr(&&context), context.as_core().as_ptr());

    let version = device.version().unwrap();
    for object in [&platform as &dyn ClVersions, &device, &&context] {
        assert_eq!(object.device_versions().unwrap()[0], version);
        object.verify_platform_version([1, 2]).unwrap();
        let words = ["OpenCL 9.0", &format!("a device reports {version}")];
        assert_error(object.verify_device_versions([9, 0]), ErrorKind::Unsupported, &words);
    }
}
