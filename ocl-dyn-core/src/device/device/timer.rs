//! The clocks that relate a device's profiling times to the host.

use std::time::Duration;

use super::DeviceId;
use crate::base::error::check;
use crate::base::ffi::{self, Function};
use crate::base::{Error, Result};

/// One moment on two clocks, each measured from a start of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timestamps {
    /// On the clock of the device's profiling times.
    pub device: Duration,
    /// On the clock of `Device::host_timer`.
    pub host: Duration,
}

impl DeviceId {
    /// Reads the device's clock and the host's together, from OpenCL 2.1.
    pub fn device_and_host_timer(&self) -> Result<Timestamps> {
        let function = Function::clGetDeviceAndHostTimer;
        self.require_timers(function)?;
        let (mut device, mut host) = (0, 0);
        // SAFETY: the device is valid and has timers, and both places are writable.
        let status = unsafe { ffi::clGetDeviceAndHostTimer(self.as_ptr(), &mut device, &mut host) };
        check(function.name(), status)?;
        Ok(Timestamps { device: Duration::from_nanos(device), host: Duration::from_nanos(host) })
    }

    /// Reads the host's clock as the device sees it, from OpenCL 2.1.
    pub fn host_timer(&self) -> Result<Duration> {
        let function = Function::clGetHostTimer;
        self.require_timers(function)?;
        let mut host = 0;
        // SAFETY: the device is valid and has timers, and the place is writable.
        check(function.name(), unsafe { ffi::clGetHostTimer(self.as_ptr(), &mut host) })?;
        Ok(Duration::from_nanos(host))
    }

    fn require_timers(&self, function: Function) -> Result<()> {
        self.live()?;
        self.require(function)?;
        if self.has_timers()? {
            return Ok(());
        }
        Err(Error::unsupported(function.name(), "the platform has no host timer"))
    }
}
