//! The gate, on drivers and libraries that lack things.

use fake_driver::{self as fake, Config};
use ocl_dyn::core::{DeviceInfo, DeviceType, OpenclVersion, PlatformInfo};
use ocl_dyn::ffi::Function;
use ocl_dyn::{Context, Device, ErrorKind, Partition};
use testkit::on_fake;

use crate::{assert_error, device};

const UNSUPPORTED: ErrorKind = ErrorKind::Unsupported;

#[test]
fn a_new_loader_over_a_1_1_driver_calls_no_null_slot() {
    on_fake(Config::new().version("1.1").through_loader(true), |fake| {
        let (device, context) = (device(), Context::builder().build().unwrap());
        let words = ["clCreateSubDevices", "needs OpenCL 1.2", "offers 1.1"];
        assert_error(device.partition(&Partition::Equally(1)), UNSUPPORTED, &words);
        assert_error(device.as_core().host_timer(), UNSUPPORTED, &["clGetHostTimer"]);
        assert_error(context.as_core().on_destroy(|| ()), UNSUPPORTED, &["3.0"]);
        assert_eq!(device.parent_device().unwrap(), None);
        assert_eq!(Device::list(device.platform(), Some(DeviceType::CUSTOM)).unwrap(), []);
        device.platform().unload_compiler().unwrap();
        assert_error(device.platform().extension_address(c"clAbsentEXT"), UNSUPPORTED, &[]);
        drop(context);
        fake.assert_clean();
    });
}

#[test]
fn no_version_is_asked_a_query_that_it_lacks() {
    for version in ["1.1", "1.2", "2.0", "2.1", "3.0", "3.1"] {
        on_fake(Config::new().version(version), |_| {
            let device = device();
            let of_device = DeviceInfo::ALL.iter().map(|&it| device.info(it).err());
            let of_platform = PlatformInfo::ALL.iter().map(|&it| device.platform().info(it).err());
            let mut errors: Vec<_> = of_device.chain(of_platform).flatten().collect();
            errors.retain(|error| error.kind() != UNSUPPORTED);
            assert!(errors.is_empty(), "{version}: {errors:#?}");
        });
    }
}

#[test]
fn loading_an_old_library_leaves_newer_functions_unsupported() {
    on_fake(Config::new().omit_after("1.1"), |_| {
        let device = device();
        assert_eq!(device.effective_version(), OpenclVersion::V3_0);
        assert!(!device.supports_svm() && !device.supports_partitioning());
        let words = ["clCreateSubDevices", "library"];
        assert_error(device.partition(&Partition::Equally(1)), UNSUPPORTED, &words);
    });
}

#[test]
fn a_3_0_device_may_lack_what_2_0_required() {
    let config = Config::new().devices([fake::Device::new(), fake::Device::minimal()]);
    on_fake(config, |_| {
        let has = |it: Device| {
            [it.supports_svm(), it.supports_pipes(), it.supports_il(), it.supports_images()]
        };
        let answers: Vec<_> = Device::all().unwrap().into_iter().map(has).collect();
        assert_eq!(answers, [[true; 4], [false; 4]]);
    });
}

#[test]
fn a_context_has_the_version_of_its_oldest_device() {
    let config = Config::new().devices([fake::Device::new(), fake::Device::new().version("1.2")]);
    on_fake(config, |_| {
        assert!(!Context::builder().build().unwrap().supports(Function::clSVMAlloc));
        assert!(Context::builder().devices(0).build().unwrap().supports(Function::clSVMAlloc));
    });
}

#[test]
fn extension_functions_are_looked_up_for_each_platform() {
    let plain = fake::Platform::new().version("1.2");
    let config =
        Config::new().platform(plain.clone()).platform(plain.extensions("cl_khr_il_program"));
    on_fake(config, |_| {
        let [without, with] = Device::all().unwrap()[..] else { panic!("not two devices") };
        assert!(with.supports_il() && !without.supports_il());
        let address = |it: Device| it.platform().extension_address(c"clCreateProgramWithILKHR");
        assert!(!address(with).unwrap().is_null());
        assert_error(address(without), UNSUPPORTED, &["clCreateProgramWithILKHR"]);
    });
}

#[test]
fn a_listed_extension_whose_function_is_null_is_unsupported() {
    let config = Config::new().version("1.2").extensions("cl_khr_il_program");
    on_fake(config.omit(&["clCreateProgramWithILKHR"]), |_| {
        assert!(!device().supports_il());
        let refusal = device().require(Function::clCreateProgramWithILKHR);
        assert_error(refusal, UNSUPPORTED, &["clCreateProgramWithILKHR"]);
    });
}
