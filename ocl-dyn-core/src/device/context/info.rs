//! The queries of a context.

use super::{Context, ContextProperties};
use crate::device::info::info_table;
use crate::device::{DeviceId, PlatformId};

info_table! {
    /// What can be asked about a context.
    ContextInfo => ContextInfoResult;
    Context::info() = |context| clGetContextInfo(context.as_ptr()), gate context;

    /// The driver's count of references. All of this library's handles together hold one.
    ReferenceCount(u32) = CL_CONTEXT_REFERENCE_COUNT, fn reference_count;
    /// Its devices.
    Devices(Vec<DeviceId>) = CL_CONTEXT_DEVICES;
    /// The properties that it was made with.
    Properties(ContextProperties) = CL_CONTEXT_PROPERTIES, fn properties;
    /// How many devices it has.
    NumDevices(u32) = CL_CONTEXT_NUM_DEVICES, fn num_devices, since V1_1;
}

impl ContextInfoResult {
    /// The platform in the answer to [`ContextInfo::Properties`], if it names one.
    pub fn platform(&self) -> Option<PlatformId> {
        match self {
            Self::Properties(properties) => properties.get_platform(),
            _ => None,
        }
    }
}
