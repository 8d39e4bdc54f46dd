//! The choice among several platforms and devices.

use fake_driver::{self as fake, Config};
use ocl_dyn::core::DeviceType;
use ocl_dyn::{Context, Device, ErrorKind, Platform, ffi};
use testkit::{Isolated, on_fake};

use crate::assert_error;

/// A platform with no device, one with a processor and an accelerator, and one with two GPUs.
fn machine() -> Config {
    let device = |name, kind| fake::Device::new().name(name).kind(kind);
    let platform = |name| fake::Platform::new().name(name);
    Config::new()
        .platform(platform("Hollow").devices([]))
        .platform(platform("Host").devices([
            device("Core 9", ffi::CL_DEVICE_TYPE_CPU),
            device("Array", ffi::CL_DEVICE_TYPE_ACCELERATOR),
        ]))
        .platform(platform("Cards").devices([
            device("Model 3060", ffi::CL_DEVICE_TYPE_GPU),
            device("Model 4090", ffi::CL_DEVICE_TYPE_GPU),
        ]))
}

#[track_caller]
fn with_variable(name: &str, value: &str, body: impl FnOnce()) {
    let child = Isolated::new().fake(&machine()).env(name, value);
    child.run_on_fake(machine(), |_| body()).assert_success();
}

fn names(context: ocl_dyn::Result<Context>) -> Vec<String> {
    context.unwrap().devices().iter().map(|device| device.name().unwrap()).collect()
}

#[test]
fn the_default_is_a_gpu_of_any_platform() {
    on_fake(machine(), |fake| {
        assert_eq!(Platform::default().name().unwrap(), "Cards");
        assert_eq!(Platform::first().unwrap().name().unwrap(), "Host");
        assert_eq!(names(Context::builder().build()), ["Model 3060", "Model 4090"]);
        assert_eq!(names(Context::builder().devices(DeviceType::CPU).build()), ["Core 9"]);
        let host = Platform::list()[1];
        assert_eq!(names(Context::builder().platform(host).build()), ["Array", "Core 9"]);
        fake.assert_clean();
    });
}

#[test]
fn a_device_is_found_by_index_type_or_name() {
    on_fake(machine(), |_| {
        for (wanted, name) in [
            ("0", "Core 9"),
            (" 3 ", "Model 4090"),
            ("cpu", "Core 9"),
            ("GPU", "Model 3060"),
            ("4090", "Model 4090"),
            ("core", "Core 9"),
            ("host", "Array"),
        ] {
            assert_eq!(Device::find(wanted).unwrap().name().unwrap(), name, "{wanted}");
        }
        for wanted in ["4", "9", "-1", "custom", "hollow"] {
            let words = [wanted, "[3] Model 4090 (Cards)"];
            assert_error(Device::find(wanted), ErrorKind::Unavailable, &words);
        }
    });
}

#[test]
fn variables_steer_the_default_and_the_program_overrules_them() {
    for (variable, value, name) in [
        ("OCL_DYN_DEVICE", "4090", "Model 4090"),
        ("OCL_DYN_DEVICE", "", "Model 3060"),
        ("OCL_DEFAULT_PLATFORM_IDX", "1", "Array"),
        ("OCL_DEFAULT_DEVICE_TYPE", "cpu | DEVICE_TYPE_ACCELERATOR", "Array"),
    ] {
        with_variable(variable, value, || {
            assert_eq!(names(Context::builder().build())[0], name);
            assert_eq!(Platform::default(), Device::try_default().unwrap().platform());
            assert_eq!(names(Context::builder().devices(DeviceType::CPU).build()), ["Core 9"]);
        });
    }
}

#[test]
fn a_bad_variable_is_an_error_that_names_it() {
    for (variable, value, kind) in [
        ("OCL_DYN_DEVICE", "radeon", ErrorKind::Unavailable),
        ("OCL_DEFAULT_PLATFORM_IDX", "3", ErrorKind::InvalidInput),
        ("OCL_DEFAULT_DEVICE_TYPE", "fast", ErrorKind::InvalidInput),
    ] {
        with_variable(variable, value, || {
            assert_error(Context::builder().build(), kind, &[variable, value]);
        });
    }
}

#[test]
fn a_failing_platform_or_an_unavailable_device_is_passed_over() {
    let gone = fake::Device::new().answer(ffi::CL_DEVICE_AVAILABLE, false);
    let config = Config::new()
        .platform(fake::Platform::new())
        .platform(fake::Platform::new().devices([gone, fake::Device::new().name("Last")]));
    on_fake(config, |fake| {
        fake.fail_once("clGetDeviceIDs", ffi::CL_OUT_OF_RESOURCES);
        assert_eq!(names(Context::builder().build()), ["Last"]);
        fake.fail("clGetDeviceIDs", ffi::CL_OUT_OF_RESOURCES);
        assert_error(Device::try_default(), ErrorKind::OutOfMemory, &["clGetDeviceIDs"]);
    });
}

#[test]
fn a_simulator_that_calls_itself_a_gpu_comes_after_a_processor() {
    let cpu = fake::Device::new().name("Real").kind(ffi::CL_DEVICE_TYPE_CPU);
    let config = Config::new()
        .platform(fake::Platform::new().name("Oclgrind"))
        .platform(fake::Platform::new().devices([cpu]));
    on_fake(config, |_| assert_eq!(names(Context::builder().build()), ["Real"]));
}

#[test]
fn no_platform_is_an_empty_list_after_one_call() {
    on_fake(Config::new().no_platform(), |fake| {
        assert_eq!(Platform::try_list().unwrap(), []);
        fake.reset_calls();
        assert_eq!(Platform::try_list().unwrap(), []);
        assert!(fake.total() <= 1, "{:?}", fake.calls());
    });
}

#[test]
fn devices_of_two_platforms_never_reach_one_driver() {
    on_fake(machine(), |fake| {
        let context = Context::builder().devices(Device::all().unwrap()).build();
        assert_error(context, ErrorKind::InvalidInput, &["Model 3060", "Cards", "Host"]);
        assert_eq!(fake.count("clCreateContext"), 0);
    });
}
