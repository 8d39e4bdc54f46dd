//! Failures while the library gathers what it keeps for the whole process. Each needs a new
//! process.

use ocl_dyn::core::OpenclVersion;
use ocl_dyn::{Context, Device, Partition, Result, ffi};
use testkit::{Config, Isolated};

use crate::step::{INJECTED, is_injected, same};

/// Chooses a device, and uses it and its parts.
pub fn scenario() -> Result<()> {
    let device = Device::try_default()?;
    same(device.name()?, "Fake device")?;
    let context = Context::builder().build()?;
    same(context.devices()[0], device)?;
    same(context.effective_version(), device.version()?)?;
    same(device.has_extension("cl_khr_gl_sharing"), true)?;
    if device.effective_version() < OpenclVersion::V1_2 {
        return Ok(());
    }
    let parts = device.partition(&Partition::ByCounts(vec![1]))?;
    let context = Context::builder().devices(&parts).build()?;
    same(context.effective_version(), device.effective_version())?;
    same(parts[0].platform(), device.platform())
}

#[test]
fn once_no_failure_is_remembered() {
    let cpu = testkit::Device::new().name("Second best").kind(ffi::CL_DEVICE_TYPE_CPU);
    let config =
        Config::new().extensions("cl_khr_gl_sharing").devices([cpu, testkit::Device::new()]);
    for n in 1.. {
        let outcome = Isolated::new().fake(&config).run_on_fake(config.clone(), |fake| {
            fake.fail_nth(n, INJECTED as i32);
            let (result, failed) = (scenario(), fake.heal());
            assert!(result.as_ref().err().is_none_or(is_injected), "{n}, {failed:?}: {result:?}");
            scenario().unwrap_or_else(|error| panic!("after call {n}, {failed:?}: {error}"));
            fake.assert_clean();
            print!("{}", failed.len());
        });
        outcome.assert_success();
        if outcome.stdout.ends_with('0') {
            return println!("first use: {} failures", n - 1);
        }
    }
}
