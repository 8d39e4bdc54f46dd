//! Lists as the functions of programs take them.

use crate::base::ffi::{cl_device_id, cl_uint};
use crate::base::{Error, Result};
use crate::device::{Context, DeviceId};

/// Distinct devices of one context, at least one, as the driver takes them.
pub(super) struct DeviceList(Vec<cl_device_id>);

impl DeviceList {
    pub(super) fn new(call: &str, context: &Context, devices: &[DeviceId]) -> Result<Self> {
        if devices.is_empty() {
            return Err(Error::invalid(call, "the list of devices is empty"));
        }
        for (index, device) in devices.iter().enumerate() {
            let problem = if !context.device_ids().contains(device) {
                "is not in the context"
            } else if devices[..index].contains(device) {
                "is in the list twice"
            } else {
                continue;
            };
            let name = device.name().unwrap_or_default();
            return Err(Error::invalid(call, format!("the device {name:?} {problem}")));
        }
        Ok(Self(devices.iter().map(|device| device.as_ptr()).collect()))
    }

    pub(super) fn parts(&self) -> (cl_uint, *const cl_device_id) {
        // The list is no longer than the context's, whose length the driver gave as a `cl_uint`.
        (self.0.len() as cl_uint, self.0.as_ptr())
    }
}

pub(super) fn count(call: &str, length: usize) -> Result<cl_uint> {
    length
        .try_into()
        .map_err(|_| Error::invalid(call, format!("a list of {length} programs is too long")))
}
