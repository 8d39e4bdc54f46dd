//! Which driver a platform is, the version that it is held to, and its faults in queries and contexts.

use std::ffi::c_void;

use crate::base::version::leading_numbers;
use crate::base::{DeviceEnqueueCapabilities, OpenclVersion};
use crate::device::info::{Answer, Fault, Query};
use crate::device::{Context, DeviceId};

/// A driver that some quirk is known of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Pocl,
    IntelCpu,
    Rusticl,
    Clover,
    Oclgrind,
    Nvidia,
    Amd,
    Other,
}

/// Each driver's `CL_PLATFORM_NAME`, and the highest version that it is trusted with.
const DRIVERS: &[(&str, Driver, Option<OpenclVersion>)] = &[
    ("Portable Computing Language", Driver::Pocl, None),
    ("Intel(R) OpenCL", Driver::IntelCpu, None),
    ("Intel(R) CPU Runtime for OpenCL(TM) Applications", Driver::IntelCpu, None),
    ("rusticl", Driver::Rusticl, None),
    // Clover is a 1.1 driver that claims whatever `CLOVER_PLATFORM_VERSION_OVERRIDE` says.
    ("Clover", Driver::Clover, Some(OpenclVersion::V1_1)),
    ("Oclgrind", Driver::Oclgrind, None),
    ("NVIDIA CUDA", Driver::Nvidia, None),
    ("AMD Accelerated Parallel Processing", Driver::Amd, None),
];

/// The driver behind a platform of this name, and the highest version that it is trusted with.
pub(crate) fn identify(platform_name: &str) -> (Driver, Option<OpenclVersion>) {
    let row = DRIVERS.iter().find(|row| row.0 == platform_name.trim());
    row.map_or((Driver::Other, None), |&(_, driver, cap)| (driver, cap))
}

/// The first `major.minor` in a `CL_DRIVER_VERSION`, or zeros.
pub(crate) fn release(driver_version: &str) -> [u16; 2] {
    driver_version.split_whitespace().find_map(leading_numbers).unwrap_or_default()
}

/// PoCL 3.1 and 7.1 and NVIDIA 580 answer this 64-bit field with 32 bits.
pub(crate) fn enqueue_capabilities(
    device: &DeviceId,
    query: &Query<'_>,
) -> Result<DeviceEnqueueCapabilities, Fault> {
    Answer::read(query).or_else(|fault| match (device.driver(), u32::read(query)) {
        (Driver::Pocl | Driver::Nvidia, Ok(bits)) => {
            Ok(DeviceEnqueueCapabilities::from_bits_retain(bits.into()))
        }
        _ => Err(fault),
    })
}

/// NVIDIA 580 answers this `size_t` with 32 bits.
pub(crate) fn global_variable_size(context: &Context, query: &Query<'_>) -> Result<usize, Fault> {
    Answer::read(query).or_else(|fault| match context.driver() {
        Driver::Nvidia => Ok(u32::read(query)? as usize),
        _ => Err(fault),
    })
}

/// Whether the driver takes the type of custom devices for an invalid one, as NVIDIA 580 does.
pub(crate) fn refuses_custom_type(driver: Driver) -> bool {
    driver == Driver::Nvidia
}

/// The user's data, which was not null, among the arguments of a context's error callback.
///
/// Oclgrind passes it as the private data, and null in its own place.
pub(crate) fn error_callback_data(private: *const c_void, user: *mut c_void) -> *const c_void {
    if user.is_null() { private } else { user }
}

impl DeviceId {
    /// Whether the driver reports a version that has `function`, and leaves its slot null.
    pub(crate) fn has_null_slot(&self, function: crate::base::ffi::Function) -> bool {
        self.driver() == Driver::IntelCpu
            && function == crate::base::ffi::Function::clGetKernelSuggestedLocalWorkSize
    }

    /// Oclgrind claims every type, GPU among them, and is far slower than any real device.
    pub(crate) fn is_simulator(&self) -> bool {
        self.driver() == Driver::Oclgrind
    }

    /// Whether it ends a loop after 65,535 rounds, with no error, as Mesa's llvmpipe does.
    pub fn cuts_long_loops_short(&self) -> bool {
        self.name().is_ok_and(|name| name.contains("llvmpipe"))
    }

    pub(crate) fn driver(&self) -> Driver {
        self.platform_id().driver()
    }
}

impl Context {
    pub(crate) fn driver(&self) -> Driver {
        self.platform_id().driver()
    }

    /// The driver's own version, such as `[3, 1]` for PoCL 3.1.
    pub(crate) fn driver_release(&self) -> [u16; 2] {
        self.device_ids().first().map(DeviceId::driver_release).unwrap_or_default()
    }
}
