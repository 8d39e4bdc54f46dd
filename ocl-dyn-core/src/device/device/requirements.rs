//! The capabilities that calls depend on. Here a driver that has no resources to answer with is an
//! error, so that it is never reported as one that lacks something.

use super::{DeviceId, DeviceInfo};
use crate::base::ffi::Function;
use crate::base::version::leading_numbers;
use crate::base::{
    CommandQueueProperties, DeviceSvmCapabilities, NumericVersion, OpenclVersion, Result,
};
use crate::device::if_offered;

/// Whether there is an answer, and it is not 0 or false.
fn is_set<T: Default + PartialEq>(answer: Result<T>) -> Result<bool> {
    Ok(if_offered(answer)?.is_some_and(|value| value != T::default()))
}

impl DeviceId {
    pub(crate) fn has_svm(&self, kind: DeviceSvmCapabilities) -> Result<bool> {
        Ok(self.supports(Function::clSVMAlloc)
            && is_set(self.svm_capabilities().map(|kinds| kinds.contains(kind)))?)
    }

    pub(crate) fn has_pipes(&self) -> Result<bool> {
        match self.effective_version() >= OpenclVersion::V3_0 {
            _ if !self.supports(Function::clCreatePipe) => Ok(false),
            true => is_set(self.pipe_support()),
            false => is_set(self.max_pipe_args()),
        }
    }

    pub(crate) fn has_il(&self) -> Result<bool> {
        Ok(!self.usable_ils()?.trim().is_empty())
    }

    /// Like [`spirv_versions`](Self::spirv_versions), with an error if the driver would not say.
    pub fn try_spirv_versions(&self) -> Result<Vec<NumericVersion>> {
        let mut versions: Vec<_> = self
            .usable_ils()?
            .split_whitespace()
            .filter_map(|il| leading_numbers(il.strip_prefix("SPIR-V_")?))
            .map(|[major, minor]| NumericVersion::new(major, minor, 0))
            .collect();
        versions.sort();
        Ok(versions)
    }

    fn usable_ils(&self) -> Result<String> {
        let has_entry_point = self.supports(Function::clCreateProgramWithIL)
            || (self.effective_version() >= OpenclVersion::V1_2
                && self.supports(Function::clCreateProgramWithILKHR));
        let listed = if has_entry_point { if_offered(self.il_version())? } else { None };
        Ok(listed.unwrap_or_default())
    }

    pub(crate) fn has_sub_groups(&self) -> Result<bool> {
        if self.supports(Function::clGetKernelSubGroupInfo) {
            return is_set(self.max_num_sub_groups());
        }
        Ok(self.effective_version() >= OpenclVersion::V2_0
            && self.supports(Function::clGetKernelSubGroupInfoKHR))
    }

    pub(crate) fn has_non_uniform_work_groups(&self) -> Result<bool> {
        // 2.x requires them. A 3.0 device that is held to 2.x still has to be asked.
        Ok(self.effective_version() >= OpenclVersion::V2_0
            && (is_set(self.version().map(|version| version < OpenclVersion::V3_0))?
                || self.is_nonzero(DeviceInfo::NonUniformWorkGroupSupport)?))
    }

    pub(crate) fn has_out_of_order_queues(&self) -> Result<bool> {
        let out_of_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        is_set(self.queue_properties().map(|properties| properties.contains(out_of_order)))
    }

    pub(crate) fn has_on_device_queues(&self) -> Result<bool> {
        Ok(self.supports(Function::clCreateCommandQueueWithProperties)
            && is_set(self.max_on_device_queues())?)
    }

    pub(crate) fn has_timers(&self) -> Result<bool> {
        Ok(self.supports(Function::clGetDeviceAndHostTimer)
            && is_set(self.platform_id().host_timer_resolution())?)
    }

    /// Like [`supports_linking`](Self::supports_linking), with an error if the driver would not say.
    pub fn has_linker(&self) -> Result<bool> {
        Ok(self.supports(Function::clLinkProgram) && is_set(self.linker_available())?)
    }

    /// Whether the driver answers `info` with other than zeros, whatever the version in effect.
    pub(super) fn is_nonzero(&self, info: DeviceInfo) -> Result<bool> {
        is_set(self.info_raw(info as u32).map(|bytes| bytes.iter().any(|&byte| byte != 0)))
    }
}
