//! Bare driver binaries.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{Context, Device, Partition, Platform, Program};
use testkit::{Driver, driver, isolated, require, skip};

use crate::{assert_error, context, run, run_on, stores_42, storing};

#[test]
fn a_binary_builds_and_runs() {
    let binaries = stores_42().binaries().unwrap();
    let [(device, binary)] = &binaries[..] else { panic!("{} binaries", binaries.len()) };
    // SAFETY: the driver gave this binary.
    let program =
        unsafe { Program::builder().binaries(&[binary]).devices(*device).build(context()) };
    assert_eq!(run(&program.unwrap(), "store"), 42);
}

#[test]
fn binaries_must_match_the_devices() {
    // SAFETY: each build is refused before a driver sees the bytes.
    let build = |bytes: &[&[u8]]| unsafe { Program::builder().binaries(bytes).build(context()) };
    assert_error(build(&[b"a", b"b"]), InvalidInput, &["2 binaries", "1 devices"]);
    assert_error(build(&[]), InvalidInput, &["0 binaries"]);
    assert_error(build(&[b""]), InvalidInput, &["binary 0 is empty"]);
    let container = stores_42().to_container().unwrap().to_bytes();
    assert_error(build(&[&container]), InvalidInput, &["ProgramContainer::from_bytes"]);
}

#[test]
fn a_build_for_one_of_two_devices_pairs_its_binary_with_it() {
    testkit::skip_on!(Wine: "does not pass a child's variables to the host's OpenCL");
    let devices = match driver() {
        Driver::Pocl => "basic pthread",
        Driver::Pocl7 => "basic cpu",
        _ => skip!("only PoCL can be given two devices"),
    };
    isolated(&[("POCL_DEVICES", devices)], || {
        let devices = Device::list_all(Platform::default()).unwrap();
        assert_eq!(devices.len(), 2);
        let context = Context::builder().devices(&devices).build().unwrap();
        for &device in &devices {
            let program = storing(42).devices(device).build(&context).unwrap();
            let binaries = program.binaries().unwrap();
            assert_eq!(binaries.iter().map(|pair| pair.0).collect::<Vec<_>>(), [device]);
            let container = program.to_container().unwrap();
            let loaded = Program::builder().container(container).devices(device).build(&context);
            assert_eq!(run_on(device, &loaded.unwrap(), "store"), 42);
        }
        let reversed = [devices[1], devices[0]];
        let binaries = storing(42).devices(&reversed[..]).build(&context).unwrap().binaries();
        for (device, binary) in binaries.unwrap() {
            // SAFETY: the driver gave this binary.
            let loaded =
                unsafe { Program::builder().binaries(&[&binary]).devices(device).build(&context) };
            assert_eq!(run_on(device, &loaded.unwrap(), "store"), 42);
        }
    });
}

#[test]
fn sub_devices_have_binaries() {
    let device = context().devices()[0];
    require!(device.supports_partitioning() && device.max_compute_units().unwrap() > 1,
        "sub-devices", since "1.2", Rusticl | Oclgrind | Nvidia: "has none");
    let parts = &device.partition(&Partition::Equally(1)).unwrap()[..2];
    let context = Context::builder().devices(parts).build().unwrap();
    let program = storing(42).build(&context).unwrap();
    assert_eq!(program.binaries().unwrap().iter().map(|it| it.0).collect::<Vec<_>>(), parts);
    let loaded = Program::builder().container(program.to_container().unwrap()).build(&context);
    assert_eq!(run(&loaded.unwrap(), "store"), 42);
}
