//! Which drivers' `cl_khr_command_buffer` can be called. The extension is not final.

use crate::base::{NumericVersion, ffi};
use crate::device::DeviceId;

/// Before revision 0.9.8, only this lets a command buffer be enqueued while it is pending.
const SIMULTANEOUS_USE: &[u64] =
    &[ffi::CL_COMMAND_BUFFER_FLAGS_KHR as u64, ffi::CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0];

impl DeviceId {
    /// The properties of a command buffer that can be enqueued at any time, if the device has a
    /// revision whose signatures we know. They end in 0, unless there are none.
    pub(crate) fn command_buffer_properties(&self) -> Option<&'static [u64]> {
        let extensions = self.extensions_with_version().ok()?;
        let revision = extensions.iter().find(|it| it.name == "cl_khr_command_buffer")?.version;
        // Intel's CPU driver says 1.0.0, and its command buffers are slower than single launches.
        match (5..=8).find(|&patch| revision == NumericVersion::new(0, 9, patch))? {
            8 => Some(&[]),
            _ => {
                let bytes = self.info_raw(ffi::CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR).ok()?;
                let abilities = u64::from_ne_bytes(bytes.try_into().ok()?);
                (abilities & ffi::CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR != 0)
                    .then_some(SIMULTANEOUS_USE)
            }
        }
    }
}
