//! A device that gives wrong results for long loops is the last choice.

use ocl_dyn::ffi::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use testkit::{Config, Device, Platform, on_fake};

#[test]
fn llvmpipe_is_the_default_only_when_it_is_alone() {
    const LLVMPIPE: &str = "llvmpipe (LLVM 15.0.6, 256 bits)";
    let platform = |name, kind| Platform::new().devices([Device::new().name(name).kind(kind)]);
    let alone = || Config::new().platform(platform(LLVMPIPE, CL_DEVICE_TYPE_GPU));
    let beside = alone().platform(platform("Other", CL_DEVICE_TYPE_CPU));
    for (config, expected) in [(alone(), LLVMPIPE), (beside, "Other")] {
        on_fake(config, |_| {
            assert_eq!(ocl_dyn::Device::try_default().unwrap().name().unwrap(), expected);
        });
    }
}
